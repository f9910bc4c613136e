"""Text in a typewriter font is code, unless the whole page was typed."""

import re

from docsluice.readers.pdf.page import Line, PdfPage, Region, region_of_lines

_CODE_SIGNS = re.compile(r"[{}=_<>\[\]#$]|\w\(|;$")


def mark_code(page: PdfPage) -> None:
    lines = [line for region in page.regions for line in region.lines]
    typed = [line for line in lines if line.font.monospace]
    if len(typed) > 0.85 * len(lines) and sum(bool(_CODE_SIGNS.search(line.text)) for line in typed) < 0.3 * len(typed):
        return
    regions: list[Region] = []
    for region in page.regions:
        if not _is_typed(region):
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


def _is_typed(region: Region) -> bool:
    return bool(region.lines) and all(word.font.monospace and not word.link for word in region.words)


def verbatim(lines: list[Line]) -> str:
    """The code with its indents, inner spacing and blank lines."""
    words = [word for line in lines for word in line.words]
    cell = sum(word.right - word.left for word in words) / sum(len(word.text) for word in words)
    cell = max(cell, 0.3 * lines[0].font.size, 1)
    margin = min(word.left for word in words)
    rows: list[str] = []
    for above, line in zip([lines[0], *lines], lines, strict=False):
        if line.top - above.top > 1.9 * line.font.size:
            rows.append("")
        row = ""
        for word in line.words:
            column = min(round((word.left - margin) / cell), 200)
            row += " " * max(column - len(row), 1) if word.spaced else "" if row else " " * column
            row += word.text
        rows.append(row)
    return "\n".join(rows)
