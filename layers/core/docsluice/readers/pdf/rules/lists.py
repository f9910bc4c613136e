"""List items, with their depth from how far they are indented."""

from docsluice.readers.pdf.markers import BULLETED, NUMBERED, is_contents_entry
from docsluice.readers.pdf.page import Line, PdfPage
from docsluice.readers.pdf.scripts import RIGHT_TO_LEFT


def mark_lists(page: PdfPage) -> None:
    indents: list[float] = []  # of the items that are still open
    for region in page.regions:
        if region.kind != "paragraph":
            continue
        line = region.lines[0]
        indent = -line.right if RIGHT_TO_LEFT.search(line.text[:8]) else line.left
        slack = 0.8 * line.font.size
        if not _is_item(line):
            indents = [outer for outer in indents if outer < indent - slack]
            continue
        if indents and indent - indents[-1] > 8 * line.font.size:  # the next column
            indents = []
        indents = [*(outer for outer in indents if outer < indent - slack), indent]
        region.kind, region.level = "list", len(indents)
        if bullet := BULLETED.match(line.text):
            region.lines[0] = _without_bullet(line, bullet.end())


def _is_item(line: Line) -> bool:
    if bullet := BULLETED.match(line.text):
        # Several on one line are the boxes of a question, or the key of a chart.
        return line.text[0] in "-–—o" or not any(sign in line.text[bullet.end() :] for sign in (line.text[0], "□", "☐"))
    number = NUMBERED.match(line.text)
    return bool(number and number.end() < len(line.text) and not is_contents_entry(line.text))


def _without_bullet(line: Line, length: int) -> Line:
    first, *others = line.words
    words = [first._replace(text=first.text[1:]), *others] if len(first.text) > 1 else others
    return line._replace(words=words, text=line.text[length:])
