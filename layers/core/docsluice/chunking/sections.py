"""The stretches of a document that a chunk never crosses."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import groupby

from docsluice.model import FURNITURE, Block


@dataclass
class Section:
    path: tuple[str, ...]
    blocks: list[Block]
    nearby_titles: list[str] = field(default_factory=list)
    """Titles of slides and sheets that hold nothing else. They are embedded with this section, but not cited."""

    @property
    def has_body(self) -> bool:
        return any(block.kind != "heading" for block in self.blocks)


def split_sections(blocks: Iterable[Block]) -> list[Section]:
    """Return the sections, of which none crosses an inner file, a sheet or a slide.

    A heading with nothing under it joins the next section, or the previous one where its sheet or slide ends.
    """
    sections: list[Section] = []
    body = (block for block in blocks if block.kind not in FURNITURE)
    for _, contained in groupby(body, key=lambda block: (block.locator.part, block.locator.sheet, block.locator.slide)):
        found: list[Section] = []
        for block in contained:
            if found and found[-1].blocks[-1].kind == "heading":
                found[-1].path = block.section_path
            elif not found or block.kind == "heading" or block.section_path != found[-1].path:
                found.append(Section(block.section_path, []))
            found[-1].blocks.append(block)
        if len(found) > 1 and not found[-1].has_body:
            trailing = found.pop()
            found[-1].blocks += trailing.blocks
        sections += found
    return sections


def fold_bare_titles(sections: list[Section], fits: Callable[[list[str]], bool]) -> list[Section]:
    """Hand each title-only slide or sheet to a neighbour in its own file. Titles that do not fit stay chunks."""
    kept: list[Section] = []
    for _, of_one_file in groupby(sections, key=lambda section: section.blocks[0].locator.part):
        runs = [(has_body, list(run)) for has_body, run in groupby(of_one_file, key=lambda section: section.has_body)]
        for index, (has_body, run) in enumerate(runs):
            if not has_body and len(runs) > 1:
                neighbour = runs[index + 1][1][0] if index + 1 < len(runs) else kept[-1]
                titles = neighbour.nearby_titles + [block.text for section in run for block in section.blocks]
                if fits(titles):
                    neighbour.nearby_titles = titles
                    continue
            kept += run
    return kept
