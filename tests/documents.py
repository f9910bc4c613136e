"""Documents made from blocks, for tests of what comes after the readers."""

from docsluice.model import Block, Locator, Source, Table
from docsluice.pipeline import assemble
from docsluice.reading import Reading

SOURCE = Source(name="made.md", format="md", sha256="0" * 64, size=1)


def result_of(*blocks, **fields):
    return assemble(Reading(blocks=list(blocks), reader="test", **fields), SOURCE, "made")


def document_of(*blocks, **fields):
    return result_of(*blocks, **fields).document


def block(kind, text, level=None, **place):
    return Block(kind=kind, text=text, level=level, locator=Locator(**place))


def heading(text, level=1, **place):
    return block("heading", text, level, **place)


def paragraph(text, **place):
    return block("paragraph", text, **place)


def table(rows, locator=None, **fields):
    return Block(kind="table", table=Table(rows=rows, **fields), locator=locator or Locator())
