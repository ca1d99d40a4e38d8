"""Checks the golden seeds with no pytest and no Unix, and prints the library that made them."""

import hashlib
import json
from pathlib import Path

import minewright
from minewright.engine.kernels.native import library


def data(name):
    return json.loads((Path(__file__).parents[1] / "data" / name).read_text("utf-8"))


def digest(rows):
    return hashlib.sha256("\n".join(rows).encode()).hexdigest()[:16]


if __name__ == "__main__":
    for case in data("golden.json")["seeds"]:
        assert digest(minewright.generate(**case["spec"]).grid) == case["grid_sha256"], case
    for case in data("golden_shapes.json")["seeds"][::3]:
        assert minewright.generate(**case["spec"]).id == case["id"], case
    for case in data("golden_puzzles.json")[::6]:
        assert digest(minewright.puzzle(**case["spec"]).solution) == case["solution"], case
    # Chances are what need C's exp, log and lgamma. One mine is beside the 1, and one among the other five cells.
    chances = minewright.hint(["1??", "???", "???"], 2, best_move=True).probabilities
    assert [round(chances[row][row], 4) for row in (1, 2)] == [0.3333, 0.2], chances
    print(library().__file__)
