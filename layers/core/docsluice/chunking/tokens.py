"""The default token counter."""

import re
from collections.abc import Callable

TokenCounter = Callable[[str], int]

_LONG_TEXT = 100_000
_TOKEN = re.compile(
    r"""
      [A-Za-z][a-z]{1,4} | [A-Z]{1,3} | \d{1,2}
    | [^\W\d_\u2e80-\U0010ffff]{1,3}     # letters of other alphabets
    | -{1,3}
    | \S                                 # a Chinese character, or a sign
    """,
    re.VERBOSE,
)


def estimate_tokens(text: str) -> int:
    """Estimate a multilingual embedding model's count with no vocabulary, erring on the high side."""
    if len(text) > _LONG_TEXT:  # a list of all its tokens would take many times its size
        return sum(len(_TOKEN.findall(text, start, start + _LONG_TEXT)) for start in range(0, len(text), _LONG_TEXT))
    return len(_TOKEN.findall(text))
