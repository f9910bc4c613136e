"""Documents made from blocks, for tests of what comes after the readers."""

import random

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


def sentences(count, seed=0):
    """Prose in which no sentence repeats."""
    generator = random.Random(seed)

    def word():
        return "".join(generator.choices("abcdefghilmnoprstu", k=generator.randint(2, 7)))

    return " ".join(" ".join(word() for _ in range(generator.randint(6, 24))).capitalize() + "." for _ in range(count))
