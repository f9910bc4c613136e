"""What many tests share."""

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

import docsluice
from tools.paths import CASES as CASES
from tools.paths import CORPUS, ROOT

FIXTURES = ROOT / "tests" / "fixtures"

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
