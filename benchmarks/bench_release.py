"""This code against the last release, on the same seeds. `make bench` fails if any work misses its target.

Each runs in a process of its own, and they take short turns on one core, as a shared machine's speed drifts.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import minewright

_TURNS = 21
_LOWEST_RATIO = 0.9  # the same code, raced against itself, stays well within this
_TARGETS = {
    "no-guess Expert": 1.0,
    "no-guess 30×16/170": 1.25,
    "no-guess 100×100/2500": 1.25,
    "no-guess Expert on hexagons": 1.25,
}


def _boards(count: int, width: int, height: int, mines: int, **terms: Any) -> Callable[[], object]:
    dice = random.Random(0)
    clicks = [(dice.randrange(height), dice.randrange(width)) for _ in range(count)]
    spec = {"width": width, "height": height, "mines": mines, "no_guess": True, **terms}
    return lambda: [minewright.generate(**spec, first_click=click, seed=seed) for seed, click in enumerate(clicks)]


def _play(board: minewright.Board) -> tuple[minewright.Game, list[list[str]]]:
    """A no-guess board played to its end by hints, and the positions on the way."""
    game, safe, views = minewright.Game(board), [board.first_click], []
    while safe:
        for cell in safe:
            if game.status in ("ready", "playing"):
                game.reveal(*cell)
        views.append(game.view)
        safe = minewright.hint(game.view, board.mines).safe if game.status == "playing" else []
    return game, views[:-1]


def _works() -> dict[str, Callable[[], object]]:
    """Only names that the last release made public are used."""
    boards = [minewright.generate("expert", logic="exact", seed=seed) for seed in range(200)]
    played = [_play(board) for board in boards[:5]]
    return {
        "no-guess Expert": _boards(1000, 30, 16, 99),
        "no-guess 30×16/170": _boards(40, 30, 16, 170),
        "no-guess 100×100/2500": _boards(3, 100, 100, 2500),
        "no-guess Expert on hexagons": _boards(100, 30, 16, 99, shape={"tiling": "hex"}),
        "Expert rated 40 or more": _boards(3, 30, 16, 99, min_rating=40),
        "analysis of Expert": lambda: [minewright.analyze(board) for board in boards],
        "hints through Expert": lambda: [minewright.hint(view, 99) for _, views in played for view in views],
        "review of Expert": lambda: [minewright.review(game.board, game.moves) for game, _ in played],
    }


def _answer_turns() -> None:
    works = _works()
    print(*works, sep="|", flush=True)
    for name in sys.stdin:
        start = time.process_time()
        works[name.strip()]()
        print(time.process_time() - start, flush=True)


def _take_turn(runner: "subprocess.Popen[str]", name: str) -> float:
    print(name, file=runner.stdin, flush=True)
    return float(runner.stdout.readline())


def main() -> bool:
    from tests.servers.release import LAST_RELEASE, check_out

    def start(environment: dict[str, str]) -> "subprocess.Popen[str]":
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen([sys.executable, "-P", __file__, "--turns"], env=os.environ | environment, **pipes)

    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    met = []
    with tempfile.TemporaryDirectory() as folder:
        released = check_out(LAST_RELEASE, Path(folder))
        if not released:
            sys.exit(f"The race with the last release needs git, and commit {LAST_RELEASE}.")
        with start({}) as ours, start(released) as theirs:
            theirs.stdout.readline()
            for name in ours.stdout.readline().strip().split("|"):
                turns = [_take_turn(theirs, name) / _take_turn(ours, name) for _ in range(_TURNS + 1)]
                ratio = statistics.median(turns[1:])  # the first loads the kernels
                target = _TARGETS.get(name, _LOWEST_RATIO)
                met.append(ratio >= target)
                print(f"{name:34}{ratio:6.2f}× the rate of {LAST_RELEASE} (target: {target})")
    return all(met)


if __name__ == "__main__":
    _answer_turns() if "--turns" in sys.argv else sys.exit(not main())
