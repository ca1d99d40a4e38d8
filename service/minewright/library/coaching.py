"""Helping a player from Python."""

from collections.abc import Iterable, Mapping
from typing import cast

import msgspec

from minewright.engine.board import Board
from minewright.engine.cell import CellLike
from minewright.engine.errors import InvalidRequest
from minewright.engine.playing import practice
from minewright.engine.playing import review as reviews
from minewright.engine.playing.game import Move, check_move
from minewright.engine.playing.practice import PatternExample
from minewright.engine.playing.replay import check_moves
from minewright.engine.playing.review import Review
from minewright.engine.reasoning import hints
from minewright.engine.reasoning.hints import Hint
from minewright.engine.reasoning.patterns import PATTERNS
from minewright.engine.reasoning.steps import PatternName
from minewright.engine.seeds import resolve_seed
from minewright.engine.shape import ShapeLike, cell_on_shape
from minewright.engine.spec import check_choice
from minewright.formats import Source, read_board, read_position, read_replay, text
from minewright.library.values import takes_numpy


@takes_numpy
def hint(
    view: Source,
    mines: int | None = None,
    *,
    cell: CellLike | None = None,
    best_move: bool = False,
    mine: str | None = None,
    covered: str | None = None,
    total_known: bool = True,
    shape: ShapeLike | None = None,
    puzzle: bool | None = None,
) -> Hint:
    """What is certain in a position, and why. `view` is rows of numbers, `?` and `F`; `mines` is the board's total.

    `K` is a known mine, and `S` a cell known to be safe. `total_known=False` takes the place of `mines`.
    With `cell`, the steps prove that cell safe or a mine. `best_move` asks for the reveal that does most for winning.
    `mine` and `covered` name the view's own symbols.
    Raises UnreadableBoard, ContradictoryPosition or TooComplex.
    """
    total_known = hints.check_total(mines, total_known)
    position, total = read_position(view, mines, mine=mine, covered=covered, total_known=total_known, shape=shape)
    chosen = None if cell is None else cell_on_shape(cell, position.shape, position.width, position.height, "cell")
    return hints.hint(position, total, cell=chosen, with_best_move=best_move, puzzle=puzzle)


def patterns() -> dict[PatternName, str]:
    """Each pattern's name and definition, in the order to learn them."""
    return dict(PATTERNS)


@takes_numpy
def pattern(name: str, *, seed: str | int | None = None) -> PatternExample:
    """A position from a real game in which nothing simpler than this pattern is on offer."""
    check_choice("name", name, tuple(PATTERNS))
    return practice.find_example(cast(PatternName, name), resolve_seed(seed))


@takes_numpy
def review(
    board: Board | Source,
    moves: Iterable[Move | Mapping[str, object]] | None = None,
    seconds: float | None = None,
    *,
    flags_protect: bool | None = None,
    mine: str | None = None,
    lives: int | None = None,
    shape: ShapeLike | None = None,
) -> Review:
    """Judge each move by what was visible then. The arguments are the fields of `POST /v1/reviews`.

    With no `moves`, `board` is the bytes of a replay file. Raises UnreadableBoard or InvalidRequest.
    """
    if moves is not None:
        layout = board if isinstance(board, Board) else read_board(board, mine, shape=shape)
        played = [_read_move(move, layout, f"moves[{index}]") for index, move in enumerate(moves)]
    elif isinstance(board, bytes):
        replay = read_replay(board)
        layout, played = text.with_shape(replay.board, shape), replay.moves
        seconds = replay.seconds if seconds is None else seconds
        flags_protect = replay.flags_protect if flags_protect is None else flags_protect
        lives = replay.lives if lives is None else lives
    else:
        raise InvalidRequest("moves is missing: give the moves, or the bytes of a replay file as board.", "moves")
    lives = 1 if lives is None else lives
    check_moves(layout, played, seconds, lives)
    return reviews.review(layout, played, seconds, bool(flags_protect), lives)


def _read_move(given: Move | Mapping[str, object], board: Board, field: str) -> Move:
    try:
        move = given if isinstance(given, Move) else msgspec.convert(given, Move)
    except msgspec.ValidationError as error:
        raise InvalidRequest(f"{field} must be a Move, or a dict of its fields: {error}.", field) from None
    return check_move(move, board.width, board.height, field, board.shape)
