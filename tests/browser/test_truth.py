"""The page says only what is true."""

import datetime
import re

from playwright.sync_api import expect

from tests.browser.screen import (
    address,
    cell,
    covered_cells,
    in_view,
    link,
    marked,
    open_on_the_server,
    safe_cells,
    says,
    start,
    view,
    win,
)
from tests.support import click_of


def test_a_shared_board_is_labelled_by_what_it_needs(visit, coin_toss, small):
    page = visit("#mode=no_guess")
    page.goto(link(coin_toss))
    says(page, "Shared board, needs a guess", "#title")
    expect(page.locator("#tabs [aria-current]")).to_have_count(0)
    expect(page.locator("[name=level]")).to_be_hidden()
    page.goto(link(small))
    says(page, "Shared board, no guessing", "#title")


def test_a_daily_that_fails_to_load_leaves_nothing_to_play(visit, proxy, embedded):
    page = visit("#mode=classic&size=beginner", at=proxy.url)
    proxy.fail("down", "/daily")
    page.goto("#mode=daily&size=beginner")
    says(page, "Trying again", "#connection")
    expect(page.locator("#board")).to_be_hidden()
    proxy.mend()
    win(start(page), embedded.get("/v1/daily?difficulty=beginner&mode=no_guess").json())


def test_past_midnight_a_daily_keeps_its_date_and_offers_the_next(visit, embedded):
    today = embedded.get("/v1/daily?difficulty=beginner").json()
    midnight = datetime.datetime.fromisoformat(today["starts_at"])
    yesterday = (midnight - datetime.timedelta(hours=12)).date()
    page = visit(
        f"#mode=daily&kind=classic&size=beginner&date={yesterday}",
        before=lambda page: page.clock.set_fixed_time(midnight - datetime.timedelta(minutes=1)),
    )
    expect(page.locator("#newer")).to_be_hidden()
    page.clock.set_fixed_time(midnight + datetime.timedelta(minutes=1))
    expect(page.locator("#newer")).to_be_visible()
    with page.expect_response(f"**/v1/daily/{yesterday}?*"):
        cell(page, (4, 4)).click()
    says(page, re.compile(rf"^Classic daily, {yesterday.day} {yesterday:%b}\w* {yesterday.year}$"), "#title")
    page.click("#newer")
    expect(page.locator("[name=date]")).to_have_value(today["date"])


def test_with_the_odds_on_only_safe_cells_are_green(visit, embedded, expert):
    page = start(visit(link(expert)))
    page.click("#chances")
    page.click("#hint")
    expect(page.locator(".chance").first).to_be_visible()
    expect(page.locator("#board .safe").first).to_be_visible()
    greens = """cells => {
      const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
      return cells.filter((cell) => {
        pen.fillStyle = getComputedStyle(cell).backgroundColor;
        pen.fillRect(0, 0, 1, 1);
        const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
        return green > red && green > blue;
      }).map(({dataset}) => ({row: Number(dataset.row), col: Number(dataset.col)}));
    }"""
    safe = embedded.post("/v1/hints", json={"view": view(page), "mines": 99}).json()["safe"]
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert page.locator("#board .cell").evaluate_all(greens) == safe


def test_a_damaged_link_says_so_and_opens_no_board(visit, small):
    whole = link(small)
    damaged = [
        *(whole[:-3], f"{whole})", "#board=", "#board=<img src=x>", "#board=import", "#board=..", "#boa", "#%"),
        *("#mode=constructor", "#mode=classic&size=huge", "#mode=daily&date=2026-1", "#mode=daily&date=2026-02-31"),
        *("#learn=1-9-1", "#learn=1-1&example=x", f"#fewest={small['id'][:-1]}", f"#review={small['id']}"),
        *(f"#review={small['id']}&clicks=2&moves=0000", f"#review={small['id']}&clicks=1&moves=zzzz"),
        *("#mode=daily&kind=classic&size=expert&dat", "#mode=daily&date=", "#mode=classic&shape=he"),
        *("#puzzle=easy&shape=hex&side=10&seed=abcd", "#puzzle=easy", "#daily=classic&start=x&date=2026-01-01"),
    ]
    words = dict.fromkeys(damaged, "This link is damaged or cut short. Ask for it again, and copy all of it.") | {
        "#game=nothing": "This game has expired, or its link is damaged.",
        "#watch=nothing": "This game has expired, or its link is damaged.",
        "#race=nothing": "This race has expired, or its link is damaged.",
        "#mode=daily&date=2999-01-01": "That day's board is not out yet.",
        "#mode=daily&date=1999-01-01": "There is no daily for that day.",
    }
    page = visit(damaged[0])
    for bad, message in words.items():
        page.goto(bad)
        expect(page.locator("#message"), bad).to_have_text(message)
        expect(page.locator("#board")).to_be_hidden()
        assert address(page).startswith(bad[:4])
        page.evaluate("document.querySelector('#message').textContent = ''")
    page.click("text=Play a new game")
    says(page, "Open any cell")


def test_a_dailys_link_is_refused_wherever_it_is_cut(visit):
    page = visit("#mode=daily&kind=classic&size=beginner&date=2026-01-01")
    cell(page, (4, 4)).click()
    page.wait_for_url("**start=4-4*")
    whole = address(page)
    for length in range(2, len(whole)):
        page.evaluate("link => (message.textContent = '', location.hash = link)", whole[:length])
        expect(page.locator("#message"), whole[:length]).to_contain_text("cut short")


def test_a_forgiving_game_quotes_no_risk_that_it_lacks_and_says_when_it_forgave(visit, embedded):
    forced = {"board": ["..*.*", "....."], "first_click": {"row": 0, "col": 0}}
    board = embedded.post("/v1/analysis", json=forced).json()
    game = embedded.post("/v1/games", json={"board": board["id"], "guesses": "forgive"}).json()
    page = visit(f"#game={game['id']}")
    open_on_the_server(page, (0, 0))
    page.click("#chances")
    expect(page.locator("#board .chance")).to_have_text(["0"] * len(covered_cells(page)))
    page.click("#hint")
    says(page, "The guess will be forgiven", ".step")
    assert "%" not in page.text_content("#more")
    open_on_the_server(page, (0, 2))
    says(page, "That guess was forgiven.")


def test_a_search_that_fails_advises_the_way_that_helps(visit):
    page = visit()
    refusal = {"status": 422, "json": {"status": 422, "code": "search_exhausted", "detail": "Lower min_rating."}}
    page.route("**/v1/boards", lambda route: route.fulfill(**refusal), times=2)
    for mines, advice in ((1, "an easier difficulty, or more mines."), (80, "a larger board or fewer mines.")):
        page.goto(f"#mode=no_guess&level=hard&size=custom&width=10&height=10&mines={mines}")
        says(page, f"{mines} mine", "#facts")
        cell(page, (4, 4)).click()
        says(page, advice, "#notice")


def test_a_game_that_is_gone_is_told_of_in_a_players_words(visit, embedded):
    page = visit("#mode=forgiving&size=expert")
    open_on_the_server(page, (4, 4))
    embedded.delete(f"/v1/games/{address(page).removeprefix('#game=')}")
    cell(page, covered_cells(page)[0]).click(button="right")
    expect(page.locator("#notice")).to_have_text("The server no longer has this game.")


def test_every_click_counts_in_efficiency(visit, small):
    page = start(visit(link(small)))
    blank, mine = click_of(small), small["mine_cells"][0]
    for place, button in ((blank, "left"), (blank, "left"), (blank, "right"), (mine, "right"), (mine, "left")):
        cell(page, place).click(button=button)
    win(page, small)
    clicks = 1 + 5 + len(safe_cells(small))
    expect(page.locator("#figure-clicks")).to_have_text(str(clicks))
    expect(page.locator("#figure-efficiency")).to_have_text(f"{int(100 * small['analysis']['bbbv'] / clicks + 0.5)}%")


def test_a_link_that_cannot_be_copied_is_shown(visit, small):
    page = visit(link(small))
    for clipboard in ("{writeText: () => Promise.reject(new DOMException('No', 'NotAllowedError'))}", "undefined"):
        page.evaluate(f"Object.defineProperty(navigator, 'clipboard', {{value: {clipboard}, configurable: true}})")
        page.click("#copy")
        says(page, "would not copy")
        expect(page.locator("#notice input")).to_have_value(page.url)
        in_view(page, "#notice input")
        page.reload()


def test_a_loss_is_called_a_guess_only_if_it_was_one(visit, coin_toss, small):
    page = start(visit(link(coin_toss)))
    cell(page, (0, 2)).click()
    says(page, "A forced guess, with a 50% chance of a mine: no cell was safe.")
    assert not marked(page, "safe")
    page.goto(link(small))
    cell(start(page), small["mine_cells"][0]).click()
    says(page, re.compile("A needless guess|A blunder"))
    assert marked(page, "safe")
