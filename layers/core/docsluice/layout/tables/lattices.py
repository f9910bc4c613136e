"""Areas where level and upright rules cross."""

from collections import defaultdict

from docsluice.geometry import Box, area, enclosing_box
from docsluice.layout.tables.ruling import SNAP, Rule, Ruling, between

_MAX_GAP = 20


def lattices(ruling: Ruling) -> list[tuple[Box, Ruling]]:
    """Each set of joined rules that has an upright one inside it, the smallest first."""
    found: list[tuple[Box, Ruling]] = []
    for joined in _joined_sets(ruling):
        left = min(joined.down[0].at, *(rule.start for rule in joined.across))
        right = max(joined.down[-1].at, *(rule.end for rule in joined.across))
        top = min(joined.across[0].at, *(rule.start for rule in joined.down))
        bottom = max(joined.across[-1].at, *(rule.end for rule in joined.down))
        box = Box(left, top, right, bottom)
        if found and _is_row_under(box, joined, *found[-1]):
            upper, above = found.pop()
            box = enclosing_box([upper, box])
            joined = Ruling(above.across + joined.across, sorted(above.down + joined.down))
        if between(joined.down, left + 2 * SNAP, right - 2 * SNAP):
            found.append((box, joined))
    return sorted(found, key=lambda lattice: area(lattice[0]))


def _is_row_under(box: Box, ruling: Ruling, upper: Box, above: Ruling) -> bool:
    """A row of totals may have a frame of its own, a little below the table and with the same columns."""
    height = box[3] - box[1]
    walls = {rule.at for rule in ruling.down}
    is_one_row = not between(ruling.across, box[1] + 2 * SNAP, box[3] - 2 * SNAP)
    has_its_columns = len(walls) > 3 and walls <= {rule.at for rule in above.down}
    return is_one_row and has_its_columns and 0 < box[1] - upper[3] < min(height, _MAX_GAP)


def _joined_sets(ruling: Ruling) -> list[Ruling]:
    leaders = {rule: rule for rule in ruling.down}

    def leader(rule: Rule) -> Rule:
        while leaders[rule] is not rule:
            leaders[rule] = leaders[leaders[rule]]
            rule = leaders[rule]
        return rule

    met = {}
    for level in ruling.across:
        near = between(ruling.down, level.start - SNAP, level.end + SNAP)
        if uprights := [rule for rule in near if rule.start - SNAP <= level.at <= rule.end + SNAP]:
            met[level] = first = leader(uprights[0])
            for upright in uprights[1:]:
                leaders[leader(upright)] = first
    sets: dict[Rule, Ruling] = defaultdict(lambda: Ruling([], []))
    for level, upright in met.items():
        sets[leader(upright)].across.append(level)
    for upright in ruling.down:
        sets[leader(upright)].down.append(upright)
    return [joined for joined in sets.values() if joined.across]
