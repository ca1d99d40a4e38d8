"""How long puzzles take to make, in processor time, and how they look."""

import statistics
import time
from typing import Any

import numpy as np

from minewright.engine.puzzles.search import find_puzzle
from minewright.engine.puzzles.spec import PuzzleRequest, resolve_puzzle

_SIDE_17 = {"width": 17, "height": 17}
_SIDE_50 = {"width": 50, "height": 50}
# The fields, how many to make, and the target for the mean in milliseconds.
_CASES: list[tuple[dict[str, Any], int, float | None]] = [
    *(({"logic": tier}, 300, 1) for tier in ("single", "subset", "overlap")),
    ({"logic": "overlap", "total_known": False}, 300, 1),
    ({"min_logic": "exact"}, 100, None),
    *((_SIDE_17 | {"logic": tier}, 100, 5) for tier in ("single", "subset", "overlap")),
    (_SIDE_17 | {"logic": "overlap", "total_known": False}, 100, 5),
    (_SIDE_17 | {"min_logic": "exact"}, 30, 100),
    (_SIDE_17 | {"min_logic": "exact", "total_known": False}, 30, 100),
    *(({"logic": "overlap", "shape": {"tiling": tiling}}, 100, None) for tiling in ("hex", "triangle")),
    ({"min_rating": 20, "max_rating": 20}, 30, None),
    (_SIDE_50 | {"logic": "overlap"}, 5, None),
    (_SIDE_50 | {"min_logic": "exact"}, 1, None),
]


def widest_patch(rows: list[str], symbols: str) -> int:
    """The side of the largest square block that holds only these symbols."""
    fits, side = np.isin([list(row) for row in rows], list(symbols)), 0
    while fits.any():
        fits, side = fits[:-1, :-1] & fits[1:, :-1] & fits[:-1, 1:] & fits[1:, 1:], side + 1
    return side


def measure(fields: dict[str, Any], count: int, target: float | None) -> None:
    specs = [resolve_puzzle(PuzzleRequest(**fields, seed=f"bench/{index}")) for index in range(count)]
    find_puzzle(resolve_puzzle(PuzzleRequest(**fields | {"width": 10, "height": 10}, seed="warm")))
    started = time.process_time()
    puzzles = [find_puzzle(spec) for spec in specs]
    mean = 1000 * (time.process_time() - started) / count
    verdict = "" if target is None else f" ({'within' if mean <= target else 'OVER'} {target} ms)"
    clues = statistics.fmean(each.analysis.clues / each.spec.geometry.cells for each in puzzles)
    rating = statistics.median(each.analysis.rating for each in puzzles)
    no_clue = max(widest_patch(each.clues, "?") for each in puzzles)
    print(
        f"{fields}: {mean:.2f} ms{verdict}; clues in {clues:.0%} of cells; median rating {rating:g}; "
        f"widest block with no clue {no_clue}"
    )


def main() -> None:
    for case in _CASES:
        measure(*case)


if __name__ == "__main__":
    main()
