"""Print each benchmark as a Markdown table.

usage: python -m tools.benchmarks [quality] [speed] [chunks] [stack]
"""

import os
import platform
import sys
from importlib import import_module

print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for name in sys.argv[1:] or ["quality", "speed", "chunks", "stack"]:
    print(f"\n## {name.capitalize()}\n\n{import_module(f'tools.benchmarks.{name}').report()}", flush=True)
