"""Where one paragraph ends and the next begins, in a stack of evenly spaced lines."""

from collections.abc import Iterator
from itertools import pairwise

from docsluice.conventions.captions import CAPTION
from docsluice.conventions.lists import BULLETED, FIRST_NUMBER, NUMBERED
from docsluice.conventions.page_numbers import is_contents_entry
from docsluice.conventions.sentences import FIELD, ends_sentence
from docsluice.layout.page import Line
from docsluice.layout.steps.code import is_typed
from docsluice.markup.scripts import RIGHT_TO_LEFT, UNSPACED

# In font sizes.
RUNNING_LINE = 10
_INDENT = 0.7
_FAR_INDENT = 8

DISPLAY_SIZE = 13.5  # points
_TAIL_WORDS = 6


def paragraphs_in(stack: list[Line], edge: float) -> Iterator[list[Line]]:
    """`edge` is how far to the right the lines could have run."""
    lines = stack
    if sum(bool(RIGHT_TO_LEFT.match(line.text)) for line in stack) > len(stack) / 2:
        lines = [line._replace(left=-line.right, right=-line.left) for line in stack]
    start = 0
    for index in range(1, len(lines)):
        first, above, line = lines[start], lines[index - 1], lines[index]
        nearby = lines[max(index - 4, 0) : index + 4]
        room = max(edge, *[other.right for other in nearby]) - above.right
        if (
            _changes_style(first, above, line)
            or _starts_item(first, above, line, room)
            or (above is first and FIELD.match(above.text) and FIELD.match(line.text))
            or _stops_short(above, line, nearby, room)
            or _is_set_right(above, line, nearby)
            or _changes_indent(first, above, line, lines[index + 1 : index + 2])
        ):
            yield stack[start:index]
            start = index
    yield stack[start:]


def _runs_on(above: Line, line: Line) -> bool:
    return line.text[0].islower() and not ends_sentence(above.text)


def _changes_style(first: Line, above: Line, line: Line) -> bool:
    if is_typed(above) != is_typed(line):
        return not _runs_on(above, line) or is_typed(first)
    if above.bold == line.bold or _runs_on(above, line):
        return False
    return first.bold and not line.words[0].font.bold if above.bold else ends_sentence(above.text)


def _starts_item(first: Line, above: Line, line: Line, room: float) -> bool:
    if is_contents_entry(above.text) or _ends_in_tab(above):
        return True
    bullet = BULLETED.match(line.text)
    if bullet and line.text[0] not in "-–—−o*→":
        return True
    if not (bullet or NUMBERED.match(line.text) or CAPTION.match(line.text)):
        return False
    # A wrapped line may start with a dash or a number too.
    is_under_text = len(first.words) > 1 and abs(line.left - first.words[1].left) < 1
    in_list = _is_item(first) and (
        (above is first and not is_under_text and line.left < first.left + _FAR_INDENT * line.font.size)
        or (above is not first and line.left < above.left - 1)
        or bool(FIRST_NUMBER.match(line.text) and NUMBERED.match(line.text))
    )
    size, marker = line.font.size, line.words[0]
    is_tabbed = len(line.words) > 1 and line.words[1].left - marker.right > (0.35 if bullet else 0.6) * size
    is_mid_paragraph = room < size and abs(line.left - above.left) < 1 and above.text[-1] == "." and not _is_item(first)
    return (
        in_list
        or line.bold != above.bold
        or room > 5 * size + min(marker.right - marker.left, 2 * size)
        or (is_tabbed and _is_item(first) and (bool(bullet) or marker.text[-1] in ".)"))
        or (ends_sentence(above.text) and (is_tabbed or not is_mid_paragraph))
    )


def _is_item(line: Line) -> bool:
    return bool(BULLETED.match(line.text) or NUMBERED.match(line.text))


def _ends_in_tab(line: Line) -> bool:
    """A page number or a date stands apart at its end, so its length says nothing."""
    size, tail = line.font.size, line.words[-_TAIL_WORDS:]
    return any(
        word.left - before.right > (2 if word is tail[-1] and word.text.isdigit() else _FAR_INDENT) * size
        for before, word in pairwise(tail)
    )


def _stops_short(above: Line, line: Line, nearby: list[Line], room: float) -> bool:
    """Whether the next line's first word would have fitted on this one."""
    size = above.font.size
    if _runs_on(above, line) or above.text[-1] in "-,，、":
        return False
    is_display = (above.bold and line.bold) or size > DISPLAY_SIZE
    if is_display and NUMBERED.fullmatch(above.text):
        return False
    is_short = above.right - above.left < min(RUNNING_LINE * size, line.right - line.left + size)
    if is_short and UNSPACED.match(above.text[-1]) and centred(above, line):
        return True  # Chinese wraps at any character, so a wrapped line is the longer
    if is_display and room > 2 * RUNNING_LINE * size > above.right - above.left and NUMBERED.match(above.text):
        return not centred(above, line)  # a numbered heading, and a subheading in the same type
    if (is_display and len(nearby) <= 3 and not ends_sentence(above.text)) or centred(above, line):
        return ends_sentence(above.text) and above.right < line.right  # a title is broken where it looks best
    if (
        sum(abs(other.right - above.right) < 0.1 * size for other in nearby) > 2
        and above.right - above.left > RUNNING_LINE * size
    ):
        return False  # justified beside a picture
    word = line.words[0]
    needed = 2 * size if UNSPACED.match(word.text) else word.right - word.left + size
    return room > needed + (0 if ends_sentence(above.text) else 2 * size)


def _is_set_right(above: Line, line: Line, nearby: list[Line]) -> bool:
    """A signature, a date or a unit, set against the right margin."""
    size = line.font.size
    return (
        abs(line.left - above.left) > _INDENT * size
        and line.right > max([other.right for other in nearby]) - size
        and (
            line.left - min([other.left for other in nearby]) > _FAR_INDENT * size
            or (
                line.right - line.left < RUNNING_LINE * size and line.left > above.left and above.right - line.right < 1
            )
        )
        and not _runs_on(above, line)
    )


def centred(a: Line, b: Line) -> bool:
    return abs(a.left - b.left) > 2 and abs(a.left + a.right - b.left - b.right) < 0.6 * a.font.size


def _changes_indent(first: Line, above: Line, line: Line, following: list[Line]) -> bool:
    shift = (line.left - above.left) / line.font.size
    if abs(shift) < _INDENT or _runs_on(above, line) or centred(above, line):
        return False
    if shift < 0:  # the end of a hanging paragraph, unless the line above was an indented first line
        return above is not first and (ends_sentence(above.text) or _is_item(first))
    hangs = above is first and (_is_item(first) or any(abs(other.left - line.left) < 1 for other in following))
    is_indented_alike = above is not first and abs(line.left - first.left) < 1
    return is_indented_alike or (ends_sentence(above.text) and not hangs)
