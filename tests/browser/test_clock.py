"""A game's time, and the speed that is worked out from it."""

import pytest
from playwright.sync_api import expect

from tests.browser.screen import cell, click_all, hide, link, open_on_the_server, safe_cells, says, shows, start

# The page's clock then stands still, except where a test sets `seconds`.
OWN_CLOCK = "performance.now = () => 1000 * (window.seconds ?? 0)"


def with_own_clock(page):
    page.add_init_script(OWN_CLOCK)


def figure(page, name):
    return page.locator(f"#figure-{name}")


def test_a_second_tab_never_sets_the_clock_back(visit, expert):
    older = start(visit(link(expert), before=with_own_clock))
    older.evaluate("seconds = 40")
    hide(older)
    newer = visit(link(expert), beside=older, before=with_own_clock)
    expect(newer.locator("#timer")).to_have_text("40")
    older.evaluate("seconds = 70")
    cell(newer, expert["mine_cells"][0]).click(button="right")
    shows(older, expert["mine_cells"][0], "F")
    for tab in (newer, older):
        expect(tab.locator("#timer")).to_have_text("70")


@pytest.mark.parametrize("is_held", [False, True], ids=["in the browser", "on the server"])
def test_a_board_won_by_its_first_click_has_no_time_and_no_speed(visit, embedded, is_held):
    board = embedded.post("/v1/analysis", json={"board": ["...", "...", "..*"], "first_click": {"row": 0, "col": 0}})
    game = embedded.post("/v1/games", json={"board": board.json()["id"]}).json()
    page = visit(f"#game={game['id']}" if is_held else link(board.json()))
    cell(page, (0, 0)).click()
    for title in ("Shared", "Review of a win"):
        says(page, title, "#title")
        expect(figure(page, "efficiency")).to_have_text("100%")
        assert [figure(page, name).text_content() for name in ("time", "speed")] == ["–", "–"]
        if title == "Shared":
            page.click("text=Review the game")


def test_a_result_and_its_review_give_one_time_and_one_speed(visit, small):
    page = start(visit(link(small), before=with_own_clock))
    page.evaluate("seconds = 0.0504")  # so short that rounding it changes the speed
    click_all(page, safe_cells(small))
    says(page, "You won!")
    speed = f"{small['analysis']['bbbv'] / 0.05:.2f}"
    expect(figure(page, "speed")).to_have_text(speed)
    page.click("text=Review the game")
    says(page, "Review of a win", "#title")
    expect(figure(page, "speed")).to_have_text(speed)
    expect(figure(page, "time")).to_have_text("0.05 s")


def test_so_do_those_of_a_game_that_the_server_holds(visit, embedded, small):
    page = visit(f"#game={embedded.post('/v1/games', json={'board': small['id']}).json()['id']}")
    open_on_the_server(page, small["first_click"])
    click_all(page, safe_cells(small))
    says(page, "Review the game")
    shown = [figure(page, name).text_content() for name in ("time", "speed")]
    page.click("text=Review the game")
    says(page, "Review of a win", "#title")
    assert "–" not in shown
    assert [figure(page, name).text_content() for name in ("time", "speed")] == shown
