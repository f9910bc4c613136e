"""The text of one paragraph, with white space collapsed as a browser does it."""

import re

from docsluice.markup.runs import MARKDOWN, Run, Style, render_runs
from docsluice.markup.scripts import UNSPACED

_SPACES = re.compile(r"[ \t\n\r\f]+")
# These look like a space or like nothing, and keep a search from matching.
_UNSEEN = re.compile("[\xa0\xad\u200b\ufeff]")
_INDENT = re.compile(r"[\r\n]*(\xa0[ \xa0]++)")
# Chinese has no spaces, so a line end in the source is not one either. It is slow to compile, and seldom needed.
_WRAPPED_CHINESE = rf"(?<={UNSPACED.pattern})[ \t]*+\n[ \t\n]*+(?={UNSPACED.pattern})"


class InlineText:
    def __init__(self) -> None:
        self.runs: list[Run] = []

    def add_text(self, text: str, style: Style, keep_spaces: bool = False) -> None:
        if not text.isascii() and _UNSEEN.search(text):
            if self.ends_with_break and (indent := _INDENT.match(text)):  # of a listing typed with <br> and &nbsp;
                self.runs.append(Run(indent[1]))
                text = text[indent.end() :]
            text = _UNSEEN.sub(lambda found: " " if found[0] == "\xa0" else "", text)
        if text and not keep_spaces:
            if "\n" in text or "  " in text or "\t" in text or "\r" in text:
                text = _SPACES.sub(" ", text if text.isascii() else re.sub(_WRAPPED_CHINESE, "", text))
            if text[0] == " " and (not self.runs or self.runs[-1].text[-1] in " \n"):
                text = text[1:]
        if text:
            self.runs.append(Run(text, style))

    def add_markdown(self, markdown: str, style: Style) -> None:
        if markdown:
            self.runs.append(Run(markdown, MARKDOWN._replace(link=style.link)))

    def add_break(self) -> None:
        if self.runs:
            text, style = self.runs.pop()
            if text := text.rstrip(" "):
                self.runs.append(Run(text, style))
            self.runs.append(Run("\n", Style(link=style.link)))

    @property
    def ends_with_break(self) -> bool:
        return bool(self.runs) and self.runs[-1].text == "\n"

    @property
    def ends_with_link(self) -> bool:
        return bool(self.runs) and self.runs[-1].style.link is not None and self.runs[-1].text[-1].isalnum()

    def take(self, bold: bool = True) -> str:
        """Return the inline Markdown, and start afresh."""
        runs, self.runs = self.runs, []
        return render_runs(runs if bold else (Run(text, style._replace(bold=False)) for text, style in runs))
