"""Hints, play and reviews on any shape, with known mines and safe cells, and without the total."""

import random
from collections import Counter
from functools import cache
from itertools import product

import pytest

import minewright
from minewright import Cell, ContradictoryPosition, Game, Move
from minewright.engine.board import from_mine_cells
from minewright.engine.playing.replay import check_moves, replay
from minewright.engine.playing.review import review
from minewright.engine.reasoning.hints import hint
from minewright.engine.view import view_from_rows
from tests.engine.test_guesses import assert_uniform
from tests.engine.test_hints import assert_chances
from tests.plain import boards as plain
from tests.plain import rules
from tests.plain.positions import as_rows, chances_in, fitting_layouts, random_board, touching
from tests.plain.steps import assert_steps_follow, pairs

SIZES = [(4, 4), (6, 2), (2, 6), (4, 2)]


def partly_shown(dice, board, facts=0.0, numbers=0.45):
    def shown(symbol):
        if symbol == "-" or (symbol != "*" and dice.random() < numbers):
            return symbol
        return ("K" if symbol == "*" else "S") if dice.random() < facts else dice.choice("???F")

    return [shown(symbol) for symbol in "".join(board.grid)]


def test_hints_agree_with_trying_every_layout():
    seen = Counter()
    for seed in range(500):
        dice = random.Random(seed)
        board, near = random_board(dice, *dice.choice(SIZES), dice.randint(0, 5))
        symbols = partly_shown(dice, board, dice.choice([0, 0.3]))
        if dice.random() < 0.15:
            row, col = dice.choice(sorted(near))
            symbols[row * board.width + col] = dice.choice("012KS")
        rows, total = as_rows(symbols, board.width), dice.choice([None, board.mines, board.mines])
        view = view_from_rows(rows, board.shape)
        assert view.rows == rows
        with plain.on_shape(near):
            if not (layouts := fitting_layouts(rows, total)):
                with pytest.raises(ContradictoryPosition):
                    hint(view, total)
                continue
            found, expected = hint(view, total), chances_in(rows, layouts)
            assert_chances(found, expected)
            assert_steps_follow(rows, total, found)
            unmarked = [cell for cell in found.mined if plain.at(rows, tuple(cell)) == "?"]
            assert bool(found.steps) == bool(found.safe or (unmarked and (total is None or "S" in symbols)))
            for cell in dice.sample(sorted(near), 3):
                about = hint(view, total, cell=Cell(*cell))
                assert bool(about.steps) == (expected.get(cell) in (0, 1))
                assert_steps_follow(rows, total, about, cell)
                seen.update(step.rule for step in found.steps + about.steps)
    assert len(seen) >= 9, seen


@pytest.mark.parametrize("mines", [3, 14, 17, 24])
def test_numbers_up_to_26(mines):
    """Two cells that touch the same 25, and one more each."""
    lists = [[*range(4, 29), 2], [*range(4, 29), 3], [0], [1], *[[0, 1]] * 25, []]
    symbols = "0123456789abcdefghijklmnopq"
    view = view_from_rows([symbols[mines] * 2 + "?" * 28], {"neighbours": lists})
    # With one more mine in all, it is the lone cell, or both outer cells take the place of a shared one.
    outer = mines / 26
    found = hint(view, mines + 1, with_best_move=True)
    shared = (mines - outer) / 25
    assert found.probabilities[0] == pytest.approx([None, None, outer, outer, *[shared] * 25, 1 - outer])
    assert found.best_move.safety == pytest.approx(1 - found.probabilities[0][found.best_move.cell.col])


def wins_by_first_cell(rows, layouts):
    """Perfect play, by trying every cell in every position."""
    covered = [cell for cell in plain.cells_of(rows) if plain.at(rows, cell) in "?F"]

    def groups(left, cell):
        found, near = {}, plain.neighbours(rows, cell)
        for mines in left:
            if cell not in mines:
                found.setdefault(len(mines.intersection(near)), set()).add(mines)
        return list(map(frozenset, found.values()))

    @cache
    def wins(left):
        splits = [split for cell in covered if (split := groups(left, cell)) != [left]]
        return 1 if len(left) == 1 else max(sum(map(wins, split)) for split in splits)

    return {cell: sum(map(wins, groups(layouts, cell))) for cell in covered}


def test_the_best_move_is_perfect_where_few_layouts_are_left():
    guesses = 0
    for seed in range(300):
        dice = random.Random(seed)
        board, near = random_board(dice, *dice.choice(SIZES), dice.randint(2, 4))
        rows = as_rows(partly_shown(dice, board, dice.choice([0, 0.25]), 0.25), board.width)
        with plain.on_shape(near):
            if not 1 < len(layouts := fitting_layouts(rows, board.mines)) <= 50:
                continue
            found, wins = (
                hint(view_from_rows(rows, board.shape), board.mines, with_best_move=True),
                wins_by_first_cell(rows, layouts),
            )
        assert wins[tuple(found.best_move.cell)] == max(wins.values()), (rows, board.shape)
        assert found.best_move.win_chance == max(wins.values()) / len(layouts)
        guesses += not found.safe
    assert guesses > 30


def test_a_known_mine_is_never_the_best_guess():
    found = hint(view_from_rows(["K1?", "???"]), 1, with_best_move=True)
    assert pairs(found.safe) == {(0, 2), (1, 0), (1, 1), (1, 2)} and not found.mined
    assert [step.text for step in found.steps] == [
        "The 1 already touches 1 known mine, so its other 4 covered cells are safe."
    ]
    move = hint(view_from_rows(["S1?", "???"]), None, with_best_move=True).best_move
    assert (move.cell, move.safety, move.win_chance) == (Cell(0, 2), 0.75, None)


def test_a_frontier_too_large_to_count_is_first_settled_by_the_rules():
    """A puzzle's frontier is its whole board."""
    made = minewright.puzzle(width=30, height=30, logic="overlap", seed=1)
    found = hint(view_from_rows(made.clues), made.mines)
    assert pairs(found.mined) == {
        cell for cell in plain.cells_of(made.solution) if plain.at(made.solution, cell) == "*"
    }


def cube(side):
    cells = list(product(range(side), repeat=3))
    return [
        [i for i, other in enumerate(cells) if max(abs(a - b) for a, b in zip(cell, other, strict=True)) == 1]
        for cell in cells
    ]


@pytest.mark.parametrize(
    ("width", "height", "mines", "shape"),
    [
        (16, 12, 36, {"tiling": "hex"}),
        (20, 10, 36, {"tiling": "triangle", "wrap": "both"}),
        (25, 5, 9, {"neighbours": cube(5)}),
    ],
)
def test_a_player_who_follows_hints_wins_a_strict_game(width, height, mines, shape):
    for seed in range(3):
        cells = [Cell(*divmod(cell, width)) for cell in random.Random(seed).sample(range(width * height), mines)]
        game = Game(from_mine_cells(width, height, cells, shape), guesses="strict", seed=seed)
        while game.status == "playing":
            found = hint(view_from_rows(game.view, shape), mines, with_best_move=True)
            if all(step.rule != "cases" for step in found.steps):  # those have too many layouts to list
                with plain.on_shape(touching(shape, width, height)):
                    assert_steps_follow(game.view, mines, found)
            for cell in found.safe or [found.best_move.cell]:
                if game.status == "playing":
                    game.reveal(*cell)
        verdicts = {move.verdict for move in review(game.board, game.moves, None, False).moves}
        assert game.status == "won" and verdicts <= {"first", "safe", "wasted", "forced_guess"}


def test_games_and_reviews_with_lives_agree_with_the_plain_rules():
    seen = Counter()
    for seed in range(150):
        dice, lives = random.Random(seed), 1 + seed % 3
        board, near = random_board(dice, *dice.choice(SIZES[:3]), dice.randint(2, 4))
        game, model, expected = Game(board, lives=lives), rules.Game(board.grid, lives=lives), []
        with plain.on_shape(near):
            while game.status == "playing" and len(game.moves) < 25:
                cell = dice.choice(sorted(near))
                is_mine = (plain.at(board.grid, cell) == "*") != (dice.random() < 0.2)
                move = Move("chord" if cell in model.revealed else "flag" if is_mine else "reveal", *cell)
                expected.append(judged(game, move, any(verdict == "first" for verdict, _, _ in expected)))
                game.push(move)
                model.play(move.action, cell)
                assert game.status == model.status
                assert all(plain.at(game.view, each) == plain.at(model.view, each) for each in near)
            assert game.outcome().solved_bbbv == model.solved_bbbv
            assert game.outcome().bbbv == len(plain.openings(board.grid)) + len(plain.lone_numbers(board.grid))
        found = review(board, game.moves, None, False, lives)
        assert [(move.verdict, move.risk, move.hit) for move in found.moves] == expected
        assert found.outcome == game.outcome() == replay(board, game.moves, None, False, lives)
        assert (found.lesson is not None) == (game.status == "lost")
        seen.update((verdict, hit) for verdict, _, hit in expected)
    assert seen.keys() >= {("blunder", True), *product(["forced_guess", "needless_guess"], [False, True])}


def judged(game, move, started):
    """A move's verdict and risk by listing layouts, and whether it hits a mine."""
    targets = pairs(game.targets(move))
    if not targets:
        is_flag = move.action == "flag" and game.view[move.row][move.col] in "?F"
        return "flag" if is_flag else "wasted", 0, False
    layouts, hit = fitting_layouts(game.view, game.board.mines), bool(targets & pairs(game.board.mine_cells))
    risk = sum(bool(mines & targets) for mines in layouts) / len(layouts)
    guess = "needless_guess" if 0 in chances_in(game.view, layouts).values() else "forced_guess"
    return ({0: "safe", 1: "blunder"}.get(risk, guess), pytest.approx(risk), hit) if started else ("first", 0, hit)


@pytest.mark.parametrize("guesses", ["forgive", "strict"])
def test_guesses_on_shapes_keep_the_mines_that_were_hit(guesses):
    seen = set()
    for seed in range(80):
        dice = random.Random(seed)
        board, near = random_board(dice, *dice.choice(SIZES[:3]), 4)
        game = Game(board, guesses=guesses, seed=seed, lives=3)
        while game.status == "playing":
            with plain.on_shape(near):
                layouts = fitting_layouts(game.view, 4)
                chances = chances_in(game.view, layouts)
            cell, lives = dice.choice(sorted(chances)), game.lives_left
            was_mine = Cell(*cell) in game.board.mine_cells
            hits = (
                chances[cell] == 1
                if 0 not in chances.values()
                else chances[cell] > 0
                if guesses == "strict"
                else was_mine
            )
            game.reveal(*cell)
            assert game.lives_left == lives - hits and pairs(game.board.mine_cells) in layouts
            seen.add((was_mine, hits))
        assert replay(game.board, game.moves, None, False, 3) == game.outcome() and game.board.shape == board.shape
    assert len(seen) == {"forgive": 3, "strict": 4}[guesses]


def test_a_forgiven_guess_on_a_shape_is_uniform():
    shape, drawn = {"tiling": "hex", "wrap": "horizontal", "mask": ["####", "####", "#-##"]}, []
    board = from_mine_cells(4, 3, [Cell(0, 0), Cell(1, 2), Cell(2, 3)], shape)
    for seed in range(1500):
        game = Game(board, guesses="forgive", seed=seed)
        game.reveal(1, 1)
        view = game.view
        game.reveal(1, 2)
        drawn.append(frozenset(pairs(game.board.mine_cells)))
    with plain.on_shape(touching(shape, 4, 3)):
        assert_uniform(drawn, [mines for mines in fitting_layouts(view, 3) if (1, 2) not in mines])


def test_a_hole_takes_no_move_and_is_written_as_one():
    shape = {"mask": ["#-#", "###"]}
    board = from_mine_cells(3, 2, [Cell(0, 0)], shape)
    assert Game(board).view == ["?-?", "???"]
    with pytest.raises(minewright.InvalidRequest, match="is in a hole"):
        Game(board).flag(0, 1)
    with pytest.raises(minewright.InvalidRequest, match=r"moves\[1\] \(row 0, col 1\) is in a hole"):
        check_moves(board, [Move("flag", 0, 0), Move("reveal", 0, 1)], None)
    for rows, complaint in (
        (["???", "???"], "shape has a hole"),
        (["?-?", "?-?"], "shape has a cell"),
        (["?-r", "???"], "'r' at row 0, col 2"),
    ):
        with pytest.raises(minewright.UnreadableBoard, match=complaint):
            view_from_rows(rows, shape)
