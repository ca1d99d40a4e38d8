"""Timing Minewright and a peer in turn, in CPU time."""

import itertools
import os
import random
import resource
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import minewright

ROUNDS = 3
TATHAM = shutil.which("sgt-mines", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/games")

Timer = Callable[[], float]  # seconds for one item
seeds = itertools.count()


def timed(action: Callable[[], object], times: int, items: int = 1) -> float:
    start = time.process_time()
    for _ in range(times):
        action()
    return (time.process_time() - start) / times / items


def generating(times: int, **spec: Any) -> Timer:
    return partial(timed, lambda: minewright.generate(seed=next(seeds), **spec), times)


def no_guess_from_anywhere(times: int, width: int, height: int, mines: int, **terms: Any) -> Timer:
    """With a random first click, as players make and as Tatham's Mines draws."""
    clicks = itertools.cycle([(random.randrange(height), random.randrange(width)) for _ in range(times)])

    def generate() -> object:
        return minewright.generate(
            width=width, height=height, mines=mines, no_guess=True, first_click=next(clicks), seed=next(seeds), **terms
        )

    return partial(timed, generate, times)


def tatham(size: str, boards: int) -> float:
    """Its start-up, as timed on one tiny board, is taken off."""
    return (_run_tatham(size, boards) - _run_tatham("4x4n1", 1)) / boards


def tatham_version() -> str:
    """Named beside each ratio, so that it can be checked."""
    said = subprocess.run([str(TATHAM), "--version"], capture_output=True, text=True, check=True).stdout
    return f"Tatham's Mines {said.partition('Version ')[2][:8]}"


def _run_tatham(size: str, boards: int) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([str(TATHAM), "--generate", str(boards), size], stdout=subprocess.DEVNULL, check=True, timeout=300)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def race(name: str, ours: Timer, peer_name: str, peer: Timer) -> None:
    rounds = [(ours(), peer()) for _ in range(ROUNDS)]
    mine, theirs = (statistics.mean(times) for times in zip(*rounds, strict=True))
    print(f"{name:34}{duration(mine):>10}  {peer_name:34}{duration(theirs):>10}{theirs / mine:8.1f}×")


def duration(seconds: float) -> str:
    return f"{seconds * 1e6:.3g} µs" if seconds < 0.000999 else f"{seconds * 1e3:.3g} ms"
