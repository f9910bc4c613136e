"""Text in a typewriter font is code, unless the whole page was typed."""

from docsluice.conventions.sentences import CODE_SIGNS
from docsluice.layout.page import Line, Page, Region, region_of_lines
from docsluice.markup.scripts import UNSPACED


def mark_code(page: Page) -> None:
    lines = [line for region in page.regions for line in region.lines]
    typed = [line for line in lines if is_typed(line)]
    if not typed:
        return
    is_all_typed = sum(word.font.monospace for word in page.words) > 0.85 * len(page.words)
    if is_all_typed and sum(bool(CODE_SIGNS.search(line.text)) for line in typed) < 0.3 * len(typed):
        return
    regions: list[Region] = []
    for region in page.regions:
        if not (region.is_open and all(map(is_typed, region.lines))):
            regions.append(region)
        elif (
            regions
            and regions[-1].kind == "code"
            and 0 < region.box[1] - regions[-1].lines[-1].top < 4 * region.lines[0].font.size
        ):
            regions[-1] = region_of_lines("code", regions[-1].lines + region.lines)
        else:
            regions.append(region_of_lines("code", region.lines))
    page.regions = regions


def is_typed(line: Line) -> bool:
    """Typewriter fonts have no Chinese, so that of a comment or a string is in another. So may a line's number be."""
    first = line.words[0]
    is_numbered = line.font.monospace and first.font.size < line.font.size and first.text.isdecimal()
    words = line.words[1:] if is_numbered else line.words
    return (
        words[0].font.monospace
        and all((word.font.monospace or UNSPACED.match(word.text)) and not word.link for word in words)
        and (line.font.monospace or bool(CODE_SIGNS.search(line.text)) or line.text.startswith(("//", "--")))
    )


def verbatim(lines: list[Line]) -> str:
    """The code with its indents, inner spacing and blank lines."""
    words = [word for line in lines for word in line.words if word.font.monospace]
    cell = sum(word.right - word.left for word in words) / sum(len(word.text) for word in words)
    cell = max(cell, 0.3 * lines[0].font.size, 1)
    margin = min(word.left for word in words)
    rows: list[str] = []
    for above, line in zip([lines[0], *lines], lines, strict=False):
        if line.top - above.top > 1.9 * line.font.size:
            rows.append("")
        row, end = "", margin
        for word in line.words:
            spaces = min(round((word.left - end) / cell), 200)
            row += " " * (max(spaces, 1) if word.spaced else 0 if row else spaces) + word.text
            end = word.right
        rows.append(row)
    return "\n".join(rows)
