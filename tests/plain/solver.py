"""A player who sees only the numbers, and follows the tiers as they are written."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb

from tests.plain.boards import at, cells_of, neighbours

NUMBERS = "0123456789abcdefghijklmnopq"
TIERS = ["single", "subset", "overlap", "exact"]


class Player:
    def __init__(self, grid, click):
        self._hidden = grid  # read only by `reveal`
        self.total = "".join(grid).count("*")
        self.numbers, self.mines, self.unknown, self.to_check = {}, set(), set(cells_of(grid)), set()
        self.reveal(tuple(click))

    @property
    def won(self):
        return len(self.unknown) + len(self.mines) == self.total

    @property
    def view(self):
        rows, cols = range(len(self._hidden)), range(len(self._hidden[0]))
        return ["".join((NUMBERS + "?")[self.numbers.get((row, col), -1)] for col in cols) for row in rows]

    def reveal(self, cell):
        self.numbers[cell] = int(at(self._hidden, cell), 36)  # a mine raises here
        self._settle(cell)

    def clue(self, number):
        near = neighbours(self._hidden, number)
        return self.unknown.intersection(near), self.numbers[number] - len(self.mines.intersection(near))

    def play(self, tier):
        while not self.won:
            if self.to_check:
                safe, mines = self._by_rules(self.to_check.pop(), tier)
            elif len(self.mines) == self.total:
                safe, mines = set(self.unknown), set()
            else:
                chances = exact_chances(self.view, self.total) if tier == "exact" else {}
                safe, mines = ({cell for cell in self.unknown if chances.get(cell) == value} for value in (0, 1))
                if not safe:
                    break
            for cell in safe:
                self.reveal(cell)
            for cell in mines:
                self.mines.add(cell)
                self._settle(cell)
        return self

    def _settle(self, cell):
        self.unknown.remove(cell)
        self.to_check.update(near for near in (cell, *neighbours(self._hidden, cell)) if near in self.numbers)

    def _by_rules(self, number, tier):
        mine = self.clue(number)
        safe, mines = single_rule(*mine)
        partners = {other for cell in mine[0] for other in neighbours(self._hidden, cell) if other in self.numbers}
        for theirs in map(self.clue, partners if tier != "single" else ()):
            for found in (pair_rule(mine, theirs, tier), pair_rule(theirs, mine, tier)):
                safe, mines = safe | found[0], mines | found[1]
        return safe, mines


def single_rule(cells, need):
    return (cells if need == 0 else set()), (cells if need == len(cells) else set())


def pair_rule(a, b, tier):
    (a_cells, a_need), (b_cells, b_need) = a, b
    if a_cells <= b_cells and a_need == b_need:
        return b_cells - a_cells, set()
    if b_need - a_need == len(b_cells - a_cells) and (tier != "subset" or a_cells <= b_cells):
        return a_cells - b_cells, b_cells - a_cells
    return set(), set()


def clears(grid, click, tier):
    return Player(grid, click).play(tier).won


def grade(grid, click, tiers=TIERS):
    return next((tier for tier in tiers if clears(grid, click, tier)), "guess")


def _clues(view):
    covered = {cell for cell in cells_of(view) if at(view, cell) not in NUMBERS}
    numbers = set(cells_of(view)) - covered
    return covered, [
        (covered.intersection(neighbours(view, cell)), int(at(view, cell), 36)) for cell in sorted(numbers)
    ]


def brute_force_chances(view, total):
    """Try every layout. None if none fits."""
    covered, clues = _clues(view)
    layouts = [set(mines) for mines in combinations(covered, total)]
    fitting = [mines for mines in layouts if all(len(cells & mines) == need for cells, need in clues)]
    return (
        {cell: Fraction(sum(cell in mines for mines in fitting), len(fitting)) for cell in covered} if fitting else None
    )


def layouts_of(clues):
    """Every set of mines that satisfies the clues, built up one clue at a time."""
    layouts, decided, waiting = [frozenset()], set(), list(clues)
    while waiting:
        cells, need = waiting.pop(min(range(len(waiting)), key=lambda index: len(waiting[index][0] - decided)))
        layouts = [
            mines.union(more)
            for mines in layouts
            if need >= len(cells & mines)
            for more in combinations(cells - decided, need - len(cells & mines))
        ]
        decided |= cells
    return layouts


def exact_chances(view, total):
    """List the frontier's layouts, and weigh each by the ways to fill the rest."""
    covered, clues = _clues(view)
    frontier = set().union(*(cells for cells, _ in clues))
    rest, weights, everything = covered - frontier, Counter(), 0
    for mines in layouts_of([clue for clue in clues if clue[0]]):
        if 0 <= (left := total - len(mines)) <= len(rest):
            everything += (ways := comb(len(rest), left))
            weights.update(dict.fromkeys(mines, ways) | {"rest": ways * left})
    inside = Fraction(weights["rest"], everything * len(rest) or 1)
    return {cell: inside if cell in rest else Fraction(weights[cell], everything) for cell in covered}
