"""Messages are on screen, on a laptop and on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.screen import LAPTOP, PHONE, SIDEWAYS, cell, click_all, in_view, link, marked, says, start, view, win

# Plays by hints inside the page, which is far quicker, and gives the hints whose words or cells were cut off.
PLAY_BY_HINTS = """async () => {
  const one = (selector) => document.querySelector(selector);
  const isWithin = (inner, outer) => {
    const [small, large] = [inner, outer].map((element) => element.getBoundingClientRect());
    return small.top >= large.top - 1 && small.left >= large.left - 1
      && small.right <= Math.min(large.right, innerWidth) + 1
      && small.bottom <= Math.min(large.bottom, innerHeight) + 1;
  };
  const hidden = [];
  let [hints, acrossAnEdge] = [0, 0];
  for (; !one("#hint").disabled; hints++) {
    one("#hint").click();
    while (!one(".step")) await new Promise((resolve) => setTimeout(resolve, 2));
    const words = ["#message", ".step"].every((selector) => isWithin(one(selector), one("#panel")));
    const cells = [...document.querySelectorAll("#board :is(.safe, .clue)")];
    const shown = cells.filter((cell) => isWithin(cell, one("#scroller")));
    const isWhole = shown.length === cells.length;
    const isOffered = one(".unseen button") && shown.some((cell) => cell.matches(".safe"));
    if (!words || !(isWhole || isOffered)) hidden.push(one(".step").textContent);
    acrossAnEdge += isWhole && ["0", "15"].every((col) => cells.some((cell) => cell.dataset.col === col));
    for (const cell of [...document.querySelectorAll("#board .safe")]) {
      for (const type of ["mousedown", "mouseup"]) cell.dispatchEvent(new MouseEvent(type, {bubbles: true}));
    }
  }
  return {hints, hidden, acrossAnEdge};
}"""


@pytest.mark.parametrize(
    ("device", "size"),
    [(LAPTOP, "expert"), (PHONE, "intermediate"), (SIDEWAYS, "intermediate")],
    ids=["laptop", "phone", "sideways"],
)
def test_every_hint_of_a_hard_game_and_the_win_are_in_view(visit, embedded, device, size):
    spec = {"difficulty": size, "min_rating": 25, "seed": "browser"}
    page = start(visit(link(embedded.post("/v1/boards", json=spec).json()), device))
    played = page.evaluate(PLAY_BY_HINTS)
    assert played["hints"] > 20
    assert played["hidden"] == []
    says(page, "You won!")
    says(page, "Not one guess")
    in_view(page, "#message, #figure-time")
    assert page.evaluate("document.documentElement.scrollWidth") == device["viewport"]["width"]


def test_a_hint_across_the_edge_of_a_torus_shows_the_cells_on_both_sides(visit, embedded):
    spec = {"difficulty": "intermediate", "no_guess": True, "shape": {"wrap": "both"}, "seed": "browser"}
    page = start(visit(link(embedded.post("/v1/boards", json=spec).json()), PHONE))
    played = page.evaluate(PLAY_BY_HINTS)
    assert played["hidden"] == []
    assert played["acrossAnEdge"] > 0
    for key in ("ArrowLeft", "ArrowUp"):
        before = page.get_attribute("#board", "aria-activedescendant")
        for _ in range(16):
            page.press("#board", key)
        assert page.get_attribute("#board", "aria-activedescendant") == before, "The keys go round too."


def test_on_a_phone_a_review_shows_the_losing_move_and_then_its_lesson_however_far_off(visit, embedded, expert):
    page = start(visit(link(expert), PHONE))
    hint = embedded.post("/v1/hints", json={"view": view(page), "mines": 99}).json()
    click_all(page, [max(expert["mine_cells"], key=lambda mine: abs(mine["col"] - hint["safe"][0]["col"]))])
    page.tap("text=See the lesson")
    expect(page.locator("text=Show what was known")).to_be_visible()
    says(page, "This move lost the game.", "#message")
    in_view(page, "#board .exploded")
    page.tap("text=Show what was known")
    says(page, "safe", "#message")
    in_view(page, ".step, #board .safe, #board .clue")
    page.tap("text=Back to the move")
    in_view(page, "#board .exploded")


def test_a_win_draws_flags_and_a_loss_draws_mines(visit, small):
    page = start(visit(link(small)))
    win(page, small)
    assert view(page) == [row.replace("*", "F") for row in small["grid"]]
    assert (marked(page, "mine"), page.text_content("#mines-left")) == (set(), "0")
    page.click("text=Play it again")
    cell(start(page), small["mine_cells"][0]).click()
    assert len(marked(page, "mine")) == small["mines"]


def test_a_long_search_shows_progress_and_can_be_stopped(visit, embedded):
    # Four mines can never be fiendish, so the search would use its whole budget.
    page = visit("#mode=no_guess&level=fiendish&size=custom&width=9&height=9&mines=4", PHONE)
    with page.expect_response("**/v1/boards") as accepted:
        cell(page, (4, 4)).click()
    says(page, "Searching for a board…")
    says(page, re.compile(r"\d+ seconds? so far"))
    in_view(page, "#message, #panel progress")
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        page.click("text=Stop")
    expect(page.locator("#message")).to_have_text("Open any cell to start.")
    assert embedded.get(accepted.value.headers["location"]).status_code == 404
