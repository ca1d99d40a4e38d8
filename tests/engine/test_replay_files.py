import random
from collections import Counter

import ms_toollib
import msgspec
import pytest

import minewright
from minewright import UnreadableBoard
from minewright.engine.playing.game import MAX_MOVES
from minewright.engine.playing.replay import replay
from minewright.formats import find_replays, read_board, read_boards, read_replay
from tests.plain import replay_files as files
from tests.plain.replay_files import GRID, PLAYER, WON, events_of


def outcome_of(game):
    return replay(game.board, game.moves, game.seconds, game.flags_protect)


def moves_of(data):
    return [(move.action, move.row, move.col) for move in read_replay(data).moves]


@pytest.mark.parametrize("name", files.WRITERS)
def test_each_format_gives_the_board_the_moves_and_their_times(name):
    data = files.WRITERS[name]()
    game = read_replay(data)
    assert game.board == read_board(data)
    assert game.board.grid == GRID
    assert moves_of(data) == WON
    assert [move.at for move in game.moves] == [0, 0.1, 0.3, 0.5, 0.7]
    assert (game.seconds, outcome_of(game).status) == (0.7, "won")


@pytest.mark.parametrize(
    ("name", "oracle"),
    [
        *(("avf", ms_toollib.AvfVideo), ("rmv2", ms_toollib.RmvVideo)),
        *((name, ms_toollib.EvfVideo) for name in ("evf3", "evf4")),
        ("mvf", ms_toollib.MvfVideo),
    ],
)
def test_clicks_and_outcomes_agree_with_ms_toollib(name, oracle, tmp_path):
    rng, statuses = random.Random(1), set()
    for seed in range(60):
        grid = minewright.generate(width=9, height=7, mines=rng.choice([3, 12]), seed=seed).grid
        (path := tmp_path / "game").write_bytes(files.WRITERS[name](grid, files.random_events(grid, rng, 120), 0))
        video = oracle(str(path))
        video.parse()
        video.analyse()
        video.current_time = 1e6
        game = read_replay(path.read_bytes())
        outcome, clicks = outcome_of(game), Counter(move.action for move in game.moves)
        assert (clicks["reveal"], clicks["flag"], clicks["chord"]) == (video.left, video.right, video.double), seed
        assert (outcome.solved_bbbv, outcome.status == "won") == (video.bbbv_solved, video.is_completed), seed
        statuses.add(outcome.status)
    assert statuses == {"won", "lost", "playing"}


START = [("lc", 3, 0), ("lr", 3, 0)]
FIRST = ("reveal", 3, 0)


@pytest.mark.parametrize(
    ("presses", "moves"),
    [
        ([*START, ("rc", 1, 1), ("lc", 1, 1), ("rr", 1, 1), ("lr", 1, 1)], [FIRST, ("chord", 1, 1)]),
        ([*START, ("rc", 1, 2), ("lc", 2, 2), ("lr", 2, 2), ("rr", 2, 2)], [FIRST, ("flag", 1, 2), ("chord", 2, 2)]),
        ([*START, ("rc", 1, 1), ("rr", 1, 1)], [FIRST, ("flag", 1, 1)]),
        ([*START, ("mc", 1, 1), ("mr", 2, 2)], [FIRST, ("chord", 2, 2)]),
        ([*START, ("lc", 0, 0), ("lr", -1, 0), ("rc", 9, 9)], [FIRST, FIRST, ("flag", 3, 0)]),
        ([*START, ("lc", 0, 0), ("cc", 1, 1), ("rr", 1, 1), ("lr", 0, 0)], [FIRST, ("chord", 1, 1)]),
        ([*START, ("l", 0, 0), ("l", 0, 0), ("r", 0, 1), ("r", 0, 1)], [FIRST, ("reveal", 0, 0), ("flag", 0, 1)]),
        ([*START, ("m", 0, 0), ("m", 1, 1)], [FIRST, ("chord", 1, 1)]),
        ([("pf", 0, 1), *START], [("flag", 0, 1), FIRST]),
        ([("rc", 0, 1), ("rr", 0, 1), ("rc", 0, 1), ("rr", 0, 1), *START], [FIRST]),
        ([*START, ("lc", 0, 1), ("lr", 0, 1), ("lc", 0, 0), ("lr", 0, 0)], [FIRST, ("reveal", 0, 1)]),
    ],
)
def test_presses_become_moves(presses, moves):
    assert moves_of(files.evf(GRID, [(name, 0, row, col) for name, row, col in presses])) == moves


def test_shift_chords_and_early_flags():
    events = [(name, 0, row, col) for name, row, col in [*START, ("sc", 1, 1), ("lr", 1, 1)]]
    assert moves_of(files.avf(GRID, events)) == moves_of(files.rawvf(GRID, events)) == [FIRST, ("chord", 1, 1)]
    assert moves_of(files.rmv(GRID, [("pf", 0, 1, 2), *events[:2]])) == [("flag", 1, 2), FIRST]


def test_a_question_mark_is_a_click_and_not_a_flag():
    events = events_of([FIRST, *[("flag", 0, 0)] * 3, ("reveal", 0, 0)])
    binary = [write(GRID, events, marks=True) for write in (files.avf, files.mvf, files.rmv)]
    for data in binary + [files.rawvf(GRID, events, header=[key]) for key in ("Marks: On", "QuestionMarks: on")]:
        outcome = outcome_of(read_replay(data))
        assert (outcome.view[0][0], outcome.clicks) == ("1", 5)
    assert outcome_of(read_replay(files.rmv(GRID, events))).view[0][0] == "F"


def test_rawvf_may_have_larger_squares_board_events_and_no_events_line():
    data = (
        b"Width: 2\nHeight: 1\nSquareSize: 24\nBoard:\n*0\n0.000 start\n0.000 lc (30 1)\npressed 2 1\n0.000 lr (30 1)"
    )
    assert moves_of(data) == [("reveal", 0, 1)]
    assert read_replay(data).seconds is None


def test_an_imported_game_reads_back_from_json():
    game = read_replay(files.avf())
    body = {"board": game.board.id, "moves": game.moves, "seconds": game.seconds, "flags_protect": True}
    assert read_replay(msgspec.json.encode(body)) == game
    assert read_replay(msgspec.json.encode(body | {"board": GRID})) == game
    assert read_replay(msgspec.json.encode(body | {"lives": 3})).lives == 3


@pytest.mark.parametrize("name", [name for name in files.WRITERS if "rawvf" not in name and "Free" not in name])
def test_a_cut_file_is_refused_by_its_own_name(name):
    data = files.WRITERS[name]()
    whole = data.index(b"\rRealTime") if "avf" in name else len(data)
    for length in range(1, whole):
        for read in (read_board, read_replay) if length > 12 else (read_replay,):
            with pytest.raises(
                UnreadableBoard, match=f"{name[:3].upper()} replay is cut short" if length > 12 else None
            ):
                read(data[:length])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\x11\x4d" + bytes(300), "MVF replay is of an unknown version"),
        (b"\x05" + files.evf()[1:], "EVF version 5"),
        (b"*rmv\x00\x03" + bytes(99), "version 3"),
        (b"\x89PNG\r\n\x1a\n" + bytes(99), "picture|not a replay|no game"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_named(data, message):
    for read in (read_board, read_replay):
        with pytest.raises(UnreadableBoard, match=message):
            read(data)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (files.rawvf()[:-6], "has no place"),
        (files.rawvf() + b"0.750 m", "cut short"),
        (files.rawvf(GRID, []), "no clicks"),
        (files.rawvf().replace(b"Width: 6\r\n", b"").replace(b"Player:", b"Width:"), "Width as no number"),
        (files.rawvf() * 2, "2 games"),
        (files.evf(GRID, events_of(WON[:-1]), won=True), "says that it was won"),
        (files.evf(GRID, [(name, 0, 3, 0) for name in ["lc", "lr"] * (MAX_MOVES + 1)], version=3), "70,000 clicks"),
        (files.rmv(GRID, events_of(WON[:-1]), ending=16), "was won, but its clicks leave it unfinished"),
        (files.rmv(ending=15), "was lost, but its clicks win"),
        (files.evf()[:-7] + b"\x53\0\0\0\0", "was lost, but its clicks win"),
        (files.rawvf(header=["Status: loss"]), "was lost, but its clicks win"),
        (files.rawvf(GRID, events_of([FIRST, ("reveal", 0, 1)])) + b"0.2 won", "was won, but its clicks hit a mine"),
        (files.rawvf(header=["SquareSize: 8"]), "names the cell .* SquareSize"),
        (files.evfs(files.evf(), files.evf())[:-40], "EVFS replay is cut short"),
        (b"*..\n...", "no game"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause_and_not_the_player(data, message):
    with pytest.raises(UnreadableBoard, match=message) as refusal:
        read_replay(data)
    assert PLAYER not in str(refusal.value)


@pytest.mark.parametrize("name", files.WRITERS)
def test_a_time_or_3bv_that_the_game_does_not_bear_out_is_refused(name):
    assert read_replay(files.WRITERS[name](GRID, files.EVENTS, 720)).seconds == 0.72
    for time in (100, 3000):
        with pytest.raises(UnreadableBoard, match=rf"took {time / 1000:g} s, but its clicks take 0\.7 s"):
            read_replay(files.WRITERS[name](GRID, files.EVENTS, time))
    for read in (read_replay, read_board) if name != "mvf 2007" and "rawvf" not in name else ():
        with pytest.raises(UnreadableBoard, match="3BV is 300, but its board's is 4"):
            read(files.WRITERS[name](GRID, files.EVENTS, None, 300))


def test_rawvf_is_held_to_its_3bv():
    with pytest.raises(UnreadableBoard, match="3BV is 9"):
        read_replay(files.rawvf(bbbv=9))


def test_a_clock_may_start_at_one_only_where_the_format_leaves_that_open():
    assert read_replay(files.rawvf(time=1700)).seconds == 0.7
    assert read_replay(files.avf(time=1700, freesweeper=True)).seconds == 0.7
    with pytest.raises(UnreadableBoard, match=r"took 1\.7 s"):
        read_replay(files.avf(time=1700))


def test_endings_that_the_clicks_bear_out_are_read():
    lost = events_of([FIRST, ("reveal", 0, 1)])
    assert outcome_of(read_replay(files.rmv(ending=16))).status == "won"
    assert outcome_of(read_replay(files.rmv(GRID, lost, ending=15))).status == "lost"


def test_a_left_click_chords_where_the_file_says_so():
    events = events_of([(action.replace("chord", "reveal"), row, col) for action, row, col in WON])
    assert moves_of(files.rawvf(GRID, events, header=["SuperClick: On"])) == WON
    assert outcome_of(read_replay(files.rawvf(GRID, events, header=["SuperClick: Off"]))).status == "playing"


def test_an_mvf_from_before_the_signature_is_read_past_its_clocks_wrap():
    grid = minewright.generate(width=8, height=8, mines=10, seed=1).grid
    moves = [("reveal", row, col) for row in range(8) for col in range(8) if grid[row][col] != "*"][:3]
    events = [(name, 1000 * at, row, col) for name, at, row, col in events_of(moves)]
    game = read_replay(files.mvf(grid, events, year=2004))
    assert (game.board.grid, [(move.action, move.row, move.col) for move in game.moves]) == (grid, moves)
    assert game.seconds == 300


def test_each_game_of_an_evfs_is_read():
    data = files.evfs(files.evf(), files.evf(GRID, events_of(WON[:2]), version=3))
    assert [len(read().moves) for read in find_replays(data)] == [5, 2]
    assert [board.grid for board in read_boards(data)] == [GRID, GRID]
    assert read_replay(files.evfs(files.evf())) == read_replay(files.evf())
