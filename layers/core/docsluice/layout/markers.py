"""Goes once its last importer has moved to `conventions`."""

import re

from docsluice.conventions.captions import CAPTION
from docsluice.conventions.lists import BULLET, BULLETED, FIRST_NUMBER, NUMBER, NUMBERED, numbering_style
from docsluice.conventions.page_numbers import is_contents_entry
from docsluice.conventions.sentences import CODE_SIGNS, FIELD, ends_sentence

__all__ = [
    "BULLET",
    "BULLETED",
    "CAPTION",
    "CODE_SIGNS",
    "FIELD",
    "FIRST_NUMBER",
    "NUMBER",
    "NUMBERED",
    "ends_sentence",
    "is_contents_entry",
    "numbering_style",
]
TABLE_CAPTION = re.compile(r"(?i)tab|附?表")
