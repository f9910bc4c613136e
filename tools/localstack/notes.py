"""The folder through which a test and the workers of runtime.py speak to each other."""

import json
import uuid
from hashlib import sha256


class Notes:
    def __init__(self, folder):
        self.folder = folder
        for name in ("calls", "kills", "deaths", "poisons"):
            (folder / name).mkdir(parents=True)

    def calls(self):
        """Return every AWS call that a function has set out to make."""
        return [call for calls in self.calls_by_process().values() for call in calls]

    def calls_by_process(self):
        # A line with no end is still being written.
        lines = {path.name: path.read_text().split("\n")[:-1] for path in (self.folder / "calls").iterdir()}
        return {process: [*map(json.loads, found)] for process, found in lines.items() if found}

    def order_kill(self):
        """Make the next worker to call AWS, whichever it is, die just before the call."""
        (self.folder / "kills" / uuid.uuid4().hex).touch()

    def cancel_kills(self):
        for order in (self.folder / "kills").iterdir():
            order.unlink(missing_ok=True)

    def deaths(self):
        """Return the call that each killed worker was about to make."""
        return [json.loads(path.read_text()) for path in (self.folder / "deaths").iterdir()]

    def poison(self, key, effect):
        """Make each worker that opens this key "crash" or "hang" in native code."""
        (self.folder / "poisons" / sha256(key.encode()).hexdigest()).write_text(effect)
