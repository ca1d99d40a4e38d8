"""The costliest inputs that we know, for the test of every route and the benchmark of floods."""

import functools
import random

import minewright

LARGEST = {"width": 255, "height": 255}
SERIES = '[slow]\nspec = { difficulty = "expert", min_rating = 120 }\n'
SLOW_ARCHIVE = "/v1/daily/archive?series=slow&from=2024-01-01&to=2024-12-31"


@functools.cache
def board(side=255, mines=13_000):
    return minewright.generate(width=side, height=side, mines=mines, seed="costly")


def reveals(cells):
    return [{"action": "reveal", "row": row, "col": col} for row, col in cells]


def scattered_game(side, mines, most_moves=70_000):
    """Every number revealed, in random order, so that each move needs a count of its own."""
    grid = board(side, mines).grid
    numbers = [(row, col) for row in range(side) for col in range(side) if grid[row][col] in "12345678"]
    random.Random(1).shuffle(numbers)
    return {"board": board(side, mines).id, "moves": reveals(numbers[:most_moves])}


def longest_game():
    """70,000 moves, in a body just under the limit."""
    game = scattered_game(255, 13_000)
    flags = [{"action": "flag", "row": 0, "col": 0}] * (70_000 - len(game["moves"]))
    return game | {"moves": flags + game["moves"]}


def scattered_view(side=255, mines=13_000, shown=0.3):
    draw = random.Random(1).random
    return [
        "".join(cell if cell.isdigit() and draw() < shown else "?" for cell in row) for row in board(side, mines).grid
    ]


def scattered_reveals(count=1400):
    """For a forgiving game of the largest size: each is a guess, far from the others."""
    return reveals([(row, col) for row in range(3, 255, 6) for col in range(3, 255, 6)][:count])
