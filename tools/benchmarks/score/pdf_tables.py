"""Score tables by cell adjacency, after the ICDAR 2013 table competition's measure.

usage: pdf_tables.py TRUTH_DIR MARKDOWN_DIR    (<stem>.xml and <stem>.md)

Each cell is paired with its nearest filled neighbour to the right and below. This is our own
version of the measure, so its figures do not compare with published ones.
"""

import re
import sys
import unicodedata
from collections import Counter
from itertools import pairwise, product
from pathlib import Path
from statistics import mean

from bs4 import BeautifulSoup
from lxml import etree

from tools.benchmarks.score.pdf_bench import with_html_tables

Cell = tuple[range, range, str]


def letters(text: str) -> str:
    text = re.sub(r"</?(br|sup|sub|u|b|i|mark)\s*/?>", "", text)
    return "".join(c for c in unicodedata.normalize("NFKC", text).lower() if c.isalnum())


def neighbours(cells: list[Cell]) -> Counter:
    grid = {at: i for i, (rows, columns, text) in enumerate(cells) if text for at in product(rows, columns)}
    pairs = set()
    for axis in (0, 1):
        ordered = sorted(grid, key=lambda at: (at[axis], at[1 - axis]))
        pairs |= {(grid[a], grid[b], axis) for a, b in pairwise(ordered) if a[axis] == b[axis] and grid[a] != grid[b]}
    return Counter((cells[a][2], cells[b][2], axis) for a, b, axis in pairs)


def truth_pairs(path: Path) -> Counter:
    def extent(cell: etree._Element, axis: str) -> range:
        start = cell.get(f"start-{axis}")
        return range(int(start), int(cell.get(f"end-{axis}", start)) + 1)

    pairs: Counter = Counter()
    for region in etree.parse(path, etree.XMLParser(recover=True)).iter("region"):
        pairs += neighbours(
            [(extent(c, "row"), extent(c, "col"), letters(c.findtext("content") or "")) for c in region.iter("cell")]
        )
    return pairs


def output_pairs(markdown: str) -> Counter:
    pairs: Counter = Counter()
    for table in BeautifulSoup(with_html_tables(markdown), "html.parser")("table"):
        cells: list[Cell] = []
        taken: set[tuple[int, int]] = set()
        for row, tr in enumerate(table("tr")):
            column = 0
            for cell in tr(["td", "th"]):
                while (row, column) in taken:
                    column += 1
                rows = range(row, row + int(cell.get("rowspan", 1)))
                columns = range(column, column + int(cell.get("colspan", 1)))
                taken.update(product(rows, columns))
                cells.append((rows, columns, letters(cell.get_text())))
        pairs += neighbours(cells)
    return pairs


def score(truth: Path, markdown: Path) -> dict[str, float]:
    precisions, recalls = [], []
    for path in sorted(truth.glob("*.xml")):
        output = markdown / f"{path.stem}.md"
        wanted, got = truth_pairs(path), output_pairs(output.read_text("utf-8") if output.exists() else "")
        shared = (wanted & got).total()
        precisions.append(shared / max(1, got.total()))
        recalls.append(shared / wanted.total())
    p, r = mean(precisions), mean(recalls)
    return {"f1": round(2 * p * r / (p + r), 3) if p + r else 0.0, "precision": round(p, 3), "recall": round(r, 3)}


if __name__ == "__main__":
    print(score(Path(sys.argv[1]), Path(sys.argv[2])))
