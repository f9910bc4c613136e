"""Areas where level and upright rules cross."""

from collections import defaultdict

from docsluice.model import Box
from docsluice.readers.pdf.boxes import area
from docsluice.readers.pdf.tables.ruling import SNAP, Rule, Ruling, between


def lattices(ruling: Ruling) -> list[tuple[Box, Ruling]]:
    """Each set of joined rules that has an upright one inside it, the smallest first."""
    found = []
    for joined in _joined_sets(ruling):
        left = min(joined.down[0].at, *(rule.start for rule in joined.across))
        right = max(joined.down[-1].at, *(rule.end for rule in joined.across))
        top = min(joined.across[0].at, *(rule.start for rule in joined.down))
        bottom = max(joined.across[-1].at, *(rule.end for rule in joined.down))
        if between(joined.down, left + 2 * SNAP, right - 2 * SNAP):
            found.append(((left, top, right, bottom), joined))
    return sorted(found, key=lambda lattice: area(lattice[0]))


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
