"""The rules of play."""

from tests.plain.boards import at, cells_of, lone_numbers, neighbours, openings


class Game:
    def __init__(self, grid, flags_protect=False, lives=1):
        self.grid, self.flags_protect, self.lives, self.hit = grid, flags_protect, lives, set()
        self.revealed, self.flags, self.exploded = set(), set(), set()

    @property
    def status(self):
        safe = {cell for cell in cells_of(self.grid) if at(self.grid, cell) != "*"}
        return "lost" if self.exploded else "won" if self.revealed == safe else "playing"

    @property
    def view(self):
        def shown(cell):
            if cell in self.hit:
                return "K"
            return at(self.grid, cell) if cell in self.revealed else "F" if cell in self.flags else "?"

        return ["".join(shown((row, col)) for col in range(len(self.grid[0]))) for row in range(len(self.grid))]

    @property
    def solved_bbbv(self):
        units = [*openings(self.grid), *({cell} for cell in lone_numbers(self.grid))]
        return sum(unit <= self.revealed for unit in units)

    def play(self, action, cell):
        near, marked = set(neighbours(self.grid, cell)), self.flags | self.hit
        if action == "reveal":
            self._reveal(cell)
        elif action == "flag" and cell not in self.revealed | self.hit:
            self.flags ^= {cell}
        elif action == "chord" and cell in self.revealed and len(near & marked) == int(at(self.grid, cell)):
            for other in sorted(near - marked):
                self._reveal(other)

    def _reveal(self, cell):
        if cell in self.revealed | self.hit or (self.flags_protect and cell in self.flags):
            return
        if at(self.grid, cell) == "*":
            if len(self.hit) + 1 < self.lives:
                self.hit.add(cell)
                self.flags.discard(cell)
            else:
                self.exploded.add(cell)
            return
        self.revealed.add(cell)
        self.flags.discard(cell)
        for other in neighbours(self.grid, cell) if at(self.grid, cell) == "0" else ():
            self._reveal(other)
