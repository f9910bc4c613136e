"""What many tests share."""

import os
from pathlib import Path

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

import docsluice

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
CASES = FIXTURES / "cases"
CORPUS = Path(os.environ["DOCSLUICE_CORPUS"]).resolve() if os.environ.get("DOCSLUICE_CORPUS") else None

_RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def corpus_files(pattern):
    """For `parametrize`: an empty list, which skips the test, when there is no corpus."""
    return sorted(CORPUS.glob(pattern)) if CORPUS else []


def convert(data, name, **settings):
    """Convert text or bytes under the given settings."""
    data = data.encode() if isinstance(data, str) else data
    return docsluice.convert(data, name=name, settings=docsluice.Settings(**settings))


def rendered(markdown):
    """The page that a reader of the Markdown sees."""
    return BeautifulSoup(_RENDERER.render(markdown), "lxml")
