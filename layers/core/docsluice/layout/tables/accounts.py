"""Accounts: tables of labels and figures, found from their figures.

Their rulings and shading mark totals and guide the eye, and say little of where the table starts or ends. So one
goes on for as long as its columns of figures do, across gaps, subtotals and section labels.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from docsluice.conventions.amounts import is_amount, is_period, mentions_year
from docsluice.conventions.captions import is_unit_line
from docsluice.layout.page import Font
from docsluice.layout.tables.lines import Phrase, TableLine
from docsluice.layout.tables.prose import is_caption, word_count
from docsluice.layout.tables.rulings import Ruling, between
from docsluice.layout.tables.wrapping import Pair
from docsluice.layout.trace import note

BLANK_ROWS = 7
HEADER_GAP = 3.2
HEADER_LEADING = 1.2
TIGHT = 0.6
PAGE_END = 0.16
TITLE_SCALE = 1.3


@dataclass
class _Body:
    """The lines from a table's first figures to its last, by their places among the lines around."""

    start: int
    end: int
    records: list[TableLine]
    margin: float
    """Where its labels start."""
    left: float
    """Where its figures start."""
    right: float

    def add(self, index: int, line: TableLine) -> None:
        self.end = index + 1
        self.records.append(line)
        self.margin = min(self.margin, line.phrases[0].left)
        self.left = min(self.left, _figures(line)[0].left)
        self.right = max(self.right, line.phrases[-1].right)

    @property
    def size(self) -> float:
        return self.records[len(self.records) // 2].size

    @property
    def padding(self) -> float:
        """The least space between two of its records."""
        return min((lower.top - upper.bottom for upper, lower in pairwise(self.records)), default=0)

    def headings(self, line: TableLine) -> list[Phrase]:
        """Return the phrases that stand over the figures, clear of the labels."""
        middle = (self.margin + self.left) / 2
        first, *others = line.phrases
        is_heading = first.left > middle and first.right > self.left - 6 * self.size
        if is_heading and not others:  # it may be a line of a cell in a column of text
            texts = [p for record in self.records[:12] for p in record.phrases[1:] if not p.is_value]
            is_heading = sum(p.left < first.x < p.right for p in texts) < 2 or first.is_bold
        return [first] * is_heading + [phrase for phrase in others if phrase.right > middle]

    def is_crossed_by(self, line: TableLine) -> bool:
        """Whether text runs from the labels on over the figures, perhaps after a bullet or a footnote's mark."""
        text = line.phrases[len(line.phrases) == 2 and len(line.phrases[0].text) < 5]
        is_stretched = word_count(text) > 8 and any(0 < p.left - text.right < 1.2 * self.size for p in line.phrases)
        return text.left <= (self.margin + self.left) / 2 and (text.right > self.left + self.size or is_stretched)

    def is_over_figures(self, line: TableLine) -> bool:
        """Whether the line starts among the figures' columns, or is centred over them."""
        first = line.phrases[0]
        return first.left > self.left or abs(first.x - (self.left + self.right) / 2) < 2 * self.size

    def is_centred(self, line: TableLine) -> bool:
        """Whether the line is one phrase in the middle of the whole table, as a title is."""
        off_centre = abs(line.phrases[0].x - (self.margin + self.right) / 2)
        return len(line.phrases) == 1 and off_centre < 0.03 * (self.right - self.margin)


def account_lines(lines: list[TableLine], horizontals: list[Ruling], page_height: float) -> Iterator[list[TableLine]]:
    """Yield the lines of each table of figures, from its header to its last row."""
    bodies: list[_Body] = []
    for index, line in enumerate(lines):
        if is_record(line) and not _is_page_number(lines, index):
            if not bodies or not _goes_on(bodies[-1], lines[bodies[-1].end - 1 : index + 1]):
                bodies.append(_Body(index, index, [], line.phrases[0].left, _figures(line)[0].left, 0))
            bodies[-1].add(index, line)
    floor = 0
    for body, following in zip(bodies, [*bodies[1:], None], strict=False):
        start = body.start - _count_above(body, lines[floor : body.start + 1], horizontals)
        if len(body.records) > 1 or start < body.start:
            end = body.end + _count_below(body, lines[body.end - 1 : following.start if following else None])
            sections = {_look(line) for line in lines[start:end] if len(line.phrases) == 1}
            if not any(map(body.headings, lines[start : body.start])):
                while start > max(floor, body.start - 3) and _is_stranded(lines[start - 1], lines[start], sections):
                    start -= 1
            if end < len(lines) and lines[end].bottom > (1 - PAGE_END) * page_height and not following:
                end += _is_stranded(lines[end], lines[end - 1], sections)
            above = lines[start - 1 : start + 1] if start > floor or start == body.start else []
            below = lines[end - 1 : end + 1] if not following or not end < following.start < end + 6 else []
            if len(body.records) > 12 or not (_is_more(body, above, 0) or _is_more(body, below, 1)):
                yield lines[start:end]
            else:
                note(lines[start].box, "these figures are only a part of their table")
            floor = end


def _look(line: TableLine) -> tuple[Font, int]:
    word = line.phrases[0].words[0]
    return word.font, round(word.left)


def _is_stranded(line: TableLine, row: TableLine, sections: set[tuple[Font, int]]) -> bool:
    """Whether a page break left the name of a section at the very head or foot of the table, beside this row."""
    is_name = len(line.phrases) == 1 and word_count(line.phrases[0]) < 6 and not line.text.endswith(".")
    is_alike = _look(line) in sections or (line.phrases[0].is_bold and _look(row) in sections and line.size == row.size)
    return is_name and is_alike and abs(line.y - row.y) < 3 * row.size and not is_caption(line)


def _is_more(body: _Body, pair: list[TableLine], outside: int) -> bool:
    """Whether the table's first or last line has a row of words beside it, so that figures are only a part of it."""
    if len(pair) < 2 or pair[1].top - pair[0].bottom > max(body.padding + 1, TIGHT * body.size):
        return False
    line = pair[outside]
    lefts = [phrase.left for record in body.records for phrase in record.phrases[1:]]
    has_text_column = any(not phrase.is_value for phrase in pair[1 - outside].phrases[1:]) and is_record(
        pair[1 - outside]
    )
    texts = line.phrases[0 if has_text_column else 1 :]
    is_in_line = any(abs(phrase.left - left) < 1 and not phrase.is_value for phrase in texts for left in lefts)
    return is_in_line or (is_record(line) and len(line.phrases) > 2)


def is_record(line: TableLine) -> bool:
    """Whether the line has figures beside a label, or is a total with none. Years with a few figures are a header."""
    texts = [phrase.text for phrase in _figures(line)]
    periods = sum(map(is_period, texts))
    if line.phrases[-1].words[0].font.angle or all(text[0].isalpha() and len(text) < 5 for text in texts):
        return False
    if (
        len(texts) == 1
        and texts[0] in "-–—"
        and line.phrases[-1].left - line.phrases[len(line.phrases) - 2].right < 3 * line.size
    ):
        return False
    if len(line.phrases) > 1 and 2 * periods < len(texts):
        return True
    return any(map(is_amount, texts))


def _figures(line: TableLine) -> list[Phrase]:
    return [phrase for phrase in line.phrases[1:] or line.phrases if phrase.is_value]


def _goes_on(body: _Body, lines: list[TableLine]) -> bool:
    """Whether the last of the lines is a row of the table. The first is its last row so far."""
    if reason := _reason_to_end(body, lines):
        note(lines[-1].box, "these figures start anew: %s", reason)
    return not reason


def _reason_to_end(body: _Body, lines: list[TableLine]) -> str | None:
    _, *others, line = lines
    size, figures = body.size, _figures(line)
    gaps = list(accumulate(((lower.top - upper.bottom) / size for upper, lower in pairwise(lines)), max))
    if gaps[-1] > BLANK_ROWS or len(others) > 8:
        return "the last ones are far above"
    if any(is_caption(other) or other.size > TITLE_SCALE * size for other in others) or is_caption(line):
        return "a title stands over them"
    if not others and gaps[0] < TIGHT:
        return None
    if figures[-1].right < body.left - 12 * size or not _keeps_to_columns(figures, body.records[-8:]):
        return "their columns differ"
    body = replace(body, left=min(body.left, figures[0].left))
    crossing = [other for other in others if body.is_crossed_by(other)]
    has_sentence = any(other.text.endswith((".", "。")) and word_count(other.phrases[-1]) > 5 for other in others)
    is_lead_in = (
        bool(crossing) and others[-1].text.endswith((":", "：")) and line.top - others[-1].bottom > TIGHT * size
    )
    if has_sentence or len(crossing) > 1 or (is_lead_in and crossing[0].phrases[-1].right > body.right - 8 * size):
        return "prose stands over them"
    is_heading_so_far = (
        len(body.records) == 1
        and gaps[-1] < HEADER_LEADING
        and sum(is_amount(p.text) for p in body.records[0].phrases) < 2
    )
    if others and min(line.top - others[-1].bottom, others[0].top - lines[0].bottom) < -0.2 * size and len(others) == 1:
        return None  # cells of one row that are not quite level
    if not is_heading_so_far and any(
        _is_new_header(body, other, gap) for other, gap in zip(others, gaps, strict=False)
    ):
        return "they have a header of their own"
    return None


def _keeps_to_columns(phrases: list[Phrase], records: list[TableLine]) -> bool:
    """Whether the phrases stand under the records' figures, one to a column, or else all beside them, as credits do."""
    above = [phrase for record in records for phrase in record.phrases[1:] or record.phrases]
    reach = phrases[0].words[0].font.size
    under = [[b for b in above if a.left - reach < b.right and b.left < a.right + reach] for a in phrases]
    in_line = sum(
        any(min(abs(a.right - b.right), abs(a.x - b.x), abs(a.left - b.left)) < 2.5 * reach for b in others)
        for a, others in zip(phrases, under, strict=True)
    )
    return 2 * in_line >= min(len(phrases), max(len(record.phrases) for record in records) - 1) or not any(under)


def _is_page_number(lines: list[TableLine], index: int) -> bool:
    """Whether the line is a title and a bare number, with room on both sides, at the top or the foot of the lines."""
    line, around = lines[index], lines[max(index - 1, 0) : index + 2]
    is_bare = len(line.phrases) == 2 and line.phrases[1].text.isdecimal() and index in (0, len(lines) - 1)
    return is_bare and all(lower.top - upper.bottom > 1.5 * line.size for upper, lower in pairwise(around))


def _is_new_header(body: _Body, line: TableLine, gap: float) -> bool:
    """Whether words over the figures head them anew, and are no row that has words for its values."""
    headings = body.headings(line)
    if not headings or (len(line.phrases) == 1 and (len(_figures(body.records[-1])) > 1 or body.is_centred(line))):
        return False
    stands_out = len(headings) == len(line.phrases) or all(phrase.is_bold for phrase in headings)
    are_periods = all(mentions_year(phrase.text) for phrase in headings)
    extra = gap - body.padding / body.size
    if extra > TIGHT / 2:
        return stands_out or are_periods or extra > HEADER_LEADING or not _keeps_to_columns(headings, body.records)
    is_bare = len(headings) == len(line.phrases) > 1 and headings[0].is_bold
    return (
        is_bare
        or (stands_out and are_periods)
        or len(line.phrases) > max(len(record.phrases) for record in body.records[-8:])
    )


def _count_above(body: _Body, lines: list[TableLine], horizontals: list[Ruling]) -> int:
    """Return how many lines over the first record, which is the last of `lines`, are its header and section labels."""
    size, taken, has_header = body.size, 0, False
    for count, (below, line) in enumerate(pairwise(reversed(lines[-16:])), 1):
        gap = (below.top - line.bottom) / size
        headings = body.headings(line)
        rules = between(horizontals, line.y, below.y)
        is_underlined = bool(headings) and any(
            (body.margin + body.left) / 2 < rule.start < headings[0].x < rule.end for rule in rules
        )
        reach = max(HEADER_GAP if is_underlined or not has_header else HEADER_LEADING, body.padding / size + 0.5)
        is_title = body.is_centred(line) and not is_underlined
        if gap > reach or is_caption(line) or line.size > (TITLE_SCALE if has_header else 1.6) * size:
            break
        is_ruled_off = any(rule.start < body.margin + size and rule.end > body.left for rule in rules)
        if has_header and is_ruled_off and len(line.phrases) == 1 and not body.is_over_figures(line):
            break
        if body.is_crossed_by(line) or is_title:
            if has_header or line.phrases[-1].right > body.right - 4 * size or line.text.endswith("."):
                break
        elif headings and not (len(line.phrases) == 1 and is_unit_line(line.text)):
            if has_header and count > taken + 1 and gap > TIGHT:
                break
            taken, has_header = count, True
            continue
        if count == taken + 1 and gap < TIGHT and _starts_label(line, below, has_header):
            taken = count
        elif count > taken + (1 if has_header else 4):
            break
    return taken


def _starts_label(line: TableLine, below: TableLine, in_header: bool) -> bool:
    """Whether a label that stands alone belongs to the line below, as its first half or as its section's name."""
    upper, lower = line.phrases[0], below.phrases[0]
    is_alike = upper.words[0].font == lower.words[0].font and upper.left < lower.right and lower.left < upper.right
    if in_header:
        return is_alike and len(below.phrases) > 1 and not upper.text.endswith((":", ".")) and word_count(upper) < 6
    return Pair(upper, lower, 0).reads_on or (upper.text.endswith(":") and word_count(upper) < 5)


def _count_below(body: _Body, lines: list[TableLine]) -> int:
    """Return how many lines under the last record, which is the first of `lines`, end its label or are rows."""
    pitch = max((lower.y - upper.y for upper, lower in pairwise(body.records[-3:])), default=0)
    for count, (above, line) in enumerate(pairwise(lines)):
        gap = (line.top - above.bottom) / body.size
        label = line.phrases[0]
        is_close = gap < TIGHT or (line.y - above.y < pitch + 1 and gap < HEADER_LEADING)
        is_row = is_close and body.headings(line) and not _is_new_header(body, line, gap)
        is_rest = gap < -0.2 or (
            gap < TIGHT
            and (
                label.text[0].islower()
                or (label.text[0] == "(" and label.text[1:4].islower() and label.text[2:3] != ")")
            )
            and label.words[0].font.size == above.size
        )
        if body.is_crossed_by(line) or is_caption(line) or not (is_row or is_rest) or label.text.isdecimal():
            return count
    return len(lines) - 1
