"""Which of a board's symbols are mines. A board has one symbol for them, one for safe cells, and numbers that fit."""

from minewright.engine.errors import UnreadableBoard
from minewright.engine.shape import NUMBER_SYMBOLS
from minewright.formats.grids.legend import Ambiguous, Grid, Legend, numbers_of
from minewright.formats.grids.symbols import BLANK, COVERED, FLAGS, KNOWN_MINES, MINES, SAFE


class BoardLegend(Legend):
    field = noun = "board"

    def lacks_a_symbol(self, used: set[str]) -> bool:
        return BLANK in self.symbols.named or (used - self.symbols.named).isdisjoint(f"0{SAFE}")

    def check_total(self, rows: list[str], mines: int) -> None:
        if (found := "".join(rows).count("*")) != mines:
            raise self.refuse(f"has {found} mines, but its heading says {mines} mines.")

    def read(self, grid: Grid) -> list[str]:
        mine, shown, numbers = self.symbols.mine, self.symbols.shown, set(self.numbers)
        mines = self._find_mines(grid) if mine is None else {mine}
        # Where a digit is the mine, another digit only means safe.
        counts = not mines & numbers
        safe = grid.in_order(grid.used - mines - (numbers if counts else set()))
        if mine is not None and mine not in grid.used and (stray := [s for s in safe if s not in SAFE + BLANK]):
            raise grid.refuse(stray[0], f", and no {shown(mine)}, which `mine` names.")
        if BLANK in safe and (len(safe) > 1 or "0" in grid.used - mines):
            raise grid.refuse(BLANK, ", though it has a symbol for safe cells: fill it in.")
        # B is a revealed blank, beside M for a mine and E for the rest.
        if len(safe) > (2 if set(safe) == {"B", "E"} or (mine is not None and counts) else 1):
            raise grid.refuse(
                safe[-1], f", and also {shown(safe[0])}: use one symbol for safe cells, or name the `mine`."
            )
        rows = grid.solved(mines)
        if counts and grid.used & (numbers - {"0"}):  # where every number is 0, that too only means safe
            written = numbers_of(grid.translated({} if BLANK in mines else {BLANK: "0"}), self.numbers)
            truth = numbers_of(rows, NUMBER_SYMBOLS)
            if (wrong := (written >= 0) & (written != truth)).any():
                index = int(wrong.argmax())
                raise self._refuse_number(grid, index, written[index], truth[index])
        return rows

    def _refuse_number(self, grid: Grid, index: int, written: int, truth: int) -> UnreadableBoard:
        cell, col, (left, right) = grid.cells[index], index % grid.width, grid.cut.margins
        empty = [at for at in range(grid.width) if not grid.cells[at :: grid.width].strip()]
        empty += [-1] * (left > 0) + [grid.width] * (right > 0)
        if cell == BLANK:
            fault = f"empty cell at {grid.place(index)} should be filled in: it touches {truth}"
        elif written > truth and (col - 1 in empty or col + 1 in empty):
            fault = f"{cell} at {grid.place(index)} lacks a mine, and the column beside it is empty: fill that in"
        else:
            fault = f"{cell} at {grid.place(index)} contradicts the mines: it touches {truth}"
        return UnreadableBoard(f"The {fault}.", self.field)

    def _find_mines(self, grid: Grid) -> set[str]:
        if "1" in grid.used and grid.used <= {"0", "1"}:
            if grid.cells.count("1") > grid.cells.count("0"):
                raise Ambiguous("Most cells are 1, which could mean a mine or a safe cell: name the `mine`.", "board")
            return {"1"}
        used = grid.used - set(self.numbers)
        mines = sorted(grid.in_order(used & set(MINES) - set("B" * ("M" in used))), key=lambda symbol: symbol != "*")
        if others := [other for other in mines if other.lower() != mines[0].lower()]:
            also = self.symbols.shown(mines[0])
            raise grid.refuse(others[0], f", and also {also}: use one symbol for mines, or name the `mine`.")
        found = set(mines) | used & set(FLAGS + KNOWN_MINES)  # a finished game shows mines flagged, and one exploded
        strangers = used - found - set(f"{SAFE}{BLANK}BS")  # S is safe in a puzzle's solution
        # A symbol of no fixed meaning is the mine only where numbers can confirm it.
        doubtful, has_numbers = strangers or used & set("oO"), not grid.used.isdisjoint(self.numbers[1:])
        if not found and (doubtful == {"9"} or (len(doubtful) == 1 and has_numbers and doubtful.isdisjoint(COVERED))):
            return doubtful
        if strangers or (not found and doubtful and "0" in grid.used):
            symbol = min(doubtful, key=grid.cells.index)
            if symbol in COVERED:
                raise grid.refuse(symbol, ", a covered cell: a board shows every mine. A position is for hints.")
            raise grid.refuse(symbol, ": use * for a mine and . or a number for a safe cell, or name the `mine`.")
        return found
