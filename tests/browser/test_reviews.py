"""Reviews."""

import re
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import expect

from tests.browser.screen import address, cell, link, marked, pair, reload, safe_cells, says, start, view, win
from tests.plain import boards as plain
from tests.plain import replay_files
from tests.support import click_of

DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  for (const type of ["dragover", "drop"]) {
    document.querySelector("main").dispatchEvent(new DragEvent(type, {dataTransfer, bubbles: true, cancelable: true}));
  }
}"""


def test_a_review_steps_through_a_lost_game_to_its_lesson(visit, embedded, small):
    page = visit(link(small))
    views = [view(page), view(start(page))]
    flagged, hit = small["mine_cells"][:2]
    cell(page, flagged).click(button="right")
    views.append(view(page))
    cell(page, hit).click()
    page.click("text=See the lesson")

    moves = [{"action": "reveal"} | small["first_click"], {"action": "flag"} | flagged, {"action": "reveal"} | hit]
    review = embedded.post("/v1/reviews", json={"board": small["id"], "moves": moves}).json()
    last = review["lesson"]["steps"][-1]
    says(page, "This move lost the game.", "#message")
    assert marked(page, "exploded") == {pair(hit)}
    says(page, last["text"], ".step")
    assert (marked(page, "played"), marked(page, "clue")) == ({pair(hit)}, set(map(pair, last["clues"])))
    assert view(page) == views[2]

    page.keyboard.press("ArrowLeft")
    says(page, "A flag set or lifted.")
    assert view(page) == views[1]
    page.wait_for_url("**&move=2")
    assert view(visit(address(page))) == views[1], "The link holds the whole game, and the move."
    page.click("#earlier")
    assert (view(page), marked(page, "played")) == (views[0], {click_of(small)})
    page.click("#summary .chip")
    says(page, "Move 3 of 3", "#place")
    page.click("#later")
    assert marked(page, "exploded") == {pair(hit)}


def test_clicks_are_compared_with_the_fewest_which_can_be_watched(visit, embedded, small):
    fewest = embedded.get(f"/v1/boards/{small['id']}?include=min_clicks").json()["analysis"]["min_clicks"]["clicks"]
    page = start(visit(link(small)))
    win(page, small)
    expect(page.locator("#figure-clicks")).to_have_text(str(1 + len(safe_cells(small))))
    expect(page.locator("#figure-fewest")).to_have_text(str(fewest))
    page.click("text=Watch the fewest clicks")
    says(page, "Move 1 of", "#place")
    assert marked(page, "played") == {click_of(small)}
    shown = int(page.get_attribute("#slider", "max"))
    assert shown in (fewest, fewest + 1)
    says(page, f"{shown} clicks win this board")
    page.keyboard.press("End")
    says(page, "The game was won.")


def test_zini_stands_in_for_the_fewest_clicks_and_says_so(visit, proxy, small):
    proxy.fail(404, "min_clicks")
    page = start(visit(link(small), at=proxy.url))
    win(page, small)
    says(page, "%", "#figure-efficiency")
    expect(page.locator("#figure-fewest")).to_have_text(f"≈{small['analysis']['zini']}")
    says(page, "the ZiNi estimate")


def test_a_replay_file_is_dropped_or_picked_and_a_bad_one_loses_nothing(visit, small):
    page = start(visit(link(small)))
    win(page, small)
    before = view(page)
    for content, why in (
        (b"Not a replay.", "not a whole replay"),
        (b"", "It is empty."),
        (b"{}", "not a whole replay"),
    ):
        page.evaluate(DROP, ["<b>notes.txt", list(content)])
        says(page, "<b>notes.txt could not be reviewed.", "#notice")
        says(page, why, "#notice")
        assert "--data-binary" not in page.text_content("#panel")
    says(page, "You won!")
    assert view(page) == before

    page.evaluate(DROP, ["game.avf", list(replay_files.avf())])
    says(page, "Move 1 of 5", "#place")
    reload(page)
    says(page, "Review of a win", "#title")
    says(page, "0.7", "#figure-time")
    page.keyboard.press("End")
    assert view(page) == [row.replace("*", "F") for row in replay_files.GRID]
    page.go_back()
    says(page, "Shared board", "#title")
    with page.expect_file_chooser() as chooser:
        page.click("#open-file")
    chooser.value.set_files({"name": "game.rmv", "mimeType": "application/octet-stream", "buffer": replay_files.rmv()})
    says(page, "Move 1 of 5", "#place")


def review_link(board, places, **more):
    moves = "".join(np.base_repr((row * 256 + col) * 3, 36).lower().zfill(4) for row, col in places)
    return "#" + urlencode({"review": board["id"], **more, "clicks": len(places), "moves": moves, "move": len(places)})


def test_a_forced_guess_gives_one_risk_for_the_cell_and_the_time_is_exact(visit, coin_toss):
    page = visit(review_link(coin_toss, [(0, 0), (0, 2)], seconds=0.515))
    says(page, "another cell, the orange one, which was no safer.", ".step")
    assert re.findall(r"[\d.]+%", page.text_content("#more")) == ["50%"]
    says(page, "Lost at move 2.", "#summary")
    expect(page.locator("#figure-time")).to_have_text("0.515 s")


def test_every_guess_is_listed(visit, expert):
    guesses = [place for place in safe_cells(expert) if place[1] < 4 and plain.at(expert["grid"], place) != "0"]
    page = visit(review_link(expert, [click_of(expert), *guesses[:12]]))
    expect(page.locator("#summary .chip").nth(5)).to_be_visible()
    assert page.locator("#summary .chips").evaluate("list => list.scrollHeight <= list.clientHeight")
