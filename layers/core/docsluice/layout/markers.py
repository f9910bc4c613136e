"""The marks that start a list item, a numbered heading, a caption or a field, and those that end a sentence."""

import re

BULLET = "[•◦▪▫■●○◆◇♦❖➢➤►▶▸‣⁃·∙▹◾◼❑➔➣✦✧☞]"
_CHINESE = "[一二三四五六七八九十百零〇]+"
_NO_UNIT = "(?![万亿千百元倍个米吨天年])[\u4e00-\u9fff]"
NUMBER = (
    rf"(?:\d{{1,3}}|[a-zA-Z]|[ivx]{{2,5}}|[IVX]{{2,5}})[.)](?=\s|$|[\u4e00-\u9fff])|\d{{1,2}}\.(?=[A-Z][a-z])"
    rf"|[(（](?:\d{{1,2}}|[a-zA-Z]|[ivx]{{2,5}}|{_CHINESE})[)）]|\[\d{{1,3}}\](?=\s|$)"
    rf"|\d{{1,2}}(?:\.\d{{1,2}})+\.?(?=\s+[A-Z]|\s*{_NO_UNIT}|$)"
    rf"|(?:\d{{1,3}}|{_CHINESE}) ?[、．）](?!\d)|[①-⒛]|第 ?(?:{_CHINESE}|\d+) ?[章节条]"
)
BULLETED = re.compile(rf"{BULLET}\s*(?=\S)|[-–—−*＊o✓✔→]\s+(?=\S)")
NUMBERED = re.compile(NUMBER)
FIRST_NUMBER = re.compile(r"[(（]?(?:[1aiAI一]|\d+\.1)(?![^\W\u4e00-\u9fff])|①")
_WIDE_SIGNS = str.maketrans("（）．", "().")
_COUNTERS = [
    (re.compile(counter), first)
    for counter, first in ((r"\d+", "1"), ("[a-z]+", "a"), ("[A-Z]+", "A"), (_CHINESE, "一"), ("[①-⒛]", "①"))
]

_LABEL = r"(?i:figure|fig\.?|chart|diagram|graph|abbildung|abb\.|table|tab\.|tableau|tabelle|exhibit)|附?[图表]"
CAPTION = re.compile(rf"(?:{_LABEL})\s*[A-Z]?[-.]?[\dIVX]+(?:[-.–]\d+)*+[a-z]?(?:\s*$|\s*[-:.：．–—|]|\s+[^a-z\s(])")
TABLE_CAPTION = re.compile(r"(?i)tab|附?表")
CONTENTS_ENTRY = re.compile(r"(?:[.·…_] ?){4}\s*(?:\d{1,4}|[ivxlIVXL]{1,6})$")
FIELD = re.compile(r"(?:[A-Z][\w./#]*(?: [\w./#]+){0,2} ?:(?: |$)|[\u4e00-\u9fff][\u4e00-\u9fff（）、/ ]{1,11}[:：])")
CODE_SIGNS = re.compile(r"[{}=_<>\[\]#$]|\w\(|;$")
SENTENCE_END = re.compile(r"[.!?:;。！？：；؟][\"'”’)）\]]?\d{0,3}$")


def ends_sentence(text: str) -> bool:
    return bool(SENTENCE_END.search(text[-6:]))


def is_contents_entry(text: str) -> bool:
    return bool(CONTENTS_ENTRY.search(text[-24:]))


def numbering_style(text: str) -> str:
    """Equal for "(a)" and "(b)", and for "2.1" and "3.4". Empty if the text starts with no number."""
    number = NUMBERED.match(text)
    style = number[0].replace(" ", "").translate(_WIDE_SIGNS) if number else ""
    for counter, first in _COUNTERS:
        style = counter.sub(first, style)
    return style
