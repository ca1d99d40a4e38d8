"""The result comes at once, and the figures when the server is back."""

import signal

import pytest
from playwright.sync_api import expect

from tests.browser.screen import (
    address,
    cell,
    covered_cells,
    link,
    marked,
    open_on_the_server,
    reload,
    safe_cells,
    says,
    shows,
    start,
    view,
    win,
)
from tests.support import SECRET


def test_a_game_ends_while_the_server_hangs_or_is_stopped(visit, stack, small):
    server = stack.start_api(with_redis=False, daily_secret=SECRET)
    won, lost = (start(visit(link(small), at=server.url)) for _ in range(2))

    server.child.send_signal(signal.SIGSTOP)
    win(won, small)
    expect(won.locator("#figure-clicks")).to_have_text(str(1 + len(safe_cells(small))))
    says(won, "Waiting for the server", "#connection")

    server.stop(signal.SIGKILL)
    cell(lost, small["mine_cells"][0]).click()
    says(lost, "You hit a mine.")
    says(lost, "cannot be reached. Trying again", "#connection")
    assert [page.text_content("#figure-efficiency") for page in (won, lost)] == ["–", "–"]

    stack.start_api(with_redis=False, daily_secret=SECRET, port=server.url.rpartition(":")[2])
    for page in (won, lost):
        says(page, "%", "#figure-efficiency")
        expect(page.locator(".verdict")).not_to_be_empty()
        expect(page.locator("#connection")).to_be_hidden()


def test_flags_and_mines_are_drawn_with_nothing_more_from_the_server(visit, proxy, small):
    page = start(visit(link(small), at=proxy.url))
    proxy.fail("down")
    proxy.seen.clear()
    flagged, hit, other = small["mine_cells"][:3]
    page.mouse.move(0, 0)
    covered = cell(page, flagged).screenshot(), cell(page, other).screenshot()
    cell(page, flagged).click(button="right")
    cell(page, hit).click()
    assert cell(page, flagged).screenshot() != covered[0]
    assert cell(page, other).screenshot() != covered[1]
    assert not [request for request in proxy.seen if "/static/" in request and "icon.svg" not in request]


def test_odds_go_with_their_position_and_come_back(visit, proxy, embedded, expert):
    page = start(visit(link(expert), at=proxy.url))
    page.click("#chances")
    expect(page.locator(".chance").first).to_be_visible()
    proxy.fail("down")
    cell(page, safe_cells(expert)[0]).click()
    says(page, "Trying again", "#connection")
    assert not marked(page, "chance")
    proxy.mend()
    expect(page.locator(".chance").first).to_be_visible()
    hint = embedded.post("/v1/hints", json={"view": view(page), "mines": 99}).json()
    assert marked(page, "no-chance") == {(safe["row"], safe["col"]) for safe in hint["safe"]}


def test_a_first_click_and_a_hint_wait_for_the_server(visit, proxy):
    page = visit("#mode=classic&size=expert", at=proxy.url)
    for ask, answer in ((cell(page, (4, 4)), "#cell-4-4[data-shows='0']"), (page.locator("#hint"), ".step")):
        proxy.fail(502)
        ask.click()
        says(page, "The server is unavailable. Trying again", "#connection")
        proxy.mend()
        expect(page.locator(answer)).to_be_visible()


def test_a_job_that_is_lost_is_asked_for_again(visit, proxy):
    page = visit("#mode=no_guess&size=expert&level=fiendish", at=proxy.url)
    page.route("**/v1/boards", lambda route: route.continue_(headers={"prefer": "respond-async"}), times=1)
    proxy.fail(404, "/jobs/", times=1)
    cell(page, (4, 4)).click()
    shows(page, (4, 4), "0")
    assert proxy.seen.count("POST /mines/v1/boards") == 2


def test_a_held_move_whose_answer_is_lost_is_made_once(visit, proxy, embedded):
    page = visit("#mode=forgiving&size=expert", at=proxy.url)
    cell(page, (4, 4)).click()
    shows(page, (4, 4), "0")
    first, second = [(row, text.index("?")) for row, text in enumerate(view(page)) if "?" in text][:2]
    proxy.fail("unanswered")
    for place in (first, second):
        cell(page, place).click(button="right")
        shows(page, place, "F")
    says(page, "Trying again", "#connection")
    with page.expect_response(lambda response: response.url.endswith("/moves") and response.json()["moves"] == 3):
        proxy.mend()
    held = embedded.get(f"/v1/games/{address(page).removeprefix('#game=')}").json()
    assert (held["moves"], held["mines_left"], held["view"]) == (3, 97, view(page))


def test_moves_made_in_an_outage_outlast_a_reload_and_are_made_once(visit, proxy, embedded):
    page = visit("#mode=forgiving&size=expert", at=proxy.url)
    open_on_the_server(page, (4, 4))
    places = covered_cells(page)[:5]
    proxy.fail("unanswered", "/moves")  # so the first of them is made, though the page cannot know it
    for place in places:
        cell(page, place).click(button="right")
    says(page, "Trying again", "#connection")
    before = view(page)
    reload(page)
    assert view(page) == before
    with page.expect_response(lambda response: response.url.endswith("/moves") and response.json()["moves"] == 6):
        proxy.mend()
    held = embedded.get(f"/v1/games/{address(page).removeprefix('#game=')}").json()
    assert (held["moves"], held["mines_left"], held["view"]) == (6, 94, before)


@pytest.mark.parametrize(("status", "code"), [(429, "busy"), (503, "unavailable")])
def test_the_client_retries_a_proxys_html_refusal(visit, proxy, status, code):
    page = visit(at=proxy.url)
    ask = """async (retries) => {
      const {connect} = await import("./static/api.js");
      const answer = connect(".", {retries}).presets();
      return answer.then(({tiers}) => tiers[0], ({name, code, status}) => [name, code, status]);
    }"""
    proxy.fail(status, "presets", times=1)
    assert page.evaluate(ask) == "single"
    proxy.fail(status, "presets")
    assert page.evaluate(ask, 0) == ["Problem", code, status]
