"""`sync` in another process, so that the server starts at once and goes on answering while files are parsed."""

import subprocess
from collections.abc import Mapping, Sequence
from threading import Thread
from time import monotonic

from docsluice.agent.passages import shortened

_SECONDS_TO_WAIT = 20  # clients give up on a call after a minute
_SHOWN_ERRORS = 3
# A large folder is looked at less often, so that looking takes a small share of the time.
_REST_FACTOR, _LONGEST_REST_SECONDS = 5, 60


class Refresher:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self._command, self._environment = command, environment
        self._told: list[str] = []
        self._start()

    def refresh(self) -> str | None:
        """Catch up with the folder if it is time to. Return a note if that goes on, or if other files fail now."""
        if not self._reader.is_alive() and monotonic() >= self._due:
            self._start()
        self._reader.join(max(0, self._started + _SECONDS_TO_WAIT - monotonic()))
        if self._reader.is_alive():
            return "Files are still being parsed, so this may be incomplete. Ask again later."
        told, self._told = self._told, sorted(self._errors)
        if not self._errors or told == self._told:
            return None
        count = f"{len(self._told):,} in all"
        return f"Some files could not be read ({count}). {' '.join(self._told[:_SHOWN_ERRORS])}"

    def stop(self) -> None:
        self._process.terminate()
        self._reader.join()

    def _start(self) -> None:
        self._started = self._due = monotonic()
        self._errors: list[str] = []
        self._process = subprocess.Popen(
            self._command,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        )
        self._reader = Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        with self._process as process:
            lines = process.stderr or ()
            self._errors.extend(
                shortened(line.strip()) for line in lines if line.startswith("error:") or ": error (" in line
            )
        self._due = monotonic() + min((monotonic() - self._started) * _REST_FACTOR, _LONGEST_REST_SECONDS)
