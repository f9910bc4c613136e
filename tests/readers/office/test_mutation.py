"""However one of our Office files is damaged, the outcome is a document or a `ParseError`."""

from copy import deepcopy
from random import Random

import pytest
from lxml import etree

import docsluice
from tests.readers.office.packages import parts_of, zipped
from tests.support import CASES, convert

FILES = sorted(path for suffix in ("docx", "xlsx", "pptx") for path in CASES.glob(f"*.{suffix}"))
ODD_VALUES = [
    "",
    "0",
    "-1",
    "1.5",
    "1e999",
    "nan",
    "²",
    "9" * 12,
    "9" * 5000,
    "XFD1048576",
    "A1:ZZ999999",
    "../..",
    "中",
]
# Much of a package is themes and unused layouts, where damage tests nothing.
UNREAD = (
    "theme",
    "thumbnail",
    "printerSettings",
    "slideLayouts/_rels",
    "Props.xml",
    "fontTable",
    "webSettings",
    "Effects",
)


def cut(data, random):
    return data[: random.randrange(len(data) + 1)]


def garbled(data, random):
    changed = bytearray(data)
    for _ in range(random.randint(1, 8) if data else 0):
        changed[random.randrange(len(data))] = random.randrange(256)
    return bytes(changed)


def rearranged(data, random):
    """Still well formed, so that the damage gets past the XML parser."""
    tree = etree.fromstring(data)
    elements = list(tree.iterdescendants("*"))
    for element in random.sample(elements, min(len(elements), random.randint(1, 3 + len(elements) // 20))):
        match random.randrange(6):
            case 0 if (parent := element.getparent()) is not None:
                parent.remove(element)
            case 1:
                element.clear()
            case 2:
                element.append(deepcopy(random.choice(elements)))
            case 3:
                element.text = random.choice(ODD_VALUES)
            case _ if element.attrib:
                element.set(random.choice(element.keys()), random.choice(ODD_VALUES))
    return etree.tostring(tree)


def mutant(data, random):
    if random.random() < 0.15:
        return random.choice([cut, garbled])(data, random)
    parts = parts_of(data)
    names = [name for name in parts if not any(word in name for word in UNREAD)]
    name = random.choices(names, [1 if "Layout" in name else 10 for name in names])[0]
    chance = random.random()
    if chance < 0.1:
        del parts[name]
    elif chance < 0.15:
        parts[name] = parts[random.choice(names)]
    elif chance < 0.3 or not name.endswith((".xml", ".rels", ".vml")):
        parts[name] = random.choice([cut, garbled])(parts[name], random)
    else:
        parts[name] = rearranged(parts[name], random)
    return zipped(parts)


@pytest.mark.parametrize(
    "seeds", [range(10), pytest.param(range(10, 100), marks=pytest.mark.slow)], ids=["few", "many"]
)
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_damage_gives_a_result_or_a_parse_error(path, seeds):
    for seed in seeds:
        print("seed", seed)  # shown if this one fails
        try:
            document = convert(mutant(path.read_bytes(), Random(f"{path.name} {seed}")), path.name).document
        except docsluice.ParseError as error:
            assert error.status in (413, 422)
        else:
            assert docsluice.to_markdown(document).strip()
