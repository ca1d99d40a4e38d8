import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import combinations, count, islice

import numpy as np
import pytest
from msgspec.structs import replace

import minewright
from minewright.engine.board import Board
from minewright.engine.cell import Cell
from minewright.engine.playing.autoplay import AutoGame
from minewright.engine.playing.game import Game
from minewright.engine.reasoning.best_move import best_move, guess
from minewright.engine.reasoning.chances import chances_of
from minewright.engine.reasoning.kernels import traits
from minewright.engine.reasoning.kernels.tosses import Tosses
from minewright.engine.reasoning.lookahead import read, score
from minewright.engine.reasoning.strategy import STRONGEST
from minewright.engine.view import view_from_rows
from minewright.engine.workspace import workspace
from tests.plain import boards as plain
from tests.plain import endgame
from tests.plain.solver import Player
from tests.support import SHAPES

NO_SEARCH = replace(STRONGEST, layouts=0)


def move_for(rows, mines):
    view = view_from_rows(rows)
    return best_move(view, mines, chances_of(view, mines))


def choice_for(rows, mines, strategy=STRONGEST):
    view = view_from_rows(rows)
    return guess(view, mines, chances_of(view, mines), strategy)


def small_positions(most_layouts, most_covered=16, tier="exact"):
    """Views where play by `tier` has stuck, some after a lucky guess, with their mine totals and all their layouts."""
    draw = random.Random(1)
    for number in count():
        width, height, mines = draw.choice([(4, 4, 4), (5, 3, 4), (7, 2, 4), (5, 4, 6), (9, 1, 3), (6, 4, 7)])
        grid = plain.deal(width, height, mines, (0, 0), draw.choice(["cell", "opening"]), "small", number)
        player = Player(grid, (0, 0))
        while not player.play(tier).won:
            if len(player.unknown) <= most_covered:
                layouts = endgame.all_layouts(player.view, mines)
                if len(layouts) <= most_layouts:
                    yield player.view, mines, layouts
            player.reveal(draw.choice(sorted(cell for cell in player.unknown if plain.at(grid, cell) != "*")))


@pytest.mark.parametrize("tier", ["exact", "single"])
def test_the_endgame_search_agrees_with_brute_force(tier):
    riskier = 0
    for view, mines, layouts in islice(small_positions(130, tier=tier), 100):
        move, wins = move_for(view, mines), endgame.wins_by_first_cell(view, layouts)
        assert wins[tuple(move.cell)] == max(wins.values()), view
        assert move.win_chance == max(wins.values()) / len(layouts), view
        safe_in = {cell: sum(cell not in each for each in layouts) for cell in wins}
        assert move.safety == pytest.approx(safe_in[tuple(move.cell)] / len(layouts), abs=1e-11)
        riskier += safe_in[tuple(move.cell)] < max(safe_in.values())
    assert riskier


def test_the_traits_agree_with_the_listed_layouts():
    for rows, mines, layouts in islice(small_positions(200), 60):
        view = view_from_rows(rows)
        assert read(view, mines, chances_of(view, mines))
        scored = score(STRONGEST)
        assert len(scored.cells)
        for index, cell in enumerate(scored.cells):
            groups = endgame.by_number(rows, layouts, divmod(cell, view.width))
            shares = np.array([len(group) for group in groups]) / sum(map(len, groups))
            after = np.array([risks(rows, group) for group in groups])
            change = shares @ (after * (1 - after)).sum(axis=1) - risks(rows, layouts) @ (1 - risks(rows, layouts))
            assert scored.traits[index, traits.DOUBT] == pytest.approx(change, abs=1e-9), rows
            possible = scored.chance_of[index] > 0
            assert sorted(scored.chance_of[index, possible]) == pytest.approx(sorted(shares))
            assert sorted(scored.safe_after[index, possible]) == sorted((after == 0).sum(axis=1) - 1)


def risks(rows, layouts):
    return np.array([sum(cell in each for each in layouts) for cell in endgame.covered_cells(rows)]) / len(layouts)


def test_what_is_lost_to_tosses_agrees_with_the_listed_layouts():
    record, tossed = workspace().record(Tosses)[0], 0
    for rows, mines, layouts in islice(small_positions(200, 15), 60):
        view, lost = view_from_rows(rows), Counter()
        for one, other in combinations(layouts, 2):
            lost.update(one ^ other if len(one ^ other) <= 4 and is_toss(rows, one, other) else ())
        read(view, mines, chances_of(view, mines))
        score(STRONGEST)
        for row, col in (cell for cell in endgame.covered_cells(rows) if not all(cell in each for each in layouts)):
            assert record["within"][row * view.width + col] == pytest.approx(lost[row, col] / len(layouts), abs=0.02), (
                rows
            )
        tossed += bool(lost)
    assert tossed > 15


def is_toss(rows, one, other):
    """Whether two layouts differ in a pair or round a ring of pairs, and give every other safe cell the same number."""

    def is_pair(a, b):
        near_a, near_b = set(plain.neighbours(rows, a)), set(plain.neighbours(rows, b))
        return b in near_a and len((near_a ^ near_b) - {a, b}) <= 6

    changed = one ^ other
    first_and_last = {min(changed), max(changed)}
    if not all(is_pair(a, b) for a in one - other for b in other - one):
        return False
    if len(changed) == 4 and first_and_last not in (one - other, other - one):
        return False
    watchers = {near for cell in changed for near in plain.neighbours(rows, cell)} - one - other
    return all(
        len(one.intersection(near)) == len(other.intersection(near))
        for near in map(partial(plain.neighbours, rows), watchers)
    )


def test_a_toss_that_nothing_can_settle_comes_before_a_safer_cell():
    grid = plain.draw(12, 6, {(0, 0), (2, 0), (2, 1), (2, 2), *((row, 6) for row in range(6)), (0, 9), (3, 10)})
    rows = [row[:6].replace("*", "?") + "?" * 6 for row in grid]
    rows[1] = "?" + rows[1][1:]
    hint = minewright.hint(rows, 12, best_move=True)
    assert hint.best_guess.col > 6
    assert (hint.best_move.cell.col, hint.best_move.safety) == (0, 0.5)
    assert choice_for(rows, 12).reason == "closed"
    assert choice_for(rows, 12, NO_SEARCH).reason == "toss"


def test_the_move_cannot_depend_on_the_layout():
    """The same view on every layout that fits it, with that layout in the engine's memory, and on a fresh thread."""
    for view, mines, layouts in islice(small_positions(60), 20):
        width, height = len(view[0]), len(view)
        seen = view_from_rows(view).cells
        with ThreadPoolExecutor(1) as fresh:
            expected = fresh.submit(
                lambda *both: [choice_for(*both, each) for each in (STRONGEST, NO_SEARCH)], view, mines
            )
        for layout in layouts:
            workspace().take_board(width, height, bytes(cell in layout for cell in plain.cells_of(view)), Cell(0, 0))
            assert AutoGame(width, height, mines, seen).view.cells == seen
            assert [choice_for(view, mines, each) for each in (STRONGEST, NO_SEARCH)] == expected.result()


@pytest.mark.parametrize(("difficulty", "games"), [("intermediate", 30), ("expert", 25), ("evil", 8)])
def test_the_engine_plays_as_a_client_that_sees_only_hints(difficulty, games):
    """So its shortcuts for certain cells, which do read the layout, tell it nothing."""
    outcomes = set()
    for seed in range(games):
        board = minewright.generate(difficulty, seed=seed)
        game, expected = Game(board), []
        game.reveal(*board.first_click)
        while game.status == "playing":
            hint = minewright.hint(game.view, board.mines, best_move=True)
            expected += [] if hint.safe else [view_from_rows(game.view)]
            for cell in hint.safe or [hint.best_move.cell]:
                if game.status == "playing":
                    game.reveal(*cell)
        assert guesses_of(board) == (expected, game.status == "won")
        outcomes.add(game.status)
    assert "lost" in outcomes


def guesses_of(board: Board):
    workspace().take_board(board.width, board.height, board.layout, board.first_click)
    game, stuck = AutoGame(board.width, board.height, board.mines), []
    while game.playing:
        stuck += [] if (chances_of(game.view, board.mines) == 0).any() else [game.view]
        game.take_turn()
    return stuck, game.won


@pytest.mark.parametrize(("width", "height"), [*SHAPES, (255, 255)])
@pytest.mark.parametrize("density", [0.02, 0.2, 0.45, 0.9])
def test_any_size_gets_a_covered_cell_with_its_true_safety(width, height, density):
    draw = np.random.default_rng(width * height)
    layout = draw.random(width * height) < density
    grid = Board(width, height, layout.tobytes()).grid
    for share in (0, 0.01, 0.05):
        rows = ["".join(cell if cell not in "*0" and draw.random() < share else "?" for cell in row) for row in grid]
        view, mines = view_from_rows(rows), int(layout.sum())
        if (chances := chances_of(view, mines)) is None or not (chances < 1).any():
            continue
        move = best_move(view, mines, chances)
        assert 0 < move.safety == pytest.approx(1 - chances[move.cell.row * width + move.cell.col], abs=1e-11)
        assert move.safety >= min(0.5, 0.75 * (1 - np.nanmin(chances))) or move.win_chance


def test_a_search_that_runs_out_of_steps_claims_no_win_chance():
    rows = ["1???", "????", "????"]
    assert choice_for(rows, 3).reason == "endgame"
    assert choice_for(rows, 3, replace(STRONGEST, search_steps=1000)).reason == "prospects"
    assert move_for(["1" + "?" * 29] + ["?" * 30] * 15, 99).win_chance is None


def test_a_won_game_has_no_move_and_flags_change_none():
    assert move_for(["1?"], 1) is None
    assert move_for(["1F??", "??F?", "????"], 3) == move_for(["1???", "????", "????"], 3)


def test_a_code_and_its_figures_say_what_the_text_does():
    def why(rows, mines):
        move = move_for(rows, mines)
        return move.reason, move.wins, move.layouts, move.progress

    assert why(["1??"], 1) == ("safe", None, None, None)
    assert why(["11", "??"], 1) == ("closed", 1, 2, None)
    assert why(["11", "??"], None) == ("no_total", None, None, None)
    assert why(["1???", "????", "????"], 3) == ("endgame", 53, 84, None)
    wide = move_for(["1" + "?" * 15] + ["?" * 16] * 15, 40)
    assert wide.reason == "prospects" and f"a {100 * wide.progress:.3g}% chance" in wide.text


def test_the_text_gives_the_figures():
    assert move_for(["11", "??"], 1).text == (
        "Nothing is certainly safe. This cell is 50% safe, as safe as any. No other move can tell you more about "
        "this region, so guess now. In this region, perfect play from here wins 1 of the 2 layouts."
    )
    assert "over 99.9% safe" in move_for(["?" * 100] * 100, 1).text
