"""A position as `find_reasons` leaves it.

A mine is plain if the view marks it, or if some number touches no more covered cells than it shows. Players subtract
those without thinking, so every other deduction starts from the numbers less their plain mines.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from minewright.engine.reasoning.kernels.position import MINE, NO_CELL, NUMBER, UNKNOWN
from minewright.engine.view import View
from minewright.engine.workspace import workspace


class Comparison(NamedTuple):
    """Two numbers, where the cells of `lesser` alone are safe and those of `greater` alone are mines.

    One of them is NO_CELL where a number acts by itself.
    """

    lesser: int
    greater: int


class Clue(NamedTuple):
    cell: int
    cells: set[int]  # the undecided ones around it
    need: int  # the mines among them


class Proofs:
    def __init__(self, view: View) -> None:
        self.view = view
        self._record = record = workspace().position[0]
        self._state, self._rank = record["state"].data, record["proof_rank"].data
        self._clue, self._partner = record["proof_clue"].data, record["proof_partner"].data
        self._table, self._sides = record["table"].data, view.geometry.table.shape[1]
        self._clues = {NO_CELL: Clue(NO_CELL, set(), 0)}

    def is_number(self, cell: int) -> bool:
        return self._state[cell] == NUMBER

    def is_plain(self, cell: int) -> bool:
        return self._state[cell] == MINE and self._partner[cell] == NO_CELL

    def numbers_around(self, cell: int) -> list[int]:
        state = self._state
        return [near for near in self._around(cell) if state[near] == NUMBER]

    def covered_around(self, cell: int) -> set[int]:
        state = self._state
        return {near for near in self._around(cell) if UNKNOWN <= state[near] <= MINE}

    def mines_around(self, cell: int) -> set[int]:
        """The proven mines around a number that the view does not mark."""
        state, rank = self._state, self._rank
        return {near for near in self._around(cell) if state[near] == MINE and rank[near]}

    def _around(self, cell: int) -> Iterable[int]:
        return self._table[cell * self._sides : (cell + 1) * self._sides]

    def clue(self, cell: int) -> Clue:
        """A number less its plain mines."""
        if cell not in self._clues:
            covered = self.covered_around(cell)
            cells = {near for near in covered if not self.is_plain(near)}
            self._clues[cell] = Clue(cell, cells, self.view.cells[cell] - len(covered) + len(cells))
        return self._clues[cell]

    def all_mines(self) -> list[int]:
        return (self._record["state"][: len(self.view.cells)] == MINE).nonzero()[0].tolist()

    def first_new_mine(self) -> int | None:
        """The first to be proven of the mines that the view does not mark."""
        return min(filter(self._rank.__getitem__, self.all_mines()), key=self._rank.__getitem__, default=None)

    def open_clues(self) -> list[int]:
        """The numbers that touch a cell which is not a proven mine."""
        frontier = self._record["frontier"][: self._record["frontier_size"]]
        return frontier[self._record["unproven"][frontier] > 0].tolist()

    def chain(self, mines: Iterable[int]) -> list[Comparison]:
        """The comparisons that prove these mines, in an order in which each follows from those before it."""
        pending, found = list(mines), {}
        while pending:
            mine = pending.pop()
            if self._partner[mine] != NO_CELL and self._rank[mine] not in found:
                lesser, greater = found[self._rank[mine]] = Comparison(self._partner[mine], self._clue[mine])
                pending += self.covered_around(lesser) - self.covered_around(greater)
        return [found[rank] for rank in sorted(found)]

    def full_numbers(self, mines: Iterable[int]) -> list[int]:
        """Few numbers that, each alone, prove all of these mines that are plain and have no mark."""
        wanted = {mine for mine in mines if self._rank[mine] and self._partner[mine] == NO_CELL}
        left, chosen, shown = set(wanted), {}, self.view.cells
        for mine in sorted(wanted):
            if mine in left:
                near = self.numbers_around(mine)
                full = {clue: cells for clue in near if len(cells := self.covered_around(clue)) == shown[clue]}
                best = max((len(cells & left), -len(cells), clue) for clue, cells in full.items())[-1]
                chosen[best] = full[best] & wanted
                left -= full[best]
        if len(chosen) > 1:
            proofs = Counter(mine for cells in chosen.values() for mine in cells)
            for clue, cells in list(chosen.items()):
                if all(proofs[mine] > 1 for mine in cells):
                    proofs.subtract(chosen.pop(clue))
        return sorted(chosen)
