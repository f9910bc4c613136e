"""Turn what fonts call their glyphs into the characters that people search for."""

import re
from unicodedata import normalize

from docsluice.readers.pdf.page import PdfPage, Word

_ODD = re.compile(
    "[\x00-\x1f\x7f-\x9f\xad¨´ˆˇ˜\u2e80-\u2fdf\ud800-\uf8ff\uf900-\ufdff\ufe70-\ufeff\ufffe\uffff\U00010000-\U0010ffff]"
)
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ufeff\ufffe\uffff]")
_BULLET_FONT = re.compile("(?i)ding|symbol|CMSY")
_PRIVATE = re.compile("[\ue000-\uf8ff]")
# Ligatures, Arabic letter shapes, and the radicals that some fonts give for the Chinese characters they look like.
_VARIANT = re.compile("[\u2e80-\u2fdf\uf900-\ufdff\ufe70-\ufefc]+")
_RADICALS = str.maketrans(
    "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳", "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟"
)
# Word writes each letter of an equation twice.
_DOUBLED_MATHS = re.compile("([\U0001d400-\U0001d7ff])\\1")
# TeX draws an accent, and then the letter under it.
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "ˇ": "\u030c", "˜": "\u0303"}
_ACCENTED = re.compile("([¨´ˆˇ˜])([aeiouyAEIOUYcnzCNZ]|(?<=ˇ)[srSR])")

# Symbol fonts keep their glyphs at U+F020 and up, in the order of their own code pages.
_SYMBOL = dict(
    zip(
        "abcdefghijklmnpqrstuvwxyzDFGLPQSWY£³´¸¹±»®¬¥Ö°·",
        "αβχδεφγηιϕκλμνπθρστυϖωξψζΔΦΓΛΠΘΣΩΨ≤≥×÷≠±≈→←∞√°•",
        strict=True,
    )
)
_WINGDINGS = dict(zip("¨opqrþýxüûàè", "☐☐☐•☐☑☒☒✓✗→→", strict=True))
_WINGDINGS_2 = dict(zip("£*RSTPO", "☐☐☑☒☒✓✗", strict=True))


def mend_characters(page: PdfPage, layout_text: str) -> None:
    """`layout_text` is liteparse's reading, which knows unmapped ligatures by the names of their glyphs."""
    if _ODD.search("".join([word.text for word in page.words])):
        page.unreadable = sum(
            len(word.text)
            for word in page.words
            if len(_CONTROL.findall(word.text)) > 1 and any(map(str.isalpha, word.text))
        )
        mended = (_mended(word, layout_text) if _ODD.search(word.text) else word for word in page.words)
        page.words = [word for word in mended if word.text]


def _mended(word: Word, layout_text: str) -> Word:
    text = word.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if _CONTROL.search(text):
        text = "•" if len(text) == 1 and _BULLET_FONT.search(word.font.name) else _with_ligatures(text, layout_text)
    text = _PRIVATE.sub(lambda match: _symbol(match[0], word), text)
    text = _VARIANT.sub(lambda match: normalize("NFKC", match[0]).translate(_RADICALS), text)
    text = _ACCENTED.sub(lambda match: normalize("NFC", match[2] + _ACCENTS[match[1]]), text)
    if "Cambria" in word.font.name:
        text = _DOUBLED_MATHS.sub(r"\1", text)
    return word._replace(text=text.replace("\xad", "-").strip())


def _with_ligatures(text: str, layout_text: str) -> str:
    parts = _CONTROL.split(text)
    if 1 < len(parts) <= 4 and any(parts):
        pattern = "(ff[il]?|f[ilt]|Th|t[it])".join(map(re.escape, parts))
        if found := re.search(pattern, layout_text):
            return found[0]
    return "".join(parts)


def _symbol(character: str, word: Word) -> str:
    code, font = chr(ord(character) & 0xFF), word.font.name.lower().replace(" ", "").replace("-", "")
    if "\uf020" <= character <= "\uf0ff":
        if "wingdings" in font:
            return (_WINGDINGS_2 if "wingdings2" in font else _WINGDINGS).get(code, "•")
        if "symbol" in font:
            return _SYMBOL.get(code, code if code.isascii() else "•")
        return "•" if len(word.text) == 1 else character
    return character
