"""Checking a hint's steps, one by one, by the rules as they are written."""

import re

from tests.plain import solver
from tests.plain.boards import at, cells_of, neighbours

PAIR_RULES = {"subset_safe": "subset", "subset_mines": "subset", "overlap": "overlap"}


def pairs(cells):
    return {tuple(cell) for cell in cells}


def assert_steps_follow(view, total, hint, target=None):
    """Each step follows by its own rule from its clues, the marked mines and the steps before it; and none is idle."""
    mines, safe = {cell for cell in pairs(hint.mined) if at(view, cell) == "F"} - {target}, set()
    mines |= {cell for cell in cells_of(view) if at(view, cell) == "K"}
    for index, step in enumerate(hint.steps):
        clues = []
        for clue in map(tuple, step.clues):
            covered = {near for near in neighbours(view, clue) if at(view, near) in "?FK"}
            clues.append((covered - mines - safe, int(at(view, clue), 36) - len(covered & mines)))
        claim = (pairs(step.safe), pairs(step.mined))
        assert claim[0] <= pairs(hint.safe) - safe and claim[1] <= pairs(hint.mined) - mines and any(claim)
        assert step.needs == [need for _, need in clues]
        assert step.mines_left == (total - len(mines) if step.rule in ("all_found", "count", "all_mines") else None)
        _assert_rule_holds(step, clues, claim)
        reached = (
            target in claim[0] | claim[1] if target else bool(step.safe) or (not hint.safe and step is hint.steps[-1])
        )
        assert reached == (step is hint.steps[-1])
        later = {
            near for other in hint.steps[index + 1 :] for clue in other.clues for near in neighbours(view, tuple(clue))
        }
        assert reached or later & (claim[0] | claim[1]) or hint.steps[-1].pattern == "mine-count"
        safe, mines = safe | claim[0], mines | claim[1]
    sentences = [sentence for step in hint.steps for sentence in re.split(r"(?<=\.) ", step.text)]
    assert len(set(sentences)) == len(sentences)


def _assert_rule_holds(step, clues, claim):
    if step.rule in ("full", "satisfied"):
        found = [solver.single_rule(*clue) for clue in clues]
        assert step.logic == "single" and all(map(any, found)) and bool(claim[0]) == (step.rule == "satisfied")
        assert claim == tuple(set().union(*side) for side in zip(*found, strict=True))
    elif step.rule in PAIR_RULES:
        assert step.logic == PAIR_RULES[step.rule] and claim == solver.pair_rule(*clues, step.logic)
        assert tuple(map(bool, claim)) == (step.rule != "subset_mines", step.rule != "subset_safe")
    elif step.rule in ("wall", "cases"):
        layouts = solver.layouts_of(clues)
        assert layouts and all(claim[1] <= mines and not claim[0] & mines for mines in layouts)
        assert step.rule == "cases" or "-".join(map(str, step.needs)) == step.pattern
    elif step.rule == "all_mines":
        assert step.logic == "single" and step.mines_left == len(claim[1]) and not claim[0]
    else:
        assert (step.logic == "single") == (step.rule == "all_found") == (step.mines_left == 0)
