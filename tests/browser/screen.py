"""Reading and playing the page as a player would. A place is a (row, col) pair or a cell from the API."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.plain import boards as plain
from tests.support import click_of

LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
SIDEWAYS = PHONE | {"viewport": {"width": 740, "height": 360}}
CLIPBOARD = ["clipboard-read", "clipboard-write"]
_CLICK_ALL = """(places) => places.forEach(([row, col]) => ["mousedown", "mouseup"].forEach((type) =>
  document.getElementById(`cell-${row}-${col}`).dispatchEvent(new MouseEvent(type, {bubbles: true}))))"""


def loaded(page):
    page.wait_for_selector("body[data-controls]")
    page.wait_for_selector("#message:not(:text-is('Loading…')), #connection:not(:empty)")
    return page


def reload(page):
    page.reload()
    loaded(page)


def hide(page, is_hidden=True):
    """As when the player turns to another tab. A headless browser hides none by itself."""
    turn = """(value) => {
      Object.defineProperty(document, "hidden", {value, configurable: true});
      document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.evaluate(turn, is_hidden)


def skip_ahead(page, seconds):
    """Sets the device's clock forward. Its window must be the test's own."""
    page.clock.set_system_time(page.evaluate("Date.now()") / 1000 + seconds)


def link(board):
    return f"#board={board['id']}"


def address(page):
    return page.evaluate("location.hash")


def pair(place):
    return (place["row"], place["col"]) if isinstance(place, dict) else place


def cell(page, place):
    return page.locator("#cell-{}-{}".format(*pair(place)))


def middle(page, place):
    box = cell(page, place).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def shows(page, place, symbol):
    expect(cell(page, place)).to_have_attribute("data-shows", symbol)


def says(page, text, where="#panel"):
    expect(page.locator(where)).to_contain_text(text)


def view(page):
    rows = "rows => rows.map(row => [...row.children].map(cell => cell.dataset.shows).join(''))"
    return page.locator("#board > div").evaluate_all(rows)


def marked(page, name):
    places = "cells => cells.map(({dataset}) => [Number(dataset.row), Number(dataset.col)])"
    return {tuple(place) for place in page.locator(f"#board .{name}").evaluate_all(places)}


def start(page):
    page.click("#board .start")
    expect(page.locator("#board .start")).to_have_count(0)
    return page


def click_all(page, places):
    """Far quicker than the mouse, and the cells need not be in view."""
    page.evaluate(_CLICK_ALL, [list(pair(place)) for place in places])


def covered_cells(page):
    return [(row, col) for row, text in enumerate(view(page)) for col, shown in enumerate(text) if shown == "?"]


def open_on_the_server(page, place):
    with page.expect_response("**/moves") as answer:
        cell(page, place).click()
    expect(page.locator("#board .pending")).to_have_count(0)
    return answer.value.json()


def play_by_hints(page, client, mines, **more):
    """Plays a game that the server holds to its end. Guesses only when it must, and gives the number of guesses."""
    guesses = 0
    while page.get_attribute("#game", "data-status") == "playing":
        hint = client.post("/v1/hints", json={"view": view(page), "mines": mines} | more).json()
        guesses += not hint["safe"]
        click_all(page, hint["safe"] or [hint["best_guess"]])
        expect(page.locator("#board .pending")).to_have_count(0)
    return guesses


def copied(page, button):
    """The address in the link that a button copies."""
    page.click(f"text={button}")
    says(page, "Link copied.")
    return "#" + page.evaluate("navigator.clipboard.readText()").partition("#")[2]


def audit(page):
    found = Axe().run(page).response["violations"]
    assert [(fault["id"], node["html"], node["failureSummary"]) for fault in found for node in fault["nodes"]] == []
    in_view(page, "#message")


def deal(page, client, place=(4, 4)):
    """Makes the first click, and gives the board that the address then names."""
    cell(page, place).click()
    shows(page, place, "0")
    return client.get(f"/v1/boards/{address(page).removeprefix('#board=')}").json()


def safe_cells(board):
    """A cell for each click that is still needed after the first."""
    grid, opened, needed = board["grid"], plain.cascade(board["grid"], click_of(board)), []
    for place in sorted(plain.cells_of(grid), key=lambda place: plain.at(grid, place)):
        if place not in opened and plain.at(grid, place) != "*":
            needed.append(place)
            opened |= plain.cascade(grid, place)
    return needed


def win(page, board):
    """The board must be wholly in view. The mouse is quicker than a locator, which waits for two frames."""
    for x, y in [middle(page, place) for place in safe_cells(board)]:
        page.mouse.click(x, y)
    says(page, "You won!")


def chordable(board):
    """An opened number with a covered safe neighbour, its mines, and those neighbours."""
    grid = board["grid"]
    opened = plain.cascade(grid, click_of(board))
    for number in sorted(opened):
        covered = set(plain.neighbours(grid, number)) - opened
        mines = {near for near in covered if plain.at(grid, near) == "*"}
        if covered - mines:
            return number, mines, covered - mines
    raise AssertionError("Choose another seed.")


def in_view(page, selector):
    """Wholly on screen, without scrolling the page or anything in it."""
    for element in page.locator(selector).all() or [page.locator(selector)]:
        expect(element).to_be_in_viewport(ratio=0.98)
    assert page.evaluate("scrollY") == 0
