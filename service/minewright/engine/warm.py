"""A small use of every kernel, in stages, so that all are compiled or loaded before a request needs them."""

from collections.abc import Callable

from minewright.engine.board import Board
from minewright.engine.cell import Cell
from minewright.engine.making.doubt import Doubt, resolve_doubt
from minewright.engine.making.search import find_board
from minewright.engine.measuring.analysis import analyze
from minewright.engine.measuring.extras import find_extras
from minewright.engine.measuring.simulation import simulate
from minewright.engine.playing.game import Game
from minewright.engine.playing.review import review
from minewright.engine.puzzles.search import find_puzzle
from minewright.engine.puzzles.spec import PuzzleRequest, resolve_puzzle
from minewright.engine.reasoning.hints import hint
from minewright.engine.shape import Shape
from minewright.engine.spec import resolve
from minewright.engine.view import view_from_rows
from minewright.engine.workspace import workspace

_HEX = Shape("hex")


def _first_board() -> None:
    find_board(resolve("beginner", no_guess=True, seed="warm"))


def _first_analysis() -> None:
    board = Board(2, 1, b"\1\0", Cell(0, 1))
    analyze(board)
    workspace().grid(board.width, board.height, board.layout)


def _shaped_boards() -> None:
    analyze(find_board(resolve("beginner", no_guess=True, shape=_HEX, seed="warm")))


def _dense_boards(shape: Shape | None = None) -> None:
    find_board(resolve("beginner", no_guess=True, method="repair", shape=shape, seed="warm"))
    resolve_doubt(resolve(width=4, height=4, mines=1, shape=shape), Doubt(), 1000)


def _rated_boards(shape: Shape | None = None) -> None:
    find_extras(find_board(resolve("beginner", min_rating=1, method="repair", shape=shape, seed="warm")), ("starts",))


def _hints() -> None:
    # No rule helps here, so this reaches every kernel that hints use.
    hint(view_from_rows(["???", "???", "?1?"]), 1)
    hint(view_from_rows(["???", "???", "?1?"]), 1, cell=Cell(0, 0))


def _best_moves() -> None:
    hint(view_from_rows(["1???????"] + ["????????"] * 7), 10, with_best_move=True)
    simulate(resolve("beginner", no_guess=True, safety="cell", seed="warm"), 4, play=True)


def _games() -> None:
    game = Game(Board(2, 1, b"\1\0"), guesses="forgive")
    game.reveal(0, 0)
    review(game.board, game.moves, None, False)


def _fewest_clicks() -> None:
    find_extras(Board(3, 3, b"\1" + bytes(8)), ("min_clicks",))


def _simulations() -> None:
    simulate(resolve("beginner", no_guess=True, seed="warm"), 1)


def _shaped_simulations() -> None:
    simulate(resolve("beginner", no_guess=True, safety="cell", shape=_HEX, seed="warm"), 4, play=True)


def _puzzles(shape: Shape | None = None) -> None:
    for min_rating in (None, 0 if shape else 14):  # 14 is high enough to need mines moved
        find_puzzle(resolve_puzzle(PuzzleRequest(shape=shape, min_rating=min_rating, logic="overlap", seed="warm")))


# All that a preset board needs. They must stay small: a new user waits for them.
FIRST_STAGES = ("boards", "analysis")
# A second process compiles from the end, so stages that share code stand together.
STAGES: dict[str, Callable[[], object]] = {
    "boards": _first_board,
    "analysis": _first_analysis,
    "dense boards": _dense_boards,
    "rated boards": _rated_boards,
    "simulations": _simulations,
    "shaped boards": _shaped_boards,
    "dense shaped boards": lambda: _dense_boards(_HEX),
    "rated shaped boards": lambda: _rated_boards(_HEX),
    "shaped simulations": _shaped_simulations,
    "shaped puzzles": lambda: _puzzles(_HEX),
    "puzzles": _puzzles,
    "fewest clicks": _fewest_clicks,
    "best moves": _best_moves,
    "games": _games,
    "hints": _hints,
}


def load_kernels() -> None:
    for use in STAGES.values():
        use()
