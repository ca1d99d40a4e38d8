"""Deductions in a player's words. They name no coordinates: a frontend lights the step's cells instead.

Each is written from the step and the view alone, as a client in another language would write it.
"""

from collections.abc import Callable

from msgspec.structs import replace

from minewright.engine.reasoning.steps import Rule, Step
from minewright.engine.view import COVERED, FLAGGED, KNOWN_MINE, View


def worded(steps: list[Step], view: View, puzzle: bool) -> list[Step]:
    """The steps with their text. One that would repeat a sentence points to the step that last made that argument."""
    last_said: dict[Rule, int] = {}
    said: set[str] = set()
    found = []
    for number, step in enumerate(steps, 1):
        text = _WORDS[step.rule](step, view)
        if puzzle:  # its cells hide nothing, so they are undecided and not covered
            text = [sentence.replace("covered cell", "undecided cell") for sentence in text]
        found.append(
            replace(step, text=" ".join(text) if said.isdisjoint(text) else _again(step, last_said[step.rule]))
        )
        said.update(text)
        last_said[step.rule] = number
    return found


def _again(step: Step, earlier: int) -> str:
    mines, safe = len(step.mined), len(step.safe)
    claims = {
        f"{_count(mines, 'more cell')} {_are_mines(mines)}": mines,
        f"{_count(safe, 'more cell')} {_are_safe(safe)}": safe,
    }
    return f"By the same reasoning as in step {earlier}, {' and '.join(filter(claims.get, claims))}."


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _are_mines(cells: int) -> str:
    return "is a mine" if cells == 1 else "are mines"


def _are_safe(cells: int) -> str:
    return "is safe" if cells == 1 else "are safe"


def _others(cells: int) -> str:
    return "other covered cell" if cells == 1 else f"other {cells} covered cells"


def _other_mines(step: Step) -> str:
    return f"{_others(len(step.mined))} {_are_mines(len(step.mined))}"


def _other_safe(step: Step) -> str:
    return f"{_others(len(step.safe))} {_are_safe(len(step.safe))}"


def _numbers(step: Step, view: View) -> list[int]:
    return [view.cells[clue.row * view.width + clue.col] for clue in step.clues]


def _names(step: Step, view: View) -> tuple[str, str]:
    """Names for two numbers. Equal ones are told apart by where they lie."""
    (first, second), (number, other_number) = step.clues, _numbers(step, view)
    if number != other_number:
        return f"the {number}", f"the {other_number}"
    sides = ("left-hand", "right-hand") if first.row == second.row else ("upper", "lower")
    mine, theirs = sides if first < second else sides[::-1]
    return f"the {mine} {number}", f"the {theirs} {number}"


def _full(step: Step, view: View) -> list[str]:
    if len(step.clues) > 1:
        mines = len(step.mined)
        if KNOWN_MINE in view.cells and step.needs != _numbers(step, view):
            return [f"Each of these numbers needs a mine in every undecided cell that it touches: {mines} in all."]
        return [f"Each of these numbers touches only as many covered cells as it shows, which gives {mines} mines."]
    (row, col), (number,), (need,) = step.clues[0], _numbers(step, view), step.needs
    around = [view.cells[near] for near in view.geometry.neighbours(row * view.width + col)]
    if around.count(COVERED) + around.count(FLAGGED) == number and KNOWN_MINE not in around:
        return [f"The {number} touches only {_count(number, 'covered cell')}, so {_all_mines(number)}."]
    room = _count(need, "undecided cell")
    return [f"The {number} still needs {_count(need, 'mine')} and has only {room}, so {_all_mines(need)}."]


def _all_mines(cells: int) -> str:
    return "that cell is a mine" if cells == 1 else "both are mines" if cells == 2 else "all of them are mines"


def _satisfied(step: Step, view: View) -> list[str]:
    (number,) = _numbers(step, view)
    if number == 0:
        return ["A 0 touches no mines, so every cell around it is safe."]
    return [f"The {number} already touches {_count(number, 'known mine')}, so its {_other_safe(step)}."]


def _subset_safe(step: Step, view: View) -> list[str]:
    (inner, outer), need = _names(step, view), step.needs[0]
    return [
        f"{inner.capitalize()} still needs {_count(need, 'mine')}, "
        f"and every cell that could hold {'it' if need == 1 else 'them'} also touches {outer}.",
        f"That is all that {outer} needs, so its {_other_safe(step)}.",
    ]


def _subset_mines(step: Step, view: View) -> list[str]:
    inner, outer = _names(step, view)
    return [
        f"{inner.capitalize()} puts exactly {_count(step.needs[0], 'mine')} "
        f"in the undecided cells that it shares with {outer}.",
        f"{outer.capitalize()} needs {len(step.mined)} more than that, so its {_other_mines(step)}.",
    ]


def _overlap(step: Step, view: View) -> list[str]:
    lesser, greater = _names(step, view)
    return [
        f"{greater.capitalize()} still needs {_count(step.needs[1], 'mine')}, but {lesser} allows only "
        f"{step.needs[0]} in the cells that they share, so {greater}'s {_other_mines(step)}.",
        f"The shared cells then satisfy {lesser}, so its {_other_safe(step)}.",
    ]


def _name_wall(step: Step, view: View) -> str:
    numbers = _numbers(step, view)
    if numbers == step.needs:
        return f"This is a {step.pattern}."
    pairs = dict.fromkeys(zip(numbers, step.needs, strict=True))
    sums = ", and ".join(f"{number} minus {number - need} leaves {need}" for number, need in pairs if number > need)
    shown = "-".join(map(str, numbers))
    return f"Subtract the known mines that each number touches: {sums}. So this {shown} works as a {step.pattern}."


def _wall(step: Step, view: View) -> list[str]:
    inner, outer, where = (
        ("The middle number", "each outer number", "outer")
        if step.pattern == "1-2-1"
        else ("Each inner number", "the outer number beside it", "inner")
    )
    return [
        _name_wall(step, view),
        f"{inner} needs 2 mines in 3 cells, and {outer} allows only 1 in the cells that they share.",
        f"So the mines are in front of the {where} numbers, and the {_other_safe(step)}.",
    ]


def _cases(step: Step, _: View) -> list[str]:
    trial, verdict = ("Try a mine in this cell", "safe") if step.safe else ("Suppose that this cell is safe", "a mine")
    numbers = "both" if len(step.clues) == 2 else f"all {len(step.clues)}"
    return [f"{trial}: there is then no way to satisfy {numbers} of these numbers, so it is {verdict}."]


def _all_found(_step: Step, _view: View) -> list[str]:
    return ["Count the mines: none is left to find, so every other cell is safe."]


def _only_mines_left(step: Step, _: View) -> list[str]:
    left = len(step.mined)
    return [
        f"Count the mines: {left} {'is' if left == 1 else 'are'} left to find "
        f"in {_count(left, 'undecided cell')}, so {_all_mines(left)}."
    ]


def _count_mines(step: Step, _: View) -> list[str]:
    cells, left = len(step.safe or step.mined), step.mines_left
    these = "this cell" if cells == 1 else f"these {cells} cells"
    return [
        f"Count the mines: {left} {'is' if left == 1 else 'are'} left to find, and every way to fit exactly "
        f"that many to the numbers {f'keeps {these} safe' if step.safe else f'puts one in {these}'}."
    ]


_WORDS: dict[Rule, Callable[[Step, View], list[str]]] = {
    "full": _full,
    "satisfied": _satisfied,
    "subset_safe": _subset_safe,
    "subset_mines": _subset_mines,
    "overlap": _overlap,
    "wall": _wall,
    "cases": _cases,
    "all_found": _all_found,
    "count": _count_mines,
    "all_mines": _only_mines_left,
}
