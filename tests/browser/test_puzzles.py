"""The Puzzle tab."""

import pytest
from playwright.sync_api import expect

from tests.browser.screen import (
    PHONE,
    address,
    audit,
    cell,
    click_all,
    covered_cells,
    in_view,
    marked,
    reload,
    says,
    shows,
    view,
)

EASY = "#puzzle=easy&shape=square&side=7&seed=abcdefgh"


@pytest.fixture(scope="module")
def solution(embedded):
    puzzle = embedded.post("/v1/puzzles", json={"width": 7, "height": 7, "logic": "single", "seed": "abcdefgh"}).json()
    rows = puzzle["solution"]
    return {symbol: [(row, col) for row in range(7) for col in range(7) if rows[row][col] == symbol] for symbol in "*S"}


def test_a_puzzle_has_a_link_keeps_its_marks_and_is_solved_by_its_hints(visit):
    page = visit("#mode=classic&shape=hex")
    page.click("#tabs a:text-is('Puzzle')")
    page.select_option("[name=side]", "7")
    says(page, "7×7", "#facts")
    clues = view(page)
    assert view(visit(address(page))) == clues
    while page.get_attribute("#game", "data-status") == "playing":
        page.click("#hint")
        expect(page.locator(".step")).to_be_visible()
        safe, mined = marked(page, "safe"), marked(page, "mined")
        click_all(page, safe)
        for mine in mined:
            cell(page, mine).click(button="right")
    reload(page)
    says(page, "Solved!")
    page.click("text=Start again")
    assert view(page) == clues


def test_marks_are_made_by_touch_and_keys_and_a_wrong_one_is_found(visit, solution):
    page = visit(EASY, PHONE, color_scheme="dark")
    mine = solution["*"][0]
    cell(page, mine).tap()
    shows(page, mine, "S")
    page.tap("#hint")
    says(page, "A mark is wrong.")
    assert marked(page, "wrong-dot") == {mine}
    audit(page)
    for key, symbol in (("f", "F"), ("f", "?"), ("Space", "S"), ("Space", "?")):
        page.press("#board", key)
        shows(page, mine, symbol)

    says(page, "Hold a cell to flag it.")
    page.tap("#flag-mode")
    says(page, "a tap flags a cell")
    click_all(page, [solution["S"][0], *solution["*"][1:]])
    says(page, "Something is wrong.")
    click_all(page, [solution["S"][0], mine])
    says(page, "Solved!")


def test_each_wrong_mark_stays_shown_until_it_is_lifted(visit, solution):
    page = visit(EASY)
    first, *others = solution["*"][:3]
    click_all(page, [first, *others])
    page.click("#hint")
    says(page, "3 marks are wrong.")
    click_all(page, [first, solution["S"][0]])
    says(page, "2 marks are wrong.")
    assert marked(page, "wrong-dot") == set(others)
    click_all(page, others)
    says(page, "Find every mine.")


def test_a_puzzle_can_be_started_again_part_way_and_that_undone(visit, solution):
    page = visit(EASY, PHONE)
    clues = view(page)
    click_all(page, solution["S"][:2])
    begun = view(page)
    in_view(page, "text=Start again")
    page.tap("text=Start again")
    assert view(page) == clues
    page.tap("text=Bring my marks back")
    assert view(page) == begun


def test_a_puzzle_prints_as_its_clues_and_then_its_solution(visit):
    page = visit(EASY, before=lambda page: page.add_init_script("print = () => console.log('printing')"))
    click_all(page, covered_cells(page)[:1])
    with page.expect_console_message(lambda message: message.text == "printing"):
        page.click("#print")
    page.emulate_media(media="print")
    expect(page.locator("#board")).to_be_hidden()
    expect(page.locator("#sheet svg:visible")).to_have_count(2)
    says(page, "Find 14 mines.", "#sheet")
    assert page.pdf().count(b"/Type /Page\n") == 2
