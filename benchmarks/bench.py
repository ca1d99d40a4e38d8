"""Minewright against its peers, on one core, as ratios within one run. Times are CPU time.

Only the race with the last release can fail: every other figure depends on the processor.
"""

import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

import ms_toollib

import minewright
from benchmarks import (
    bench_clicks,
    bench_limits,
    bench_play,
    bench_puzzles,
    bench_rating,
    bench_release,
    bench_review,
    bench_shapes,
)
from benchmarks.racing import (
    TATHAM,
    Timer,
    duration,
    generating,
    no_guess_from_anywhere,
    race,
    seeds,
    tatham,
    tatham_version,
    timed,
)
from minewright.engine.making.kernels.search import reject
from minewright.engine.measuring.simulation import simulate
from minewright.engine.spec import resolve
from minewright.engine.workspace import workspace

# width, height, mines, the peer's boards in a round, and ours
_RACES = [
    (30, 16, 99, 500, 20_000),
    (30, 20, 130, 300, 2000),
    (30, 16, 170, 80, 500),
    (30, 16, 240, 16, 100),
    (100, 100, 2500, 8, 50),
]


def race_generators() -> None:
    expert = no_guess_from_anywhere(20_000, 30, 16, 99)
    solvable = partial(timed, partial(ms_toollib.laymine_solvable, 16, 30, 99, 8, 15), 100)
    race("no-guess Expert", expert, "ms_toollib laymine_solvable", solvable)
    if not TATHAM:
        print("Not run: the races with Tatham's Mines, which need sgt-mines (Debian: apt-get install sgt-puzzles).")
        return
    for width, height, mines, boards, our_boards in _RACES:
        ours = no_guess_from_anywhere(our_boards, width, height, mines)
        theirs = partial(tatham, f"{width}x{height}n{mines}", boards)
        race(f"no-guess {width}×{height}/{mines}", ours, tatham_version(), theirs)


def race_dealing() -> None:
    """A window that no board fits makes the search kernel deal and take the 3BV, and do nothing else."""
    space, boards = workspace(), 200_000

    def ours() -> None:
        space.take_spec(resolve("expert", min_bbbv=1, max_bbbv=1))
        assert reject(space.field, space.counter, next(seeds), 0, boards, 1 << 62)[1] == boards

    theirs = partial(timed, lambda: ms_toollib.cal_bbbv(ms_toollib.laymine_op(16, 30, 99, 8, 15)), 10_000)
    race("deal and 3BV, Expert", partial(timed, ours, 1, boards), "ms_toollib laymine_op, cal_bbbv", theirs)


def mid_game_positions(count: int) -> tuple[list[list[str]], list[list[str]]]:
    """Expert games a quarter to three quarters cleared: where nothing is safe, and where only counting finds a cell."""
    stuck: list[list[str]] = []
    hard: list[list[str]] = []
    while len(stuck) < count:
        grid = minewright.generate("expert", seed=f"position {next(seeds)}").grid
        shown, safe = [["?"] * 30 for _ in range(16)], [minewright.Cell(8, 15)]
        while safe:
            for row, col in safe:
                shown[row][col] = grid[row][col]
            view = ["".join(row) for row in shown]
            hint = minewright.hint(view, 99)
            safe = hint.safe
            if 95 < 480 - "".join(view).count("?") < 285 and (not safe or hint.steps[-1].logic == "exact"):
                (hard if safe else stuck).append(view)
    return stuck, hard


def race_hints() -> None:
    def over(function: Callable[[Any, int], object], views: list[Any]) -> Timer:
        return partial(timed, lambda: [function(view, 99) for view in views], 3, len(views))

    stuck, hard = mid_game_positions(300)
    for name, views in (("hint, stuck Expert", stuck), ("hint with an exact-tier proof", hard)):
        numbers = [[[10 if cell == "?" else int(cell) for cell in row] for row in view] for view in views]
        theirs = over(ms_toollib.cal_probability_onboard, numbers)
        race(name, over(minewright.hint, views), "ms_toollib cal_probability_onboard", theirs)


def report_hard_specs() -> None:
    specs: dict[str, dict[str, Any]] = {
        "evil, min_logic exact": {"difficulty": "evil", "min_logic": "exact"},
        "no-guess Expert, 3BV 100–110": {"difficulty": "expert", "no_guess": True, "min_bbbv": 100, "max_bbbv": 110},
        "no-guess Expert, 3BV 230–240": {"difficulty": "expert", "no_guess": True, "min_bbbv": 230, "max_bbbv": 240},
    }
    for name, spec in specs.items():
        print(f"{name:34}{duration(generating(100, **spec)()):>10}")
    for side, mines in ((50, 625), (71, 1260), (100, 2500), (126, 3969), (158, 6241), (255, 13_000)):
        seconds = generating(10, width=side, height=side, mines=mines, no_guess=True)()
        print(f"{f'no-guess {side}×{side}/{mines}':34}{duration(seconds):>10}  {seconds / side**2 * 1e6:.1f} µs a cell")
    largest = minewright.generate(width=255, height=255, mines=13_000, no_guess=True)
    print(f"{'analysis of 255×255':34}{duration(timed(partial(minewright.analyze, largest), 10)):>10}")


def report_threads() -> None:
    """By the clock, in many short pairs, because a shared machine's speed drifts from second to second."""
    boards = 500_000

    def wall(threads: int) -> float:
        start = time.perf_counter()
        simulate(resolve("expert", no_guess=True), boards, threads)
        return time.perf_counter() - start

    pairs = [(wall(1), wall(2)) for _ in range(21)]
    each = statistics.median(one for one, _ in pairs) / boards
    gain = statistics.median(one / two for one, two in pairs)
    print(f"{'simulating one Expert board':34}{duration(each):>10}  two threads are {gain:.2f}× as fast as one")


def run_part(part: ModuleType) -> None:
    print()
    part.main()
    print()


def main() -> None:
    report_threads()
    run_part(bench_limits)
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    race_generators()
    race_dealing()
    race_hints()
    report_hard_specs()
    for part in (bench_rating, bench_shapes, bench_puzzles, bench_review, bench_play, bench_clicks):
        run_part(part)
    sys.exit(0 if bench_release.main() else "A target against the last release was missed.")


if __name__ == "__main__":
    main()
