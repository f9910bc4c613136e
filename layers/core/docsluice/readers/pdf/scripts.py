"""Writing systems that need their own treatment."""

import re

from docsluice.markup.scripts import UNSPACED as UNSPACED

RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
"""Hebrew, Arabic and their neighbours, without the digits, which run from left to right."""
