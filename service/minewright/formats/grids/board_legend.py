"""Which of a board's symbols are mines. A board has one symbol for them, one for safe cells, and digits that fit."""

from minewright.engine.board import Board
from minewright.engine.errors import UnreadableBoard
from minewright.formats.grids.grid import Ambiguous, Grid, codes
from minewright.formats.grids.symbols import BLANK, COVERED, DIGITS, FLAGS, KNOWN_MINES, MINES, SAFE

_NUMBERS = frozenset(DIGITS[1:])


def read_board(grid: Grid) -> Board:
    mine = grid.symbols.mine
    mines = _find_mines(grid) if mine is None else {mine}
    safe = grid.in_order(grid.used - mines - set("" if mines <= set(DIGITS) and mines else DIGITS))
    if mine is not None and mine not in grid.used and (stray := [each for each in safe if each not in SAFE + BLANK]):
        raise grid.refuse(stray[0], f", and no {grid.symbols.shown(mine)}, which `mine` names.")
    if BLANK in safe and (len(safe) > 1 or "0" in grid.used - mines):
        raise grid.refuse(BLANK, ", though it has a symbol for safe cells: fill it in.")
    # B is a revealed blank, beside M for a mine and E for the rest.
    if len(safe) > (2 if set(safe) == {"B", "E"} or (mine is not None and mine not in DIGITS) else 1):
        raise grid.refuse(
            safe[-1], f", and also {grid.symbols.shown(safe[0])}: use one symbol for safe cells, or name the `mine`."
        )
    board = grid.with_mines(mines)
    # Where every digit is 0, that only means safe. So does any digit, where another digit is the mine.
    if grid.used & _NUMBERS and mines.isdisjoint(DIGITS):
        truth, written = codes(board.grid), codes([grid.cells if BLANK in mines else grid.cells.replace(BLANK, "0")])
        if (wrong := (written >= ord("0")) & (written <= ord("8")) & (written != truth)).any():
            index = int(wrong.argmax())
            cell = grid.cells[index].strip() or "empty cell"
            raise UnreadableBoard(
                f"The {cell} at {grid.place(index)} contradicts the mines: it touches {chr(truth[index])}.", "board"
            )
    return board


def _find_mines(grid: Grid) -> set[str]:
    used = grid.used
    if "1" in used and used <= {"0", "1"}:
        if 2 * grid.cells.count("1") > len(grid.cells):
            raise Ambiguous("Most cells are 1, which could mean a mine or a safe cell: name the `mine`.", "board")
        return {"1"}
    mines = sorted(grid.in_order(used & set(MINES) - set("B" * ("M" in used))), key=lambda symbol: symbol != "*")
    if others := [other for other in mines if other.lower() != mines[0].lower()]:
        raise grid.refuse(
            others[0], f", and also {grid.symbols.shown(mines[0])}: use one symbol for mines, or name the `mine`."
        )
    found = set(mines) | used & set(FLAGS + KNOWN_MINES)  # a finished game shows mines flagged, and one exploded
    strangers = used - found - set(DIGITS + SAFE + BLANK + "B")
    # A symbol of no fixed meaning is the mine only where digits can confirm it.
    doubtful = strangers or used & set("oO")
    if not found and (doubtful == {"9"} or (len(doubtful) == 1 and used & _NUMBERS and doubtful.isdisjoint(COVERED))):
        return doubtful
    if strangers or (not found and doubtful and "0" in used):
        symbol = min(doubtful, key=grid.cells.index)
        if symbol in COVERED:
            raise grid.refuse(symbol, ", a covered cell: a board shows every mine. A position is for hints.")
        raise grid.refuse(symbol, ": use * for a mine and . or 0 to 8 for a safe cell, or name the `mine`.")
    return found
