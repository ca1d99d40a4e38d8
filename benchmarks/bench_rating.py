"""Ratings, starts and packs against their targets. Times are mean CPU time on one core."""

import itertools
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec

import minewright
from minewright.engine.making.batches import Progress, resolve_pack
from minewright.engine.measuring.analysis import Stalls
from minewright.engine.measuring.kernels.stalls import StallCount
from minewright.engine.measuring.kernels.survey import play_out
from minewright.engine.reasoning.kernels.solve import EXACT_STEPS
from minewright.engine.workspace import workspace
from minewright.schemas.boards import board_json

_seeds = itertools.count()


def milliseconds(action: Callable[[], object], times: int) -> float:
    start = time.process_time()
    for _ in range(times):
        action()
    return 1000 * (time.process_time() - start) / times


def generating(times: int, **spec: Any) -> float:
    return milliseconds(lambda: minewright.generate(seed=next(_seeds), **spec), times)


def exactly(rating: int, times: int, **spec: Any) -> float:
    return generating(times, min_rating=rating, max_rating=rating, **spec)


def share_of_a_request() -> float:
    """The game that rates a board, as a percentage of making and encoding it.

    That overstates what ratings add: the same game gives the grade, and a request over HTTP costs several times more.
    """
    space, rating, whole = workspace(), 0.0, 0.0
    counts, encode = space.record(StallCount), msgspec.json.encode

    def rate() -> None:
        encode(Stalls(*play_out(space.field, space.counter, counts, EXACT_STEPS)[3]))

    for _ in range(1000):
        whole += milliseconds(lambda: board_json(minewright.generate("expert", no_guess=True, seed=next(_seeds))), 5)
        rating += milliseconds(rate, 5)  # of the last board, which is still in the workspace
    return 100 * rating / whole


def pack_bodies() -> list[bytes]:
    order = resolve_pack(1, difficulty="expert", seed=next(_seeds))
    return [board_json(board, extras=extras) for board, extras in order.boards(Progress())]


def rows() -> list[tuple[str, float, str, float | None]]:
    """The work, its figure, the unit and the target."""
    low = [exactly(rating, 30, difficulty="expert") for rating in range(21)]
    high = [exactly(rating, 8, difficulty="expert") for rating in range(21, 61)]
    largest = {"width": 255, "height": 255, "mines": 13_000}
    board = minewright.generate(**largest, logic="exact", seed=0)
    return [
        ("rating, in a no-guess Expert request", share_of_a_request(), "%", 10),
        ("Expert, the slowest exact rating from 0 to 20", max(low), "ms", 10),
        ("Expert, the slowest exact rating to 60", max(low + high), "ms", 100),
        ("Expert, 5 chains", generating(40, difficulty="expert", min_stalls={"chain": 5}), "ms", 200),
        ("Expert, min_rating 100", generating(20, difficulty="expert", min_rating=100), "ms", 2000),
        ("Expert, cover 1", milliseconds(pack_bodies, 30), "ms", 1000),
        ("100×100/2000, rating 100", exactly(100, 5, width=100, height=100, mines=2000), "ms", None),
        ("255×255/13000, rating 100", exactly(100, 2, **largest), "ms", None),
        ("255×255/13000, starts", milliseconds(partial(minewright.analyze, board, include=["starts"]), 3), "ms", None),
    ]


def main() -> bool:
    # Loading the kernels is no part of any figure.
    minewright.generate("expert", min_rating=150, seed=0)
    pack_bodies()
    held = True
    for work, figure, unit, target in rows():
        missed = target is not None and figure > target
        verdict = "" if target is None else f"  (target {target:g} {unit}{', MISSED' if missed else ''})"
        print(f"{work:48}{figure:9.1f} {unit}{verdict}")
        held &= not missed
    return held


if __name__ == "__main__":
    sys.exit(not main())
