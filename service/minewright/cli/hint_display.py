"""A hint as people see it."""

from collections.abc import Mapping

from rich.text import Text

from minewright.cli.terminal import console
from minewright.engine.cell import Cell
from minewright.engine.reasoning.hints import Hint
from minewright.engine.view import FLAGGED, KNOWN_MINE, KNOWN_SAFE, SYMBOLS, View
from minewright.formats.svg import BACKGROUND, FIRST_CLICK, MINE_BACKGROUND, NUMBER_COLOURS

_VIEW_SYMBOLS = "·" + SYMBOLS[1:].replace("S", "s")  # a capital S is what the hint finds
_FACTS = {KNOWN_MINE: "K known mine", KNOWN_SAFE: "s known to be safe"}
# Each mark has a symbol as well as a colour, so that it survives a pipe.
_MARKS = {
    "S": ("safe", "#8fd694"),
    "M": ("mine", "#f19a9a"),
    "W": ("wrong flag, so safe", "#8fd694"),
    "G": ("best guess", "#9cc8f5"),
    "X": ("hit", "#ff4040"),
}


def show_hint(view: View, hint: Hint, cell: Cell | None = None) -> None:
    """`cell` is the one that was asked about."""
    unflagged = (mine for mine in hint.mined if view.cells[mine.row * view.width + mine.col] != FLAGGED)
    show_reasoning(view, hint, dict.fromkeys(unflagged, "M") | dict.fromkeys(hint.safe, "S"))
    if cell and not hint.steps:
        chance = hint.probabilities[cell.row][cell.col]
        state = "is settled already" if chance is None else f"is undecided, with a {chance:.1%} chance of a mine"
        console.print(f"The cell at {cell} {state}.")
    for name, cells in {"Safe": hint.safe, "Mines": hint.mined, "Wrong flags": hint.wrong_flags}.items():
        if cells:
            console.print(f"{name} (row,col): {_list(cells)}")
    if not hint.best_move and (guess := hint.best_guess):
        chance = hint.probabilities[guess.row][guess.col]
        console.print(f"Nothing is safe. The best guess is {guess}, with a {chance:.1%} chance of a mine.")


def show_reasoning(view: View, hint: Hint, marks: Mapping[Cell, str]) -> None:
    """The position with these marks and those of the steps, then the steps in words."""
    proven = {cell: "M" for step in hint.steps for cell in step.mined}
    proven |= {cell: "S" for step in hint.steps for cell in step.safe}
    guess = {hint.best_move.cell if hint.best_move else hint.best_guess: "G"} if hint.best_guess else {}
    wrong = dict.fromkeys(hint.wrong_flags, "W")
    _show_position(view, {**proven, **guess, **marks, **wrong}, set(hint.steps[-1].clues) if hint.steps else set())
    for number, step in enumerate(hint.steps, 1):
        console.print(f"{number}. {step.text}")
        lists = {"clues": step.clues, "mines": step.mined, "safe": step.safe}
        facts = [f"{name} {_list(cells)}" for name, cells in lists.items() if cells]
        console.print("   " + "; ".join([f"pattern {step.pattern}", *facts] if step.pattern else facts), style="dim")
    if move := hint.best_move:
        console.print(f"The best move is {move.cell}. {move.text}")


def _show_position(view: View, marks: Mapping[Cell, str], clues: set[Cell]) -> None:
    labels = [str(col).rjust(len(str(view.width - 1))) for col in range(view.width)]
    for digits in zip(*labels, strict=True):
        console.print("    " + " ".join(digits), style="dim")
    for row in range(view.height):
        line = Text.assemble((f"{row:>3} ", "dim"))
        for col, code in enumerate(view.cells[row * view.width : (row + 1) * view.width]):
            symbol = marks.get(Cell(row, col), _VIEW_SYMBOLS[code])
            plain = FIRST_CLICK if Cell(row, col) in clues else MINE_BACKGROUND if symbol in "?FK" else BACKGROUND
            colour = NUMBER_COLOURS.get(symbol, "#999999" if symbol == "·" else "#000000")
            line.append(f"{symbol} ", f"bold {colour} on {_MARKS[symbol][1] if symbol in _MARKS else plain}")
        console.print(line)
    key = [f"{symbol} {name}" for symbol, (name, _) in _MARKS.items() if symbol in marks.values()]
    key += [name for code, name in _FACTS.items() if code in view.cells]
    if key:
        console.print("    " + "; ".join(key), style="dim")


def _list(cells: list[Cell]) -> str:
    return " ".join(f"{cell.row},{cell.col}" for cell in cells)
