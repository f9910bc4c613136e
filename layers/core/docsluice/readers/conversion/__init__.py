"""Other office formats are read by writing them, in memory, as DOCX, XLSX or PPTX for our readers of those.

So a table, a list number or a hidden row means the same in every format, and is worked out in one place. The packages
hold only what our readers look at. Office would not open them.
"""

from collections.abc import Callable
from pkgutil import resolve_name

from docsluice.formats import Format
from docsluice.readers.conversion.package import Conversion, faults_as_damage
from docsluice.reading import File, Reader, Reading


def read_converted(file: File, format: Format, convert: Callable[[Conversion], None]) -> Reading:
    """Return the reading of the package that `convert` writes, with the conversion's own warnings and metadata."""
    conversion = Conversion(file)
    with faults_as_damage():
        convert(conversion)
    reader: Reader = resolve_name(f"docsluice.{format.row.readers[0]}")
    reading, own = reader(file.converted(conversion.finish(), format)), conversion.reading
    reading.warnings[:0] = own.warnings
    reading.metadata = reading.metadata.model_copy(update=own.metadata.model_dump(exclude_none=True))
    if not reading.blocks and not reading.attached and conversion.first_damage:
        raise conversion.first_damage
    return reading
