"""Reading order by geometry: cut the page along its longest gutter, and each part along its own.

The order in which a file draws its text is the witness wherever the geometry allows two readings.
"""

from collections.abc import Callable, Iterator
from itertools import accumulate, chain, pairwise
from math import inf
from operator import attrgetter
from typing import NamedTuple

from docsluice.conventions.amounts import is_value
from docsluice.geometry import Box
from docsluice.layout import tolerances
from docsluice.layout.page import Line, Region
from docsluice.layout.phrases import wraps
from docsluice.layout.trace import note
from docsluice.markup.scripts import RIGHT_TO_LEFT

_MAX_GUTTERS = 12  # judged for one cut
_MAX_DEPTH = 40
_HEADING_LINES = 3
_PROSE = 0.6  # of a side's text, in long lines
_AS_WIDE = 0.8  # of the widest white
_ASKING = (":", "：", "__")


class Piece(NamedTuple):
    """A phrase, or a block that no cut may part: a table, or lines of running text. It is measured along its text."""

    left: float
    top: float
    right: float
    bottom: float
    line: Line | None
    """Only a phrase has one."""
    regions: list[Region]
    turn: int
    """When the file draws it. Without a drawing order, all have the same."""


Row = list[Piece]
Strip = list[Piece]
"""Pieces with white running right across above and below them."""
Judge = Callable[[list[Piece], list[Piece]], str | None]
"""Says why the two sides of a gutter are columns, if they are."""


class _Gutter(NamedTuple):
    x: float
    start: int
    end: int
    """It runs through `strips[start:end]`."""


def rows_in_order(pieces: list[Piece], size: float, judge: Judge, depth: int = 0) -> Iterator[Row]:
    """Yield what is read as one line, in reading order. `size` is that of the page's usual text."""
    strips = _strips(pieces)
    for gutter in _gutters(strips, size) if depth < _MAX_DEPTH else ():
        if parts := _cut(strips, gutter, size, judge):
            for part in parts:
                yield from rows_in_order(part, size, judge, depth + 1)
            return
    for strip in strips:
        rows = _rows(strip)
        if not all(piece.line for piece in strip):  # blocks overlap, and only the file knows their order
            rows.sort(key=lambda row: row[0].turn)
        yield from rows


def _strips(pieces: list[Piece]) -> list[Strip]:
    strips: list[Strip] = []
    floor = -inf
    for piece in sorted(pieces, key=attrgetter("top")):
        slack = tolerances.LINE_OVERLAP * piece.line.font.size if piece.line else 0
        if piece.top + slack >= floor:
            strips.append([])
        strips[-1].append(piece)
        floor = max(floor, piece.bottom)
    return strips


def _rows(pieces: list[Piece]) -> list[Row]:
    if len(pieces) == 1:
        return [pieces]
    rows: list[Row] = []
    for piece in sorted(pieces, key=lambda piece: piece.top + piece.bottom if piece.line else 2 * piece.top):
        if rows and _are_level(rows[-1][0], piece):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=attrgetter("left")) for row in rows]


def _are_level(a: Piece, b: Piece) -> bool:
    shared = min(a.bottom, b.bottom) - max(a.top, b.top)
    return bool(a.line and b.line) and shared > tolerances.SAME_ROW * min(a.bottom - a.top, b.bottom - b.top)


def _gutters(strips: list[Strip], size: float) -> list[_Gutter]:
    """Return the white channels that have text on both sides, those with the most on their poorer side first."""
    if all(len(strip) == 1 for strip in strips):
        return []
    narrowest = tolerances.NARROWEST_GUTTER * size
    gaps = [_gaps(strip) for strip in strips]
    found: list[_Gutter] = []
    for index, own in enumerate(gaps):
        for left, right in own[1:-1]:
            if right - left < narrowest or any(left <= old.x <= right and index < old.end for old in found):
                continue
            ends = []
            for step in (1, -1):
                at = index + step
                while 0 <= at < len(gaps):
                    shared = [(max(left, start), min(right, end)) for start, end in gaps[at]]
                    start, end = max(shared, key=lambda gap: gap[1] - gap[0])
                    if end - start < narrowest:
                        break
                    left, right, at = start, end, at + step
                ends.append(at)
            found.append(_Gutter((left + right) / 2, ends[1] + 1, ends[0]))

    def poorer_side(gutter: _Gutter) -> float:
        sides = _sides(strips[gutter.start : gutter.end], gutter.x)
        return min(sum(piece.bottom - piece.top for piece in side) for side in sides)

    return sorted(found, key=poorer_side, reverse=True)[:_MAX_GUTTERS]


def _gaps(strip: Strip) -> list[tuple[float, float]]:
    """Return the white from left to right, the two margins included."""
    gaps, edge = [], -inf
    for piece in sorted(strip, key=attrgetter("left")):
        if piece.left > edge:
            gaps.append((edge, piece.left))
        edge = max(edge, piece.right)
    return [*gaps, (edge, inf)]


def _sides(strips: list[Strip], x: float) -> tuple[list[Piece], list[Piece]]:
    pieces = list(chain(*strips))
    return [piece for piece in pieces if piece.left < x], [piece for piece in pieces if piece.left >= x]


def _cut(strips: list[Strip], gutter: _Gutter, size: float, judge: Judge) -> list[list[Piece]]:
    """Return the parts that a gutter makes, in order, or none if lines are read across it."""
    x, start, end = gutter
    left, right = _sides(strips[start:end], x)
    before, after = list(chain(*strips[:start])), list(chain(*strips[end:]))
    if breaks := _section_breaks(strips, gutter, size):
        return [list(chain(*strips[top:bottom])) for top, bottom in pairwise([0, *breaks, len(strips)])]
    reason = judge(left, right)
    box = Box(x - 1, strips[start][0].top, x + 1, max(piece.bottom for piece in strips[end - 1]))
    if not reason:
        return []
    note(box, "a gutter between columns: %s", reason)
    leftward = sum(bool(piece.line and RIGHT_TO_LEFT.match(piece.line.text)) for piece in (*left, *right))
    sides = (right, left) if 2 * leftward > len(left) + len(right) else (left, right)
    return [part for part in (before, *sides, after) if part]


def _switches(left: list[Piece], right: list[Piece]) -> float:
    if left[0].turn == right[0].turn:
        return inf
    sides = sorted([(piece.turn, 0) for piece in left] + [(piece.turn, 1) for piece in right])
    return sum(a[1] != b[1] for a, b in pairwise(sides))


def _section_breaks(strips: list[Strip], gutter: _Gutter, size: float) -> list[int]:
    """Return the strips at which the columns start afresh."""
    x, start, end = gutter
    inside = strips[start:end]
    left, right = _sides(inside, x)
    switches = _switches(left, right)
    if switches == 1 or len(inside) == 1:
        return []
    is_blockwise = switches < max(min(_line_count(left), _line_count(right)), 3)
    is_prose = _is_prose(left) and _is_prose(right)
    drawn_by = list(accumulate((max(piece.turn for piece in strip) for strip in inside), max))
    drawn_from = list(accumulate((min(piece.turn for piece in strip) for strip in inside[::-1]), min))[::-1]
    whites = [_white(above, below) / size for above, below in pairwise(strips)]
    last_right = max(index for index, strip in enumerate(inside) if any(piece.left >= x for piece in strip))
    breaks = []
    for index, (above, below) in enumerate(pairwise(inside), 1):
        white, is_in_turn = whites[start + index - 1], drawn_by[index - 1] <= drawn_from[index]
        if _heads_both(above, below, x) and white < 2 * tolerances.SECTION_GAP:
            continue
        if is_blockwise:
            is_break = is_in_turn and white > tolerances.PARAGRAPH_GAP
        elif index > last_right:
            is_break = white > tolerances.SECTION_GAP or (
                end < len(strips) and end - start - index <= _HEADING_LINES and white > max(whites[start + index : end])
            )
        else:
            is_break = white > (
                tolerances.PROSE_SECTION_GAP
                if is_prose
                else tolerances.PARAGRAPH_GAP
                if all(_sides([below], x))
                else tolerances.SECTION_GAP
            )
        if is_break:
            breaks.append((white, start + index))
    if is_blockwise and breaks:
        widest = max(breaks)[0]
        breaks = [found for found in breaks if found[0] > _AS_WIDE * widest]
    return [index for _, index in breaks]


def _white(above: Strip, below: Strip) -> float:
    return below[0].top - max(piece.bottom for piece in above)


def _heads_both(above: Strip, below: Strip, x: float) -> bool:
    """Whether a row of titles in one type stands over plainer text on both sides, as on cards."""
    (left, right), under = _sides([above], x), _sides([below], x)
    if not (left and right and all(under)):
        return False
    title, other, text = left[0].line, right[0].line, next(iter(under[0][0].regions[0].lines), None)
    return bool(title and other and text and title.font == other.font and _outranks(title, text))


def _outranks(title: Line, text: Line) -> bool:
    return title.font.size > tolerances.LARGER * text.font.size or (title.bold and not text.bold)


def _line_count(side: list[Piece]) -> int:
    return sum(len(piece.regions) for piece in side)


def _is_prose(side: list[Piece]) -> bool:
    lines = [line for piece in side for region in piece.regions for line in region.lines]
    widths = [(line.right - line.left) / line.font.size for line in lines]
    wide = [width for width in widths if width > tolerances.COLUMN_WIDTH]
    return len(wide) > 1 and sum(wide) > _PROSE * sum(widths)


def why_prose_columns(left: list[Piece], right: list[Piece]) -> str | None:
    """Return a reason only for columns of running text, which no table has."""
    sides = [[row[-1] for row in _rows(left)], [row[0] for row in _rows(right)]]
    if all(
        _is_prose(side) and sum(map(_wraps, side, side[1:])) >= max(2, tolerances.SOME * len(side)) for side in sides
    ):
        return "sentences run down both sides"
    if min(map(len, sides)) > tolerances.CARD_LINES and any(
        _is_prose(side) and sum(map(_wraps, side, side[1:])) > tolerances.MOST * len(side) for side in sides
    ):
        return "long paragraphs run down one side"
    return None


def why_columns(left: list[Piece], right: list[Piece]) -> str | None:
    """Return why the two sides are read in turn, or None if they are labels and values, or parts of lines."""
    for own, other in ((left, right), (right, left)):
        if any(
            piece.top < block.bottom and block.top < piece.bottom for block in own if not block.line for piece in other
        ):
            return "something stands beside a paragraph or a table"
    lefts, rights = [row[-1] for row in _rows(left)], [row[0] for row in _rows(right)]
    pairs = [(i, j) for i, a in enumerate(lefts) for j, b in enumerate(rights) if a.top < b.bottom and _are_level(a, b)]
    fewer = min(len(lefts), len(rights))
    if len(lefts) == len(rights) == 1:
        return None
    if len(pairs) > tolerances.MOST * fewer and _are_labels_and_values([(lefts[i], rights[j]) for i, j in pairs]):
        return None
    if _switches(left, right) == 1 and fewer > 1:
        return "the file draws one side, then the other"
    if _is_prose(left) and _is_prose(right) and len(pairs) > 1:
        return "both sides are running text"
    broken = sum(
        (i + 1 < len(lefts) and _wraps(lefts[i], lefts[i + 1])) or (j > 0 and _wraps(rights[j - 1], rights[j]))
        for i, j in pairs
    )
    if broken >= tolerances.SOME * len(pairs) > 0:
        return "reading across would break sentences"
    if fewer > 1 and 2 * len(pairs) < fewer:
        return "the lines of the two sides are not level"
    if 1 < fewer <= tolerances.CARD_LINES and _heads_both([lefts[0], rights[0]], [lefts[1], rights[1]], rights[0].left):
        return "each side has a title of its own"
    return None


def _are_labels_and_values(rows: list[tuple[Piece, Piece]]) -> bool:
    """Whether most rows have a label that ends in a colon or is set in another font, or a figure for a value."""
    pairs = [(a.line, b.line) for a, b in rows if a.line and b.line]
    asked = sum(label.text.endswith(_ASKING) and not value.text.endswith(_ASKING) for label, value in pairs)
    counted = sum(
        is_value(value.text) and label.font.size == value.font.size and not is_value(label.text)
        for label, value in pairs
    )
    set_apart = sum(label.font != value.font and len(label.words) < tolerances.LABEL_WORDS for label, value in pairs)
    return max(asked, counted, set_apart if len(pairs) > 2 else 0) > tolerances.MOST * len(pairs)


def _wraps(above: Piece, below: Piece) -> bool:
    return bool(above.line and below.line and wraps(above.line, below.line))
