"""The address names what is on screen, and the game survives."""

from playwright.sync_api import expect

from tests.browser.screen import (
    CLIPBOARD,
    address,
    cell,
    deal,
    link,
    loaded,
    marked,
    pair,
    reload,
    says,
    shows,
    start,
    view,
    win,
)


def test_a_game_and_its_settings_survive_a_reload_and_the_reference(visit, embedded):
    page = visit()
    page.select_option("[name=size]", "beginner")
    page.select_option("[name=level]", "hard")
    reload(page)
    says(page, "No guessing, hard", "#title")
    board = deal(page, embedded)
    cell(page, board["mine_cells"][0]).click(button="right")
    expect(page.locator("#timer")).not_to_have_text("0")
    before = view(page)

    def back_from_the_reference(page):
        page.click("header a:text-is('API')")
        page.wait_for_url("**/docs*", wait_until="commit")
        page.go_back()

    for leave in (reload, back_from_the_reference, lambda page: (page.goto("./healthz"), page.goto("./"))):
        leave(page)
        assert (view(loaded(page)), address(page)) == (before, link(board))
        assert [page.input_value(f"[name={name}]") for name in ("size", "level")] == ["beginner", "hard"]
        assert page.text_content("#mines-left") == "9"
        assert page.text_content("#timer") != "0"


def test_a_started_game_has_a_link_that_opens_in_another_browser(visit, embedded):
    page = visit("#mode=classic&size=intermediate")
    deal(page, embedded, (2, 3))
    other = visit(address(page))
    expect(other.locator("#board .start")).to_have_id("cell-2-3")
    assert view(start(other)) == view(page)


def test_a_daily_has_an_address_and_stays_the_daily(visit, embedded):
    daily = embedded.get("/v1/daily?difficulty=intermediate&mode=no_guess").json()
    page = visit()
    page.click("#tabs a:text-is('Daily')")
    before = view(start(page))
    assert address(page) == f"#daily=no_guess&size=intermediate&date={daily['date']}"
    reload(page)
    says(page, "Daily, ", "#title")
    assert view(page) == before == view(start(visit(address(page))))


def test_a_classic_daily_keeps_the_mine_that_its_first_click_moved(visit, embedded):
    mine = embedded.get("/v1/daily/2026-01-01?difficulty=beginner").json()["mine_cells"][-1]
    moved = embedded.get("/v1/daily/2026-01-01", params={"difficulty": "beginner"} | mine).json()
    page = visit("#mode=daily&kind=classic&size=beginner&date=2026-01-01")
    cell(page, mine).click()
    shows(page, mine, moved["grid"][mine["row"]][mine["col"]])
    reload(page)
    other = visit(address(page))
    assert marked(other, "start") == {pair(mine)}
    assert view(start(other)) == view(page)
    win(page, moved)


def test_a_game_in_two_tabs_keeps_the_moves_of_both(visit, expert):
    older = start(visit(link(expert)))
    newer = visit(link(expert), beside=older)
    first, second = expert["mine_cells"][:2]
    cell(newer, first).click(button="right")
    shows(older, first, "F")
    cell(older, second).click(button="right")
    reload(newer)
    assert "".join(view(newer)).count("F") == 2


def test_a_tab_leads_back_to_its_game(visit, embedded):
    page = visit("#mode=classic&size=expert")
    deal(page, embedded)
    before = view(page)
    page.click("#tabs a:text-is('Learn')")
    says(page, "must be safe")
    reload(page)
    page.click("#tabs a:text-is('Classic')")
    says(page, "Open every cell")
    assert view(page) == before


def test_the_result_survives_its_own_link_and_a_reload(visit, small):
    page = start(visit(link(small), permissions=CLIPBOARD))
    win(page, small)
    time = page.text_content("#figure-time")
    page.click("#copy")
    says(page, "Link copied.")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.endswith(f"/{link(small)}")
    for again in (lambda: page.goto(copied), page.reload):
        again()
        says(page, "You won!")
        assert page.text_content("#figure-time") == time
    page.click("text=Play it again")
    win(start(page), small)


def test_back_returns_to_the_game_that_a_new_one_replaced(visit, small):
    page = start(visit(link(small)))
    before = view(page)
    for replace in (lambda: page.click("#new-game"), lambda: page.select_option("[name=size]", "expert")):
        replace()
        says(page, "Open any cell")
        page.go_back()
        says(page, "Shared board", "#title")
        assert view(page) == before


def test_a_screen_that_is_being_left_does_not_rename_the_next(visit):
    leave = """async () => {
      const {rename} = await import("./static/address.js");
      location.hash = "#learn=1-2&example=1";
      rename("#mode=classic");
    }"""
    page = visit()
    page.evaluate(leave)
    says(page, "The 1-2 pattern", "#title")


def test_a_game_that_the_server_holds_survives_a_reload(visit):
    page = visit("#mode=forgiving&size=expert")
    cell(page, (4, 4)).click()
    shows(page, (4, 4), "0")
    before = view(page)
    reload(page)
    assert view(page) == before == view(visit(address(page)))


def test_a_stored_ranked_game_gets_its_review_once_the_day_is_over(visit, embedded):
    """This also pins the stored form."""
    board = embedded.get("/v1/daily/2026-01-02?difficulty=beginner&series=ranked").json()
    day = "#mode=daily&kind=ranked&size=beginner&date=2026-01-02"
    moves = [{"action": "reveal"} | place for place in (board["first_click"], board["mine_cells"][0])]
    record = {"id": "long expired", "beganAt": 1767312000000, "moves": moves, "seconds": 4.5}
    page = visit()
    page.evaluate("([key, game]) => (localStorage[key] = JSON.stringify(game))", [f"minewright:1:/:game{day}", record])
    page.goto(day)
    says(page, "4.5 s", "#figure-time")
    page.click("text=See the lesson")
    says(page, "Move 2 of 2", "#place")


def test_a_reviews_link_keeps_its_meaning(visit, coin_toss):
    page = visit(f"#review={coin_toss['id']}&seconds=2.500&clicks=3&moves=0000000700li&move=4")
    says(page, "The game was won.")
    says(page, "1 forced guess.", "#summary")


def test_the_page_plays_where_storage_is_refused(visit, small):
    refuse = "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('No', 'SecurityError'); }})"
    page = start(visit(link(small), before=lambda page: page.add_init_script(refuse)))
    page.click("#theme")
    win(page, small)
