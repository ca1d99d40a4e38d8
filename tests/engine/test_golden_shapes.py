"""The shaped seeds and ids that users hold. Cases may be added to the golden file; none may ever change."""

import pytest
from msgspec.structs import asdict

import minewright
from minewright.engine.board import from_id
from minewright.engine.measuring.simulation import simulate
from minewright.engine.shape import resolve_shape
from minewright.engine.spec import DealRequest, resolve_deals
from tests.support import data

GOLDEN = data("golden_shapes.json")


@pytest.mark.parametrize("case", GOLDEN["seeds"], ids=lambda case: case["id"][-8:])
def test_a_seed_gives_its_board_for_ever(case):
    board = minewright.generate(**case["spec"])
    assert (board.id, asdict(board.generation)) == (case["id"], case["generation"])


@pytest.mark.parametrize("case", GOLDEN["ids"], ids=lambda case: case["id"][-8:])
def test_an_id_opens_for_ever(case):
    board = from_id(case["id"])
    assert (board.id, board.grid, list(board.first_click)) == (case["id"], case["grid"], case["first_click"])
    assert board.shape == resolve_shape(case["shape"], board.width, board.height)


def test_a_pack_and_a_simulation_stay_as_they_are():
    assert [board.id for board in minewright.pack(**GOLDEN["pack"]["spec"])] == GOLDEN["pack"]["ids"]
    case = GOLDEN["simulation"]
    found = simulate(resolve_deals(DealRequest(**case["spec"]), "exact"), case["boards"])
    assert (found.grades, found.number_counts) == (case["grades"], case["number_counts"])
