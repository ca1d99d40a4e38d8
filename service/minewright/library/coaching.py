"""Helping a player from Python."""

from collections.abc import Iterable, Mapping
from typing import cast

import msgspec

from minewright.engine.board import Board
from minewright.engine.cell import CellLike, cell_on_board
from minewright.engine.errors import InvalidRequest
from minewright.engine.playing import practice
from minewright.engine.playing import review as reviews
from minewright.engine.playing.game import Move, check_move, check_moves
from minewright.engine.playing.practice import PatternExample
from minewright.engine.playing.review import Review
from minewright.engine.reasoning import hints
from minewright.engine.reasoning.hints import Hint
from minewright.engine.reasoning.patterns import PATTERNS
from minewright.engine.reasoning.steps import PatternName
from minewright.engine.seeds import resolve_seed
from minewright.engine.spec import check_choice
from minewright.formats import Source, read_board, read_position, read_replay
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
) -> Hint:
    """What is certain in a position, and why. `view` is rows of `0`–`8`, `F` and `?`; `mines` is the board's total.

    With `cell`, the steps prove that cell safe or a mine. `best_move` asks for the reveal that does most for winning.
    `mine` and `covered` name the view's own symbols.
    Raises UnreadableBoard, ContradictoryPosition or TooComplex.
    """
    position, total = read_position(view, mines, mine=mine, covered=covered)
    chosen = None if cell is None else cell_on_board(cell, position.width, position.height, "cell")
    return hints.hint(position, total, cell=chosen, with_best_move=best_move)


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
) -> Review:
    """Judge each move by what was visible then. The arguments are the fields of `POST /v1/reviews`.

    With no `moves`, `board` is the bytes of a replay file. Raises UnreadableBoard or InvalidRequest.
    """
    if moves is not None:
        layout = board if isinstance(board, Board) else read_board(board, mine)
        played = [_read_move(move, layout, f"moves[{index}]") for index, move in enumerate(moves)]
    elif isinstance(board, bytes):
        replay = read_replay(board)
        layout, played = replay.board, replay.moves
        seconds = replay.seconds if seconds is None else seconds
        flags_protect = replay.flags_protect if flags_protect is None else flags_protect
    else:
        raise InvalidRequest("moves is missing: give the moves, or the bytes of a replay file as board.", "moves")
    check_moves(layout, played, seconds)
    return reviews.review(layout, played, seconds, bool(flags_protect))


def _read_move(given: Move | Mapping[str, object], board: Board, field: str) -> Move:
    try:
        move = given if isinstance(given, Move) else msgspec.convert(given, Move)
    except msgspec.ValidationError as error:
        raise InvalidRequest(f"{field} must be a Move, or a dict of its fields: {error}.", field) from None
    check_move(move, board.width, board.height, field)
    return move
