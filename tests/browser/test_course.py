"""The course, as a beginner takes it."""

import re

from playwright.sync_api import expect

from tests.browser.screen import PHONE, audit, cell, click_all, covered_cells, in_view, marked, pair, reload, says, view
from tests.plain import boards as plain


def last_step(page, client):
    """The step of the lesson on screen."""
    says(page, "must be safe")
    rows = view(page)
    mines = int(re.search(r"(\d+) mines? left", page.text_content("#facts"))[1]) + "".join(rows).count("F")
    return client.post("/v1/hints", json={"view": rows, "mines": mines}).json()["steps"][-1]


def numbers_of(page, step):
    return [int(plain.at(view(page), pair(clue))) for clue in step["clues"]]


def test_each_pattern_comes_plain_and_then_from_a_real_game_and_the_course_ends(visit, embedded):
    patterns = embedded.get("/v1/patterns").json()["patterns"]
    page = visit()
    page.click("#tabs a:text-is('Learn')")
    for number, pattern in enumerate(patterns, 1):
        says(page, f"Lesson {number} of {len(patterns)}", "#facts")
        says(page, pattern["text"])
        step = last_step(page, embedded)
        assert (step["pattern"], step["needs"]) == (pattern["name"], numbers_of(page, step))
        assert not marked(page, "safe")
        click_all(page, step["safe"])
        page.click("text=Find it in a real game")

        step = last_step(page, embedded)
        lit = marked(page, "clue")
        assert lit == set(map(pair, step["clues"])) or step["rule"] == "count"
        reduced = {
            pair(clue): (shown, need)
            for clue, shown, need in zip(step["clues"], numbers_of(page, step), step["needs"], strict=True)
            if shown != need and pair(clue) in lit
        }
        assert marked(page, "reduced") == set(reduced)
        for shown, need in reduced.values():
            says(page, f"{shown} − {shown - need} = {need}")
        expect(page.locator("#lessons .tick")).to_have_count(number - 1)
        click_all(page, step["safe"])
        if len(step["safe"]) == 1:
            says(page, "not luck")
            page.click("text=Another example")
            click_all(page, last_step(page, embedded)["safe"])
        expect(page.locator("#lessons .tick")).to_have_count(number)
        page.press("#panel .primary", "Enter")
        expect(page.locator("#board:focus, #panel:focus")).to_have_count(1)
    says(page, "You have finished the course!")
    page.click("text=Play a hard board")
    says(page, "No guessing, hard", "#title")


def test_a_wrong_answer_gets_its_reason_on_the_board(visit, embedded):
    page = visit("#learn=1-2-1")
    mine = last_step(page, embedded)["mined"][0]
    cell(page, mine).click()
    says(page, "That cell is a mine.")
    assert pair(mine) in marked(page, "mined")
    assert marked(page, "clue")

    page.goto("#learn=1-1")
    says(page, "1-1", "#title")
    cell(page, (1, 0)).click()
    says(page, "That cell could be a mine.")
    supposed, rows = marked(page, "supposed"), view(page)
    assert (1, 0) in supposed
    assert len(marked(page, "clue")) == 2
    for clue in marked(page, "clue"):
        assert len(supposed & set(plain.neighbours(rows, clue))) == int(plain.at(rows, clue))
    page.click("text=Try again")
    assert not marked(page, "supposed")


def test_a_shown_answer_a_second_try_and_one_lucky_cell_do_not_count(visit, embedded):
    page = visit("#learn=1-2-1&example=2")
    step = last_step(page, embedded)
    (only,) = step["safe"]
    cell(page, only).click()
    says(page, "not luck")
    reload(page)
    page.click("text=Show me")
    reload(page)
    click_all(page, last_step(page, embedded)["safe"])
    says(page, "Now try one with no help.")

    page.click("text=Another example")
    step = last_step(page, embedded)
    cell(page, step["mined"][0]).click()
    page.click("text=Try again")
    click_all(page, step["safe"])
    says(page, "Now try one with no help.")
    page.goto("#learn=end")
    says(page, "7 lessons to go.")


def test_any_cell_that_must_be_safe_is_a_right_answer(visit, embedded):
    page = visit("#learn=1-1&example=2")
    step = last_step(page, embedded)
    safe = embedded.get("/v1/patterns/1-1?seed=2").json()["hint"]["safe"]
    other = {"row": 8, "col": 5}
    assert other in safe and other not in step["safe"]
    cell(page, other).click()
    says(page, "Right! One more")
    expect(page.locator("#panel")).to_have_attribute("data-tone", "won")
    assert marked(page, "safe") == set(map(pair, step["safe"])), "The pattern is shown all the same."


def test_the_mine_count_shows_the_numbers_that_use_up_the_mines(visit):
    page = visit("#learn=mine-count", PHONE)
    for example in (1, 2, 3, 7):  # the position with the seed 7 has no such numbers
        page.goto(f"#learn=mine-count&example={example}")
        page.click("text=Show me")
        says(page, re.compile("uses? up"), ".step")
        rows, covered, lit = view(page), set(covered_cells(page)), marked(page, "clue")
        near = [place for clue in lit for place in plain.neighbours(rows, clue)]
        counted = [place for place in near if place in covered]
        assert sorted(counted) == sorted(marked(page, "counted")), "No cell is counted twice."
        needed = sum(int(plain.at(rows, clue)) for clue in lit) - sum(plain.at(rows, place) == "F" for place in near)
        says(page, f", {needed} mine", "#facts")
        assert marked(page, "safe") == covered - set(counted)
        in_view(page, "#scroller, #cell-0-0, #board > :last-child")


def test_the_course_ends_on_a_picture_of_each_pattern(visit, embedded):
    page = visit("#learn=end")
    expect(page.locator(".recap a:has(.clue):has(.safe)")).to_have_count(
        len(embedded.get("/v1/patterns").json()["patterns"])
    )
    expect(page.locator("#frame")).to_be_hidden()
    audit(page)
    page.click(".recap >> text=Hole")
    says(page, "must be safe")
    expect(page.locator(".recap")).to_have_count(0)
