"""Areas where level and upright rules cross."""

from collections import defaultdict

from docsluice.geometry import Box, area, enclosing_box
from docsluice.layout.tables.rulings import SNAP, Ruling, Rulings, between

_MAX_GAP = 20


def lattices(rulings: Rulings) -> list[tuple[Box, Rulings]]:
    """Each set of joined rules that has an upright one inside it, the smallest first."""
    found: list[tuple[Box, Rulings]] = []
    for joined in _joined_sets(rulings):
        left = min(joined.vertical[0].at, *(rule.start for rule in joined.horizontal))
        right = max(joined.vertical[-1].at, *(rule.end for rule in joined.horizontal))
        top = min(joined.horizontal[0].at, *(rule.start for rule in joined.vertical))
        bottom = max(joined.horizontal[-1].at, *(rule.end for rule in joined.vertical))
        box = Box(left, top, right, bottom)
        if found and _is_row_under(box, joined, *found[-1]):
            upper, above = found.pop()
            box = enclosing_box([upper, box])
            joined = Rulings(above.horizontal + joined.horizontal, sorted(above.vertical + joined.vertical))
        if between(joined.vertical, left + 2 * SNAP, right - 2 * SNAP):
            found.append((box, joined))
    return sorted(found, key=lambda lattice: area(lattice[0]))


def _is_row_under(box: Box, rulings: Rulings, upper: Box, above: Rulings) -> bool:
    """A row of totals may have a frame of its own, a little below the table and with the same columns."""
    height = box[3] - box[1]
    verticals = {rule.at for rule in rulings.vertical}
    is_one_row = not between(rulings.horizontal, box[1] + 2 * SNAP, box[3] - 2 * SNAP)
    has_its_columns = len(verticals) > 3 and verticals <= {rule.at for rule in above.vertical}
    return is_one_row and has_its_columns and 0 < box[1] - upper[3] < min(height, _MAX_GAP)


def _joined_sets(rulings: Rulings) -> list[Rulings]:
    leaders = {rule: rule for rule in rulings.vertical}

    def leader(rule: Ruling) -> Ruling:
        while leaders[rule] is not rule:
            leaders[rule] = leaders[leaders[rule]]
            rule = leaders[rule]
        return rule

    met = {}
    for level in rulings.horizontal:
        near = between(rulings.vertical, level.start - SNAP, level.end + SNAP)
        if uprights := [rule for rule in near if rule.start - SNAP <= level.at <= rule.end + SNAP]:
            met[level] = first = leader(uprights[0])
            for upright in uprights[1:]:
                leaders[leader(upright)] = first
    sets: dict[Ruling, Rulings] = defaultdict(lambda: Rulings([], []))
    for level, upright in met.items():
        sets[leader(upright)].horizontal.append(level)
    for upright in rulings.vertical:
        sets[leader(upright)].vertical.append(upright)
    return [joined for joined in sets.values() if joined.horizontal]
