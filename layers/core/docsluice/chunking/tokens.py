"""The default token counter."""

import re
from collections.abc import Callable

TokenCounter = Callable[[str], int]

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
    return len(_TOKEN.findall(text))
