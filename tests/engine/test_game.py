import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import minewright
from minewright.engine.playing.game import Change, Game, Move
from minewright.engine.playing.replay import replay
from minewright.engine.playing.resumed import ResumedGame, Snapshot
from minewright.formats.text import from_rows
from tests.plain import boards as plain
from tests.plain import rules
from tests.support import specs


def play(rows, *moves, seconds=None, flags_protect=False, lives=1):
    return replay(from_rows(rows), [Move(*move) for move in moves], seconds, flags_protect, lives)


@given(specs([(1, 1), (1, 9), (7, 1), (4, 3), (6, 8)], densities=(0, 0.1, 0.2, 0.4)), st.booleans(), st.integers(1, 3))
@settings(max_examples=400)
def test_random_games_agree_with_the_plain_rules(spec, flags_protect, lives):
    grid, chance, moves = minewright.generate(**spec).grid, random.Random(spec["seed"]), []
    model = rules.Game(grid, flags_protect, lives)
    while model.status == "playing" and len(moves) < 60:
        action, cell = chance.choice(["reveal", "flag", "chord", "chord"]), chance.choice(plain.cells_of(grid))
        if action != "reveal" or plain.at(grid, cell) != "*" or chance.random() < 0.1 * lives:
            moves.append((action, *cell))
            model.play(action, cell)
    outcome = play(grid, *moves, flags_protect=flags_protect, lives=lives)
    assert (outcome.status, outcome.view, outcome.clicks) == (model.status, model.view, len(moves))
    assert (outcome.bbbv, outcome.solved_bbbv) == (plain.measures(grid)["bbbv"], model.solved_bbbv)
    assert outcome.mines_left == spec["mines"] - len(model.flags) - len(model.hit)
    assert outcome.lives_left == lives - len(model.hit) - bool(model.exploded)
    assert (outcome.exploded and tuple(outcome.exploded)) == min(model.exploded, default=None)


def test_a_chord_on_a_wrong_flag_loses():
    outcome = play(["*..", "..."], ("reveal", 1, 1), ("flag", 0, 1), ("chord", 1, 1))
    assert (outcome.status, tuple(outcome.exploded)) == ("lost", (0, 0))


def test_a_win_needs_no_flags():
    outcome = play(["*..", "..."], ("reveal", 0, 2), ("chord", 0, 1), ("reveal", 1, 0), seconds=4)
    assert (outcome.status, outcome.mines_left, outcome.efficiency, outcome.bbbv_per_second) == ("won", 1, 2 / 3, 0.5)


def test_the_mine_counter_can_go_negative():
    assert play(["*.."], ("flag", 0, 0), ("flag", 0, 1), ("flag", 0, 2)).mines_left == -2


def test_a_cascade_over_the_largest_board():
    outcome = play(["*" + "." * 254] + ["." * 255] * 254, ("reveal", 254, 254))
    assert (outcome.status, outcome.bbbv) == ("won", 1)


def test_a_move_after_the_end_gives_its_index():
    with pytest.raises(minewright.InvalidRequest, match="Move 1 comes after the end") as refusal:
        play(["*.."], ("reveal", 0, 0), ("flag", 0, 1))
    assert refusal.value.field == "moves[1]"


@given(specs([(1, 9), (4, 3), (6, 8)], densities=(0.1, 0.2)), st.booleans())
def test_the_changes_of_each_move_rebuild_the_view(spec, flags_protect):
    board, chance = minewright.generate(**spec), random.Random(spec["seed"])
    game = Game(board.id, flags_protect=flags_protect)
    screen = [list(row) for row in game.view]
    while game.status == "playing" and len(game.moves) < 60:
        move = Move(chance.choice(["reveal", "flag", "chord"]), *chance.choice(plain.cells_of(board.grid)))
        targets = game.targets(move)
        changes = game.push(move)
        for change in changes:
            assert screen[change.row][change.col] != change.value
            screen[change.row][change.col] = change.value
        assert ["".join(row) for row in screen] == game.view
        assert set(targets) - set(board.mine_cells) <= {minewright.Cell(change.row, change.col) for change in changes}
        assert (game.status == "lost") == bool(set(targets) & set(board.mine_cells))


@pytest.mark.parametrize(
    ("move", "field"),
    [
        (Move("reveal", 0, 3), "move"),
        (Move("reveal", -1, 0), "move"),
        (Move("poke", 0, 1), "move.action"),
        (Move("flag", 0, 1, -1.0), "move.at"),
        (("reveal", 0, 1), "move"),
    ],
)
def test_a_bad_move_leaves_the_game_as_it_was(move, field):
    game = Game(from_rows(["*.."]))
    with pytest.raises(minewright.InvalidRequest) as refusal:
        game.push(move)
    assert (refusal.value.field, game.moves, game.view) == (field, [], ["???"])


def test_a_finished_game_takes_no_move():
    game = Game(from_rows(["*.."]))
    assert game.reveal(0, 2) == [Change(0, 2, "0"), Change(0, 1, "1")]
    with pytest.raises(minewright.InvalidRequest, match="The game is won"):
        game.flag(0, 0)


def test_a_board_with_no_safe_cell_takes_no_move():
    with pytest.raises(minewright.InvalidRequest, match="Move 0 comes after the end: the board has no safe cell"):
        replay(minewright.Board(1, 1, b"\1"), [Move("reveal", 0, 0)], None, False)


def test_a_mine_that_cost_a_life_counts_as_a_flag():
    game = Game(from_rows(["*..", "...", "..*"]), lives=2)
    assert game.reveal(0, 0) == [Change(0, 0, "K")]
    assert game.reveal(0, 0) == game.flag(0, 0) == game.chord(0, 0) == []
    game.reveal(0, 1)
    assert len(game.chord(0, 1)) == 4 and (game.status, game.lives_left, game.mines_left) == ("playing", 1, 1)
    game.reveal(2, 2)
    assert (game.status, game.lives_left, game.view[2][2]) == ("lost", 0, "?")


@pytest.mark.parametrize("lives", [0, 101, 1.5, "2", True])
def test_bad_lives_are_refused(lives):
    with pytest.raises(minewright.InvalidRequest, match="lives"):
        Game(from_rows(["*.."]), lives=lives)


def state_of(game):
    return game.outcome(), game.board, list(game.moves), list(game.forgiven), game.progress


def random_move(chance, game):
    return Move(chance.choice(["reveal", "flag", "chord"]), *chance.choice(plain.cells_of(game.view)))


@pytest.mark.parametrize("guesses", ["stand", "forgive", "strict"])
def test_moves_can_be_taken_back_and_made_again(guesses):
    for seed in range(60):
        chance, board = random.Random(seed), minewright.generate(width=5, height=4, mines=5, seed=seed)
        game = Game(board, guesses=guesses, lives=1 + seed % 3, flags_protect=seed % 2 == 0)
        states = [state_of(game)]
        while game.status == "playing" and len(states) < 60:
            game.push(random_move(chance, game))
            states.append(state_of(game))
        fork, moves = game.copy(), list(game.moves)
        for move, before in zip(moves[::-1], states[-2::-1], strict=True):
            assert game.pop() == move and state_of(game) == before
        with pytest.raises(minewright.InvalidRequest, match="no move to take back"):
            game.pop()
        assert state_of(fork) == states[-1]
        fork = game.copy()
        for each in (fork, game):
            for move, after in zip(moves, states[1:], strict=True):
                each.push(move)
                assert state_of(each) == after


def test_a_game_resumed_after_each_move_is_the_same_game():
    for seed in range(40):
        chance, board = random.Random(seed), minewright.generate(width=5, height=4, mines=5, seed=seed)
        game, snapshot = Game(board, lives=3), Snapshot()
        while game.status == "playing" and len(game.moves) < 60:
            move, resumed = random_move(chance, game), ResumedGame(board, snapshot, False, lives=3)
            changes = game.push(move)
            resumed.push_checked(move)
            resumed = ResumedGame(board, snapshot := resumed.snapshot(), False, lives=3)
            assert (resumed.outcome(), resumed.progress) == (game.outcome(), game.progress)
            assert set(resumed.changes(snapshot)) == set(changes)
