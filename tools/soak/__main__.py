"""`make soak`: exit with 0 only if nothing is lost, stuck, stale, orphaned, unannounced, paid for twice or past a cap.

usage: python -m tools.soak [NUMBER_OF_FILES]
"""

import sys
import time

from tools.localstack.providers import stack_with_fakes
from tools.localstack.stack import end_on_signals
from tools.soak.storm import plan, storm
from tools.soak.verdict import faults, summary


def show_progress(done):
    if done % 100 == 0:
        print(f"{done:,} files sent", flush=True)


end_on_signals()
stories = plan(int(sys.argv[1]) if sys.argv[1:] else 1_000)
print("Deploying a local stack with fake providers", flush=True)
with stack_with_fakes(ocr="rapidocr") as stack:
    started = time.monotonic()
    storm(stack, stories, show_progress)
    print(summary(stack, stories, time.monotonic() - started))
    found = faults(stack, stories)
print("\n".join(found) or "None lost, stuck, stale, orphaned, unannounced, paid for twice or past a cap.")
sys.exit(1 if found else 0)
