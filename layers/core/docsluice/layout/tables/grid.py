"""A table's cells while they still hold words."""

from dataclasses import dataclass

from docsluice.conventions.amounts import is_value
from docsluice.geometry import Box
from docsluice.layout.page import Word
from docsluice.layout.tables.columns import Gutter
from docsluice.layout.tables.lines import TableLine


@dataclass(slots=True)
class Row:
    top: float
    bottom: float
    lines: list[TableLine]


@dataclass(slots=True)
class GridCell:
    row: int
    column: int
    rows: int
    columns: int
    words: list[Word]

    @property
    def text(self) -> str:
        return " ".join([word.text for word in self.words])

    @property
    def is_value(self) -> bool:
        return is_value(self.text)


@dataclass
class Grid:
    """`xs` and `ys` are the edges of the columns and rows. The cells cover the grid, in reading order."""

    xs: list[float]
    ys: list[float]
    cells: list[GridCell]
    lines: list[TableLine]
    gutters: list[Gutter]
    has_verticals: bool
    """Whether rules part most of its columns."""
    header_rows: int = 0

    @property
    def box(self) -> Box:
        return Box(self.xs[0], self.ys[0], self.xs[-1], self.ys[-1])

    @property
    def width(self) -> int:
        return len(self.xs) - 1

    @property
    def height(self) -> int:
        return len(self.ys) - 1

    def filled_rows(self) -> list[list[GridCell]]:
        """The cells with text that start in each row."""
        rows: list[list[GridCell]] = [[] for _ in range(self.height)]
        for cell in self.cells:
            if cell.words:
                rows[cell.row].append(cell)
        return rows
