"""Random small shapes, and every layout that fits a view on one."""

from fractions import Fraction
from itertools import combinations

import minewright
from minewright.engine.board import from_mine_cells
from minewright.engine.shape import geometry, resolve_shape
from tests.plain.boards import at, cells_of, neighbours


def random_shape(dice, width, height):
    """A tiling or a graph, perhaps with holes; and the cells that each of its cells touches. Sides must be even."""
    cells = width * height
    shape = {"tiling": dice.choice(["square", "hex", "triangle"]), "wrap": dice.choice(["none", "horizontal", "both"])}
    if dice.random() < 0.3:
        share = dice.choice([0.15, 0.3, 0.5])
        links = {pair for pair in combinations(range(cells), 2) if dice.random() < share}
        shape = {"neighbours": [[b for b in range(cells) if (a, b) in links or (b, a) in links] for a in range(cells)]}
    if dice.random() < 0.4:
        holes = dice.sample(range(cells), cells // 6)
        shape["mask"] = as_rows(["-" if cell in holes else "#" for cell in range(cells)], width)
    return shape, touching(shape, width, height)


def touching(shape, width, height):
    table = geometry(resolve_shape(shape, width, height), width, height)
    cells = [cell for cell in range(width * height) if table.is_cell[cell]]
    return {divmod(cell, width): [divmod(near, width) for near in table.neighbours(cell)] for cell in cells}


def random_board(dice, width, height, mines):
    shape, near = random_shape(dice, width, height)
    return from_mine_cells(
        width, height, [minewright.Cell(*cell) for cell in dice.sample(sorted(near), mines)], shape
    ), near


def as_rows(symbols, width):
    return ["".join(symbols[start : start + width]) for start in range(0, len(symbols), width)]


def fitting_layouts(view, total):
    """By trying every set of mines. `total` is None for any number of them."""
    symbols = {cell: at(view, cell) for cell in cells_of(view)}
    undecided = [cell for cell, symbol in symbols.items() if symbol in "?F"]
    known = frozenset(cell for cell, symbol in symbols.items() if symbol == "K")
    clues = [(set(neighbours(view, cell)), int(symbol, 36)) for cell, symbol in symbols.items() if symbol not in "?FKS"]
    sizes = [size for size in range(len(undecided) + 1) if total in (None, size + len(known))]
    layouts = (known.union(more) for size in sizes for more in combinations(undecided, size))
    return [mines for mines in layouts if all(len(near & mines) == number for near, number in clues)]


def chances_in(view, layouts):
    undecided = [cell for cell in cells_of(view) if at(view, cell) in "?F"]
    return {cell: Fraction(sum(cell in mines for mines in layouts), len(layouts)) for cell in undecided}
