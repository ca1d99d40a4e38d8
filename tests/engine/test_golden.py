"""What users have stored. Cases may be added to golden.json; none may ever change."""

import hashlib
from datetime import date

import pytest

import minewright
from minewright import operations
from minewright.daily import Calendar
from minewright.engine.board import from_id
from minewright.engine.simulation import simulate
from minewright.engine.spec import resolve
from minewright.settings import Settings
from tests.support import data

GOLDEN = data("golden.json")


def fingerprint(board):
    return hashlib.sha256("\n".join(board.grid).encode()).hexdigest()[:16]


@pytest.mark.parametrize("case", GOLDEN["seeds"], ids=lambda case: str(list(case["spec"].values())))
def test_a_seed_gives_its_layout(case):
    board = minewright.generate(**case["spec"])
    assert (fingerprint(board), board.generation.method) == (case["grid_sha256"], case["method"])


@pytest.mark.parametrize("case", GOLDEN["ids"])
def test_an_id_opens(case):
    board = from_id(case["id"])
    assert (board.grid, board.first_click and list(board.first_click), board.id) == (
        case["grid"],
        case["first_click"],
        case["id"],
    )


@pytest.mark.parametrize("case", GOLDEN["dailies"])
def test_a_past_daily_board_stays(case):
    calendar = Calendar(Settings(daily_secret=case["secret"]))
    spec = calendar.spec(calendar.day(date.fromisoformat(case["date"]), case["difficulty"], case["mode"]))
    assert operations.daily_board(spec, clicked=spec.no_guess).id == case["id"]


def test_batches_and_simulations_keep_their_seeds():
    spec = resolve("expert", logic="exact", seed="golden")
    assert [operations.batch_member(spec, index).seed for index in range(2)] == GOLDEN["batch_seeds"]
    assert simulate(spec, 2000).grades == GOLDEN["simulation_grades"]
