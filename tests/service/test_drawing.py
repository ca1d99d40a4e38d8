"""`/v1/shapes`, `/v1/pictures` and the `svg` format."""

from xml.etree import ElementTree

import pytest

import minewright
from tests.support import data, problem


def test_shapes_gives_the_neighbours_of_the_independent_cases(embedded):
    for case in data("shapes.json"):
        asked = {field: case[field] for field in ("width", "height", "shape")}
        found = embedded.post("/v1/shapes", json=asked).json()
        assert found["neighbours"] == case["neighbours"]
        holes = [symbol == "-" for symbol in "".join(case["shape"].get("mask", ["#" * len(case["neighbours"])]))]
        listed = "neighbours" in case["shape"]
        assert [outline is None for outline in found["outlines"]] == [hole or listed for hole in holes]


def test_a_mask_gives_the_size_and_no_shape_is_classic(embedded):
    assert embedded.post("/v1/shapes", json={"shape": {"mask": ["-#"]}}).json() == {
        "width": 2,
        "height": 1,
        "neighbours": [[], []],
        "outlines": [None, [[1, 0], [2, 0], [2, 1], [1, 1]]],
    }
    assert embedded.post("/v1/shapes", json={"width": 40, "height": 40}).json()["neighbours"][0] == [1, 40, 41]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"width": 3}, "height"),
        ({"width": 256, "height": 1}, "width"),
        ({"width": 3, "height": 3, "shape": {"tiling": "hex", "wrap": "both"}}, "shape.wrap"),
        ({"width": 3, "shape": {"mask": ["##"]}}, "shape.mask"),
    ],
)
def test_a_bad_shape_is_refused(embedded, body, field):
    problem(embedded.post("/v1/shapes", json=body), 422, "invalid_request", field)


def marks_in(response):
    assert response.headers["content-type"] == "image/svg+xml", response.text
    return [use.get("href") for use in ElementTree.fromstring(response.text).findall("{*}use")]


def test_a_picture_shows_a_position_or_a_solution(embedded):
    assert marks_in(embedded.post("/v1/pictures", json={"view": ["1F?", "*S0"]})) == ["#n1", "#f", "#m", "#s", "#n0"]
    shaped = {"view": "a*-\n?K?", "shape": {"tiling": "triangle", "mask": ["##-", "###"]}}
    assert marks_in(embedded.post("/v1/pictures", json=shaped)) == ["#n10", "#m", "#m"]
    problem(
        embedded.post("/v1/pictures", json={"view": ["1<"], "shape": {"tiling": "hex"}}),
        422,
        "unreadable_board",
        "view",
    )
    listed = {"view": ["1?"], "shape": {"neighbours": [[1], [0]]}}
    problem(embedded.post("/v1/pictures", json=listed), 422, "invalid_request", "shape.neighbours")


def test_a_shaped_board_is_drawn_from_its_id(embedded):
    board = minewright.generate(mines=3, shape={"tiling": "hex", "mask": ["-####", "#####", "#####", "####-"]}, seed=1)
    answer = embedded.get(f"/v1/boards/{board.id}?format=svg")
    shown = [symbol for symbol in "".join(board.grid) if symbol not in "0-"]
    assert marks_in(answer) == ["#m" if symbol == "*" else f"#n{symbol}" for symbol in shown]
    assert "First click" in answer.text
