"""A result folder on disk."""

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
    earlier = _listed_files(folder)
    for name, file in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f".{path.name}.part")
        unfinished.write_bytes(file.data)
        unfinished.replace(path)
    for name in earlier - files.keys():
        if (folder / name).resolve().is_relative_to(folder.resolve()):
            (folder / name).unlink(missing_ok=True)


def _listed_files(folder: Path) -> set[str]:
    try:
        return {entry["path"] for entry in json.loads((folder / MANIFEST).read_bytes())["files"]}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return set()


def _changes(folder: Path, chunks: list[Chunk]) -> Changes | None:
    """The earlier result is named by the SHA-256 of its chunks file, as its manifest gave it."""
    try:
        data = (folder / CHUNKS).read_bytes()
        return chunk_changes(load_chunks(data), chunks, sha256(data).hexdigest())
    except (FileNotFoundError, ValueError):
        return None
