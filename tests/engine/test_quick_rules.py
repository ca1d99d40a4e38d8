"""The quick way to play the rules proves just the cells that the plain player does."""

import random

import pytest

import minewright
from minewright.engine.kernels.field import SIDE
from minewright.engine.making.kernels.check import measure_afresh
from minewright.engine.workspace import TIER_CODES, workspace
from tests.engine.test_shaped_boards import on_its_shape
from tests.plain import solver

TIERS = ["single", "subset", "overlap"]
SHAPES = [None, {"tiling": "hex"}, {"tiling": "triangle"}, {"wrap": "both"}, {"tiling": "hex", "wrap": "horizontal"}]


def covered_after_playing(board, tier):
    space, (row, col) = workspace(), board.first_click
    space.take_shape(board.shape, board.width, board.height)
    measure_afresh(
        space.field, space.counter, board.width, board.height, row * SIDE + col, board.layout, TIER_CODES[tier], False
    )
    words = space.field["covered_safe"][0] | space.field["covered_mines"][0]
    cells = ((row, col) for row in range(board.height) for col in range(board.width))
    return {(row, col) for row, col in cells if words[col // 32 * SIDE + row] >> col % 32 & 1}


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize(("width", "height"), [(30, 16), (62, 30)])
def test_a_game_stalls_at_the_same_cells(shape, width, height):
    dice, stalled = random.Random(width), 0
    for seed in range(6):
        mask = ["".join(dice.choices("#-", [12, 1], k=width)) for _ in range(height)] if shape and seed % 2 else None
        terms = {"width": width, "height": height, "mines": width * height // 5, "seed": seed}
        # A board that needs counting holds no 50/50, which would end its game before it began.
        board = minewright.generate(**terms, shape=shape and shape | {"mask": mask}, logic=None if shape else "exact")
        with on_its_shape(board):
            player = solver.Player(board.grid, board.first_click)
            for tier in TIERS:
                if not player.won:
                    player.to_check = set(player.numbers)
                if not player.play(tier).won:
                    stalled += 1
                    assert covered_after_playing(board, tier) == player.unknown
    assert stalled >= 6
