"""Make boards of every odd kind, and check each apart from the engine's own last check. `make sweep` runs this."""

import argparse
import random
import sys
from collections import Counter

import msgspec

from minewright import Board
from minewright.engine.spec import TIERS, Spec
from tests.odd_specs import attempt, odd_spec
from tests.plain import boards, shapes, solver

_STEPS = 100_000
_LONG_STEPS = 10_000_000  # one spec in 500 gets these, which a dense 40×40 board needs
_PLAIN_EVERY = 200  # the plain solver is a thousand times slower
_SHAPED_EVERY = 3
_CLICK_SHOWS = {"opening": "0", "cell": solver.NUMBERS}


def is_right(board: Board, spec: Spec, plainly: bool) -> bool:
    grid, click = board.grid, (spec.first_click.row, spec.first_click.col)
    if "".join(grid).count("*") != spec.mines or boards.at(grid, click) not in _CLICK_SHOWS[spec.safety]:
        return False
    return not plainly or _is_right_plainly(board, spec)


def _is_right_plainly(board: Board, spec: Spec) -> bool:
    with boards.on_shape(shapes.touching(msgspec.to_builtins(spec.shape) or {}, spec.width, spec.height)):
        mines = {tuple(cell) for cell in board.mine_cells}
        return board.grid == shapes.draw(spec.width, spec.height, mines) and _meets_terms(board.grid, spec)


def _meets_terms(grid: list[str], spec: Spec) -> bool:
    if not (spec.min_bbbv or 0) <= boards.measures(grid)["bbbv"] <= (spec.max_bbbv or spec.cells):
        return False
    # Beyond small boards, the plain solver's counting has no bound.
    if spec.logic is None or (spec.logic == "exact" and spec.cells > (30 if spec.shape else 100)):
        return True
    tiers = TIERS[: TIERS.index(spec.logic) + 1]
    return solver.grade(grid, tuple(spec.first_click), tiers) in tiers[TIERS.index(spec.min_logic or "single") :]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=1_000_000)
    parser.add_argument("--record", type=argparse.FileType("w"), help="a line for each spec, to compare two versions")
    options = parser.parse_args()
    draw, outcomes = random.Random("sweep"), Counter[str]()
    while outcomes["right"] + outcomes["wrong"] < options.boards:
        number = outcomes.total()
        spec = odd_spec(draw, shaped=number % _SHAPED_EVERY == 0)
        found = attempt(spec, _STEPS if number % 500 else _LONG_STEPS)
        if isinstance(found, Board):
            outcomes["right" if is_right(found, spec, number % _PLAIN_EVERY < 2) else "wrong"] += 1
        else:
            outcomes[found] += 1
        if options.record:
            print(found if isinstance(found, str) else f"{found.id} {found.generation}", file=options.record)
    print(dict(outcomes))
    sys.exit(outcomes["wrong"] > 0)


if __name__ == "__main__":
    main()
