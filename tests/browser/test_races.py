"""Races, each player in a browser of their own."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.browser.screen import (
    CLIPBOARD,
    LAPTOP,
    PHONE,
    address,
    audit,
    cell,
    click_all,
    copied,
    covered_cells,
    hide,
    in_view,
    marked,
    open_on_the_server,
    play_by_hints,
    reload,
    says,
    skip_ahead,
    view,
)
from tests.plain import boards as plain

TALL_PHONE = PHONE | {"viewport": {"width": 390, "height": 720}}
READY = "text=I\u2019m ready"


def take_seat(page, name):
    page.fill(".naming input", name)
    page.keyboard.press("Enter")


def get_ready(*pages):
    for page in pages:
        page.click(READY)


def win_race(page, client, mines=10, **more):
    says(page, "the clock is running")
    click_all(page, marked(page, "start"))
    expect(page.locator("#game")).not_to_have_attribute("data-status", "ready")
    play_by_hints(page, client, mines, **more)
    says(page, "You won the race!")


def give_up(page):
    page.click("#new-game:text-is('Give up')")
    page.click("text=Yes, give up")
    says(page, "You gave up.")


@pytest.fixture
def new_race(embedded):
    def make(**terms):
        request = {"difficulty": "beginner", "seats": 2, "begin": "ready", "flags_protect": True} | terms
        return embedded.post("/v1/races", json=request).json()

    return make


@pytest.fixture
def seated(visit, new_race):
    """Ann and Bob, who both have a seat."""

    def seat(device=LAPTOP, **terms):
        race = new_race(**terms)
        bob, ann = visit(f"#race={race['id']}", device), visit(f"#race={race['id']}")
        take_seat(ann, "Ann")
        take_seat(bob, "Bob")
        return race, ann, bob

    return seat


def names_in(client, race):
    return [player["name"] for player in client.get(f"/v1/races/{race['id']}").json()["players"]]


def test_a_race_from_its_link_to_its_review_and_the_next(visit, embedded):
    host = visit("#mode=no_guess&size=beginner&level=hard&shape=hex", permissions=CLIPBOARD)
    host.click("text=Race a friend")
    take_seat(host, "<b>Host")
    invitation, to_watch = copied(host, "Copy the link"), copied(host, "Link to watch")
    race = embedded.get(f"/v1/races/{invitation.removeprefix('#race=')}").json()
    assert (race["begin"], race["finish_within"], to_watch) == ("ready", 60, f"#race={race['watch_id']}")
    watcher = visit(to_watch)
    says(watcher, "You are watching a race.")
    guest = visit(invitation, PHONE, color_scheme="dark")
    says(guest, "<b>Host", "#company")
    take_seat(guest, "A\u2028B")
    says(guest, "<b>Host is here.")
    audit(guest)
    get_ready(host, guest)

    says(guest, "the clock is running")
    guest.tap("#board .start")
    says(guest, "The race is on.")
    expect(guest.locator("#hint")).to_be_disabled()
    expect(host.locator(".standings li:not(.own) .state")).to_have_text(re.compile(r"^[1-9]\d?%"))
    before = view(guest)
    reload(guest)
    says(guest, "The race is on.")
    assert view(guest) == before

    win_race(host, embedded, shape={"tiling": "hex"})
    says(host, "when everyone has finished")
    for page in (guest, watcher):
        says(page, "<b>Host won the race.")
    says(guest, re.compile(r"^(1:00|0:\d\d) left"), ".race-clock")
    host.click("#new-game")
    says(host, "to finish, and you can race again", "#notice")
    give_up(guest)
    says(guest, "<b>Host won the race.")
    says(watcher, "Play this board")

    guest.tap("#new-game")
    says(guest, "Waiting for a rival")
    says(guest, "Whoever played with you is invited.")
    says(host, "A new race is waiting for you.")
    host.click("text=Review the game")
    says(host, "Review of a win", "#title")
    host.click("#notice >> text=Join")
    says(guest, "<b>Host is here.")
    assert address(host) == address(guest) != invitation
    says(guest, "Beginner hexagons", "#facts")


def test_a_race_waits_for_a_host_who_has_left_to_send_the_link_and_calls_them(visit, embedded, new_race):
    race = new_race()
    host = visit(f"#race={race['id']}")
    take_seat(host, "Ann")
    says(host, "Waiting for a rival")
    expect(host.locator(READY)).to_have_count(0)
    hide(host)
    guest = visit(address(host))
    take_seat(guest, "Bob")
    get_ready(guest)
    says(guest, "Waiting for Ann to be ready")
    expect(host).to_have_title(re.compile("Bob is here."))
    assert embedded.get(f"/v1/races/{race['id']}").json()["starts_at"] is None

    hide(host, False)
    expect(host).to_have_title("Race · Minewright")
    hide(guest)
    get_ready(host)
    expect(guest).to_have_title(re.compile("The race is on."))


def test_waiting_can_be_cancelled_and_the_one_who_stays_is_asked_again(seated, embedded):
    race, ann, bob = seated()
    get_ready(ann)
    says(ann, "Waiting for Bob")
    bob.click("#more >> text=Leave")
    says(bob, "Open any cell to start.")
    says(ann, "Waiting for a rival")
    assert names_in(embedded, race) == ["Ann"]
    bob.go_back()
    take_seat(bob, "Rob")
    get_ready(bob)
    says(ann, "Rob is here. Are you ready?")


def test_a_reload_keeps_a_seat_that_is_being_taken_and_a_second_tab_shares_it(visit, embedded, proxy, new_race):
    race = new_race()
    first = visit(f"#race={race['id']}", at=proxy.url)
    proxy.fail("unanswered", "/players")
    take_seat(first, "Ann")
    says(first, "Trying again", "#connection")
    reload(first)
    second = visit(address(first), beside=first)
    proxy.mend()
    for tab in (first, second):
        says(tab, "Ann (you)", "#company")
    assert names_in(embedded, race) == ["Ann"]
    take_seat(visit(address(first)), "Bob")
    get_ready(second)
    says(first, "Waiting for Bob to be ready")


def test_two_tabs_that_both_ask_get_one_seat(visit, embedded, new_race):
    race = new_race()
    deaf = "addEventListener('storage', (event) => event.stopImmediatePropagation())"
    first = visit(f"#race={race['id']}", before=lambda page: page.context.add_init_script(deaf))
    second = visit(address(first), beside=first)
    for tab, name in ((first, "Ann"), (second, "Anna")):
        take_seat(tab, name)
        says(tab, "Ann (you)", "#company")
    assert names_in(embedded, race) == ["Ann"]


def test_a_rival_who_has_left_shows_as_idle_and_holds_no_one_up(seated, embedded):
    race, ann, bob = seated(finish_within=0.5)
    get_ready(ann, bob)
    says(ann, re.compile(r"^1[45]:\d\d left$"), ".race-clock")
    players = embedded.get(f"/v1/races/{race['id']}").json()["players"]
    [bobs_game] = [player["watch_id"] for player in players if player["name"] == "Bob"]
    bob.goto(f"#watch={bobs_game}")
    says(bob, "Watching Bob", "#title")
    skip_ahead(ann, 120)
    says(ann, re.compile(r"0%, idle [2-9]:\d\d"), ".standings li:not(.own)")
    says(ann, re.compile(r"^(1[0-3]|\d):\d\d left$"), ".race-clock")

    win_race(ann, embedded)
    says(ann, "Review the game")
    says(bob, "Time ran out.")
    says(bob, "Ann won the race.")
    says(bob, "Fewest")
    assert "when everyone has finished" not in bob.text_content("#panel")


def test_a_racers_watcher_gets_the_board_when_the_others_have_finished(seated, visit, embedded):
    race, ann, bob = seated(begin="full")
    win_race(ann, embedded)
    says(bob, "Ann won the race.")
    winner = embedded.get(f"/v1/races/{race['id']}").json()["players"][0]
    ann.goto(f"#watch={winner['watch_id']}")
    says(ann, "The board was cleared!")
    says(ann, "when everyone has finished")
    give_up(bob)
    says(ann, "Review the game")
    late = visit(f"#race={race['id']}")
    late.click("text=Bob\u2019s game")
    says(late, "The game was given up.")


def last_chord(grid, start):
    """A number, a safe cell to flag beside it, and the blanks that a chord on that number will then open last."""
    begun = plain.cascade(grid, start)
    for blank in sorted(place for place in plain.cells_of(grid) if plain.at(grid, place) == "0" and place not in begun):
        opening = plain.cascade(grid, blank)
        edge = {place for place in opening - begun if plain.at(grid, place) != "0"}
        for number in sorted(edge & set(plain.neighbours(grid, blank))):
            if plain.at(grid, number) == "1" and (wrong := edge & set(plain.neighbours(grid, number))):
                return number, min(wrong), {place for place in opening if plain.at(grid, place) == "0"}
    raise AssertionError("Choose another seed.")


def test_a_loser_whose_last_chord_opened_every_safe_cell_stands_below_the_winner(visit, embedded, embedded_site):
    terms = {"difficulty": "beginner", "no_guess": True, "seed": "chord", "first_click": {"row": 4, "col": 4}}
    grid = embedded.post("/v1/boards", json=terms).json()["grid"]
    number, wrong, blanks = last_chord(grid, (4, 4))
    race = embedded_site.post("/v1/races", json=terms | {"seats": 2}).json()
    ann, bob = visit(f"#race={race['id']}"), visit(f"#race={race['id']}")
    take_seat(ann, "Ann")
    take_seat(bob, "Bob")
    says(bob, "the clock is running")
    open_on_the_server(bob, (4, 4))
    click_all(
        bob, [place for place in covered_cells(bob) if plain.at(grid, place) != "*" and place not in {wrong, *blanks}]
    )
    expect(bob.locator("#board .pending")).to_have_count(0)
    cell(bob, wrong).click(button="right")
    cell(bob, number).click()
    says(bob, "You hit a mine.")
    win_race(ann, embedded)
    expect(bob.locator(".standings li")).to_have_text([re.compile("Ann.*✓"), re.compile("Bob.*out at 100%")])
    says(bob, "Ann won the race.")


@pytest.mark.parametrize("device", [TALL_PHONE, PHONE], ids=["390x720", "360x640"])
def test_on_a_phone_beginner_needs_no_scrolling_and_nothing_covers_the_start(seated, device):
    _, ann, bob = seated(device)
    says(bob, "Are you ready?")
    in_view(bob, "#board, #more button")
    bob.clock.set_fixed_time(time.time())  # which holds the countdown
    get_ready(ann, bob)
    on_top = """(cell) => {
      const {x, y, width, height} = cell.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2) === cell;
    }"""
    places = []
    for words in ("Starting in", "the clock is running"):
        says(bob, words)
        in_view(bob, "#board, #message, .race-clock, .standings li")
        assert bob.locator("#board .start").evaluate(on_top)
        places.append(bob.locator("#board").bounding_box())
        bob.clock.set_fixed_time(time.time() + 4)
    assert places[0] == places[1]
