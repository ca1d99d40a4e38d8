"""Damaged and oversized files for the readers."""

import contextlib
import random

import msgspec

import minewright
from minewright import InvalidRequest, UnreadableBoard
from minewright.engine.board import from_id, from_mine_cells
from minewright.engine.playing.replay import check_moves, replay
from minewright.formats import WRITERS, read_board, read_boards, read_mask, read_position, read_replay
from minewright.formats.puzzles import read_clues
from minewright.schemas.boards import board_json
from tests.plain import replay_files, typed_grids

SIZE = 4 * 2**20
PATCHES = [b"\0", b"\xff", b"\n", b"\n\n", b" ", b",", b"|", b"[", b"]", b'"', b"-1", b"9" * 12, b"\\ud800", b"null"]


def sample(rng: random.Random):
    """A whole file: a replay, a typed grid, or one of the formats that are written."""
    grid = typed_grids.random_grid(rng, rng.randint(1, 9), rng.randint(1, 9), 0.2)
    kind, mines = rng.randrange(5), "".join(grid).count("*")
    if kind < 2:
        return rng.choice([*replay_files.WRITERS.values()])(grid, replay_files.random_events(grid, rng, 12), 0)
    if kind == 2:
        return typed_grids.write(rng, typed_grids.board_cells(rng, grid)[0], mines).encode()
    if kind == 3:
        view = ["".join(rng.choice("?F" if cell == "*" else "?" + cell) for cell in row) for row in grid]
        return typed_grids.write(rng, typed_grids.view_cells(rng, view)[0], mines).encode()
    board = read_board(grid)
    own = [writer.write(board) for writer in WRITERS.values()]
    lines = "\n".join(grid)
    metasweeper = f"rows: {board.height}\n[real]\n{lines}\n[view]\n{lines.replace('*', 'U')}".encode()
    save = b"SAVEFILE:1:S\nGAME    :5:Mines\nCPARAMS :3:%s\nDESC    :9:%s" % tuple(own[3].split(b":"))
    session = replay_files.evfs(*[replay_files.evf(grid, replay_files.random_events(grid, rng, 4), 0)] * 2)
    minegauler = b'{"x_size": 3, "y_size": 2, "mine_coords": [[2, 0], [1, 1]], "per_cell": 1}'
    shaped = from_mine_cells(board.width, board.height, board.mine_cells, {"tiling": "hex"})
    hexagons = msgspec.json.encode({"id": shaped.id, "shape": shaped.shape, "grid": shaped.grid})
    early = replay_files.mvf(["*" * 8, "**......", *["." * 8] * 6], year=2004, bbbv=1)
    own += [save, session, minegauler, hexagons, early]
    return rng.choice([*own, board.id.encode(), board_json(board), own[1].hex(" ").encode(), metasweeper])


def damaged(rng: random.Random):
    data = sample(rng)
    for _ in range(rng.choice([1, 1, 2, 4])):
        start = rng.randint(0, min(len(data), rng.choice([40, 10_000])))
        end = start + rng.choice([0, 1, 1, 1, 2, 8, 100, 10_000])
        patch = rng.choice([b"", rng.randbytes(1), rng.randbytes(2), rng.choice(PATCHES), data[: rng.randrange(60)]])
        data = data[:start] + patch + data[end:]
    return data


def check(data):
    """Each reader gives something sound or refuses. Anything else is raised."""
    with contextlib.suppress(UnreadableBoard, InvalidRequest):
        for board in read_boards(data):
            assert from_id(board.id) == board
    with contextlib.suppress(UnreadableBoard, InvalidRequest):
        view, _ = read_position(data, 3)
        assert len(view.cells) == view.width * view.height
    for shape in (None, {"tiling": "hex"}):
        with contextlib.suppress(UnreadableBoard, InvalidRequest):
            view, _ = read_clues(data, None, shape)
            assert len(view.cells) == view.width * view.height
        with contextlib.suppress(UnreadableBoard, InvalidRequest):
            assert len(set(map(len, read_mask(data, shape and "hex")))) == 1
    try:
        game = read_replay(data)
    except (UnreadableBoard, InvalidRequest) as refusal:
        assert replay_files.PLAYER not in str(refusal)
    else:
        check_moves(game.board, game.moves, game.seconds)
        replay(game.board, game.moves, game.seconds, game.flags_protect)


def oversized():
    """Files that fill the largest body, or the longest text, with whatever costs a reader most."""
    units = ["*", "*\n", "\n", " ", "*\n\n", "-1 ", "*." * 127 + "\n", "💣", "||", "a\n*\n", "[", "1 1\n", "00 ", "-\n"]
    units += [
        "ab\n",
        "-1," * 255 + "\n",
        "* " * 30 + "\n\n" + "*\n" * 2,
        "+---",
        "1.0 ",
        "b=",
        "Board:\n",
        "[real]\n",
        "Title\n*.\n..\n\n.*\n..\n",
    ]
    for unit in units:
        for size in (SIZE, min(999_000, len(unit) * 19_000 // max(unit.count("\n"), 0.001))):
            yield f"{unit[:12]!r} to {int(size):,}", (unit.encode() * (int(size) // len(unit.encode())))
    for name, unit in {"lists": b"[],", "objects": b"{},", "numbers": b"0,", "strings": b'"ab",'}.items():
        for start, end in ((b"[[", b"0]]"), (b"[{},", b"0]"), (b'{"mine_cells":[', b'0],"width":9,"height":9}')):
            yield f"JSON {name} in {start.decode()}", start + unit * (SIZE // len(unit) - 20) + end
    yield "JSON nested", b'{"board":' * (SIZE // 9)
    yield "a batch", b'{"boards":[%s]}' % b",".join([board_json(minewright.generate("expert", seed=1))] * 1000)
    yield "an EVFS", replay_files.evfs(replay_files.evf()) + replay_files.evfs(replay_files.evf())[3:] * 19_000
    head, states = replay_files.mvf(events=replay_files.EVENTS[:2])[:-13], SIZE // 10 * 2 - 100
    yield (
        "mvf of clicks",
        head + states.to_bytes(3) + replay_files.mvf(events=replay_files.EVENTS[:2])[-10:] * (states // 2),
    )
    for name in ("avf", "rmv2", "evf3", "evf4", "rawvf"):
        short = replay_files.WRITERS[name](replay_files.GRID, replay_files.EVENTS[:2])
        for event in ("mv", "rr", "mr"):
            yield f"{name} of {event}", _lengthened(name, short, event)


def _lengthened(name, short, event):
    """The file with one event repeated, found by comparing it with a file that has the event once."""
    longer = replay_files.WRITERS[name](replay_files.GRID, [*replay_files.EVENTS[:2], (event, 0, 3, 0)])
    step = len(longer) - len(short)
    tail = next(count for count in range(1, len(short)) if short[-count] != longer[-count]) - 1
    end = len(longer) - tail
    return longer[:end] + longer[end - step : end] * ((SIZE - len(longer)) // step) + longer[end:]
