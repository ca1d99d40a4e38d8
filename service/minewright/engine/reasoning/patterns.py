"""The deductions that players know by name. Known mines are subtracted from each number first.

They are pictures on a flat grid of squares, so other shapes have no names for them.
"""

from collections.abc import Callable
from typing import NamedTuple

from minewright.engine.reasoning.proofs import Clue
from minewright.engine.reasoning.steps import PatternName
from minewright.engine.view import View

PATTERNS: dict[PatternName, str] = {
    "1-1": "Two 1s lie side by side, and every covered cell of one also touches the other. "
    "They share their mine, so the other's remaining cells are safe.",
    "1-2": "A 1 lies beside a 2 that has one covered cell to itself. The cells that they share hold one mine at most, "
    "so that cell is a mine, and any cell that the 1 has to itself is safe.",
    "1-2-1": "A 1, a 2 and a 1 lie along a wall of covered cells. "
    "The mines are in front of the 1s, and every other cell that these numbers touch is safe.",
    "1-2-2-1": "A 1, two 2s and a 1 lie along a wall of covered cells. "
    "The mines are in front of the 2s, and every other cell that these numbers touch is safe.",
    "hole": "A number sits in a gap in a wall of covered cells. The number that faces the gap needs one mine, "
    "in the cell on either side of the gap. Both numbers touch that mine, so the cells behind the wall are safe.",
    "triangle": "Two numbers side by side share three covered cells that make a triangle. "
    "One number fixes how many mines the triangle holds, and that decides the other's remaining cells.",
    "mine-count": "The numbers alone allow several layouts, but only some of those use exactly the mines that remain. "
    "A cell that is safe in all of them is safe.",
}


class Wall(NamedTuple):
    name: PatternName
    clues: list[Clue]
    mines: set[int]


def name_pair(lesser: Clue, greater: Clue, view: View) -> PatternName | None:
    """The name for a comparison of two numbers."""
    if not _has_names(view):
        return None
    along, across, apart = _line(greater, lesser, view.width)
    shared = lesser.cells & greater.cells
    if apart == 1 and len(shared) == 3:
        return "triangle"
    gap = greater.cell + along
    has_two_sides = across > 1 or 0 < gap % view.width < view.width - 1
    if apart and has_two_sides and greater.need == 1 and greater.cells == shared == {gap - across, gap + across}:
        return "hole"
    if apart == 1 and lesser.need == 1 and greater.need <= 2:
        return "1-1" if greater.need == 1 else "1-2"
    return None


def find_wall(one: Clue, two: Clue, view: View, clue_at: Callable[[int], Clue | None]) -> Wall | None:
    """The 1-2-1 or 1-2-2-1 that a 1-2 begins, if it begins one."""
    if (one.need, two.need) != (1, 2) or not _has_names(view):
        return None
    along, across, apart = _line(one, two, view.width)
    front = across if two.cell + across + abs(along) in two.cells else -across

    def faces_wall(clue: Clue) -> bool:
        """If so, the cell beyond the clue is on the board too."""
        row, col = divmod(clue.cell, view.width)
        is_inside = 0 < col < view.width - 1 if row == one.cell // view.width else 0 < row < view.height - 1
        return is_inside and clue.need == 2 and clue.cells == {clue.cell + front + step for step in (-along, 0, along)}

    if apart != 1 or not faces_wall(two) or not (third := clue_at(two.cell + along)):
        return None
    if third.need == 1:
        return Wall("1-2-1", sorted([one, two, third]), {one.cell + front, third.cell + front})
    if faces_wall(third) and (fourth := clue_at(third.cell + along)) and fourth.need == 1:
        return Wall("1-2-2-1", sorted([one, two, third, fourth]), {two.cell + front, third.cell + front})
    return None


def _has_names(view: View) -> bool:
    shape = view.shape
    return shape is None or (shape.tiling, shape.wrap, shape.neighbours) == ("square", "none", None)


def _line(start: Clue, end: Clue, width: int) -> tuple[int, int, int]:
    """A step from one number toward another, a step across that line, and their distance; 0 if not in line."""
    (row, col), (end_row, end_col) = divmod(start.cell, width), divmod(end.cell, width)
    forward = 1 if end.cell > start.cell else -1
    if row == end_row:
        return forward, width, abs(end_col - col)
    return forward * width, 1, abs(end_row - row) if col == end_col else 0
