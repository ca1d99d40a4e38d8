"""The easiest chain of deductions that ends in a safe cell, or that decides a chosen one.

For a safe cell, a kernel proves mines, easiest rules first, until one follows. This walks back from that cell, and
keeps only the proofs that it rests on.
"""

import numpy as np

from minewright.engine.kernels.records import Array
from minewright.engine.reasoning.chances import position_for
from minewright.engine.reasoning.derive import derive
from minewright.engine.reasoning.kernels.cases import decided_by_clues, list_linked_clues
from minewright.engine.reasoning.kernels.frontier import MAX_CELLS, MAX_NODES
from minewright.engine.reasoning.kernels.position import COVERED, NO_CELL, NO_TOTAL
from minewright.engine.reasoning.kernels.reasons import find_reasons
from minewright.engine.reasoning.kernels.tiers import EXACT, OVERLAP
from minewright.engine.reasoning.proofs import Comparison, Proofs
from minewright.engine.reasoning.steps import Step
from minewright.engine.reasoning.story import Story
from minewright.engine.view import View
from minewright.engine.workspace import workspace

_RULES_LISTED = 256
_CHAINS_COMPARED = 6
_COMPARISONS_BEFORE_COUNTING = 3  # more would add steps without making the last one much easier
_COUNTS_TO_SIMPLIFY = 30  # the budget for dropping clues, in counts of the whole frontier
_NEAREST_CLUES = 8


def explain(view: View, mines: int | None, chances: Array, safe: list[int]) -> list[Step]:
    """The way to one of the `safe` cells, at the lowest tier that has one. The steps have no text yet."""
    proofs, tier, rules = _find_reasons(view, mines, chances, _RULES_LISTED)
    if rules:
        return _by_rule(proofs, rules, tier == OVERLAP).steps()
    if tier == EXACT and (case := _fewest_clues(proofs.open_clues()) or _without_total(mines, safe[0])):
        target, clues = case
        story = Story(proofs, proofs.chain(mine for clue in clues for mine in proofs.mines_around(clue)))
        story.end_by_cases(clues, {target}, set())
        return story.steps()
    chain = proofs.chain(proofs.all_mines())
    story = Story(proofs, [] if tier == EXACT and len(chain) > _COMPARISONS_BEFORE_COUNTING else chain)
    story.end_by_count(mines or 0, set(safe), set())
    return story.steps()


def explain_mine(view: View, mines: int | None, chances: Array, mined: list[int]) -> list[Step]:
    """The way to the easiest of the `mined` cells that has no flag, where no cell is certainly safe."""
    unmarked = [cell for cell in mined if view.cells[cell] == COVERED]
    if not unmarked:
        return []
    proofs, _, _ = _find_reasons(view, mines, chances, 1)
    if (first := proofs.first_new_mine()) is not None:
        return Story(proofs, proofs.chain([first]), first).steps()
    if mines is not None and not (chances < 1).any():
        story = Story(proofs, [])
        story.end_with_all_mines(set(unmarked))
        return story.steps()
    return explain_cell(view, mines, chances, unmarked[0])


def explain_cell(view: View, mines: int | None, chances: Array, target: int) -> list[Step]:
    """Why a certain cell is safe, or a mine. A flag on it is no reason."""
    proofs, _, _ = _find_reasons(view.showing(target, COVERED), mines, chances, 0)
    chain = [] if proofs.is_plain(target) else derive(proofs, chances, target)
    story = Story(proofs, chain or [], target)
    if chain is None:
        verdict: tuple[set[int], set[int]] = (set(), {target}) if chances[target] else ({target}, set())
        if case := _nearest_clues(target) or _without_total(mines, target):
            story.end_by_cases(case[1], *verdict)
        else:
            story.end_by_count(mines or 0, *verdict)
    return story.steps()


def _without_total(mines: int | None, target: int) -> tuple[int, list[int]] | None:
    """With no total, the numbers linked to a certain cell must decide it, even if a count of them gave up."""
    return (target, _linked_clues(target)) if mines is None else None


def _find_reasons(view: View, mines: int | None, chances: Array, wanted: int) -> tuple[Proofs, int, list[Comparison]]:
    found, total = np.empty((wanted, 2), np.int64), NO_TOTAL if mines is None else mines
    tier, rules = find_reasons(position_for(view), view.cells, total, chances, found)
    return Proofs(view), tier, [Comparison(*rule) for rule in found[:rules].tolist()]


def _by_rule(proofs: Proofs, rules: list[Comparison], overlap: bool) -> Story:
    premises = {rule: _premises(proofs, rule, overlap) for rule in rules}
    rules.sort(key=lambda rule: len(premises[rule]))
    chains = [[*proofs.chain(premises[rule]), rule] for rule in rules[:_CHAINS_COMPARED]]
    if chains[0] == [Comparison(rules[0].lesser, NO_CELL)]:
        return Story(proofs, chains[0])
    return min((Story(proofs, chain) for chain in chains), key=lambda story: (len(story), not story.is_named))


def _premises(proofs: Proofs, rule: Comparison, overlap: bool) -> set[int]:
    """The unmarked mines that a rule must know of. Those that both numbers touch cancel out."""
    mines = proofs.mines_around(rule.lesser)
    if rule.greater == NO_CELL:
        return mines
    return mines - proofs.mines_around(rule.greater) if overlap else mines ^ proofs.mines_around(rule.greater)


def _linked_clues(cell: int) -> list[int]:
    """The numbers that can bear on a cell, nearest first."""
    found = np.empty(MAX_CELLS, np.int32)
    clues: list[int] = found[: list_linked_clues(workspace().position, cell, found)].tolist()
    return clues


def _count(clues: list[int], wanted: int) -> tuple[int, int]:
    """The cell that the numbers decide, or NO_CELL; and the work that it took."""
    space = workspace()
    target, nodes = decided_by_clues(space.position, space.counter, np.array(clues, np.int64), wanted)
    return target, nodes + 10 * len(clues)


def _nearest_clues(target: int) -> tuple[int, list[int]] | None:
    """As `_fewest_clues`, for a chosen cell. The whole frontier may be too much to count where its corner is not."""
    clues, size = _linked_clues(target), _NEAREST_CLUES
    while not (case := _fewest_clues(sorted(clues[:size]), target)) and size < len(clues):
        size *= 4
    return case


def _fewest_clues(clues: list[int], wanted: int = NO_CELL) -> tuple[int, list[int]] | None:
    """A cell and numbers that decide it, none of which can be spared unless the budget ran out first.

    The cell is `wanted`, or any safe one if that is NO_CELL.
    """
    target, spent = _count(clues, wanted)
    if target == NO_CELL:
        return None
    budget = min(_COUNTS_TO_SIMPLIFY * spent, 2 * MAX_NODES)
    clues = list(filter(set(clues).__contains__, reversed(_linked_clues(target))))
    # Drop the furthest first, in runs that halve, so that a long frontier takes few counts.
    run = len(clues)
    while run > 1:
        run, start = (run + 1) // 2, 0
        while start < len(clues) and spent < budget:
            fewer = clues[:start] + clues[start + run :]
            still, work = _count(fewer, wanted)
            spent += work
            if still != NO_CELL:
                clues, target = fewer, still
            else:
                start += run
    return target, clues
