"""The course, as a beginner takes it."""

import re

from playwright.sync_api import expect

from tests.browser.screen import cell, click_all, marked, pair, reload, says, view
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
        reduced = {
            pair(clue): (shown, need)
            for clue, shown, need in zip(step["clues"], numbers_of(page, step), step["needs"], strict=True)
            if shown != need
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
