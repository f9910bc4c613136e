"""The index's rows in the order of their BM25 scores, without scoring every row that has a common word."""

import sqlite3
from collections.abc import Iterator
from math import log

_COMMON_SHARE = 0.1
# As in FTS5: however often a row has a term, that adds less than k1 + 1 times the term's weight to its score.
_K1, _LEAST_WEIGHT = 1.2, 1e-6

_SCORED = "SELECT rowid, -bm25(passages) AS score FROM passages(?) WHERE {} ORDER BY score DESC, rowid"


def ranked_rows(index: sqlite3.Connection, terms: list[str], required: list[str]) -> Iterator[tuple[int, float]]:
    """Yield each row that has any of the terms and all the required phrases, with its score, best first.

    Rows with a rare term are scored first. Those of them that beat the most which common terms can give are sure of
    their place, and are nearly always all that the caller takes.
    """
    query = " AND ".join([f"({' OR '.join(terms)})", *required])
    [total] = index.execute("SELECT total(last - first + 1) FROM runs").fetchone()
    rows_with = {term: index.execute("SELECT count(*) FROM passages(?)", (term,)).fetchone()[0] for term in terms}
    rare = [term for term in terms if rows_with[term] <= total * _COMMON_SHARE]
    given: set[int] = set()
    if not required and 0 < len(rare) < len(terms):
        ceiling = (_K1 + 1) * sum(_weight(rows_with[term], total) for term in terms if term not in rare)
        with_rare = _SCORED.format("+rowid IN (SELECT rowid FROM passages(?))")
        for row, score in index.execute(with_rare, (query, " OR ".join(rare))):
            if score < ceiling:
                break
            given.add(row)
            yield row, score
    yield from (found for found in index.execute(_SCORED.format("true"), (query,)) if found[0] not in given)


def _weight(rows: int, total: float) -> float:
    return max(log((total - rows + 0.5) / (rows + 0.5)), _LEAST_WEIGHT)
