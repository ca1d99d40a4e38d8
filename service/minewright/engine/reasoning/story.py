"""Telling deductions in order. Each counts only the mines that the view or earlier steps have shown."""

from collections.abc import Iterable
from typing import NamedTuple

from minewright.engine.cell import all_cells
from minewright.engine.reasoning.kernels.position import NO_CELL
from minewright.engine.reasoning.patterns import find_wall, name_pair
from minewright.engine.reasoning.proofs import Clue, Comparison, Proofs
from minewright.engine.reasoning.steps import PatternName, Rule, Step
from minewright.engine.spec import Logic


class _Deduction(NamedTuple):
    logic: Logic
    rule: Rule
    clues: list[Clue]
    safe: set[int]
    mines: set[int]
    pattern: PatternName | None = None
    mines_left: int | None = None


class Story:
    """The way to the cell at `target`, or to any safe cell if that is NO_CELL. It ends as soon as it gets there."""

    def __init__(self, proofs: Proofs, comparisons: Iterable[Comparison], target: int = NO_CELL) -> None:
        self._proofs, self._target = proofs, target
        self._safe: set[int] = set()
        self._mines: set[int] = set()
        self._told: list[_Deduction] = []
        for comparison in comparisons:
            if not self._has_ended:
                self._compare(*comparison)

    @property
    def is_named(self) -> bool:
        return self._told[-1].pattern is not None

    @property
    def _has_ended(self) -> bool:
        if self._target == NO_CELL:
            return bool(self._safe)
        return self._target in self._safe or self._target in self._mines

    def __len__(self) -> int:
        return len(self._told)

    def end_by_cases(self, clues: list[int], safe: set[int], mines: set[int]) -> None:
        self._tell(_Deduction("exact", "cases", [self._clue(cell) for cell in sorted(clues)], safe, mines))

    def end_by_count(self, total: int, safe: set[int], mines: set[int]) -> None:
        proofs, proven = self._proofs, self._proofs.all_mines()
        untold = [mine for mine in proven if not proofs.is_plain(mine) and mine not in self._mines]
        left = total - len(proven) + len(untold)
        numbers = set(proofs.open_clues()).union(*map(proofs.numbers_around, untold)) if left else set()
        clues = [self._clue(cell) for cell in sorted(numbers)]
        logic: Logic = "exact" if left else "single"
        self._tell(_Deduction(logic, "count" if left else "all_found", clues, safe, mines, "mine-count", left))

    def end_with_all_mines(self, mines: set[int]) -> None:
        self._tell(_Deduction("single", "all_mines", [], set(), mines, "mine-count", len(mines)))

    def steps(self) -> list[Step]:
        """The deductions that the last rests on, after one step for all the plain mines that they subtract."""
        proofs = self._proofs
        if self._told and self._told[-1].mines_left is not None:
            told, mines = self._told, proofs.all_mines()
        else:
            told = self._needed()
            mines = [mine for each in told for clue in each.clues for mine in proofs.mines_around(clue.cell)]
        if full := proofs.full_numbers(mines if told else [self._target]):
            clues = [Clue(cell, cells := proofs.mines_around(cell), len(cells)) for cell in full]
            told = [_Deduction("single", "full", clues, set(), {mine for clue in clues for mine in clue.cells}), *told]
        return [self._step(each) for each in told]

    def _needed(self) -> list[_Deduction]:
        """A wall proves more than the comparison that began it, which can leave earlier steps with no use."""
        needed = self._told[-1:]
        for each in reversed(self._told[:-1]):
            read = {cell for later in needed for clue in later.clues for cell in self._proofs.clue(clue.cell).cells}
            if read & (each.safe | each.mines):
                needed.insert(0, each)
        return needed

    def _compare(self, lesser_cell: int, greater_cell: int) -> None:
        lesser, greater = self._clue(lesser_cell), self._clue(greater_cell)
        safe, mines = lesser.cells - greater.cells, greater.cells - lesser.cells
        if lesser.need == 0:
            self._tell_satisfied(lesser)
            self._tell_full(self._clue(greater_cell))
        elif greater.need == len(greater.cells):
            self._tell_full(greater)
            self._tell_satisfied(self._clue(lesser_cell))
        elif wall := find_wall(lesser, greater, self._proofs.view, self._clue_if_any):
            first, second, *_, last = wall.clues
            closed = first.cells <= second.cells or last.cells <= wall.clues[-2].cells
            safe = (first.cells | last.cells) - wall.mines
            self._tell(_Deduction("subset" if closed else "overlap", "wall", wall.clues, safe, wall.mines, wall.name))
        else:
            pattern = name_pair(lesser, greater, self._proofs.view)
            if safe and mines:
                self._tell(_Deduction("overlap", "overlap", [lesser, greater], safe, mines, pattern))
            elif safe:
                self._tell(_Deduction("subset", "subset_safe", [greater, lesser], safe, mines, pattern))
            else:
                self._tell(_Deduction("subset", "subset_mines", [lesser, greater], safe, mines, pattern))

    def _tell_satisfied(self, clue: Clue) -> None:
        self._tell(_Deduction("single", "satisfied", [clue], clue.cells, set()))

    def _tell_full(self, clue: Clue) -> None:
        self._tell(_Deduction("single", "full", [clue], set(), clue.cells))

    def _tell(self, deduction: _Deduction) -> None:
        if (deduction.safe or deduction.mines) and not self._has_ended:
            self._told.append(deduction)
            self._safe |= deduction.safe
            self._mines |= deduction.mines

    def _clue(self, cell: int) -> Clue:
        _, cells, need = self._proofs.clue(cell)
        return Clue(cell, cells - self._safe - self._mines, need - len(cells & self._mines))

    def _clue_if_any(self, cell: int) -> Clue | None:
        return self._clue(cell) if self._proofs.is_number(cell) else None

    def _step(self, told: _Deduction) -> Step:
        cells = all_cells(self._proofs.view.width, self._proofs.view.height)
        return Step(
            told.logic,
            [cells[clue.cell] for clue in told.clues],
            [cells[cell] for cell in sorted(told.safe)],
            [cells[cell] for cell in sorted(told.mines)],
            "",
            told.rule,
            told.pattern,
            [clue.need for clue in told.clues],
            told.mines_left,
        )
