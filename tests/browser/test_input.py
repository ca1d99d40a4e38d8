"""Mouse, touch, keys and screen readers. Touches go through the browser's own gesture recognition."""

import re

from playwright.sync_api import expect

from tests.browser.screen import (
    PHONE,
    address,
    cell,
    chordable,
    click_all,
    in_view,
    link,
    marked,
    middle,
    pair,
    says,
    shows,
    start,
    view,
)
from tests.plain import boards as plain
from tests.support import click_of


def fingers(page):
    session = page.context.new_cdp_session(page)

    def touch(kind, *points):
        listed = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": listed})

    return touch


def covered_near_the_start(board):
    opened = plain.cascade(board["grid"], click_of(board))
    row, col = click_of(board)
    return min(set(plain.cells_of(board["grid"])) - opened, key=lambda at: abs(at[0] - row) + abs(at[1] - col))


def test_a_hold_flags_and_so_does_a_tap_with_flag_on(visit, expert):
    page = start(visit(link(expert), PHONE))
    touch, place = fingers(page), covered_near_the_start(expert)
    touch("Start", middle(page, place))
    expect(page.locator("[data-held]")).to_have_count(1)
    touch("End")
    shows(page, place, "F")
    page.tap("#flag-mode")
    shows(page, place, "F")
    cell(page, place).tap()
    shows(page, place, "?")


def test_a_hold_that_drifts_still_flags(visit, small):
    page = start(visit(link(small), PHONE))
    touch, place = fingers(page), covered_near_the_start(small)
    x, y = middle(page, place)
    touch("Start", (x - 6, y))
    touch("Move", (x + 6, y))
    expect(page.locator("[data-held]")).to_have_count(1)
    touch("End")
    shows(page, place, "F")


def test_nothing_that_the_panel_says_moves_the_board_or_its_buttons(visit, expert):
    page = visit(link(expert), PHONE | {"viewport": {"width": 390, "height": 720}})

    def places():
        return [page.locator(selector).bounding_box() for selector in ("#hint", "#scroller")]

    before = places()
    start(page).tap("#hint")
    expect(page.locator(".step")).to_be_visible()
    assert places() == before
    click_all(page, expert["mine_cells"][:1])
    says(page, "See the lesson")
    assert places() == before


def test_nothing_is_played_behind_the_help(visit, expert):
    page = start(visit(link(expert)))
    before, corner = view(page), middle(page, (0, 0))
    assert before[0][0] == "?"
    page.click("#open-help")
    page.keyboard.press("n")
    page.mouse.click(*corner)
    expect(page.locator("#help")).to_be_hidden()
    assert (view(page), address(page)) == (before, link(expert))


def test_a_day_can_be_typed(visit):
    page = visit("#mode=daily&size=beginner", locale="en-US")
    page.focus("[name=date]")
    page.keyboard.type("01122026", delay=300)  # slower than the page's clock ticks
    says(page, "Daily, 12 Jan 2026", "#title")


def test_a_button_that_goes_hands_on_the_focus(visit, small):
    page = start(visit(link(small)))
    cell(page, small["mine_cells"][0]).click()
    page.press("text=Play it again", "Enter")
    says(page, "Start at the cell")
    expect(page.locator("#board")).to_be_focused()
    page.goto("#learn=1-1")
    page.press("text=Show me", "Enter")
    expect(page.locator("#panel .primary")).to_be_focused()
    page.keyboard.press("Enter")
    says(page, "must be safe")
    expect(page.locator("#board")).to_be_focused()


def test_resting_before_a_pan_or_pinching_plants_no_flag(visit, expert):
    page = start(visit(link(expert), PHONE))
    touch, before, place = fingers(page), view(page), covered_near_the_start(expert)
    scrolled = page.evaluate("scroller.scrollLeft")
    x, y = middle(page, place)
    touch("Start", (x, y))
    expect(page.locator("[data-held]")).to_have_count(1)
    for step in range(1, 6):
        touch("Move", (x - 12 * step, y))
    page.wait_for_timeout(200)
    touch("End")
    assert page.evaluate("scroller.scrollLeft") > scrolled

    for spread in (0, 12):
        x, y = middle(page, place)
        touch("Start", (x, y))
        touch("Start", (x, y), (x + 30, y - 90))
        page.wait_for_timeout(500)
        for step in range(1, 6):
            touch("Move", (x, y + spread * step), (x + 30, y - 90 - spread * step))
        touch("End")
    assert page.evaluate("visualViewport.scale") > 1
    assert view(page) == before


def test_every_way_to_chord_is_one_click(visit, small):
    number, mines, safe = chordable(small)
    ways = [
        "down:left down:right up:right up:left",
        "down:left down:right up:left up:right",
        "down:right down:left up:right up:left",
        "down:right down:left up:left up:right",
        "down:middle up:middle",
        "down:left up:left",
    ]
    page = visit(link(small))
    for way in ways:
        start(page)
        for mine in mines:
            cell(page, mine).click(button="right")
        page.mouse.move(*middle(page, number))
        for step in way.split():
            direction, button = step.split(":")
            getattr(page.mouse, direction)(button=button)
        for near in safe:
            shows(page, near, plain.at(small["grid"], near))
        cell(page, next(mine for mine in small["mine_cells"] if pair(mine) not in mines)).click()
        expect(page.locator("#figure-clicks"), way).to_have_text(str(len(mines) + 3))
        page.click("text=Play it again")


def test_the_first_click_after_typing_a_size_counts(visit):
    page = visit("#mode=classic")
    page.select_option("[name=size]", "custom")
    for name, value in (("width", "12"), ("mines", "30")):
        page.locator(f"[name={name}]").select_text()
        page.keyboard.type(value)
    says(page, "12×14, 30 mines", "#facts")
    page.mouse.click(*middle(page, (5, 5)), delay=100)
    shows(page, (5, 5), "0")


def test_a_wrong_size_is_explained_beside_its_field(visit):
    page = visit("#mode=classic&size=custom&width=20&height=14&mines=50")
    for name, limit, right, wrong in (
        ("mines", 271, "50", ["abc", "", "272", "-1", "1.5", "1e1"]),
        ("width", 255, "20", ["999", "0"]),
        ("height", 255, "14", ["256"]),
    ):
        field = page.locator(f"[name={name}]")
        for value in wrong:
            field.fill(value)
            expect(field).to_have_accessible_description(f"Use a whole number from 1 to {limit}.")
            expect(field).to_have_value(value)
            expect(page.locator("#board")).to_be_hidden()
            field.fill(right)
            expect(page.locator(f"#{name}-mistake")).to_be_empty()
    in_view(visit("#mode=classic&size=custom&width=999", PHONE), "#width-mistake")


def test_a_phone_shows_which_ways_the_board_scrolls(visit, expert, small):
    page = visit(link(expert), PHONE)
    in_view(page, "#more-left, #more-right, #board .start")
    page.evaluate("scroller.scrollLeft = 0")
    expect(page.locator("#more-left")).to_be_disabled()
    expect(page.locator("#more-right")).to_be_enabled()
    page.goto(link(small))
    expect(page.locator(".edge:visible")).to_have_count(0)
    page.tap("#show-options")
    for size in ("intermediate", "beginner", "expert"):
        page.select_option("[name=size]", size)
        expect(page.locator("#more-right")).to_be_visible(visible=size != "beginner")


def test_h_and_n_work_while_a_button_has_the_focus(visit, expert):
    page = start(visit(link(expert)))
    page.click("#flag-mode")
    page.keyboard.press("h")
    expect(page.locator(".step")).to_be_visible()
    page.focus("#hint")
    page.keyboard.press("N")
    says(page, "Open any cell")


def test_the_board_keeps_the_focus_when_a_daily_starts_over(visit):
    page = start(visit("#mode=daily&size=expert"))
    page.keyboard.press("n")
    expect(page.locator("#board .start")).to_be_visible()
    page.keyboard.press("Space")
    says(page, "Open every cell")


def test_a_game_by_keys_is_announced(visit, small):
    page = visit(link(small))
    expect(page.locator("#board .start")).to_have_accessible_name("start here")
    page.locator("#board").press("Space")
    page.keyboard.press("h")
    expect(page.locator("#board .safe").first).to_have_accessible_name("safe")
    expect(page.locator("#board .mined").first).to_have_accessible_name("certain mine")
    expect(page.locator("#board .clue").first).to_have_accessible_name(re.compile(r"^\d, number to look at"))
    assert page.get_attribute("#board", "aria-activedescendant") in {
        f"cell-{row}-{col}" for row, col in marked(page, "safe")
    }

    mine, other = small["mine_cells"][:2]
    for key in ["ArrowUp"] * 9 + ["ArrowLeft"] * 9 + ["ArrowDown"] * mine["row"] + ["ArrowRight"] * mine["col"] + ["f"]:
        page.keyboard.press(key)
    expect(cell(page, mine)).to_have_accessible_name(re.compile("^flagged"))
    page.keyboard.press("p")
    expect(page.locator(".chance").first).to_have_accessible_name(re.compile(r"^\d+% chance of a mine"))
    for key in ("f", "Enter"):
        page.keyboard.press(key)
    expect(cell(page, mine)).to_have_accessible_name("exploded mine")
    expect(cell(page, other)).to_have_accessible_name("mine")
