"""Word 97 to 2003 (DOC) and WPS Writer, written as DOCX for the Word reader.

`text` finds the characters and what formats them, `styles` and `old_lists` say what that means, `stories` walks the
text, and `drawings` reads what stands in it.
"""

from docsluice.compound import Compound
from docsluice.formats import Format
from docsluice.readers.binary.doc.stories import Stories
from docsluice.readers.binary.doc.text import WordFile
from docsluice.readers.binary.summary import read_summary
from docsluice.readers.conversion import read_converted
from docsluice.readers.conversion.docx import DocumentWriter
from docsluice.readers.conversion.package import Conversion
from docsluice.reading import File, Reading


def read_doc(file: File) -> Reading:
    return read_converted(file, Format.DOCX, _convert)


def _convert(conversion: Conversion) -> None:
    compound = Compound(conversion.file.data)
    conversion.reading.metadata = read_summary(compound)
    document = DocumentWriter(conversion)
    stories = Stories(WordFile(compound, conversion), document)
    body = stories.body()
    with conversion.tolerating("The page headers and footers"):
        stories.add_furniture()
    document.finish(body)
