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
        """Every AWS call that a function has set out to make. A line with no end is still being written."""
        lines = (line for path in (self.folder / "calls").iterdir() for line in path.read_text().split("\n")[:-1])
        return [json.loads(line) for line in lines]

    def order_kill(self):
        """The next worker to call AWS, whichever it is, dies just before the call."""
        (self.folder / "kills" / uuid.uuid4().hex).touch()

    def cancel_kills(self):
        for order in (self.folder / "kills").iterdir():
            order.unlink(missing_ok=True)

    def deaths(self):
        """The call that each killed worker was about to make."""
        return [json.loads(path.read_text()) for path in (self.folder / "deaths").iterdir()]

    def poison(self, key, effect):
        """Make each worker that opens this key "crash" or "hang" in native code."""
        (self.folder / "poisons" / sha256(key.encode()).hexdigest()).write_text(effect)
