"""The files that a list of files and folders stands for."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

_SYSTEM_FILES = frozenset({"thumbs.db", "desktop.ini", "__macosx"})
_RESULT_FILES = frozenset({"document.json", "chunks.jsonl", "manifest.json"})


class Input(NamedTuple):
    path: Path
    name: str
    """Relative to the folder that was given, or the file's own name."""


def find_inputs(paths: Sequence[Path], skip: Path | None = None) -> list[Input]:
    """List the files once each. Where two would get one name, all are named from the folder that holds them all."""
    found: dict[Path, str] = {}
    for path in (Path(os.path.abspath(path)) for path in paths):  # noqa: PTH100 (a link keeps its own name)
        root = path if path.is_dir() else path.parent
        for file in _walk(path, skip and skip.resolve()) if path.is_dir() else [path]:
            found.setdefault(file, file.relative_to(root).as_posix())
    if len(set(found.values())) < len(found):
        common = os.path.commonpath(list(found))
        return [Input(file, file.relative_to(common).as_posix()) for file in found]
    return [Input(file, name) for file, name in found.items()]


def _walk(folder: Path, skip: Path | None, parents: tuple[Path, ...] = ()) -> Iterator[Path]:
    real = folder.resolve()
    if real in parents or (parents and real == skip):
        return
    try:
        entries = sorted(folder.iterdir())
    except OSError:
        yield folder  # fails like a file that cannot be read, with the cause
        return
    if parents and {entry.name for entry in entries} >= _RESULT_FILES:
        return
    for entry in entries:
        if entry.name.startswith((".", "~$")) or entry.name.lower() in _SYSTEM_FILES:
            continue
        if entry.is_dir():
            yield from _walk(entry, skip, (*parents, real))
        elif entry.is_file() or not entry.exists():  # a broken link is reported; a socket or pipe is no document
            yield entry
