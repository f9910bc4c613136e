"""What the sheets of a workbook share."""

from typing import NamedTuple

from docsluice.errors import too_large
from docsluice.readers.excel.strings import S, read_shared_strings, unescaped
from docsluice.readers.excel.styles import CellStyle, read_styles
from docsluice.readers.office.archive import damaged
from docsluice.readers.office.package import Package, Part, tolerating_damage
from docsluice.readers.office.xml import R, attribute, is_true
from docsluice.reading import Reading

_MAX_NAME_LENGTH = 255  # Excel allows 31, and the name is repeated on every block


class Tab(NamedTuple):
    name: str
    part: Part | None
    hidden: bool


class Workbook:
    def __init__(self, package: Package, reading: Reading) -> None:
        self.package = package
        self.reading = reading
        self.budget = package.file.budget
        root = package.main.xml()
        self.tabs = [
            Tab(
                " ".join(unescaped(sheet.get("name", "")[:_MAX_NAME_LENGTH]).split()) or f"Sheet{number}",
                package.main.related(sheet.get(f"{R}id")),
                sheet.get("state") in ("hidden", "veryHidden"),
            )
            for number, sheet in enumerate(root.iterfind(f"{S}sheets/{S}sheet"), 1)
        ]
        if not self.tabs:
            raise damaged("it lists no sheets")
        if len(self.tabs) > package.settings.max_sheets:
            raise too_large("sheets", package.settings.max_sheets, "max_sheets")
        self.defined_names = {
            name.get("name", ""): name.text or "" for name in root.iterfind(f"{S}definedNames/{S}definedName")
        }
        self.date1904 = is_true(attribute(root, f"{S}workbookPr", "date1904"))
        self.recalculates_on_opening = is_true(attribute(root, f"{S}calcPr", "fullCalcOnLoad"))
        self.strings = read_shared_strings(self.shared_part("sharedStrings"))
        self.styles: dict[str, CellStyle] = {}
        with tolerating_damage(reading, "The number formats"):
            if styles := self.shared_part("styles"):
                self.styles = read_styles(styles.xml(), self.date1904)
            elif any(found.kind == "styles" for found in package.main.relationships.values()):
                raise damaged("its styles are missing, so dates may show as numbers")

    def shared_part(self, kind: str) -> Part | None:
        """Return the styles, the strings or the like. Some exporters give one its usual name, and no relationship."""
        return self.package.main.first(kind) or self.package.part(f"xl/{kind}.xml")
