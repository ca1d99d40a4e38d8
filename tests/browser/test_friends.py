"""Races, playing together and watching, each player in a browser of their own."""

from playwright.sync_api import expect

from tests.browser.screen import (
    CLIPBOARD,
    PHONE,
    address,
    audit,
    cell,
    copied,
    covered_cells,
    in_view,
    marked,
    open_on_the_server,
    play_by_hints,
    reload,
    says,
    shows,
    view,
)


def take_seat(page, name):
    page.fill(".naming input", name)
    page.keyboard.press("Enter")


def test_a_race_from_its_link_to_its_review(visit, embedded):
    host = visit("#mode=no_guess&size=intermediate&level=easy&shape=hex", permissions=CLIPBOARD)
    host.click("text=Race a friend")
    take_seat(host, "<b>Host")
    guest = visit(copied(host, "Copy the link"), PHONE, color_scheme="dark")
    says(guest, "<b>Host", "#company")
    audit(guest)
    take_seat(guest, "Guest")
    says(host, "Starting in")
    expect(host.locator("#countdown")).to_be_visible()
    for page in (host, guest):
        says(page, "the clock is running")
    assert marked(host, "start") == marked(guest, "start")

    host.keyboard.press("Space")
    host.keyboard.press("n")
    says(host, "The race is on.")
    expect(guest.locator(".standings li:not(.own) .state")).not_to_have_text("0%")
    expect(host.locator("#hint")).to_be_disabled()
    guest.tap("#board .start")
    says(guest, "The race is on.")
    reload(guest)
    says(guest, "The race is on.")
    assert view(guest) == view(host)
    in_view(guest, ".standings li, #message")
    audit(guest)

    late = visit(address(host))
    says(late, "Every seat is taken.")
    play_by_hints(host, embedded, 40, shape={"tiling": "hex"})
    says(host, "You won the race!")
    says(host, "when everyone has finished")
    says(guest, "✓", "#company")
    guest.tap("#new-game")
    guest.tap("text=Yes, give up")
    says(guest, "You gave up.")
    says(late, "<b>Host won the race.")
    host.click("text=Review the game")
    says(host, "Review of a win", "#title")


def test_two_play_one_board_while_a_third_watches(visit, embedded):
    host = visit("#mode=no_guess&size=intermediate", permissions=CLIPBOARD)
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
    cell(host, place).click(button="right")
    play_by_hints(host, embedded, 40)
    for page in (host, friend, watcher):
        says(page, "The board was cleared!")
        assert view(page) == view(host)


def test_a_move_made_before_news_of_anothers_loses_neither(visit, embedded, proxy):
    game = embedded.post("/v1/games", json={"difficulty": "expert"}).json()
    proxy.fail("down", "/events")
    page = visit(f"#together={game['id']}", at=proxy.url)
    open_on_the_server(page, (4, 4))
    (row, col), own = covered_cells(page)[:2]
    embedded.post(
        f"/v1/games/{game['id']}/moves", json={"after": 1, "moves": [{"action": "flag", "row": row, "col": col}]}
    )
    cell(page, own).click(button="right")
    shows(page, (row, col), "F")
    shows(page, own, "F")
    proxy.mend()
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
