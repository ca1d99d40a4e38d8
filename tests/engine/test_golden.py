"""What users have stored. Cases may be added to the golden files; none may ever change."""

import hashlib
import importlib
from datetime import date

import pytest

import minewright
from minewright.daily import Calendar
from minewright.daily.bodies import daily_board
from minewright.engine.board import from_id
from minewright.engine.cell import Cell
from minewright.engine.kernels.field import SIDE
from minewright.engine.making.batches import batch_member
from minewright.engine.making.kernels.check import measure_afresh
from minewright.engine.measuring.simulation import simulate
from minewright.engine.reasoning.kernels.tiers import EXACT
from minewright.engine.spec import resolve
from minewright.engine.workspace import workspace
from minewright.settings import Settings
from tests.support import data

GOLDEN = data("golden.json") | data("golden_searches.json")


def fingerprint(board):
    return hashlib.sha256("\n".join(board.grid).encode()).hexdigest()[:16]


@pytest.mark.parametrize("case", GOLDEN["seeds"], ids=lambda case: str(list(case["spec"].values())))
def test_a_seed_gives_its_layout(case):
    board = minewright.generate(**case["spec"])
    assert (fingerprint(board), board.generation.method) == (case["grid_sha256"], case["method"])


@pytest.mark.parametrize("case", GOLDEN["searches"], ids=lambda case: str(list(case["spec"].values())))
def test_a_seed_gives_its_generation(case):
    board = minewright.generate(**case["spec"])
    assert (fingerprint(board), board.generation.method, board.generation.deals) == (
        case["grid_sha256"],
        case["method"],
        case["deals"],
    )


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
    assert daily_board(spec, clicked=spec.no_guess).id == case["id"]


def test_batches_and_simulations_keep_their_seeds():
    spec = resolve("expert", logic="exact", seed="golden")
    assert [batch_member(spec, index).seed for index in range(2)] == GOLDEN["batch_seeds"]
    assert simulate(spec, 2000).grades == GOLDEN["simulation_grades"]


@pytest.mark.parametrize("case", GOLDEN["clicked_dailies"])
def test_a_clicked_classic_daily_stays(case):
    calendar = Calendar(Settings(daily_secret=case["secret"]))
    day = calendar.day(date.fromisoformat(case["date"]), case["difficulty"], "classic")
    assert daily_board(calendar.spec(day, Cell(*case["first_click"])), clicked=True).id == case["id"]


@pytest.mark.parametrize("case", GOLDEN["simulations"])
def test_a_simulation_keeps_its_blocks(case):
    found = simulate(resolve(**case["spec"]), case["boards"])
    assert (found.grades, found.number_counts) == (case["grades"], case["number_counts"])


@pytest.mark.parametrize("case", GOLDEN["grading_steps"], ids=lambda case: case["id"][:8])
def test_a_grade_costs_the_same_steps(case):
    """They decide which boards run out of the `exact` budget, and so which deal a seed gives."""
    board, space = from_id(case["id"]), workspace()
    click = board.first_click.row * SIDE + board.first_click.col
    space.field["steps"] = 0
    measure_afresh(space.field, space.counter, board.width, board.height, click, board.layout, EXACT, False)
    assert space.field["steps"][0] == case["steps"]


@pytest.mark.parametrize("case", GOLDEN["budgets"], ids=lambda case: case["name"])
def test_a_budget_that_no_quick_case_reaches_stays(case):
    assert getattr(importlib.import_module(f"minewright.engine.{case['module']}"), case["name"]) == case["value"]
