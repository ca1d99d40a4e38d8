"""Which cells touch, worked out from the corners that they share; and shapes of every odd kind."""

from collections import defaultdict
from itertools import product

from tests.plain.boards import cells_of, neighbours, splitmix
from tests.plain.solver import NUMBERS

KNIGHT = [step for step in product(range(-2, 3), repeat=2) if abs(step[0] * step[1]) == 2]


def _corners(tiling, row, col):
    if tiling == "square":
        return [(2 * (col + x), 2 * (row + y)) for x in (0, 1) for y in (0, 1)]
    if tiling == "hex":
        x, y = 2 * col + row % 2, 2 * row
        return [(x, y - 1), (x, y + 2), (x - 1, y), (x + 1, y), (x - 1, y + 1), (x + 1, y + 1)]
    tip, base = (row, row + 1) if (row + col) % 2 == 0 else (row + 1, row)
    return [(2 * col, 2 * tip), (2 * col - 2, 2 * base), (2 * col + 2, 2 * base)]


def touching(shape, width, height):
    """For each cell but a hole, the cells that it touches: what `boards.on_shape` takes."""
    mask, wrap = shape.get("mask") or ["#" * width] * height, shape.get("wrap", "none")
    near = {(row, col): set() for row, col in product(range(height), range(width)) if mask[row][col] == "#"}
    if shape.get("neighbours"):
        for row, col in near:
            near[row, col] = {divmod(other, width) for other in shape["neighbours"][row * width + col]}
    else:
        sharing = defaultdict(set)
        for cell in near:
            for x, y in _corners(shape.get("tiling", "square"), *cell):
                sharing[x if wrap == "none" else x % (2 * width), y % (2 * height) if wrap == "both" else y].add(cell)
        for cells in sharing.values():
            for cell in cells:
                near[cell] |= cells - {cell}
    return {cell: sorted(others & near.keys()) for cell, others in near.items()}


def draw(width, height, mines):
    """The grid, on the shape in force."""
    shown = {
        cell: "*" if cell in mines else NUMBERS[len(mines.intersection(neighbours(None, cell)))]
        for cell in cells_of(None)
    }
    return ["".join(shown.get((row, col), "-") for col in range(width)) for row in range(height)]


def deal(count, click, safety, key, number):
    """The mines, on the shape in force."""
    spared = {click, *neighbours(None, click)} if safety == "opening" else ()
    stream, slots, mines = splitmix(key % 2**64, number), [cell for cell in cells_of(None) if cell not in spared], set()
    for index, newest in enumerate(range(len(slots) - count, len(slots))):
        drawn = slots[(splitmix(stream, index) >> 17) * (newest + 1) >> 47]
        mines.add(slots[newest] if drawn in mines else drawn)
    return mines ^ {click, next(cell for cell in slots if cell not in mines)} if click in mines else mines


def by_steps(width, height, steps):
    """A shape in which a cell touches those that lie these steps away."""
    cells = list(product(range(height), range(width)))
    reached = ([(row + down, col + across) for down, across in steps] for row, col in cells)
    return {"neighbours": [[r * width + c for r, c in each if 0 <= r < height and 0 <= c < width] for each in reached]}


def cube(side):
    """For a board `side` wide and `side`² high."""
    cells = {cell: index for index, cell in enumerate(product(range(side), repeat=3))}
    around = ([other for other in product(*(range(n - 1, n + 2) for n in cell)) if other != cell] for cell in cells)
    return {"neighbours": [[cells[other] for other in others if other in cells] for others in around]}


def random_graph(dice, cells, most):
    lists = [set() for _ in range(cells)]
    for _ in range(cells * most // 2):
        one, other = dice.randrange(cells), dice.randrange(cells)
        if one != other and max(len(lists[one]), len(lists[other])) < most:
            lists[one].add(other)
            lists[other].add(one)
    return {"neighbours": [sorted(each) for each in lists]}


def odd_shape(dice, width, height):
    """It may be one that is refused, such as a side that cannot wrap."""
    kind = dice.random()
    if kind < 0.7:
        wrap = dice.choice(["none", "horizontal", "both"])
        shape = {"tiling": dice.choice(["square", "hex", "triangle"]), "wrap": wrap}
    elif kind < 0.85:
        steps = dice.sample([step for step in product(range(3), range(-2, 3)) if step > (0, 0)], dice.randint(2, 12))
        shape = by_steps(width, height, steps + [(-down, -across) for down, across in steps])
    else:
        shape = random_graph(dice, width * height, dice.choice([3, 5, 8, 26]))
    if dice.random() < 0.3:
        shape["mask"] = ["".join(dice.choices("#-", [7, 1], k=width)) for _ in range(height)]
    return shape
