"""Pieces joined into chunks, in such a way that an edit disturbs only the chunks beside it."""

from zlib import crc32

from docsluice.chunking.pieces import Piece


def pack(pieces: list[Piece], room: int) -> list[list[Piece]]:
    """Close the gaps between pieces, the firmest bond first, wherever the two sides fit one chunk.

    Filling chunks from the top would move every later boundary after an insertion. Here equal bonds are ordered by
    a hash of the two pieces that meet, so what happens at a gap depends on nearby content alone.
    """
    # Each run of joined pieces is known at its two ends: by the index of its other end, and by its size.
    other_end = list(range(len(pieces)))
    size = [piece.frame.tokens + piece.tokens for piece in pieces]
    for gap in sorted(range(1, len(pieces)), key=lambda gap: _order(pieces[gap - 1], pieces[gap])):
        frame = pieces[gap].frame
        joined = size[gap - 1] + size[gap] - (frame.tokens if frame.continues(pieces[gap - 1].frame) else 0)
        if joined <= room:
            first, last = other_end[gap - 1], other_end[gap]
            other_end[first], other_end[last] = last, first
            size[first] = size[last] = joined
    runs, first = [], 0
    while first < len(pieces):
        runs.append(pieces[first : other_end[first] + 1])
        first = other_end[first] + 1
    return runs


def _order(left: Piece, right: Piece) -> tuple[int, int]:
    return -right.bond, crc32(right.fingerprint.to_bytes(4), left.fingerprint)
