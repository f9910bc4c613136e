import json
import re
from hashlib import sha256

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from docsluice import Settings
from docsluice.markup.blocks import render_blocks
from docsluice.readers.markdown import markdown_reading
from docsluice.result import MARKDOWN_SYNTAX
from tests.support import corpus_files, rendered

SETTINGS = Settings()
# Here the specifications show a tag as text, and we read it as HTML: an indented <td> in its table, and <xmp>.
MARKUP_NOT_TEXT = {193, 653}


def checked_tree(text, origin="SOURCE_MARKDOWN"):
    """Return each node's type and source, having checked all that the format promises."""
    tree = json.loads(markdown_reading(text, SETTINGS, origin).attachments[MARKDOWN_SYNTAX])
    data, nodes = text.encode(), tree["nodes"]
    assert tree["schema"] == "markdown-syntax.v1"
    assert tree["source"] == {"origin": origin, "text": text, "length": len(data), "sha256": sha256(data).hexdigest()}
    path, reached = [], {}
    for index, node in enumerate(nodes):
        span, parent = node["span"], node["parent"]
        assert node["id"] == index
        for side in ("start", "end"):
            lines = re.split(r"\r\n|\r|\n", data[: span[side]].decode())
            assert (span[f"{side}_line"], span[f"{side}_column"]) == (len(lines), len(lines[-1]) + 1)
        if index:
            path = path[: path.index(parent) + 1]
            outer = nodes[parent]["span"]
            assert reached.get(parent, outer["start"]) <= span["start"] <= span["end"] <= outer["end"]
            reached[parent] = span["end"]
        path.append(index)
    return [(node["type"], data[node["span"]["start"] : node["span"]["end"]].decode()) for node in nodes]


def test_nodes_down_to_cells():
    text = "---\r\na: 1\r\n---\r\n> 1. 甲\r\n>\r\n> 2. # 乙\r\n\r\n|名| 值\\|x |\r\n|-|-|\r\n"
    assert checked_tree(text, "PROVIDER_MARKDOWN") == [
        ("document", text),
        ("front_matter", "---\r\na: 1\r\n---"),
        ("blockquote", "> 1. 甲\r\n>\r\n> 2. # 乙"),
        ("ordered_list", "1. 甲\r\n>\r\n> 2. # 乙"),
        ("list_item", "1. 甲"),
        ("paragraph", "甲"),
        ("list_item", "2. # 乙"),
        ("heading", "# 乙"),
        ("table", "|名| 值\\|x |\r\n|-|-|"),
        ("table_row", "|名| 值\\|x |"),
        ("table_cell", "名"),
        ("table_cell", "值\\|x"),
    ]


PIECES = [
    "\n",
    "\n",
    "\r\n",
    "\r",
    "> ",
    ">",
    "- ",
    "1. ",
    "  ",
    "\t",
    "中",
    "😀",
    "\0",
    "\u3000",
    "# ",
    "```",
    "$$",
    "|",
]
PIECES += ["a|b\n-|-\n", "---", "[^a]: ", "[a]: b", "[a]", "<div>", "<table>", "</table>", "<b>", "\\", "*"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_a_valid_tree(text):
    assert checked_tree(text)[0] == ("document", text)


@pytest.mark.parametrize("path", corpus_files("markdown-spec/*.json"), ids=lambda path: path.stem)
def test_every_example_of_the_specifications_gives_a_valid_tree(path):
    for example in json.loads(path.read_bytes()):
        for text in (example["markdown"], example["markdown"].replace("\n", "\r\n").replace("a", "中")):
            assert checked_tree(text)[0] == ("document", text)


@pytest.mark.parametrize("path", corpus_files("markdown-spec/*.json"), ids=lambda path: path.stem)
def test_no_example_of_the_specifications_loses_a_word(path):
    short = []
    for example in json.loads(path.read_bytes()):
        blocks = markdown_reading(example["markdown"], SETTINGS).blocks
        ours = rendered("".join(gap + markdown for _, gap, markdown in render_blocks(blocks))).get_text()
        if any(word not in ours for word in re.findall(r"[^\W_]+", BeautifulSoup(example["html"], "lxml").get_text())):
            short.append(example["example"])
    assert set(short) <= MARKUP_NOT_TEXT
