"""Boards and positions written in random combinations of the conventions that people use."""

import json
import random
from string import ascii_uppercase

KEYCAPS = {str(number): f"{number}\ufe0f\u20e3" for number in range(9)}
NAMES = dict(zip("012345678", ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight"], strict=True))
TITLES = ["Expert", "My board", "Café puzzle, day 12", "# Saved game", "Board:", "```", "Level 1", "Puzzle"]
NOTES = ["Good luck!", "```", "Made by hand"]


def random_grid(rng, width, height, density):
    """At least one mine and one safe cell, where there is room."""
    cells = [(row, col) for row in range(height) for col in range(width)]
    mines = set(rng.sample(cells, min(max(round(density * len(cells)), 1), len(cells) - 1)))
    return [
        "".join(
            "*"
            if (row, col) in mines
            else str(sum((row + r, col + c) in mines for r in (-1, 0, 1) for c in (-1, 0, 1)))
            for col in range(width)
        )
        for row in range(height)
    ]


def board_cells(rng, grid):
    """The board as a symbol for each cell, and its mine's symbol."""
    style = rng.choice(["digits", "digits", "mines", "mines", "numbers", "emoji", "discord"])
    if style == "digits":
        legend = {"*": rng.choice([*"*xX#M@9", "-1"]), "0": rng.choice("000. -_·")}
    elif style == "mines":
        legend = {"*": rng.choice([*"**xX#M@💣"])} | dict.fromkeys("012345678", rng.choice("..0 -_·oE"))
    elif style == "numbers":
        legend = {"*": rng.choice(["1", "9", "-1"])} | dict.fromkeys("012345678", "0")
    elif style == "emoji":
        legend = {"*": "💣"} | KEYCAPS
    else:
        legend = {"*": "||:bomb:||"} | {digit: f"||:{name}:||" for digit, name in NAMES.items()}
    return [[legend.get(cell, cell) for cell in row] for row in grid], legend["*"]


def view_cells(rng, view):
    """The position as a symbol for each cell, and its covered cell's symbol."""
    covered, blank = rng.choice(
        [*((c, "0") for c in "??HUx#.-_■⬜"), *((c, b) for c in "?Hx#" for b in ". "), (".", " "), ("#", "-")]
    )
    legend = {"?": covered, "0": blank, "F": rng.choice("FFf!*🚩")}
    return [[legend.get(cell, cell) for cell in row] for row in view], covered


def write(rng: random.Random, cells, mines, is_hex=False, has_edges=True):
    """The cells as a text. An outline has no fixed edges, so it may lose the spaces at its rows' ends."""
    width, height = len(cells[0]), len(cells)
    symbols = {cell for row in cells for cell in row}
    if any(symbol.startswith("||") for symbol in symbols):
        layout = rng.choice(["packed", "spaced"])
    else:
        layouts = ["spaced", "aligned", "csv", "bars", "markdown", "ruled", "python", "json"]
        layout = rng.choice(layouts if "-1" in symbols else [*layouts, "packed", "packed", "framed"])
    # One column of empty cells would be only empty lines, and margins round one row or column would be cells.
    if " " in symbols and width == 1:
        layout = rng.choice(["ruled", "python", "json"])
    if layout == "json":
        rows = [[int(cell) if cell.lstrip("-").isdecimal() else cell for cell in row] for row in cells]
        return json.dumps(rng.choice([rows, {"grid": rows}]), indent=rng.choice([None, 2]))
    labelled = layout in ("aligned", "csv", "markdown", "ruled") and rng.random() < 0.4
    if labelled:
        start = rng.randrange(2)
        heads = rng.choice([ascii_uppercase[:width], range(start, start + width)])
        cells = [[" ", *map(str, heads)], *([str(start + index), *row] for index, row in enumerate(cells))]
    lines, is_loose = _lay_out(rng, layout, cells), layout in ("packed", "spaced")
    if is_hex and layout == "spaced" and rng.random() < 0.7:
        lines = [" " * (index % 2) + line for index, line in enumerate(lines)]
    if " " not in symbols and min(width, height) > 1 and not labelled and rng.random() < 0.2:
        before, after = rng.choice(["", "  ", "\t"]), rng.choice(["", " ", "\t"])
        lines = [before + line + after for line in lines]
    is_trimmed = is_loose and " " in symbols and rng.random() < 0.3
    lines = [line.rstrip() for line in lines] if is_trimmed else lines
    sizes = [f"{width}x{height}", f"{height} {width}", f"rows: {height}, columns: {width}"]
    sizes += [f"{height}\n{width}"] * (width > 3 and " " not in symbols)
    sizes += [f"{width}x{height}x{mines}"] * (mines is not None)
    if not (needs_size := is_trimmed and has_edges) and mines is not None:
        sizes += [f"Mines: {mines}", f"Minesweeper {width}x{height}, {mines} mines"]
    above = [rng.choice(TITLES)] * (rng.random() < 0.3) + [rng.choice(sizes)] * (needs_size or rng.random() < 0.3)
    above += [""] * (bool(above) and rng.random() < 0.3)
    below = [""] * (rng.random() < 0.3) + [rng.choice(NOTES)] * (rng.random() < 0.2) + [""] * (rng.random() < 0.7)
    return rng.choice(["\n", "\r\n", "\r"]).join([*above, *lines, *below])


def _lay_out(rng, layout, cells):
    width = len(cells[0])
    if layout in ("packed", "spaced"):
        return [("" if layout == "packed" else " ").join(row) for row in cells]
    if layout == "aligned":
        return ["".join(" " * (3 - len(cell.rstrip("\ufe0f\u20e3"))) + cell for cell in row) for row in cells]
    if layout == "csv":
        mark, quote = rng.choice([",", ";", "\t", ", "]), rng.choice(["", "", '"'])
        return [mark.join(quote + cell.strip() + quote for cell in row) for row in cells]
    if layout == "bars":
        return ["|".join(cell.strip() for cell in row) for row in cells]
    if layout == "python":
        return [
            f"{'[' if index == 0 else ' '}{row!r}{',]'[index == len(cells) - 1]}" for index, row in enumerate(cells)
        ]
    if layout == "framed":
        corner, side, edge = rng.choice(["+|-", "┼│─"])
        border = corner + edge * width + corner
        return [border, *(side + "".join(row) + side for row in cells), border]
    rows = ["| " + " | ".join(row) + " |" for row in cells]
    if layout == "markdown":
        return [rows[0], "|" + rng.choice(["---|", " --- |", ":-:|", *["-|", " - |"] * (width > 1)]) * width, *rows[1:]]
    rule = "+---" * width + "+"
    return [rule, *(line for row in rows for line in (row, rule))]
