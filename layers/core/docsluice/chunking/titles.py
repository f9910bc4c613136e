"""What a document is, in a few words: its real title, and what its file name adds."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise, takewhile
from pathlib import PurePosixPath

from docsluice.conventions.captions import is_caption
from docsluice.conventions.headings.wording import heads_nothing, is_standard_section
from docsluice.conventions.numbering import section_number
from docsluice.markup.inline import plain_text
from docsluice.markup.scripts import UNSPACED, gap_between
from docsluice.model import FURNITURE, Block

_OPENING_BLOCKS = 12
_MAX_TITLE_LINES = 3
_COVER_LINES = 2
_MAX_TITLE_LENGTH = 200
_MAX_COVER_LENGTH = 400
# A text of this length that never says its stored title was made from another document.
_TELLING_LENGTH = 2_000
_COMPARED_LENGTH = 20_000
# In these the author sees the title. In the others it is a property that a template or a printer may have set.
_TITLE_IS_SEEN = frozenset({"md", "html", "txt", "eml", "msg", "epub"})

_SUFFIXES = "docx?|xlsx?|pptx?|pdf|rtf|txt|od[tsp]|wps|indd|qx[dp]|dvi|tex|p65|pmd|cdr|psd|ai|e?ps|html?|jpe?g|tiff?"
_PRINTED_FROM = r"Microsoft (?:Office )?(?:Word|PowerPoint|Excel|Outlook|Visio|Project) - "
_PLACEHOLDER = (
    r"untitled(?: \w+)?|no title|title|unknown|none|(?:new |word |microsoft word )?doc(?:ument)?|(?:work)?book|sheet"
    r"|slide|(?:powerpoint[ -])?pr[eéä]sentation(?: powerpoint)?|template|normal|layout|print|draft|scan(?:ned \w+)?"
    r"|(?:powerpoint )?演示文稿|幻灯片|工作簿|文档|[无無]标题(?:文档)?|未命名|标题|新建.*"
    r"|投影片|簡報|スライド|タイトル|슬라이드|слайд|folie|diapositiv[ae]|unbenannt|sans titre|sin título|titel|titre"
)
_LEFTOVER = re.compile(
    rf"""(?i)^{_PRINTED_FROM}|\.(?:{_SUFFIXES})$|^(?:{_PLACEHOLDER})[\W\d]*$|^[\W\d_]*$"""
    r"|^doi:|https?://|www\.|^[a-z]:\\|^/\S+/"  # an address or a path
    r"|^(?a:\S*_\S*)$|^[\da-f-]{16,}$"  # a file's name without its suffix, or an id
)
_NAME_NOISE = re.compile(
    rf"(?i)^{_PRINTED_FROM}|^copy of |\(\d{{1,2}}\)|(?:\.(?:{_SUFFIXES}))+$|新建.*|副本|最终版|终稿|[无無]标题|未命名"
    r"|^(?:scan|img|image|dsc|pxl|photo|screenshot|微信图片|扫描件?)[\W\d_]*$"
    r"|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{16,}"
)
_EMPTY_WORD = re.compile(
    r"(?i)[a-z]|(?:draft|final|copy|untitled|doc|document|file|index|tmp|temp)\d*|(?:v|ver|rev|book|sheet)\d+"
)
_WORD = re.compile(rf"{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})[^\W_])+")


def real_title(stored: str | None, format: str, blocks: Sequence[Block]) -> str | None:
    """Return the title that the file stores, unless it is a leftover, and else the one that its first page shows."""
    stored = " ".join((stored or "").split())
    shown = _shown_title([block for block in blocks if block.kind not in FURNITURE and block.kind != "figure"])
    if format in _TITLE_IS_SEEN:
        is_real = stored and not re.fullmatch(rf"(?i){_PRINTED_FROM}.*|(?:{_PLACEHOLDER})[\W\d]*", stored)
    else:
        is_real = not _LEFTOVER.search(stored) and not (shown and _is_never_said(stored, blocks))
    return stored if is_real else shown


def name_words(name: str) -> str:
    """Return the words of a file's name that say what it is. Its folders are left out, so a move changes nothing."""
    stem = unicodedata.normalize("NFC", PurePosixPath(name).stem)
    words = re.split(r"[\s_.()\[\]（）+-]+", _NAME_NOISE.sub(" ", stem))
    return " ".join(word for word in words if word and not _EMPTY_WORD.fullmatch(word))


def says_more(words: str, known: str) -> bool:
    """Whether any of the words is missing from the known text."""
    return not set(_words(words)) <= set(_words(known))


def _shown_title(blocks: list[Block]) -> str | None:
    """Return the opening headings, if they stand alone on a cover, or above or apart from all the others."""
    start = next((index for index, block in enumerate(blocks[:_OPENING_BLOCKS]) if block.kind == "heading"), None)
    if start is None or _page_or_slide(blocks[start]) not in (None, 1) or blocks[start].locator.sheet:
        return None
    if any(block.kind == "caption" for block in blocks[:start]):  # the pages were cut from a longer document
        return None
    first, level = blocks[start], blocks[start].level or 1
    run = list(takewhile(lambda block: _goes_on(first, block), blocks[start : start + _MAX_TITLE_LINES]))
    peers = [block for block in blocks if block.kind == "heading" and (block.level or 1) <= level]
    opening = [
        block for block in blocks[start:_OPENING_BLOCKS] if _goes_on(first, block) and block.level == first.level
    ]
    if _is_cover(blocks) or first.locator.slide:
        lines = run[:_COVER_LINES]
    elif peers == run[: len(peers)]:
        lines = peers
    elif _are_all_sections(peers[len(opening) :], opening):
        lines = opening
    else:  # with nothing under it, the first heading is no section's
        lines = [first] if len(run) > 1 and run[1].level == first.level else []
    title = ""
    for line in (plain_text(block.text) for block in takewhile(lambda block: not _names_section(block), lines)):
        title += gap_between(title, line) + line
    return " ".join(title.split()) if 0 < len(title) <= _MAX_TITLE_LENGTH else None


def _are_all_sections(headings: list[Block], opening: list[Block]) -> bool:
    """Whether the headings after the first page are all such as "Part II", which leaves the opening ones a title."""
    said = {block.text for block in opening}
    later = [block for block in headings if block.locator.page != 1 and block.text not in said]
    return bool(later) and all(map(_names_section, later))


def _names_section(heading: Block) -> bool:
    text = plain_text(heading.text).strip()
    return bool(section_number(text)) or is_caption(text) or is_standard_section(text) or heads_nothing(text)


def _page_or_slide(block: Block) -> int | None:
    return block.locator.page or block.locator.slide


def _goes_on(first: Block, block: Block) -> bool:
    return block.kind == "heading" and _page_or_slide(block) == _page_or_slide(first)


def _is_cover(blocks: list[Block]) -> bool:
    on_first = list(takewhile(lambda block: block.locator.page == 1, blocks))
    return 0 < len(on_first) < len(blocks) and sum(len(block.text) for block in on_first) <= _MAX_COVER_LENGTH


def _is_never_said(title: str, blocks: Sequence[Block]) -> bool:
    """Whether most pairs of neighbouring words in the title are missing from the start of a long text."""
    text = ""
    for block in blocks:
        text += " " + block.text[:_COMPARED_LENGTH]
        if len(text) > _COMPARED_LENGTH:
            break
    said, words = _words(text), _words(title)
    if len(words) == 1:
        return len(text) > _TELLING_LENGTH and words[0] not in said
    pairs = set(pairwise(words))
    return len(text) > _TELLING_LENGTH and len(pairs & set(pairwise(said))) * 2 < len(pairs)


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
