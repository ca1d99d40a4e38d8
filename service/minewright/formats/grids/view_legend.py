"""Which of a position's symbols are covered cells, blanks and flags."""

from itertools import product

from minewright.engine.errors import UnreadableBoard
from minewright.formats.grids.grid import Ambiguous, Grid, codes
from minewright.formats.grids.symbols import BLANK, COVERED, DIGITS, FLAGS, KNOWN_MINES, MINES, MINUS_ONE, SAFE

_NAMES = {"0": "a blank", "?": "a covered cell", "F": "a mine"}
# What each symbol can be, in the letters of a plain view.
_ROLES = {
    **{symbol: symbol for symbol in f"{DIGITS}S"},
    **dict.fromkeys(KNOWN_MINES, "K"),
    **dict.fromkeys(MINES + FLAGS, "F"),
    **dict.fromkeys(SAFE + BLANK, "0?"),
    **dict.fromkeys(f"xX*9{MINUS_ONE}", "?F"),
    **dict.fromkeys("Bb", "0F"),
    **dict.fromkeys(f"{COVERED}#Ee", "?"),
}
_MOST_DOUBTFUL = 5
_ADVICE = "use 0 to 8 for a revealed cell, ? for a covered one and F for a flag, or name the `covered` and the `mine`."


def read_view(grid: Grid, spaced: bool) -> list[str]:
    """The rows of a plain view. `spaced` says that the empty cells are bare spaces."""
    symbols = grid.symbols
    named = {symbols.mine: "K" if symbols.mine in set(KNOWN_MINES) else "F", symbols.covered: "?"}
    roles = {symbol: named.get(symbol) or _ROLES.get(symbol, "") for symbol in sorted(grid.used, key=grid.cells.index)}
    guessed = grid.in_order({symbol for symbol in roles if len(roles[symbol]) > 1})
    if strangers := [symbol for symbol in roles if not roles[symbol]] or guessed[_MOST_DOUBTFUL:]:
        raise grid.refuse(strangers[0], f": {_ADVICE}")
    if spaced and BLANK in guessed and "0" not in roles:
        roles[BLANK] = "0"  # never covered, or any spaces between cells would be
    legends = [dict(zip(roles, choice, strict=True)) for choice in product(*roles.values())]
    if not (legends := [legend for legend in legends if _has_one_symbol_a_kind(grid, legend, guessed)]):
        raise grid.refuse(guessed[-1], f", besides its symbols for covered and blank cells: {_ADVICE}")
    faults = [_find_fault(grid, legend, guessed) for legend in legends]
    if not (fitting := [legend for legend, fault in zip(legends, faults, strict=True) if fault is None]):
        reading = " and ".join(f"{symbols.shown(symbol)} as {_NAMES[legends[0][symbol]]}" for symbol in guessed)
        raise UnreadableBoard(f"With {reading}, the cell at {faults[0]} does not fit its neighbours: {_ADVICE}", "view")
    # Nobody asks about a position that has no covered cell.
    legend, *others = [legend for legend in fitting if "?" in legend.values()] or fitting
    if others:
        symbol = next(symbol for symbol in guessed if legend[symbol] != others[0][symbol])
        meanings = f"{_NAMES[legend[symbol]]} or {_NAMES[others[0][symbol]]}"
        raise Ambiguous(f"In this view {symbols.shown(symbol)} could be {meanings}: name the `covered`.", "view")
    return [row.translate(str.maketrans(legend)) for row in grid.rows]


def _has_one_symbol_a_kind(grid: Grid, legend: dict[str, str], guessed: list[str]) -> bool:
    """Nobody writes one kind of cell in two ways, though a flag and a mine that is shown may differ."""
    for symbol in guessed:
        role = legend[symbol]
        rivals = {other.lower() for other in legend if legend[other] == role} - {symbol.lower(), *FLAGS}
        named = {"?": grid.symbols.covered, "F": grid.symbols.mine if symbol != "*" else None}.get(role)
        if rivals or named is not None:
            return False
    return not ("*" in guessed and legend["*"] == "?" and "F" in (legend.get("x"), legend.get("X")))


def _find_fault(grid: Grid, legend: dict[str, str], guessed: list[str]) -> str | None:
    """Where the guessed part of a legend cannot be right. Faults in a position itself are for the hint to explain."""
    if not guessed:
        return None
    shown = codes([grid.cells.translate(str.maketrans(legend))])
    hidden = codes(grid.with_mines({symbol for symbol in legend if legend[symbol] in "?FK"}).grid)
    flagged = codes(grid.with_mines({symbol for symbol in guessed if legend[symbol] == "F"}).grid)
    wrong = (shown <= ord("8")) & ((shown > hidden) | (shown < flagged))
    # A game opens the cells around a blank by itself, so a guess must not leave one of them covered.
    if BLANK in guessed or (grid.symbols.covered is None and any(legend[symbol] == "0" for symbol in guessed)):
        wrong |= (shown == ord("0")) & (hidden != ord("0"))
    return grid.place(int(wrong.argmax())) if wrong.any() else None
