"""What ratings each preset has, and how far climbed boards are from dealt ones. Given a file name, it draws some."""

import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from msgspec.structs import astuple

import minewright
from benchmarks import bias
from minewright import Board, SearchExhausted
from minewright.engine.making import search
from minewright.engine.making.kernels.climb import MOVES_PER_CLIMB_ROUND
from minewright.engine.measuring.simulation import simulate
from minewright.engine.points import STALL_POINTS
from minewright.engine.spec import PRESETS, resolve

_MORE_MOVES_PER_MINE = 100
_PICTURED = (3, 20, 60, 120)


def rated(rating: int, seed: int, method: str = "repair") -> Board:
    return minewright.generate("expert", min_rating=rating, max_rating=rating, method=method, seed=seed)


def long_wandered(board: Board) -> Board:
    rounds = _MORE_MOVES_PER_MINE * board.mines // MOVES_PER_CLIMB_ROUND
    state = search.Search(stage="wander", repairs=1000, last_turn=rounds, layout=board.layout)
    while (wandered := search.advance(board.spec, state)) is None:
        pass
    return wandered


def compare(title: str, ours: list[Board], fair: list[Board]) -> None:
    bias.compare(title, ours, fair)
    means = [np.mean([astuple(minewright.analyze(each).stalls) for each in boards], 0) for boards in (ours, fair)]
    for kind, mine, theirs in zip(STALL_POINTS, *means, strict=True):
        print(f"  {kind + ' stalls':28}{mine:10.3g}{theirs:10.3g}")


def print_ranges() -> None:
    print("preset: p10, median, p90 and highest of 1,000,000 deals, under subset and exact; highest climbed")
    for preset in PRESETS:
        dealt = [simulate(resolve(preset, logic=logic, seed=0), 10**6).measures.rating for logic in ("subset", "exact")]
        spec, state = resolve(preset, min_rating=1000, seed=0), search.Search()
        with suppress(SearchExhausted):
            while search.advance(spec, state) is None:
                pass
        print(preset, [(each.p10, each.median, each.p90, each.max) for each in dealt], state.closest.rating, flush=True)


def draw(path: Path) -> None:
    figure = Figure(figsize=(12, 5.4), layout="constrained")
    for panels, rating in zip(figure.subplots(3, len(_PICTURED)).T, _PICTURED, strict=True):
        for seed, panel in enumerate(panels):
            board = rated(rating, seed, "auto")
            panel.imshow(bias.as_array(board), cmap="Greys", interpolation="nearest")
            how = "dealt" if board.generation.method == "rejection" else "climbed"
            panel.set_title(f"rating {rating}, {how}", fontsize=9)
            panel.set(xticks=[], yticks=[])
    figure.savefig(path, dpi=100)


def main() -> None:
    print_ranges()
    seeds = range(1, 2001)
    fair = [rated(20, -seed, "rejection") for seed in seeds]
    compare("Expert, rating 20: climbed against rejection", [rated(20, seed) for seed in seeds], fair)
    ours, fair = [rated(60, seed) for seed in seeds[:200]], [long_wandered(rated(60, -seed)) for seed in seeds[:200]]
    compare(f"Expert, rating 60: climbed against {_MORE_MOVES_PER_MINE} more moves a mine", ours, fair)
    if len(sys.argv) > 1:
        draw(Path(sys.argv[1]))


if __name__ == "__main__":
    main()
