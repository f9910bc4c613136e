"""A result folder on disk."""

import errno
import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from docsluice.chunking.changes import Changes, chunk_changes
from docsluice.model import Chunk
from docsluice.result import Result
from docsluice.writers.folder import CHUNKS, MANIFEST, ResultFile, load_chunks, result_files


def write_result(folder: Path, result: Result, chunks: list[Chunk]) -> None:
    write_files(folder, result_files(result, chunks, _changes(folder, chunks)))


def write_files(folder: Path, files: Mapping[str, ResultFile]) -> None:
    """Replace an earlier result, and leave alone any file that it did not list as its own."""
    earlier = _listed_files(folder / MANIFEST) | _listed_files(_unfinished(folder / MANIFEST))
    for name, file in files.items():
        if name not in earlier and (folder / name).is_file() and (folder / name).read_bytes() != file.data:
            raise FileExistsError(errno.EEXIST, "It is no part of an earlier result; move it away", folder / name)
    # The manifest is the first to be made and the last to get its name, so a run that is cut off is known as ours.
    for name, file in reversed(list(files.items())):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        _unfinished(folder / name).write_bytes(file.data)
    for name in files:
        _unfinished(folder / name).replace(folder / name)
    for name in earlier - files.keys():
        if (folder / name).resolve().is_relative_to(folder.resolve()):
            (folder / name).unlink(missing_ok=True)


def _unfinished(path: Path) -> Path:
    return path.with_name(f".{path.name}.part")


def _listed_files(manifest: Path) -> set[str]:
    try:
        return {MANIFEST, *(entry["path"] for entry in json.loads(manifest.read_bytes())["files"])}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return set()


def _changes(folder: Path, chunks: list[Chunk]) -> Changes | None:
    """The earlier result is named by the SHA-256 of its chunks file, as its manifest gave it."""
    try:
        data = (folder / CHUNKS).read_bytes()
        return chunk_changes(load_chunks(data), chunks, sha256(data).hexdigest())
    except (FileNotFoundError, ValueError):
        return None
