"""Boards of other shapes, in each mode."""

import math

import pytest
from playwright.sync_api import expect

from tests.browser.screen import (
    PHONE,
    address,
    audit,
    cell,
    click_all,
    deal,
    link,
    marked,
    middle,
    open_on_the_server,
    play_by_hints,
    says,
    shows,
    start,
    view,
)


def outlines_of(client, board):
    return client.post("/v1/shapes", json={name: board[name] for name in ("width", "height", "shape")}).json()


@pytest.mark.parametrize("shape", ["hex", "triangle", "torus", "heart", "diamond", "ring"])
def test_each_shape_is_played_by_the_servers_rules_and_reviewed(visit, embedded, shape):
    page = visit("#mode=no_guess&size=intermediate&level=easy")
    page.select_option("[name=shape]", shape)
    says(page, shape, "#facts")
    board = deal(page, embedded, (4, 7))
    replay = {"board": board["id"], "moves": [{"action": "reveal"} | board["first_click"]]}
    assert view(page) == embedded.post("/v1/replays", json=replay).json()["view"]
    page.keyboard.press("h")
    expect(page.locator("#board .safe").first).to_be_visible()
    assert all(board["grid"][row][col] != "*" for row, col in marked(page, "safe"))

    cell(page, board["mine_cells"][0]).click()
    page.click("text=See the lesson")
    expect(page.locator(".step")).to_be_visible()
    page.go_back()
    page.click("text=Play it again")
    grid = board["grid"]
    safe = [(row, col) for row, text in enumerate(grid) for col, truth in enumerate(text) if truth not in "*-"]
    click_all(start(page), safe)
    says(page, "You won!")
    assert view(page) == [row.replace("*", "F") for row in grid]


@pytest.mark.parametrize("tiling", ["hex", "triangle"])
def test_a_point_belongs_to_the_cell_whose_outline_holds_it(visit, embedded, tiling):
    board = embedded.post("/v1/boards", json={"difficulty": "beginner", "shape": {"tiling": tiling}}).json()
    page, outlines = visit(link(board)), outlines_of(embedded, board)["outlines"]
    centres = [[sum(axis) / len(axis) for axis in zip(*outline, strict=True)] for outline in outlines]
    scale = math.dist(middle(page, (0, 0)), middle(page, (8, 8))) / math.dist(centres[0], centres[80])
    for index in (0, 39, 40, 80):
        (x, y), (across, down) = middle(page, divmod(index, 9)), centres[index]
        corners = [[x + 0.8 * scale * (at - across), y + 0.8 * scale * (to - down)] for at, to in outlines[index]]
        found = page.evaluate("points => points.map((point) => document.elementFromPoint(...point).id)", corners)
        assert set(found) == {"cell-{}-{}".format(*divmod(index, 9))}


def test_numbers_above_nine_show_whole_and_shade_their_neighbours_and_chord(visit, embedded):
    shape, rows = {"tiling": "triangle"}, ["*******", "***.***", "*..****"]
    request = {"board": rows, "shape": shape, "first_click": {"row": 1, "col": 3}}
    board = embedded.post("/v1/analysis", json=request).json()
    page = start(visit(link(board), PHONE, color_scheme="dark"))
    expect(cell(page, (1, 3))).to_have_text("10")
    near = [divmod(index, 7) for index in outlines_of(embedded, board)["neighbours"][10]]
    page.tap("#flag-mode")
    cell(page, (1, 3)).tap()
    expect(page.locator("[data-touched]")).to_have_count(12)
    for row, col in near:
        if rows[row][col] == "*":
            cell(page, (row, col)).tap()
    audit(page)
    cell(page, (1, 3)).tap()
    says(page, "You won!")


def test_the_arrow_keys_step_over_holes(visit):
    page = visit("#mode=classic&size=beginner&shape=ring")
    page.focus("#board")
    expect(page.locator("#board")).to_have_attribute("aria-activedescendant", "cell-2-4")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Space")
    shows(page, (6, 4), "0")


def test_a_forgiving_game_and_a_daily_take_a_shape(visit, embedded):
    page = visit("#mode=forgiving&size=custom&width=6&height=6&mines=12&shape=hex")
    open_on_the_server(page, (0, 0))
    play_by_hints(page, embedded, 12, shape={"tiling": "hex"})
    says(page, "You won!")

    page.goto("#mode=daily&kind=no_guess&size=intermediate&shape=hex")
    says(page, "Intermediate hexagons", "#facts")
    assert view(start(page)) == view(start(visit(address(page))))
    page.select_option("[name=kind]", "ranked")
    says(page, "Intermediate, 40 mines", "#facts")
    expect(page.locator("[name=shape]")).to_be_hidden()
