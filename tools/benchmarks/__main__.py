"""Print each benchmark as a Markdown table.

usage: python -m tools.benchmarks [NAME ...]    (the names are in BENCHMARKS; the default is all)
"""

import os
import platform
import sys
from importlib import import_module

BENCHMARKS = ("reports", "quality", "answers", "ocr", "formats", "speed", "chunks", "local", "stack", "sizing")

if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
    sys.exit(f"No benchmark is called {', '.join(unknown)}. Choose from: {', '.join(BENCHMARKS)}.")
print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for name in sys.argv[1:] or BENCHMARKS:
    print(f"\n## {name}\n\n{import_module(f'tools.benchmarks.{name}').report()}", flush=True)
