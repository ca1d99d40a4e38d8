"""A list of moves: checking it, and playing it through."""

import math
from collections.abc import Sequence

from minewright.engine.board import Board
from minewright.engine.errors import InvalidRequest
from minewright.engine.playing.game import MAX_MOVES, Game, Move, Outcome, check_lives, check_move, check_seconds
from minewright.engine.shape import HOLE_SYMBOL, Shape


def check_moves(board: Board, moves: Sequence[Move], seconds: float | None, lives: int = 1) -> None:
    """Check a list of moves whose types are known to be right."""
    check_lives(lives)
    if len(moves) > MAX_MOVES:
        raise InvalidRequest(f"moves can hold at most {MAX_MOVES:,} moves, not {len(moves):,}.", "moves")
    check_seconds(seconds)
    check_moves_fit(moves, board.width, board.height, board.shape)


def check_moves_fit(moves: Sequence[Move], width: int, height: int, shape: Shape | None = None) -> None:
    mask = shape and shape.mask
    for index, move in enumerate(moves):
        fits = 0 <= move.row < height and 0 <= move.col < width and 0 <= (move.at or 0) < math.inf
        if not fits or (mask and mask[move.row][move.col] == HOLE_SYMBOL):
            check_move(move, width, height, f"moves[{index}]", shape)


def check_unfinished(game: Game, index: int) -> None:
    """Refuse this move of a list if the game has ended."""
    if game.status != "playing":
        why = f"the game was {game.status} by move {index - 1}" if index else "the board has no safe cell"
        raise InvalidRequest(f"Move {index} comes after the end: {why}.", f"moves[{index}]")


def replay(board: Board, moves: Sequence[Move], seconds: float | None, flags_protect: bool, lives: int = 1) -> Outcome:
    """Play moves that `check_moves` has passed."""
    game = Game(board, flags_protect=flags_protect, lives=lives)
    play_part(game, moves, range(len(moves)))
    return game.outcome(seconds)


def play_part(game: Game, moves: Sequence[Move], part: range) -> None:
    for index in part:
        check_unfinished(game, index)
        game._play(moves[index])
