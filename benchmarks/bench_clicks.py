"""How soon the fewest clicks are found, how often they are proven, and what they save on ZiNi. Times are CPU time."""

import statistics
import sys
import time
from typing import NamedTuple

import msgspec

import minewright
from minewright.engine.board import Board
from minewright.engine.making.search import SLICE_STEPS
from minewright.engine.measuring.min_clicks import ClickSearch, advance_min_clicks

TARGET_SECONDS, TARGET_PROVEN = 0.02, 0.99
EXPERT = (30, 16, 99)
BOARDS = {
    (9, 9, 10): 1000,
    (16, 16, 40): 1000,
    EXPERT: 2000,
    (30, 24, 150): 100,
    (30, 30, 225): 30,
    (50, 50, 500): 10,
    (255, 255, 13_400): 1,
}


class Run(NamedTuple):
    clicks: int
    zini: int
    proven: bool
    seconds: float
    longest_call: float
    largest_state: int


def run(board: Board) -> Run:
    """As a worker does it, with the state saved after every call."""
    search, calls, largest, found = ClickSearch(), [], 0, None
    while found is None:
        start = time.process_time()
        found = advance_min_clicks(board, search, SLICE_STEPS)
        largest = max(largest, len(msgspec.json.encode(search)))
        calls.append(time.process_time() - start)
    return Run(found.clicks, minewright.analyze(board).zini, found.proven, sum(calls), max(calls), largest)


def main() -> bool:
    run(minewright.generate("expert", seed="warm"))
    print(f"{'min_clicks':16}boards  proven   clicks     ZiNi  mean ms  most ms  longest call ms  largest state kB")
    held = True
    for (width, height, mines), count in BOARDS.items():
        runs = [run(minewright.generate(width=width, height=height, mines=mines, seed=seed)) for seed in range(count)]
        clicks, zini, proven, seconds, _, _ = map(statistics.fmean, zip(*runs, strict=True))
        *_, slowest, call, state = map(max, zip(*runs, strict=True))
        print(
            f"{f'{width}×{height}/{mines}':16}{count:6}{proven:8.1%}{clicks:9.1f}{zini:9.1f}"
            f"{seconds * 1e3:9.2f}{slowest * 1e3:9.1f}{call * 1e3:17.1f}{state / 1e3:18.1f}"
        )
        held &= all(found.clicks <= found.zini for found in runs)
        if (width, height, mines) == EXPERT:
            held &= proven >= TARGET_PROVEN and seconds <= TARGET_SECONDS
    print(f"  target for Expert: {TARGET_PROVEN:.0%} proven, in a mean of {TARGET_SECONDS * 1e3:.0f} ms")
    return held


if __name__ == "__main__":
    sys.exit(not main())
