"""A short chain of comparisons that decides a chosen cell, found by working back from it.

The count has already said which cells are certain. A comparison holds exactly when every cell that only one of its
numbers touches is certain: it rests on the lesser's mines and the greater's safe cells, and proves the others.
"""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from minewright.engine.kernels.records import Array
from minewright.engine.reasoning.kernels.position import NO_CELL
from minewright.engine.reasoning.proofs import Comparison, Proofs

MAX_COMPARISONS = 7  # a longer chain is harder to follow than one argument by cases
_MAX_CELLS = 150
# The effort of each kind of step, so that two plain ones are told before one hard one.
_SINGLE, _SUBSET, _OVERLAP, _UNFLAGGED_MINE = 10, 21, 25, 1

_Chain: TypeAlias = dict[Comparison, int]
"""Comparisons in the order to tell them, each with its effort."""


class _Way(NamedTuple):
    comparison: Comparison
    effort: int
    premises: list[int]


def derive(proofs: Proofs, chances: Array, target: int) -> list[Comparison] | None:
    """None if the rules do not decide the cell in a few steps."""
    ways: dict[int, list[_Way]] = {}
    chains: dict[int, _Chain] = {}
    wanted = [target]
    for depth in range(1, MAX_COMPARISONS + 1):
        ways |= {cell: list(_ways_to(proofs, chances, cell)) for cell in wanted[: _MAX_CELLS - len(ways)]}
        while _shorten(ways, chains):
            pass
        wanted = sorted({cell for found in ways.values() for way in found for cell in way.premises} - ways.keys())
        if not wanted or (target in chains and sum(chains[target].values()) <= _SINGLE * (depth + 1)):
            break
    return list(chains[target]) if target in chains else None


def _shorten(ways: dict[int, list[_Way]], chains: dict[int, _Chain]) -> bool:
    """Give each cell the easiest chain that those of its premises allow. True if any got an easier one."""
    shortened = False
    for cell in reversed(ways):
        for comparison, effort, premises in ways[cell]:
            if all(premise in chains for premise in premises):
                chain = {step: cost for premise in premises for step, cost in chains[premise].items()}
                chain.setdefault(comparison, effort)
                easier = cell not in chains or sum(chain.values()) < sum(chains[cell].values())
                if easier and len(chain) <= MAX_COMPARISONS:
                    chains[cell], shortened = chain, True
    return shortened


def _ways_to(proofs: Proofs, chances: Array, cell: int) -> Iterator[_Way]:
    chance = chances.item
    is_mine = chance(cell) == 1
    for number in proofs.numbers_around(cell):
        partners = {near for shared in proofs.clue(number).cells for near in proofs.numbers_around(shared)}
        for partner in [NO_CELL, *sorted(partners.difference(proofs.numbers_around(cell)))]:
            comparison = Comparison(partner, number) if is_mine else Comparison(number, partner)
            lesser, greater = (proofs.clue(each).cells for each in comparison)
            if any(0 < chance(own) < 1 for own in lesser ^ greater):
                continue
            if set(map(chance, lesser & greater)) in ({0}, {1}):
                continue  # this is each number acting alone, in two steps
            mines = {own for own in lesser - greater if chance(own) == 1}
            safe = {own for own in greater - lesser if chance(own) == 0}
            both_ways = lesser - greater - mines and greater - lesser - safe
            effort = _OVERLAP if both_ways else _SINGLE if partner == NO_CELL else _SUBSET
            yield _Way(comparison, effort + _UNFLAGGED_MINE * len(proofs.mines_around(number)), sorted(mines | safe))
