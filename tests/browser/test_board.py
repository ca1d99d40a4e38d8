"""The board itself: getting about on one that is larger than its frame, and telling its cells apart."""

import pytest
from playwright.sync_api import expect

from tests.browser.screen import PHONE, cell, click_all, in_view, link, reload, safe_cells, says, start, view

# The red, green and blue of each element's background.
FILLS = """(selectors) => selectors.map((selector) => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  pen.fillStyle = getComputedStyle(document.querySelector(selector)).backgroundColor;
  pen.fillRect(0, 0, 1, 1);
  return [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)];
})"""


def contrast(page, *selectors):
    """The ratio of two backgrounds, much as WCAG defines it."""
    dark, light = sorted(
        0.05 + sum(weight * (part / 255) ** 2.2 for weight, part in zip((0.2126, 0.7152, 0.0722), fill, strict=True))
        for fill in page.evaluate(FILLS, selectors)
    )
    return light / dark


def test_an_arrow_scrolls_and_no_press_of_it_is_a_move(visit, expert):
    page = start(visit(link(expert), PHONE, reduced_motion="reduce"))
    before = view(page)
    for side, corner in (("left", None), ("top", (0, 0)), ("right", (0, 29)), ("bottom", (15, 29))):
        box = page.locator(f"#more-{side}").bounding_box()
        for _ in range(6):  # more than it takes
            page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.locator(f"#more-{side}")).to_be_disabled()
        if corner:
            expect(cell(page, corner)).to_be_in_viewport(ratio=0.9)
    assert view(page) == before
    expect(page.locator("#game")).to_have_attribute("data-status", "playing")


def test_a_game_opens_again_where_it_was_left(visit, expert):
    def place():
        return page.evaluate("[scroller.scrollLeft, scroller.scrollTop]")

    page = start(visit(link(expert), PHONE))
    far = max(safe_cells(expert), key=sum)
    click_all(page, [far])
    page.evaluate("scroller.scrollTo(40, 20)")
    reload(page)
    assert place() == [40, 20]
    page.evaluate("scroller.scrollTo(90, 0)")
    page.tap("#tabs >> text=Learn")
    says(page, "must be safe")
    page.go_back()
    says(page, "Open every cell")
    assert place() == [90, 0]
    in_view(visit(link(expert), beside=page), "#cell-{}-{}".format(*far))  # a new tab goes to the last move


def test_in_the_dark_a_blank_cell_stands_out_from_a_hole(visit):
    page = visit("#mode=classic&size=beginner&shape=heart")
    page.emulate_media(color_scheme="dark")
    cell(page, (4, 4)).click()
    page.wait_for_selector("[data-shows='0']")
    assert contrast(page, "[data-shows='0']", "#game") > 1.35


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_mine_in_a_proof_does_not_look_like_the_one_that_was_hit(visit, expert, scheme):
    page = start(visit(link(expert)))
    page.emulate_media(color_scheme=scheme)
    click_all(page, expert["mine_cells"][:1])
    page.click("text=See the lesson")
    page.wait_for_selector("#board .mined")
    assert contrast(page, "#board .mined", "#board .exploded") > 2
