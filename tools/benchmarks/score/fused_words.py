"""Count the words that a parser made by running two of the text layer's words together, such as "ofthe".

usage: fused_words.py PDF_DIR MARKDOWN_DIR    (MARKDOWN_DIR holds <file name>.md)

A count of letters cannot see these, and a keyword search cannot find them.
"""

import re
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pypdfium2


def fused_in(pdf: Path, markdown: str) -> tuple[Counter[str], int]:
    """Return the fused words, and the number of words in the text layer."""
    text = "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf)).lower()
    words = re.findall("[a-z]+", text)
    # Only common words count as halves, so that mending "flow s" or "con tract" is no fault.
    common = {word for word, count in Counter(words).items() if count >= 5 and len(word) > 1}
    pairs = {a + b for a, b in pairwise(re.split("[ \xa0]", text)) if a in common and b in common} - set(words)
    return Counter(word for word in re.findall("[a-z]+", markdown.lower()) if word in pairs), len(words)


def score(folder: Path, outputs: Path) -> dict[str, tuple[Counter[str], int]]:
    return {
        pdf.name: fused_in(pdf, (outputs / f"{pdf.name}.md").read_text("utf-8")) for pdf in sorted(folder.glob("*.pdf"))
    }


def per_million(files: dict[str, tuple[Counter[str], int]]) -> int:
    return round(1e6 * sum(fused.total() for fused, _ in files.values()) / sum(words for _, words in files.values()))


if __name__ == "__main__":
    scores = score(Path(sys.argv[1]), Path(sys.argv[2]))
    for name, (fused, _) in scores.items():
        if fused:
            print(name, fused.total(), fused.most_common(4))
    print(per_million(scores), "fused words in a million")
