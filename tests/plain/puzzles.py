"""A puzzle solved as docs/puzzles.md defines it, by a player who sees only the clues."""

from collections import Counter

from tests.plain.solver import layouts_of, pair_rule, single_rule
from tests.plain.stalls import by_total, certain, linked

NUMBERS = "0123456789abcdefghijklmnopq"
KINDS = ["single", "subset", "overlap", "chain", "count"]
TIER_OF = {"single": "single", "subset": "subset", "overlap": "overlap", "chain": "exact", "count": "exact"}


class Solver:
    """`neighbours` has a list of indexes for each cell. `total` is None if the player is not told."""

    def __init__(self, rows, neighbours, total):
        self.symbols, self.neighbours, self.total = "".join(rows), neighbours, total
        self.unknown = {cell for cell, symbol in enumerate(self.symbols) if symbol == "?"}
        self.mines = {cell for cell, symbol in enumerate(self.symbols) if symbol == "K"}
        self.turns = Counter()

    def clues(self):
        numbers = [(self.neighbours[cell], NUMBERS.find(symbol)) for cell, symbol in enumerate(self.symbols)]
        clues = [(self.unknown & set(near), n - len(self.mines & set(near))) for near, n in numbers if n >= 0]
        assert all(0 <= need <= len(cells) for cells, need in clues)
        return [clue for clue in clues if clue[0]]

    def deductions(self, kind, clues):
        left = None if self.total is None else self.total - len(self.mines)
        if kind == "single":
            return [single_rule(*clue) for clue in [*clues, (set(self.unknown), left)]]
        if kind in ("subset", "overlap"):
            return [pair_rule(one, other, kind) for one in clues for other in clues if one[0] & other[0]]
        parts = [(set().union(*(cells for cells, _ in part)), layouts_of(part)) for part in linked(clues)]
        if kind == "chain":
            return [certain(*part) for part in parts]
        return [] if left is None else by_total(parts, self.unknown.difference(*(cells for cells, _ in parts)), left)

    def solve(self, tier="exact"):
        kinds = KINDS if tier == "exact" else KINDS[: KINDS.index(tier) + 1]
        while self.unknown:
            clues = self.clues()
            for kind in kinds:
                found = self.deductions(kind, clues)
                safe, mines = (set().union(*(each[side] for each in found)) for side in (0, 1))
                if safe or mines:
                    break
            else:
                return False
            self.unknown -= safe | mines
            self.mines |= mines
            self.turns[kind] += 1
        return not self.clues() and self.total in (None, len(self.mines))

    @property
    def solution(self):
        return "".join("*" if cell in self.mines else s.replace("?", "S") for cell, s in enumerate(self.symbols))

    @property
    def stalls(self):
        return {kind: self.turns[kind] for kind in KINDS[1:]}

    @property
    def logic(self):
        return TIER_OF[max(self.turns, key=KINDS.index, default="single")]
