"""A player who makes games to review."""

import random

import minewright
from minewright.engine.board import Board
from minewright.engine.cell import Cell
from minewright.engine.playing.game import Game
from minewright.engine.reasoning.hints import Hint


def play(board: Board, seed: int, slips: float = 0, flagging: bool = True) -> Game:
    """A player who takes the easiest hint and chords where it can. A slip is a blind reveal or flag on the frontier."""
    game, dice = Game(board), random.Random(seed)
    game.reveal(*(board.first_click or Cell(0, 0)))
    while game.status == "playing":
        hint = minewright.hint(game.view, board.mines)
        if dice.random() < slips:
            _slip(game, dice, flagging)
        else:
            _follow(game, hint, flagging)
    return game


def _around(game: Game, cell: Cell) -> dict[Cell, str]:
    width, shown = game.board.width, "".join(game.view)
    near = game.board.geometry.neighbours(cell.row * width + cell.col)
    return {Cell(*divmod(index, width)): shown[index] for index in near}


def _slip(game: Game, dice: random.Random, flagging: bool) -> None:
    rows = game.view
    numbers = [Cell(row, col) for row, line in enumerate(rows) for col, shown in enumerate(line) if shown not in "0?F"]
    dice.shuffle(numbers)
    for number in numbers:
        if covered := [cell for cell, shown in _around(game, number).items() if shown == "?"]:
            if flagging and dice.random() < 0.3:
                game.flag(*dice.choice(covered))
                game.chord(*number)
            else:
                game.reveal(*dice.choice(covered))
            return


def _follow(game: Game, hint: Hint, flagging: bool) -> None:
    if hint.best_guess:
        game.reveal(*hint.best_guess)
        return
    for cell in (cell for step in hint.steps for cell in step.mined if flagging):
        game.flag(*cell)
    last = hint.steps[-1]
    if flagging and last.rule == "satisfied":
        game.chord(*last.clues[0])
    for cell in last.safe:
        if game.status == "playing" and game.view[cell.row][cell.col] in "?F":
            game.reveal(*cell)
