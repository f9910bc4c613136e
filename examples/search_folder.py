"""Index a folder in SQLite and answer a query with a citation.

usage: python examples/search_folder.py FOLDER "QUERY" [INDEX_FILE]

Run it again after an edit: chunk ids survive, so only the changed chunks are indexed anew. With a vector store,
`search_terms` is where the embedding call goes, and those are the only calls you pay for.
"""

import re
import sqlite3
import sys
from contextlib import closing

from docsluice.integrations.sources import local_chunks


def search_terms(text: str) -> list[str]:
    """Words, and each pair of neighbouring Chinese characters."""
    return re.findall(r"[^\W\u4e00-\u9fff]+", text) + re.findall(r"(?=([\u4e00-\u9fff]{2}))", text)


def update(index: sqlite3.Connection, folder: str) -> None:
    stale = {chunk_id: (row, source) for row, chunk_id, source in index.execute("SELECT rowid, id, source FROM chunks")}
    failed = set()
    added = kept = 0

    def report(name: str, error: Exception) -> None:
        failed.add(name)
        print(f"{name}: {error}", file=sys.stderr)

    for found in local_chunks([folder], on_error=report):
        chunk, metadata = found.chunk, found.metadata
        citation = ", ".join(str(metadata[name]) for name in ("source", "section", "place") if metadata[name])
        if chunk.id in stale:
            # The same text may stand on another page now.
            index.execute("UPDATE chunks SET citation = ? WHERE rowid = ?", (citation, stale.pop(chunk.id)[0]))
            kept += 1
        else:
            terms = " ".join(search_terms(chunk.embed_text))
            index.execute(
                "INSERT INTO chunks VALUES (?, ?, ?, ?, ?)", (terms, chunk.id, found.source, chunk.text, citation)
            )
            added += 1
    gone = [(row,) for row, source in stale.values() if source not in failed]  # a failed file keeps its last chunks
    index.executemany("DELETE FROM chunks WHERE rowid = ?", gone)
    print(f"{added} chunks added, {len(gone)} removed, {kept} kept")


def answer(index: sqlite3.Connection, query: str) -> str:
    any_term = " OR ".join(f'"{term}"' for term in search_terms(query)) or '""'
    best = index.execute("SELECT text, citation FROM chunks WHERE chunks MATCH ? ORDER BY rank", (any_term,)).fetchone()
    return "{}\n\n-- {}".format(*best) if best else "Nothing found."


def main(folder: str, query: str, index_file: str = ".docsluice-index.db") -> None:
    with closing(sqlite3.connect(index_file)) as index, index:
        index.execute(
            "CREATE VIRTUAL TABLE IF NOT EXISTS chunks USING "
            "fts5(terms, id UNINDEXED, source UNINDEXED, text UNINDEXED, citation UNINDEXED, tokenize=porter)"
        )
        update(index, folder)
        print(answer(index, query))


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
