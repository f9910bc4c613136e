"""Writing systems that need their own treatment."""

import re

UNSPACED = re.compile("[\u2e80-\u312f\u3190-\u9fff\uf900-\ufaff\ufe10-\ufe4f\uff00-\uff9f\U00020000-\U0003ffff]")
"""Chinese and Japanese, with their punctuation: they put no spaces between words."""

RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
"""Hebrew, Arabic and their neighbours, without the digits, which run from left to right."""


def gap_between(before: str, after: str) -> str:
    """Return what joins two halves of a sentence that the end of a line or page cut."""
    return "" if not before or not after or UNSPACED.search(before[-1] + after[0]) else " "
