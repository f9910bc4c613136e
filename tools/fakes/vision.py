"""An OpenAI-compatible vision endpoint on loopback. It sees nothing: a test says what it answers."""

import json
import threading
from base64 import b64decode
from io import BytesIO
from typing import NamedTuple

from PIL import Image

from tools.fakes.loopback import DROPPED as DROPPED
from tools.fakes.loopback import GARBAGE as GARBAGE
from tools.fakes.loopback import Answer, Faults, Server


def refusal(code, status):
    return Answer(status, {"error": {"code": code, "message": "Refused, and here are words from your document."}})


def reply(text, finish_reason="stop"):
    return Answer(200, {"choices": [{"message": {"content": text}, "finish_reason": finish_reason}]})


THROTTLED = refusal("limit_requests", 429)
SERVER_ERROR = refusal("internal_error", 500)
# From Model Studio's list of the models that its OpenAI-compatible endpoint serves in each region.
SINGAPORE_MODELS = {"qwen-vl-ocr", "qwen-vl-ocr-2025-11-20", "qwen3-vl-plus", "qwen3-vl-flash"}
_NO_TEMPERATURE = {"code": "unsupported_value", "param": "temperature", "message": "Only the default is supported."}


class Request(NamedTuple):
    task: str
    """Either "ocr" or "description", by the model that was asked."""
    prompt: str
    picture: Image.Image


class FakeVision:
    api_key = "fake-api-key"

    def __init__(self):
        # Each is a text, an Answer, or a function from the picture to either.
        self.ocr = "Words that the fake read on the page, in a line that is long enough not to count as sparse."
        self.description = "What the fake saw."
        self.models = None  # the names that it serves, if not all
        self.refuses_temperature = False  # as reasoning models do
        self.fault_rate = 0
        self.requests = []
        self.calls = 0
        self.peak_concurrency = 0
        self._running = 0
        self._lock = threading.Lock()
        self._faults = Faults(THROTTLED, SERVER_ERROR, DROPPED)

    def __enter__(self):
        self._server = Server(self._counted_answer)
        self.settings = {"vision_base_url": f"http://{self._server.address}/v1", "vision_api_key": self.api_key}
        self.environment = {f"DOCSLUICE_{name.upper()}": value for name, value in self.settings.items()}
        return self

    def __exit__(self, *_):
        self._server.close()

    def inject(self, fault, times=1):
        self._faults.order("any", fault, times)

    def _counted_answer(self, request, body):
        with self._lock:
            self.calls += 1
            self._running += 1
            self.peak_concurrency = max(self.peak_concurrency, self._running)
        try:
            return self._faults.next("any", self.fault_rate) or self._answer(request, json.loads(body))
        finally:
            with self._lock:
                self._running -= 1

    def _answer(self, request, question):
        if request.path != "/v1/chat/completions":
            return Answer(404)
        if request.headers["Authorization"] != f"Bearer {self.api_key}":
            return refusal("invalid_api_key", 401)
        if self.models and question["model"] not in self.models:
            return refusal("model_not_found", 404)
        if self.refuses_temperature and "temperature" in question:
            return Answer(400, {"error": _NO_TEMPERATURE})
        [message] = question["messages"]
        parts = {part["type"]: part[part["type"]] for part in message["content"]}
        encoded = parts["image_url"]["url"].partition(";base64,")[2]
        picture = Image.open(BytesIO(b64decode(encoded)), formats=("PNG", "JPEG"))
        if len(encoded) > 10_000_000 or min(picture.size) < 10 or max(picture.size) > 200 * min(picture.size):
            return refusal("invalid_parameter_error", 400)
        task = "ocr" if "ocr" in question["model"] else "description"
        self.requests.append(Request(task, parts["text"], picture))
        answer = getattr(self, task)
        answer = answer(picture) if callable(answer) else answer
        return reply(answer) if isinstance(answer, str) else answer
