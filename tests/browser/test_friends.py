"""Playing together and watching, each player in a browser of their own."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.screen import (
    CLIPBOARD,
    PHONE,
    address,
    audit,
    cell,
    click_all,
    copied,
    covered_cells,
    marked,
    open_on_the_server,
    play_by_hints,
    says,
    shows,
    skip_ahead,
    view,
)


def held(client, page):
    return client.get(f"/v1/games/{address(page).partition('=')[2]}").json()


def new_game(client, **terms):
    request = {"difficulty": "intermediate", "no_guess": True, "flags_protect": True} | terms
    return f"#together={client.post('/v1/games', json=request).json()['id']}"


def flag(page, place):
    cell(page, place).click(button="right")


def test_two_play_one_board_while_a_third_watches(visit, embedded):
    host = visit("#mode=no_guess&size=beginner&level=hard", permissions=CLIPBOARD)
    host.click("text=Play together")
    says(host, "Playing together", "#title")
    friend = visit(copied(host, "Link to play"), PHONE)
    watcher = visit(copied(host, "Link to watch"))
    says(watcher, "Waiting for the first move")
    assert address(host).partition("=")[2] not in watcher.url

    open_on_the_server(host, (4, 4))
    shows(friend, (4, 4), "0")
    friend.fill(".naming input", "<i>Friend")
    place, other = covered_cells(host)[:2]
    friend.tap("#flag-mode")
    cell(friend, place).tap()
    for page in (host, watcher):
        shows(page, place, "F")
    says(host, "Last move: <i>Friend", "#company")
    audit(friend)

    cell(watcher, other).click(button="right")
    shows(watcher, other, "?")
    skip_ahead(host, 1)  # long enough to have noticed that flag
    flag(host, place)
    play_by_hints(host, embedded, 10)
    for page in (host, friend, watcher):
        says(page, "The board was cleared!")
        assert view(page) == view(host)


@pytest.mark.parametrize("news", ["is on its way", "has only just come"])
def test_of_two_first_clicks_at_once_the_second_is_passed_over(visit, embedded, proxy, news):
    first = visit(new_game(embedded))
    if news == "is on its way":
        proxy.fail("down", "/events")
    second = visit(address(first), at=proxy.url, before=lambda page: page.clock.set_fixed_time(time.time()))
    open_on_the_server(first, (4, 4))
    if news == "has only just come":
        shows(second, (4, 4), "0")
    click_all(second, covered_cells(first)[-1:])
    shows(second, (4, 4), "0")
    expect(second.locator("#board .pending")).to_have_count(0)
    assert (held(embedded, first)["moves"], view(second)) == (1, view(first))


def test_two_flags_on_one_cell_leave_a_flag_also_from_two_tabs_in_an_outage(visit, embedded, proxy):
    first = visit(new_game(embedded), at=proxy.url)
    open_on_the_server(first, (4, 4))
    second = visit(address(first), beside=first)
    shared, other, lifted = covered_cells(first)[:3]
    proxy.fail("down")
    # Each tab's first flag leaves at once, and the rest wait behind it.
    for tab, places in ((first, [shared, other]), (second, [shared, other, lifted, lifted])):
        for place in places:
            flag(tab, place)
    proxy.mend()
    first.wait_for_function("() => !Object.keys(localStorage).some((name) => name.includes('unsent'))")
    game = held(embedded, first)
    assert [game["view"][row][col] for row, col in (shared, other, lifted)] == ["F", "F", "?"]
    for tab in (first, second):
        expect(tab.locator("#mines-left")).to_have_text("38")


def test_a_flag_can_be_lifted_before_it_is_answered(visit, embedded, proxy):
    page = visit(new_game(embedded), at=proxy.url)
    open_on_the_server(page, (4, 4))
    proxy.fail("down", "/moves")
    for place in covered_cells(page)[:1] * 2:
        flag(page, place)
    with page.expect_response(lambda response: response.url.endswith("/moves") and response.json()["moves"] == 3):
        proxy.mend()
    assert held(embedded, page)["mines_left"] == 40


def test_a_new_game_invites_the_partner_and_keeps_its_terms_whoever_starts_it(visit, embedded):
    host = visit(new_game(embedded, difficulty="expert", min_rating=15))
    guest = visit(address(host), PHONE)
    for starter, partner in ((guest, host), (host, guest)):
        old = address(starter)
        open_on_the_server(host, (4, 4))
        starter.click("#new-game")
        starter.click("text=Yes, end it")
        says(partner, "The game was given up.")
        says(partner, "A new game is waiting for you.")
        click_all(partner, [(0, 0)])  # which was still meant for the old game
        partner.click("#notice >> text=Join")
        for page in (host, guest):
            says(page, "Open any cell to start.")
        assert address(partner) == address(starter) != old
    board = embedded.get(f"/v1/games/{old.removeprefix('#together=')}").json()["result"]["board"]
    analysis = embedded.get(f"/v1/boards/{board}").json()["analysis"]
    assert analysis["no_guess"]
    assert analysis["rating"] >= 15


def test_a_forgiving_game_whose_link_is_copied_is_played_together_from_then_on(visit):
    host = visit("#mode=forgiving&size=expert", permissions=CLIPBOARD)
    open_on_the_server(host, (4, 4))
    friend = visit(copied(host, "Link to play"))
    says(host, "Playing together", "#title")
    host.click("#new-game")
    host.click("text=Yes, end it")
    friend.click("#notice >> text=Join")
    says(friend, "any guess that could be safe is safe")


def test_a_move_made_before_news_of_anothers_loses_neither(visit, embedded, proxy):
    game = embedded.post("/v1/games", json={"difficulty": "expert"}).json()
    proxy.fail(502, "/events")  # at which an EventSource would stop for good
    page = visit(f"#together={game['id']}", at=proxy.url)
    open_on_the_server(page, (4, 4))
    (row, col), own = covered_cells(page)[:2]
    embedded.post(
        f"/v1/games/{game['id']}/moves", json={"after": 1, "moves": [{"action": "flag", "row": row, "col": col}]}
    )
    cell(page, own).click(button="right")
    shows(page, (row, col), "F")
    shows(page, own, "F")
    says(page, "Trying again", "#connection")
    proxy.mend()
    flag(visit(address(page)), (row, col))
    shows(page, (row, col), "?")
    expect(page.locator("#connection")).to_be_hidden()


def test_the_watcher_of_a_sealed_game_is_told_its_progress_alone(visit, embedded):
    player = visit("#mode=daily&kind=ranked&size=intermediate", permissions=CLIPBOARD)
    expect(player.locator("text=Link to play")).to_have_count(0)
    watcher = visit(copied(player, "Link to watch"))
    progress = open_on_the_server(player, *marked(player, "start"))["progress"]
    says(watcher, f"{int(100 * progress)}% is cleared. The board is hidden")
    assert set("".join(view(watcher))) == {"?"}


def test_a_mine_that_costs_a_life_shows_and_the_review_knows_of_it(visit, embedded, small):
    game = embedded.post("/v1/games", json={"board": small["id"], "lives": 2}).json()
    page = visit(f"#game={game['id']}")
    first, second = small["mine_cells"][:2]
    for place in (small["first_click"], first):
        open_on_the_server(page, place)
    shows(page, first, "K")
    expect(page.locator("#mines-left")).to_have_text("9")
    open_on_the_server(page, second)
    page.click("text=See the lesson")
    says(page, "Lost at move 3.", "#summary")
    shows(page, first, "K")
