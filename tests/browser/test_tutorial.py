"""The tutorial's game, put together as its reader does, and opened as a file."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support import TUTORIAL, examples

FIRST_SPEC = '{difficulty: "beginner", no_guess: true}'
OTHER_SPECS = re.findall(r"^\|.*\| `(\{.*\})` \|$", TUTORIAL.read_text(), re.MULTILINE)


@pytest.fixture
def open_game(browser, embedded, tmp_path):
    page = browser.new_page()

    def open_with(spec):
        (html,), code = examples("html", [TUTORIAL]), "\n".join(examples("js", [TUTORIAL]))
        assert FIRST_SPEC in code
        code = code.replace(FIRST_SPEC, spec).replace("localhost:8000", embedded.base_url.netloc.decode())
        (tmp_path / "game.html").write_text(html.replace("// Your code goes here.", code))
        page.goto((tmp_path / "game.html").as_uri())
        expect(page.locator("#message")).to_contain_text("mines left")
        return page

    yield open_with
    page.close()


def test_the_hints_win_the_game(open_game):
    page = open_game(FIRST_SPEC.replace("}", ', seed: "docs"}'))
    cells, message = page.locator("#board button"), page.locator("#message")
    expect(cells).to_have_count(81)
    cells.nth(40).click()
    expect(cells.nth(40)).to_have_class("open")
    cells.nth(2).click(button="right")
    expect(message).to_have_text("9 mines left.")
    while message.inner_text() == "9 mines left.":
        page.click("#hint")
        page.locator(".safe").first.click()
        expect(page.locator(".safe")).to_have_count(0)
    expect(message).to_have_text("You won.")


def test_the_mine_that_was_hit_shows(open_game, embedded):
    spec = {"difficulty": "beginner", "seed": "docs"}
    board = embedded.post("/v1/boards", json=spec).json()
    page = open_game(json.dumps(spec))
    start, mine = (
        page.locator("#board button").nth(9 * place["row"] + place["col"])
        for place in (board["first_click"], board["mine_cells"][0])
    )
    start.click()
    expect(start).to_have_class("open")
    mine.click()
    expect(page.locator("#message")).to_have_text("You lost.")
    expect(mine).to_have_text("💥")


@pytest.mark.parametrize("spec", OTHER_SPECS)
def test_each_change_gives_a_game(open_game, spec):
    corner = open_game(spec).locator("#board button").first
    corner.click()
    expect(corner).to_have_class("open")
