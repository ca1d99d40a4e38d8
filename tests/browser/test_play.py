"""Each way to play."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.screen import (
    LAPTOP,
    PHONE,
    address,
    audit,
    cell,
    deal,
    link,
    marked,
    open_on_the_server,
    play_by_hints,
    reload,
    says,
    shows,
    start,
    view,
    win,
)
from tests.support import SECRET, client_for


def test_each_difficulty_deals_a_harder_board(visit, embedded):
    page = visit("#mode=no_guess&size=intermediate")
    for level, least, most in (("easy", 0, 0), ("medium", 1, 999), ("hard", 8, 999), ("fiendish", 21, 999)):
        page.select_option("[name=level]", level)
        analysis = deal(page, embedded, (2, 3))["analysis"]
        assert analysis["no_guess"]
        assert least <= analysis["rating"] <= most
        says(page, f"rating {analysis['rating']}", "#facts")


def test_hexagons_are_asked_for_half_the_rating(visit, embedded):
    page = visit("#mode=no_guess&size=beginner&level=hard&shape=hex")
    says(page, "min_rating: 3", "#call")
    assert deal(page, embedded)["analysis"]["rating"] >= 3


def test_a_board_with_a_fixed_start_begins_nowhere_else(visit, small):
    page = visit(link(small))
    cell(page, small["mine_cells"][0]).click()
    says(page, "This board starts at the cell marked ✕.")
    assert set("".join(view(page))) == {"?"}


def test_a_forgiving_game_is_won_by_guessing_only_when_forced(visit, embedded):
    page = visit("#mode=forgiving&size=custom&width=5&height=5&mines=12")
    open_on_the_server(page, (0, 0))
    play_by_hints(page, embedded, 12)
    says(page, "You won!")
    page.click("text=Review the game")
    says(page, "Move 1 of", "#place")
    assert "needless" not in page.text_content("#summary")
    assert "%" not in page.text_content("#summary .chips")


def test_a_held_game_follows_a_move_made_elsewhere(visit, embedded):
    page = visit("#mode=forgiving&size=expert")
    open_on_the_server(page, (4, 4))
    first, second = [(row, text.index("?")) for row, text in enumerate(view(page)) if "?" in text][:2]
    flag = {"action": "flag", "row": first[0], "col": first[1]}
    embedded.post(f"/v1/games/{address(page).removeprefix('#game=')}/moves", json={"after": 1, "moves": [flag]})
    shows(page, first, "F")
    cell(page, second).click(button="right")
    shows(page, second, "F")


def test_a_game_that_a_site_made_for_its_player_is_opened_by_its_id(visit, embedded_site):
    request = {"daily": {"series": "matched", "difficulty": "expert"}, "player": "<i>7</i>"}
    page = visit(f"#game={embedded_site.post('/v1/games', json=request).json()['id']}")
    says(page, re.compile(r"Daily, \d+ \w+ \d{4}, for <i>7</i>"), "#title")
    open_on_the_server(page, *marked(page, "start"))
    expect(page.locator("#hint")).to_be_disabled()


def test_an_earlier_day_can_be_picked(visit, embedded):
    page = visit("#mode=daily&size=beginner")
    page.fill("[name=date]", "2999-01-01")
    says(page, "Pick a day from 2020-01-01 to 20", "#date-mistake")
    page.fill("[name=date]", "2026-01-02")
    says(page, "Daily, 2 Jan 2026", "#title")
    win(start(page), embedded.get("/v1/daily/2026-01-02?difficulty=beginner&mode=no_guess").json())
    page.select_option("[name=kind]", "ranked")
    says(page, "open for practice")
    win(start(page), embedded.get("/v1/daily/2026-01-02?difficulty=beginner&series=ranked").json())


def test_the_ranked_daily_is_one_attempt_with_no_help(visit, embedded):
    page = visit("#mode=daily&kind=ranked&size=beginner")
    says(page, re.compile(r"Ranked daily, \d+ \w+ \d{4}"), "#title")
    open_on_the_server(page, *marked(page, "start"))
    for control in ("#hint", "#chances", "#new-game"):
        expect(page.locator(control)).to_be_disabled()
    before = view(page)
    reload(page)
    assert view(page) == before
    assert play_by_hints(page, embedded, 10) == 0
    for _ in range(2):
        says(page, "You won!")
        says(page, "sealed until the day ends")
        reload(page)
    assert marked(visit(address(page)), "start"), "The link gave away the player's own game."


def test_a_guest_who_reloads_before_the_answer_gets_the_same_attempt(visit, proxy):
    page = visit(at=proxy.url)
    requests = []
    page.on("request", lambda request: request.url.endswith("/v1/games") and requests.append(request.post_data_json))
    proxy.fail("unanswered", "/v1/games")
    page.goto("#mode=daily&kind=ranked&size=beginner")
    says(page, "Trying again", "#connection")
    reload(page)
    proxy.mend()
    says(page, "Start at the cell marked")
    [guest] = {request["guest"] for request in requests}
    assert "player" not in requests[0]
    assert guest[:10] not in page.content() + page.url


def test_an_attempt_that_was_begun_under_a_players_name_goes_on(visit, embedded_site):
    """As release 1.2.0 made and stored it."""
    request = {"daily": {"series": "ranked", "difficulty": "beginner"}, "player": "guest-0123456789abc"}
    game = embedded_site.post("/v1/games", json=request).json()
    moves = [{"action": "reveal"} | game["start"]]
    embedded_site.post(f"/v1/games/{game['id']}/moves", json={"after": 0, "moves": moves})
    day = f"#mode=daily&kind=ranked&size=beginner&date={game['daily']['date']}"
    page = visit()
    for name, value in {"player": request["player"], f"game{day}": {"id": game["id"], "moves": moves}}.items():
        page.evaluate(
            "([key, value]) => (localStorage[key] = JSON.stringify(value))", [f"minewright:1:/:{name}", value]
        )
    page.goto(day)
    says(page, "Your one attempt is under way.")
    assert view(page) == embedded_site.get(f"/v1/games/{game['id']}").json()["view"]


def test_behind_a_prefix_and_with_keys_all_works_but_ranked_which_says_why(visit, proxy, stack):
    server = stack.start_api(with_redis=False, daily_secret=SECRET, root_path="/mines", api_keys="a-key-for-the-tests")
    with client_for(server) as proxy.upstream:
        page = visit("#mode=daily&kind=ranked", at=proxy.url)
        says(page, "it takes no guests")
        expect(page.locator("#board")).to_be_hidden()
        page.goto("#mode=forgiving&size=expert")
        assert open_on_the_server(page, (4, 4))["status"] == "playing"
        page.route("**/v1/boards", lambda route: route.continue_(headers={"prefer": "respond-async"}))
        page.goto("#mode=no_guess&size=expert&level=fiendish")
        deal(page, proxy.upstream)
        assert any("/mines/v1/jobs/" in request for request in proxy.seen)
        links = page.locator("a[href], link").evaluate_all("links => links.map(({href}) => href)")
    assert [href for href in links if not href.startswith(proxy.url)] == []
    assert [request for request in proxy.seen if " /mines/" not in request] == []


def test_dark_mode_follows_the_system_until_it_is_chosen(visit):
    def is_dark():
        return int(page.evaluate("getComputedStyle(document.body).backgroundColor").split(",")[1]) < 128

    page = visit(color_scheme="dark")
    assert is_dark()
    page.click("#theme")
    reload(page)
    assert not is_dark()


@pytest.mark.parametrize(("device", "scheme"), [(LAPTOP, "light"), (PHONE, "dark")], ids=["laptop", "phone"])
def test_each_screen_passes_an_accessibility_audit(visit, small, device, scheme):
    page = start(visit(link(small), device, color_scheme=scheme))
    page.click("#chances")
    page.click("#hint")
    expect(page.locator(".step")).to_be_visible()
    audit(page)
    cell(page, small["mine_cells"][0]).click()
    page.click("text=See the lesson")
    expect(page.locator(".step")).to_be_visible()
    audit(page)
    page.click("#tabs a:text-is('Learn')")
    says(page, "must be safe")
    audit(page)
    page.click("#open-help")
    audit(page)
