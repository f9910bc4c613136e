"""Put the tables among the page's other regions, so that each word is still in exactly one."""

from docsluice.layout.page import Region, Word, region_of


def splice(regions: list[Region], tables: list[Region]) -> list[Region]:
    """A table stands where the layout had its first words."""
    tables = sorted(tables, key=lambda table: (round(table.box[1] / 10), table.box[0]))
    owners = {id(word): number for number, table in enumerate(tables) for word in table.words}
    waiting = dict(enumerate(tables))
    spliced: list[Region] = []
    for region in regions:
        touched = owners and {owners[id(word)] for word in region.words if id(word) in owners}
        if not touched:
            spliced.append(region)
            continue
        rest = [word for word in region.words if id(word) not in owners]
        for number in sorted(touched):
            top = tables[number].box[1]
            spliced += _as_text([word for word in rest if word.y < top])
            rest = [word for word in rest if word.y >= top]
            if number in waiting:
                spliced.append(waiting.pop(number))
        spliced += _as_text(rest)
    return spliced


def _as_text(words: list[Word]) -> list[Region]:
    return [region_of("paragraph", words)] if words else []
