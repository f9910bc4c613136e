"""One layout as blocks."""

import re
from dataclasses import dataclass

from docsluice.markup.inline import external_image, plain_text
from docsluice.model import FURNITURE, Block, Kind, Locator, Origin, Table
from docsluice.readers.docmind.layout import Layout, LayoutCell
from docsluice.readers.docmind.links import PICTURE, picture_links
from docsluice.readers.provider_markdown import bare_latex, inline_markdown, read_markup, unfenced, without_bullet
from docsluice.reading import Reading
from docsluice.settings import Settings
from docsluice.tables.grid import Cell, build_table, cell_text
from docsluice.tables.headers import count_header_rows

_TYPES: dict[Kind, str] = {
    "heading": "title contents_title",
    "paragraph": "text contents side multicolumn",
    "table": "table",
    "formula": "formula",
    "figure": "figure picture stamp qrcode",
    "caption": "table_name figure_name caption",
    "note": "table_note figure_note corner_note end_note",
    "header": "head head_image head_pagenum",
    "footer": "foot foot_image foot_pagenum",
}
# What plain text turns out to be.
_SUBTYPES: dict[Kind, str] = {
    "heading": "doc_title para_title cate_title",
    "formula": "formula",
    "caption": "table_name pic_title pic_caption",
    "note": "table_note footer_note endnode",
    "header": "page_header",
    "footer": "page_footer",
}
_KIND_OF_TYPE = {name: kind for kind, names in _TYPES.items() for name in names.split()}
_KIND_OF_SUBTYPE = {name: kind for kind, names in _SUBTYPES.items() for name in names.split()}
_HASHES = re.compile(r"#+ ")


def is_body(layout: Layout) -> bool:
    """Whether the layout holds anything, and is no page header or footer."""
    inner = (part for cell in layout.cells for part in cell.layouts)
    return _kind(layout) not in FURNITURE and bool(
        _words(layout) or _pictures(layout) or layout.llm_result.strip() or any(map(is_body, inner))
    )


@dataclass(frozen=True)
class LayoutReader:
    reading: Reading
    """Takes the warnings."""
    settings: Settings
    first_page: int

    def blocks(self, layout: Layout) -> list[Block]:
        page = None if layout.page_num is None else layout.page_num + self.first_page
        locator = Locator(page=page, bbox=layout.pos)
        if layout.type not in _KIND_OF_TYPE and _words(layout):
            name = re.sub(r"\W", "?", layout.type[:40])
            self.reading.warn(
                "unknown_layout", f"Document Mind's type {name!r} is unknown; it was read as text.", locator
            )
        if layout.cells and _kind(layout) != "table" and (columns := self._columns(layout)):
            return columns
        placed = {
            "locator": locator,
            "confidence": layout.layout_conf,
            "origin": Origin(reader="docmind", type=layout.type),
        }
        return [block.model_copy(update=placed) for block in self._content(layout)]

    def _columns(self, layout: Layout) -> list[Block]:
        """Text in columns comes in cells, as a table does."""
        return [block for cell in layout.cells for part in cell.layouts for block in self.blocks(_within(part, layout))]

    def _content(self, layout: Layout) -> list[Block]:
        kind, words, pictures = _kind(layout), _words(layout), _pictures(layout)
        if kind == "table":
            return self._table(layout)
        if kind == "formula" and words:
            latex = bare_latex(layout.markdown_content) or bare_latex(words) or words
            return [Block(kind="formula", text=latex)]
        if kind in FURNITURE:
            return [Block(kind=kind, text=" ".join([*pictures, inline_markdown(words)]).strip())]
        figures = [Block(kind="figure", text=picture) for picture in pictures]
        if kind != "figure":
            return [*_text_blocks(kind, words or layout.llm_result.strip(), layout), *figures]
        if figures and words:  # what the picture shows or says
            figures[-1] = Block(kind="figure", text=f"{pictures[-1]}\n\n{inline_markdown(words)}")
        chart = [] if layout.llm_result.strip() == words else self._from_markup(layout.llm_result)
        return [*(figures or _text_blocks("paragraph", words, layout)), *chart]

    def _table(self, layout: Layout) -> list[Block]:
        """Cells have boxes, so they come first. In VLM mode they lose their merges, which the HTML keeps."""
        table = self._from_cells(layout.cells)
        if table is None or not table.merges:
            written = self._from_markup(layout.llm_result)
            if written and (table is None or any(_is_merged_form(block.table, table) for block in written)):
                return written
        if table:
            return [Block(kind="table", table=table)]
        return self._from_markup(layout.markdown_content) or self._from_markup(layout.text)

    def _from_cells(self, cells: tuple[LayoutCell, ...]) -> Table | None:
        placed = []
        for cell in cells:
            if cell.xsc is None or cell.ysc is None:
                return None
            text = cell_text(block for part in cell.layouts for block in self._content(part))
            rows, columns = max(cell.yec - cell.ysc, 0) + 1, max(cell.xec - cell.xsc, 0) + 1
            placed.append(Cell(text, cell.ysc, cell.xsc, rows, columns, cell.pos))
        placed.sort(key=lambda cell: (cell.row, cell.column))
        header_rows = count_header_rows(cell._replace(text=plain_text(cell.text)) for cell in placed)
        return build_table(placed, self.settings, header_rows=header_rows)

    def _from_markup(self, markup: str) -> list[Block]:
        return read_markup(unfenced(markup), self.reading, self.settings)


def _kind(layout: Layout) -> Kind:
    kind = _KIND_OF_TYPE.get(layout.type, "paragraph")
    return _KIND_OF_SUBTYPE.get(layout.sub_type, kind) if kind == "paragraph" else kind


def _words(layout: Layout) -> str:
    """The plain text, unless only the Markdown has any, or has its formulas as LaTeX."""
    text, markdown = (PICTURE.sub("", field).strip() for field in (layout.text, layout.markdown_content))
    if layout.type.endswith("_line"):  # a rule, whose Markdown is dashes
        return text.strip("-_*")
    if not text or ("$" in markdown and "$" not in text):
        hashes = _HASHES.match(markdown)
        text = markdown[hashes.end() :] if hashes else markdown
    return "" if text == "[empty]" else text


def _pictures(layout: Layout) -> list[str]:
    return [external_image("", link) for link in dict.fromkeys(picture_links([layout.markdown_content, layout.text]))]


def _text_blocks(kind: Kind, words: str, layout: Layout) -> list[Block]:
    if not words:
        return []
    if kind == "heading":
        hashes = _HASHES.match(layout.markdown_content)
        level = layout.level + 1 if layout.level is not None else hashes.end() - 1 if hashes else 1
        return [Block(kind=kind, text=inline_markdown(words), level=level)]
    if kind == "paragraph" and (item := without_bullet(words)):
        return [Block(kind="list", text=inline_markdown(item), level=1)]
    return [Block(kind=kind, text=inline_markdown(words))]


def _within(part: Layout, outer: Layout) -> Layout:
    page = outer.page_num if part.page_num is None else part.page_num
    return part.model_copy(update={"page_num": page, "pos": part.pos or outer.pos})


def _is_merged_form(written: Table | None, cells: Table) -> bool:
    """A model wrote the HTML, so it is trusted only if no row is missing from it."""
    return bool(written and written.merges and len(written.rows) >= len(cells.rows))
