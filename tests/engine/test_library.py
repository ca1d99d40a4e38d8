"""What `import minewright` takes and gives."""

import json

import numpy as np
import pytest

import minewright
from minewright import Move


def test_numpy_numbers_count_as_pythons():
    terms = {"width": 30, "height": 16, "mines": 60, "min_bbbv": 20, "max_rating": 50, "seed": 7}
    board = minewright.generate(**terms, first_click=(15, 29), min_stalls={"subset": 1}, no_guess=True)
    from_numpy = minewright.generate(
        **{name: np.uint8(value) for name, value in terms.items()},
        first_click=np.array([15, 29], np.uint8),
        min_stalls={"subset": np.int64(1)},
        no_guess=np.True_,
    )
    assert minewright.to_json(from_numpy) == minewright.to_json(board)
    matrix = np.frombuffer(board.layout, np.uint8).reshape(16, 30)
    assert minewright.analyze(matrix, (np.int32(15), np.int32(29))) == minewright.analyze(board)
    moves = [Move("reveal", np.uint8(15), np.uint8(29))]
    assert minewright.review(board, moves, np.float32(2)) == minewright.review(board, [Move("reveal", 15, 29)], 2.0)
    assert minewright.hint(["1?"], np.int64(1), cell=np.array([0, 1])).mined == [minewright.Cell(0, 1)]
    assert minewright.pattern("1-2-1", seed=np.int64(3)) == minewright.pattern("1-2-1", seed=3)
    with pytest.raises(minewright.InvalidRequest, match="width must be a whole number"):
        minewright.generate(width=np.float64(9.5), height=9, mines=1)


@pytest.mark.parametrize("shape", [None, {"tiling": "hex", "mask": ["-####", "#####", "####-"]}])
def test_a_board_is_an_array_of_its_mines(shape):
    board = minewright.generate(width=5, height=3, mines=4, shape=shape, seed=1)
    mines = np.asarray(board)
    assert mines.dtype == bool and mines.tolist() == [[cell == "*" for cell in row] for row in board.grid]
    assert np.asarray(board, np.float32).dtype == np.float32 and np.array([board, board]).shape == (2, 3, 5)
    assert shape or minewright.analyze(mines, board.first_click) == minewright.analyze(board)
    mines[:] = False
    assert board.mines == 4 and not np.asarray(board, copy=False).flags.writeable


@pytest.mark.parametrize("terms", [{}, {"no_guess": True}, {"min_stalls": {"overlap": 1}, "first_click": (0, 0)}])
def test_a_spec_makes_its_board_again(terms):
    board = minewright.generate("intermediate", **terms)
    assert minewright.generate(**board.spec) == board
    assert minewright.generate(**json.loads(minewright.to_json(board.spec))) == board


def test_every_result_becomes_json():
    def as_json(result):
        return json.loads(minewright.to_json(result))

    board = minewright.generate("beginner", seed="json")
    assert as_json(board)["grid"] == board.grid
    assert as_json({"pack": [board]}) == {"pack": [as_json(board)]}
    assert as_json(minewright.analyze(board)) == as_json(board)["analysis"]
    game = minewright.Game(board)
    assert as_json(game.reveal(4, 4))[0].keys() >= {"row", "col"}
    replay = minewright.read_replay(minewright.to_json({"board": board.id, "moves": game.moves}).encode())
    assert as_json(replay)["board"] == board.id
    assert as_json(minewright.review(minewright.to_json(replay).encode()))["moves"]
    assert as_json(minewright.hint(["1?"], 1))["mined"] == [{"row": 0, "col": 1}]
    assert as_json(minewright.pattern("1-2-1", seed=1))["view"]
