"""Which symbols are covered cells, blanks and flags: in a position, a picture and a puzzle."""

from itertools import product

from minewright.engine.errors import UnreadableBoard
from minewright.engine.shape import NUMBER_SYMBOLS
from minewright.formats.grids.legend import Ambiguous, Grid, Legend, numbers_of
from minewright.formats.grids.symbols import BLANK, COVERED, FLAGS, KNOWN_MINES, MINES, MINUS_ONE, SAFE

_NAMES = {"0": "a blank", "?": "a covered cell", "F": "a mine"}
_MOST_DOUBTFUL = 5


class ViewLegend(Legend):
    field = noun = "view"
    advice = "use numbers, ? for a covered cell and F for a flag, or name the `covered` and the `mine`."
    # What each symbol can be, in the letters of a plain view.
    roles = {  # noqa: RUF012
        "S": "S",
        **dict.fromkeys(KNOWN_MINES, "K"),
        **dict.fromkeys(MINES + FLAGS, "F"),
        **dict.fromkeys(SAFE + BLANK, "0?"),
        **dict.fromkeys(f"xX*9{MINUS_ONE}", "?F"),
        **dict.fromkeys("Bb", "0F"),
        **dict.fromkeys(f"{COVERED}#Ee", "?"),
    }

    def lacks_a_symbol(self, used: set[str]) -> bool:
        roles = [self._roles_of(symbol) for symbol in used - {BLANK}]
        has_both = ("0" in roles) + ("?" in roles) + roles.count("0?") > 1
        return BLANK in self.symbols.named or not has_both

    def read(self, grid: Grid) -> list[str]:
        roles = {symbol: self._roles_of(symbol) for symbol in sorted(grid.used, key=grid.cells.index)}
        guessed = grid.in_order({symbol for symbol in roles if len(roles[symbol]) > 1})
        if strangers := [symbol for symbol in roles if not roles[symbol]] or guessed[_MOST_DOUBTFUL:]:
            raise grid.refuse(strangers[0], f": {self.advice}")
        if grid.cut.is_spaced and BLANK in guessed and "0" not in roles:
            roles[BLANK] = "0"  # never covered, or any spaces between cells would be
        legends = [dict(zip(roles, choice, strict=True)) for choice in product(*roles.values())]
        if not (legends := [legend for legend in legends if self._has_one_symbol_a_kind(legend, guessed)]):
            raise grid.refuse(guessed[-1], f", besides its symbols for covered and blank cells: {self.advice}")
        faults = [self._find_fault(grid, legend, guessed) for legend in legends]
        if not (fitting := [legend for legend, fault in zip(legends, faults, strict=True) if fault is None]):
            taken = "".join(f" {self.symbols.shown(each)} as {_NAMES[legends[0][each]]}," for each in guessed)
            reading = f"With{taken} the" if guessed else "The"
            raise UnreadableBoard(
                f"{reading} cell at {faults[0]} does not fit its neighbours: {self.advice}", self.field
            )
        # Nobody asks about a position that has no covered cell.
        legend, *others = [legend for legend in fitting if "?" in legend.values()] or fitting
        if others:
            symbol = next(symbol for symbol in guessed if legend[symbol] != others[0][symbol])
            meanings = f"{_NAMES[legend[symbol]]} or {_NAMES[others[0][symbol]]}"
            shown = self.symbols.shown(symbol)
            raise Ambiguous(f"In this {self.noun} {shown} could be {meanings}: {self.advice}", self.field)
        return grid.translated(legend)

    def _roles_of(self, symbol: str) -> str:
        if symbol in self.symbols.named:
            return "?" if symbol == self.symbols.covered else "K" if symbol in KNOWN_MINES else "F"
        return symbol if symbol in self.numbers else self.roles.get(symbol, "")

    def _has_one_symbol_a_kind(self, legend: dict[str, str], guessed: list[str]) -> bool:
        """Nobody writes one kind of cell in two ways, though a flag and a mine that is shown may differ."""
        for symbol in guessed:
            role = legend[symbol]
            rivals = {other.lower() for other in legend if legend[other] == role} - {symbol.lower(), *FLAGS}
            named = {"?": self.symbols.covered, "F": self.symbols.mine if symbol != "*" else None}.get(role)
            if rivals or named is not None:
                return False
        return not ("*" in guessed and legend["*"] == "?" and "F" in (legend.get("x"), legend.get("X")))

    def _find_fault(self, grid: Grid, legend: dict[str, str], guessed: list[str]) -> str | None:
        """Where a guess cannot be right. Faults in a position that needed no guess are for the hint to explain."""
        if not (guessed or grid.cut.remark or BLANK in legend):
            return None
        shown = numbers_of(grid.translated(legend), self.numbers)
        hidden = numbers_of(grid.solved({symbol for symbol in legend if legend[symbol] in "?FK"}), NUMBER_SYMBOLS)
        flagged = numbers_of(grid.solved({symbol for symbol in guessed if legend[symbol] == "F"}), NUMBER_SYMBOLS)
        wrong = (shown >= 0) & ((shown > hidden) | (shown < flagged))
        # A game opens the cells around a blank by itself, so a guess must not leave one of them covered.
        if BLANK in guessed or (self.symbols.covered is None and any(legend[symbol] == "0" for symbol in guessed)):
            wrong |= (shown == 0) & (hidden != 0)
        return grid.place(int(wrong.argmax())) if wrong.any() else None


class PictureLegend(ViewLegend):
    """A picture may be of a solution, which has * for a mine."""

    advice = "use numbers, ? for a covered cell, F for a flag and * for a mine."
    roles = ViewLegend.roles | {"*": "K"}


class PuzzleLegend(ViewLegend):
    """Nothing opens by itself in a puzzle, so an empty cell is undecided. So is a 9, where nothing else is."""

    field, noun = "clues", "puzzle"
    advice = "use a number for a clue, and ? for an undecided cell."
    roles = ViewLegend.roles | {BLANK: "?", "9": "?"}

    def lacks_a_symbol(self, used: set[str]) -> bool:
        return not any("?" in self._roles_of(symbol) for symbol in used - {BLANK, "*"})

    def read(self, grid: Grid) -> list[str]:
        if "9" in grid.used - set(self.numbers) and not self.lacks_a_symbol(grid.used - {"9"}):
            raise grid.refuse("9", ", but no cell touches that many others.")
        if BLANK in grid.used and not self.lacks_a_symbol(grid.used):
            raise grid.refuse(BLANK, ", though it has a symbol for undecided cells: fill it in.")
        if grid.used - set(self.numbers) == {"*", "S"}:  # a solution
            return grid.translated({"*": "K"})
        return super().read(grid)
