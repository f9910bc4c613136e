"""Measure what one file of each kind takes on the local stack, and save that for the model.

usage: python -m tools.capacity.measure
"""

import json
import platform
from collections import Counter, defaultdict
from io import BytesIO

import pypdfium2

from tools.benchmarks.inputs.pdf import pdf_file
from tools.capacity.model import MEASURED
from tools.fakes.files import damaged_docx
from tools.localstack.providers import stack_with_fakes
from tools.localstack.stack import end_on_signals
from tools.paths import ROOT

REPEATS = 3
POLLS_IN_A_MINUTE = 9


def without_pictures(pdf):
    document = pypdfium2.PdfDocument(pdf)
    for page in document:
        for picture in list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
            page.remove_obj(picture)
            page.gen_content()
    document.save(saved := BytesIO())
    return saved.getvalue()


def files():
    samples = ROOT / "samples"
    return {
        "Markdown": ("md", (samples / "handbook.md").read_bytes()),
        "Ten-page PDF": ("pdf", without_pictures(pdf_file(10))),
        "The same with a picture": ("pdf", pdf_file(10)),
        "PDF with one scanned page": ("pdf", (samples / "scan.pdf").read_bytes()),
        "Document Mind, a minute a job": ("docx", damaged_docx()),
    }


def measure(stack, name, suffix, data):
    """Return the means for one file, after a first that warms the functions."""

    def send(number):
        assert stack.parse(f"{name} {number}.{suffix}", data).status == "succeeded"
        stack.wait_until_idle()

    send(0)
    calls_before, executions_before = stack.notes.calls_by_process(), {each["name"] for each in stack.executions()}
    for number in range(REPEATS):
        send(number + 1)

    seconds, requests = Counter(), defaultdict(Counter)
    for process, calls in stack.notes.calls_by_process().items():
        seen = len(calls_before.get(process, ()))
        function = calls[0]["function"].removesuffix("Function")
        seconds[function] += calls[-1]["cpu_seconds"] - calls[max(seen - 1, 0)]["cpu_seconds"]
        for call in calls[seen:]:
            requests[function].update([call["operation"], *["TransactedWrite"] * len(call["Writes"])])
    states = Counter()
    for execution in stack.executions():
        if execution["name"] not in executions_before:
            history = stack.client("stepfunctions").get_execution_history(executionArn=execution["executionArn"])
            states.update(event["type"] for event in history["events"])
    return {
        "executions": states["ExecutionStarted"] / REPEATS,
        "states": sum(number for kind, number in states.items() if kind.endswith("StateEntered")) / REPEATS,
        "tasks": states["TaskStateEntered"] / REPEATS,
        "cpu_seconds": {function: round(seconds[function] / REPEATS, 3) for function in sorted(requests)},
        "requests": {
            function: {
                operation: round(number / REPEATS, 1) for operation, number in sorted(requests[function].items())
            }
            for function in sorted(requests)
        },
    }


if __name__ == "__main__":
    end_on_signals()
    with stack_with_fakes(ocr="rapidocr", describe_figures=False) as stack:
        stack.deploy(**stack.parameters | {"BedrockExport": "false"})
        stack.client("events").disable_rule(Name=stack.resources["JanitorFunctionSweep"])
        stack.docmind.polls_needed = POLLS_IN_A_MINUTE
        measured = {name: measure(stack, name, *file) for name, file in files().items()}
    MEASURED.write_text(json.dumps({"machine": platform.machine(), "files": measured}, indent=1) + "\n")
