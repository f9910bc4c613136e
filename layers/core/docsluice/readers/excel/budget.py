"""The limits on a workbook's cells, counted across its sheets."""

from dataclasses import dataclass

from docsluice.errors import too_large
from docsluice.settings import Settings

_STEPS_PER_CELL = 5


@dataclass
class Budget:
    settings: Settings
    filled_cells: int = 0
    steps: int = 0
    characters: int = 0

    def fill(self, cells: int) -> None:
        self.filled_cells += cells
        if self.filled_cells > self.settings.max_cells:
            raise too_large("filled cells", self.settings.max_cells, "max_cells")

    def spread(self, cells: int) -> None:
        """Count the cells that a few bytes can bring about: those of a range, and the blanks in a table."""
        self.steps += cells
        if self.steps > self.settings.max_cells * _STEPS_PER_CELL:
            raise too_large("cells in its tables and ranges", self.settings.max_cells, "max_cells")

    def write(self, characters: int) -> None:
        """A string or formula is stored once, but counts for every cell that shows it."""
        self.characters += characters
        if self.characters > self.settings.max_unzipped_bytes:
            raise too_large("characters in its cells", self.settings.max_unzipped_bytes, "max_unzipped_bytes")
