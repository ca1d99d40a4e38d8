"""How often `best_move` wins, and what each of its ingredients adds. docs/internals/best-move.md has the results.

Games are played in chunks, and each chunk's outcomes are added to a file as it ends. Run it again to carry on, or with
more `--games` to go further; after any change to the player, start a new file.
"""

import argparse
import json
import math
import multiprocessing
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from minewright.engine.board import Board
from minewright.engine.cell import Cell
from minewright.engine.measuring.simulation import Z_95, wilson
from minewright.engine.playing.autoplay import AutoGame
from minewright.engine.reasoning.chances import chances_of
from minewright.engine.reasoning.kernels import traits
from minewright.engine.reasoning.strategy import STRONGEST, Strategy
from minewright.engine.shape import geometry
from minewright.engine.spec import PRESETS
from minewright.engine.workspace import workspace

CHUNK = 2000
# Each start, and whether its neighbours are clear too.
SETTINGS = {
    "expert-corner": (Cell(0, 0), False),
    "expert-opening": (Cell(3, 3), True),
    "intermediate-corner": (Cell(0, 0), False),
    "intermediate-opening": (Cell(2, 2), True),
    "beginner-corner": (Cell(0, 0), False),
    "beginner-opening": (Cell(2, 2), True),
}

# Hill's score as near as these traits come: the best and second-best next safety 4 to 1, and 0.9 of a toss.
HILL_WEIGHTS = np.zeros_like(STRONGEST.weights)
HILL_WEIGHTS[[traits.STUCK_RISK, traits.STUCK_SECOND_RISK, traits.ONE_RISK], 0] = -0.88, -0.22, -0.22
HILL_WEIGHTS[[traits.IN_TOSS, traits.BY_TOSS, traits.DEAD, traits.STUCK], 0] = 0.85, 0.85, -0.3, -0.001

# Each adds one thing to the one before.
PLAYERS = {
    "lowest-chance": None,
    "traits": replace(STRONGEST, weights=HILL_WEIGHTS, shortlist=1, tosses=False, layouts=0),
    "endgame": replace(STRONGEST, weights=HILL_WEIGHTS, shortlist=1, tosses=False),
    "tosses": replace(STRONGEST, weights=HILL_WEIGHTS, shortlist=1),
    "fitted": replace(STRONGEST, shortlist=1),
    "best-move": STRONGEST,
}


class Chunk(NamedTuple):
    seed: str
    setting: str
    player: str
    number: int


def deals(setting: str, seed: str) -> Iterator[Board]:
    """Uniform off the start, as the peers deal. The `cell` rule would move a mine to the top left instead."""
    (width, height, mines), (click, opening) = PRESETS[setting.partition("-")[0]], SETTINGS[setting]
    start, draw = click.row * width + click.col, random.Random(f"{seed}/{setting}")
    around = geometry(None, width, height).neighbours(start) if opening else []
    allowed = sorted(set(range(width * height)) - {start, *around})
    while True:
        layout = bytearray(width * height)
        for cell in draw.sample(allowed, mines):
            layout[cell] = 1
        yield Board(width, height, bytes(layout), click)


def start(board: Board, seen: bytes = b"") -> AutoGame:
    workspace().take_board(board.width, board.height, board.layout, board.first_click)
    return AutoGame(board.width, board.height, board.mines, seen)


def wins(board: Board, strategy: Strategy | None) -> bool:
    """With no strategy, the guess is a hint's `best_guess`."""
    game = start(board)
    while game.playing:
        if strategy:
            game.take_turn(strategy)
        else:
            chances = np.fmin(chances_of(game.view, board.mines), 1)
            game.reveal(np.flatnonzero(chances == 0) if chances.min() == 0 else chances.argmin(keepdims=True))
    return game.won


def play(chunk: Chunk, games: int = CHUNK) -> tuple[Chunk, int, float]:
    """A bit for each game, set if it was won, and the CPU seconds that they took."""
    dealt = deals(chunk.setting, f"{chunk.seed}/{chunk.number}")
    boards, began = [next(dealt) for _ in range(games)], time.process_time()
    won = sum(wins(board, PLAYERS[chunk.player]) << index for index, board in enumerate(boards))
    return chunk, won, time.process_time() - began


def report(played: dict[Chunk, tuple[int, float]], seed: str) -> None:
    runs: dict[tuple[str, str], dict[int, tuple[int, float]]] = defaultdict(dict)
    for chunk, outcome in played.items():
        if chunk.seed == seed:
            runs[chunk.setting, chunk.player][chunk.number] = outcome
    for setting in SETTINGS:
        before: dict[int, tuple[int, float]] = {}
        for player in (each for each in PLAYERS if runs[setting, each]):
            run = runs[setting, player]
            games, seconds = CHUNK * len(run), sum(spent for _, spent in run.values())
            won = wilson(sum(bits.bit_count() for bits, _ in run.values()), games)
            rate = f"{won.share:.3%} ({won.low:.3%} to {won.high:.3%})"
            print(
                f"{setting:21}{player:14}{games:10,} games  {rate}{seconds / games * 1e3:7.2f} ms{_gain(before, run)}"
            )
            before = run


def _gain(before: dict[int, tuple[int, float]], after: dict[int, tuple[int, float]]) -> str:
    """Over the deals that both played, which is far more precise than the difference of two rates."""
    pairs = [(before[number][0], after[number][0]) for number in before.keys() & after.keys()]
    if not pairs:
        return ""
    gained = sum(new.bit_count() - old.bit_count() for old, new in pairs)
    differing, points = sum((old ^ new).bit_count() for old, new in pairs), 100 / (CHUNK * len(pairs))
    return f"  {gained * points:+.2f} ± {Z_95 * math.sqrt(differing) * points:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="where the outcomes are kept")
    parser.add_argument("--games", type=int, default=400_000, help="for each setting and player; 0 only reports")
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    parser.add_argument("--players", nargs="+", choices=PLAYERS, default=["best-move"])
    parser.add_argument("--seed", default="published")
    parser.add_argument("--processes", type=int, default=2)
    options = parser.parse_args()
    options.file.touch()
    lines = map(json.loads, options.file.read_text().splitlines())
    played = {Chunk(*chunk): (int(won, 16), seconds) for chunk, won, seconds in lines}
    wanted = [
        Chunk(options.seed, setting, player, number)
        for number in range(math.ceil(options.games / CHUNK))
        for setting in options.settings
        for player in options.players
    ]
    if left := [chunk for chunk in wanted if chunk not in played]:
        with multiprocessing.get_context("fork").Pool(options.processes) as pool, options.file.open("a") as file:
            for chunk, won, seconds in pool.imap_unordered(play, left):
                played[chunk] = won, seconds
                print(json.dumps([chunk, hex(won), seconds]), file=file, flush=True)
    report(played, options.seed)


if __name__ == "__main__":
    main()
