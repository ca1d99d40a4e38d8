"""The game, played in headless Chromium."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import minewright
from tests.plain import boards as plain
from tests.support import click_of, examples, skip_unless_required

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        skip_unless_required("the browser tests need Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser, embedded):
    pages, errors = [], []

    def open_page(path="/", **options):
        pages.append(browser.new_page(base_url=str(embedded.base_url), **options))
        pages[-1].on("pageerror", lambda error: errors.append(error))
        pages[-1].goto(path)
        expect(pages[-1].locator("#message")).not_to_be_empty()
        return pages[-1]

    yield open_page
    for page in pages:
        page.close()
    assert not errors


def cell(page, place):
    return page.locator("#cell-{}-{}".format(*place))


def start(page, place):
    with page.expect_response("**/v1/boards") as answer:
        cell(page, place).click()
    expect(cell(page, place)).to_have_attribute("data-shows", "0")
    return answer.value.json()


def chordable(board):
    """An opened number with a covered safe neighbour, its mines, and those neighbours."""
    opened = plain.cascade(board.grid, tuple(board.first_click))
    for number in sorted(opened):
        covered = set(plain.neighbours(board.grid, number)) - opened
        mines = {near for near in covered if plain.at(board.grid, near) == "*"}
        if covered - mines:
            return number, mines, covered - mines
    raise AssertionError("Choose another seed.")


def test_hints_alone_win_a_no_guess_game(visit):
    page = visit()
    page.select_option("[name=difficulty]", "beginner")
    page.select_option("[name=logic]", "exact")
    board = start(page, (2, 3))
    assert (click_of(board), board["spec"]["logic"]) == ((2, 3), "exact")
    while page.locator("#hint").is_enabled():
        page.click("#hint")
        expect(page.locator("#steps li").last).to_contain_text("safe")
        page.locator(".safe").first.click()
    expect(page.locator("#message")).to_have_text("You won!")
    for figure in (f"3BV{board['analysis']['bbbv']}", "3BV percentile", "3BV/s", "Efficiency"):
        expect(page.locator("#figures")).to_contain_text(figure)
    assert page.get_attribute("#share", "href") == f"/#board={board['id']}"


def test_a_share_link_a_chord_the_overlay_and_a_loss(visit):
    board = minewright.generate("expert", no_guess=True, seed="browser")
    page = visit(f"/#board={board.id}")
    expect(page.locator(".start")).to_have_id("cell-8-15")
    cell(page, (0, 0)).click()
    expect(cell(page, (0, 0))).to_have_attribute("data-shows", "?")
    page.click(".start")

    number, mines, safe = chordable(board)
    for mine in mines:
        cell(page, mine).click(button="right")
    expect(page.locator("#mines-left")).to_have_text(str(99 - len(mines)))
    cell(page, number).click()
    for near in safe:
        expect(cell(page, near)).to_have_attribute("data-shows", plain.at(board.grid, near))

    page.click("#chances")
    expect(page.locator(".chance").first).to_have_text(re.compile(r"\d+"))
    page.click("#hint")
    expect(page.locator(".clue").first).to_be_visible()
    cell(page, board.mine_cells[0]).click()
    expect(page.locator("#message")).to_contain_text("A safe cell existed")
    expect(page.locator(".exploded")).to_have_count(1)


def test_a_forced_guess_is_called_one(visit, embedded):
    board = embedded.post("/v1/analysis", json={"board": ["..*", "..."], "first_click": {"row": 0, "col": 0}}).json()
    page = visit(f"/#board={board['id']}")
    page.click(".start")
    cell(page, (0, 2)).click()
    expect(page.locator("#message")).to_contain_text("No cell was safe")


def test_the_daily_by_keyboard(visit, embedded):
    page = visit()
    page.select_option("[name=mode]", "daily_no_guess")
    daily = embedded.get("/v1/daily?difficulty=intermediate&mode=no_guess").json()
    expect(page.locator("#message")).to_contain_text(daily["date"])
    page.locator("#board").press("Space")
    expect(page.locator(".cell:not([data-shows='?'])")).to_have_count(daily["analysis"]["first_click_opens"])
    mine = daily["mine_cells"][0]
    keys = ["ArrowUp"] * 16 + ["ArrowLeft"] * 16 + ["ArrowDown"] * mine["row"] + ["ArrowRight"] * mine["col"]
    for key in (*keys, "f"):
        page.keyboard.press(key)
    expect(cell(page, mine.values())).to_have_attribute("data-shows", "F")


def test_touch_at_phone_width(visit):
    board = minewright.generate("expert", no_guess=True, seed="browser")
    page = visit(f"/#board={board.id}", viewport={"width": 360, "height": 700}, has_touch=True, is_mobile=True)
    page.tap(".start")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    first, second = (cell(page, mine) for mine in board.mine_cells[:2])
    first.dispatch_event("pointerdown", {"pointerType": "touch", "bubbles": True})
    expect(first).to_have_attribute("data-shows", "F")
    page.tap("#flag-mode")
    second.tap()
    expect(second).to_have_attribute("data-shows", "F")


def test_a_202_is_polled_and_a_refusal_is_shown_as_text(visit):
    page = visit("/#board=<img src=x>")
    expect(page.locator("#message")).to_contain_text("'<img src=x>' is damaged")
    page.select_option("[name=difficulty]", "custom")
    page.fill("[name=mines]", "999")
    page.press("[name=mines]", "Tab")
    cell(page, (5, 5)).click()
    expect(page.locator("#message")).to_contain_text("mines must be a whole number from 0 to 271")

    page.set_extra_http_headers({"Prefer": "respond-async"})
    page.select_option("[name=difficulty]", "expert")
    assert start(page, (5, 5))["status"] in ("queued", "running")


@pytest.mark.parametrize("recipe", examples("js"), ids=["no-guess game", "daily challenge"])
def test_the_recipes_in_the_manual_run(visit, embedded, recipe):
    page = visit()
    with page.expect_console_message() as logged:
        page.evaluate(f"async () => {{ {recipe.replace('localhost:8000', embedded.base_url.netloc.decode())} }}")
    assert re.fullmatch(r"0 playing .*safe.*|\d{4}-\d\d-\d\d \S+Z false", logged.value.text)
