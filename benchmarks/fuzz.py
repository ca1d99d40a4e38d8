"""Fuzzes the readers of boards, positions and replays, then gives them the largest files that the API takes.

Arguments: the seconds of CPU to spend on damaged files (180), and the first seed (0).

A reader's time is counted in loops: plain Python passes over the bytes of the largest file, timed in the same run.
So its limit holds on a slow processor as on a fast one.
"""

import contextlib
import random
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import count

from minewright import MinewrightError
from minewright.formats import read_board, read_position, read_replay
from tests.plain import fuzzing

MOST_LOOPS, MOST_MEGABYTES = 15, 48
READERS: dict[str, Callable[[bytes], object]] = {
    "board": read_board,
    "position": partial(read_position, mines=1),
    "replay": read_replay,
}


def damage(seconds: float, first_seed: int) -> bool:
    end, faults, slowest = time.process_time() + seconds, 0, 0.0
    for seed in count(first_seed):
        data = fuzzing.damaged(random.Random(seed))
        if (start := time.process_time()) > end:
            break
        try:
            fuzzing.check(data)
        except Exception as error:
            faults += 1
            print(f"seed {seed}: {error!r} for {data[:200]!r}")
        slowest = max(slowest, time.process_time() - start)
        if seed % 5000 == 4999:
            print(f"seed {seed:,}: {faults} faults after {time.process_time():.0f} s of CPU", flush=True)
    print(f"{seed - first_seed:,} damaged files: {faults} faults; the slowest took {1000 * slowest:.0f} ms")
    return faults == 0


def loop_seconds() -> float:
    data, counts, start = random.Random(0).randbytes(fuzzing.SIZE), [0] * 256, time.process_time()
    for byte in data:
        counts[byte] += 1
    return time.process_time() - start


def cost(read: Callable[[bytes], object], data: bytes) -> tuple[float, float]:
    """Seconds of CPU, and megabytes at the peak. Tracing slows a reader, so each has its own run."""
    start = time.process_time()
    with contextlib.suppress(MinewrightError):
        read(data)
    seconds = time.process_time() - start
    tracemalloc.start()
    with contextlib.suppress(MinewrightError):
        read(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6


def overfill() -> bool:
    before = loop_seconds()
    costs = [
        (*cost(read, data), f"{name} as a {kind}")
        for name, data in fuzzing.oversized()
        for kind, read in READERS.items()
    ]
    loop = (before + loop_seconds()) / 2
    slowest, largest = sorted(costs, reverse=True), sorted(costs, key=lambda each: -each[1])
    for seconds, megabytes, name in [*slowest[:8], *largest[:4]]:
        print(f"{seconds:6.2f} s {seconds / loop:5.1f} loops {megabytes:6.1f} MB  {name}")
    return slowest[0][0] <= MOST_LOOPS * loop and largest[0][1] <= MOST_MEGABYTES


def main(seconds: float = 180, first_seed: int = 0) -> bool:
    read_board("*1")  # so that no file is charged for loading a kernel
    return all([damage(seconds, first_seed), overfill()])


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
