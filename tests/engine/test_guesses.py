import math
import random
from collections import Counter
from itertools import combinations

import pytest

import minewright
from minewright.engine.playing.game import Game, Move
from minewright.engine.playing.guesses import redraw
from minewright.engine.playing.replay import replay
from minewright.engine.view import view_from_rows
from minewright.formats.text import from_rows
from tests.plain import boards as plain


def layouts_that_fit(view, mines):
    """Every one, by trying all."""
    cells = plain.cells_of(view)
    covered = [cell for cell in cells if plain.at(view, cell) == "?"]
    clues = [(set(plain.neighbours(view, cell)), int(plain.at(view, cell))) for cell in cells if cell not in covered]
    return [
        bytes(cell in chosen for cell in cells)
        for chosen in map(set, combinations(covered, mines))
        if all(len(near & chosen) == need for near, need in clues)
    ]


def assert_uniform(drawn, layouts):
    """Chi-squared, within five standard deviations."""
    counts, expected, freedom = Counter(drawn), len(drawn) / len(layouts), len(layouts) - 1
    assert counts.keys() == set(layouts)
    assert sum((count - expected) ** 2 / expected for count in counts.values()) <= freedom + 5 * math.sqrt(2 * freedom)


@pytest.mark.parametrize(
    ("view", "mines"),
    [
        (["???", "???", "???"], 3),  # all interior
        (["?????", "?1?2?", "?????"], 3),  # one part, of several totals, and no interior
        (["??????", "?1?1??", "??????"], 3),  # the interior weighs the totals
        (["?1?1????1?1?", "????????????"], 4),  # two parts that compete for mines
        (["?1??1?1???1?1?1??"], 6),  # a part with a fixed total among others
        (["1?1??2?", "???????", "??3??1?"], 6),
    ],
)
@pytest.mark.parametrize("is_mine", [False, True])
def test_a_redraw_is_uniform(view, mines, is_mine):
    every, position, keys = layouts_that_fit(view, mines), view_from_rows(view), random.Random(1)
    covered = [index for index, symbol in enumerate("".join(view)) if symbol == "?"]
    for cell in (covered[0], covered[len(covered) // 2], covered[-1]):
        layouts = [layout for layout in every if layout[cell] == is_mine]
        drawn = [redraw(position, mines, cell, is_mine, keys.getrandbits(63)) for _ in range(60 * len(layouts) or 1)]
        assert_uniform(drawn, layouts or [None])


def test_a_forgiven_guess_leaves_every_other_layout_as_likely():
    board, drawn = from_rows(["*...", "...*", "..*."]), []
    for seed in range(2000):
        game = Game(board, guesses="forgive", seed=seed)
        game.reveal(1, 1)
        game.reveal(0, 0)
        drawn.append(game.board.layout)
    assert_uniform(drawn, [layout for layout in layouts_that_fit(["????", "?2??", "????"], 3) if not layout[0]])


@pytest.mark.parametrize("guesses", ["stand", "forgive", "strict"])
def test_each_reveal_follows_the_table(guesses):
    seen = set()
    for seed in range(60):
        chance = random.Random(seed)
        game = Game(minewright.generate(width=4, height=4, mines=4, safety="cell", seed=seed), guesses=guesses, seed=1)
        while game.status == "playing":
            layouts, before = layouts_that_fit(game.view, 4), game.board
            covered = [index for index, symbol in enumerate("".join(game.view)) if symbol == "?"]
            cell = chance.choice(covered)
            forced = all(any(layout[other] for layout in layouts) for other in covered)
            could_be = {layout[cell] for layout in layouts}
            is_mine = before.layout[cell]
            if guesses != "stand" and forced:
                is_mine = min(could_be)
            elif guesses == "strict":
                is_mine = max(could_be)
            game.reveal(*divmod(cell, 4))
            assert (game.status == "lost") == is_mine and game.board.layout in layouts
            assert (game.board == before) == (is_mine == before.layout[cell])
            seen.add((before.layout[cell], is_mine))
        assert replay(game.board, game.moves, None, False) == game.outcome()
    assert len(seen) == {"stand": 2, "forgive": 3, "strict": 4}[guesses]


@pytest.mark.parametrize("guesses", ["forgive", "strict"])
@pytest.mark.parametrize(("width", "height", "mines", "games"), [(30, 16, 99, 10), (9, 9, 40, 20), (60, 40, 650, 1)])
def test_a_player_who_guesses_only_when_forced_always_wins(guesses, width, height, mines, games):
    redrawn = 0
    for seed in range(games):
        board, chance = minewright.generate(width=width, height=height, mines=mines, seed=seed), random.Random(seed)
        game = Game(board, guesses=guesses, seed=seed)
        while game.status == "playing":
            hint = minewright.hint(game.view, mines)
            doubtful = [
                (row, col)
                for row, chances in enumerate(hint.probabilities)
                for col, risk in enumerate(chances)
                if risk is not None and risk < 1
            ]
            for cell in hint.safe or [chance.choice(doubtful)]:
                if game.status == "playing":
                    game.reveal(*cell)
        assert replay(game.board, game.moves, None, False).status == game.status == "won"
        redrawn += game.board != board
    assert redrawn


@pytest.mark.parametrize("guesses", ["forgive", "strict"])
def test_a_chord_is_one_guess(guesses):
    seen = set()
    for seed in range(400):
        chance, board = random.Random(seed), minewright.generate(width=4, height=3, mines=3, safety="cell", seed=seed)
        game = Game(board, guesses=guesses, seed=seed)
        for row, col in chance.sample(
            [cell for cell in plain.cells_of(board.grid) if plain.at(board.grid, cell) != "*"], 2
        ):
            if game.status == "playing":
                game.reveal(row, col)
        near = [cell for cell in plain.neighbours(board.grid, (row, col)) if plain.at(game.view, cell) == "?"]
        if game.status != "playing" or not near:
            continue
        layouts, before = layouts_that_fit(game.view, 3), game.board.layout
        covered = [index for index, symbol in enumerate("".join(game.view)) if symbol == "?"]
        for cell in chance.sample(near, int(game.view[row][col])):
            game.flag(*cell)
        opened = [cell.row * 4 + cell.col for cell in game.targets(Move("chord", row, col))]
        forced = all(any(layout[other] for layout in layouts) for other in covered)
        could_hit = {any(layout[cell] for cell in opened) for layout in layouts}
        would_hit = any(before[cell] for cell in opened)
        hits = min(could_hit) if forced else max(could_hit) if guesses == "strict" else would_hit
        game.chord(row, col)
        assert (game.status == "lost") == hits and game.board.layout in layouts
        assert (len(game.moves) - 1 in game.forgiven) == (would_hit and not hits)
        assert replay(game.board, game.moves, None, False) == game.outcome()
        seen.add((would_hit, hits))
    assert len(seen) == {"forgive": 3, "strict": 4}[guesses]


def test_a_chord_on_a_corner_1_is_forgiven():
    for seed in range(30):
        game = Game(from_rows(["..", ".*"]), guesses="forgive", seed=seed)
        game.reveal(0, 0)
        game.flag(0, 1)
        game.chord(0, 0)
        assert (game.status, game.forgiven) == ("won", [2])


def test_the_layout_decides_where_a_position_is_too_complex():
    board = minewright.generate(width=60, height=60, mines=1000, seed=1)
    game = Game(board, guesses="forgive")
    for row, col in plain.cells_of(board.grid):
        if row % 2 and col % 2 and board.grid[row][col] not in "0*":
            game.reveal(row, col)
    with pytest.raises(minewright.TooComplex):
        minewright.hint(game.view, board.mines)
    game.reveal(*board.mine_cells[0])
    assert (game.status, game.board) == ("lost", board)
