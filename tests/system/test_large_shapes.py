"""A few bytes can name a large shape. Its table is never built on the event loop, where everyone would wait for it."""

import itertools
import json

import pytest

import minewright
from tests.costly import reveals
from tests.servers.stack import Stack
from tests.support import client_for, metric

# Python runs this in the server before anything else.
WATCHER = """
import asyncio, contextlib
from minewright.engine.shape import Geometry

def watched(self, shape, width, height, build=Geometry.__init__):
    if shape and width * height >= 3000:
        with contextlib.suppress(RuntimeError):
            asyncio.get_running_loop()
            print("on the event loop", flush=True)
        print(f"built {width}x{height}.", flush=True)
    build(self, shape, width, height)

Geometry.__init__ = watched
"""
SHAPE = {"tiling": "hex"}
HEIGHT = 30
WIDTHS = itertools.count(100)  # a new one for each case, as the server keeps the tables that it has built


def spec(board):
    return {"width": board.width, "height": board.height, "mines": board.mines, "shape": SHAPE}


def covered(board):
    return ["?" * board.width] * board.height


def played(board):
    return {"board": board.id, "moves": reveals([(board.first_click.row, board.first_click.col)])}


CASES = [
    ("/v1/boards", spec),
    ("/v1/batches", lambda board: spec(board) | {"count": 1}),
    ("/v1/simulations", lambda board: spec(board) | {"boards": 1}),
    ("/v1/boards/{id}", None),
    ("/v1/boards/import", lambda board: {"id": board.id}),
    (f"/v1/boards/import?shape={json.dumps(SHAPE)}", lambda board: board.grid),
    ("/v1/analysis", lambda board: {"board": board.id}),
    ("/v1/analysis", lambda board: {"board": board.grid, "shape": SHAPE}),
    ("/v1/analysis", lambda board: {"board": spec(board) | {"mines": 1, "mine_cells": [{"row": 0, "col": 0}]}}),
    ("/v1/analysis", lambda board: {"board": json.dumps({"id": board.id})}),
    ("/v1/replays", played),
    ("/v1/reviews", played),
    ("/v1/hints", lambda board: {"view": covered(board), "mines": board.mines, "shape": SHAPE}),
    ("/v1/pictures", lambda board: {"view": covered(board), "shape": SHAPE}),
    ("/v1/shapes", lambda board: {"width": board.width, "height": board.height, "shape": SHAPE}),
    ("/v1/games", lambda board: spec(board) | {"first_click": {"row": 0, "col": 0}}),
    ("/v1/games", lambda board: {"board": board.id}),
    ("/v1/races", lambda board: spec(board) | {"seats": 2}),
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("watcher")).joinpath("sitecustomize.py").write_text(WATCHER)
    with Stack(environment={"PYTHONPATH": str(folder)}) as stack:
        yield stack.start_api(with_redis=False)


@pytest.mark.parametrize(("path", "body"), CASES, ids=[path for path, _ in CASES])
def test_its_table_is_built_on_a_thread(server, path, body):
    board, before = minewright.generate(width=next(WIDTHS), height=HEIGHT, mines=300, shape=SHAPE), len(server.log)
    with client_for(server) as api:
        answer = api.post(path, json=body(board)) if body else api.get(path.format(id=board.id))
    assert answer.is_success, answer.text
    log = server.log[before:]
    assert f"built {board.width}x{HEIGHT}." in log and "on the event loop" not in log


def test_a_small_classic_board_needs_no_thread(server):
    board = minewright.generate("beginner")
    with client_for(server) as api:
        turns = metric(api, "minewright_turn_seconds_count")
        assert api.get(f"/v1/boards/{board.id}").is_success
        assert api.post("/v1/analysis", json={"board": board.grid}).is_success
        assert api.post("/v1/replays", json=played(board)).is_success
        assert metric(api, "minewright_turn_seconds_count") == turns
