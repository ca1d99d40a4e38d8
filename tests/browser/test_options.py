"""The form that chooses a game."""

from playwright.sync_api import expect

from tests.browser.screen import PHONE, address, cell, says, shows, start

# A select is as wide as its longest option unless something squeezes it.
CUT_SHORT = """(selects) => selects.filter((select) => {
  const free = select.cloneNode(true);
  free.style = "position: fixed; width: max-content; max-width: none";
  select.after(free);
  const needed = free.offsetWidth;
  free.remove();
  return select.offsetWidth < needed;
}).map(({name}) => name)"""


def test_on_a_phone_the_options_show_their_words_whole_and_fold_at_the_start(visit):
    page = visit("#mode=daily&size=intermediate", PHONE)
    options = page.locator("#options")
    expect(options).to_be_hidden()
    page.tap("#show-options")
    for mode, title in (("daily", "Daily"), ("puzzle", "Puzzle"), ("no_guess&size=intermediate", "No guessing")):
        page.goto(f"#mode={mode}")
        says(page, title, "#title")
        expect(options).to_be_visible()
        assert page.locator("#options select:visible").evaluate_all(CUT_SHORT) == []

    page.select_option("[name=size]", "beginner")
    says(page, "Beginner, 10 mines", "#facts")
    place = cell(page, (4, 4)).bounding_box()
    cell(page, (4, 4)).tap()
    shows(page, (4, 4), "0")
    expect(options).to_be_hidden()
    assert cell(page, (4, 4)).bounding_box() == place


def test_everyone_gets_the_same_daily_whatever_their_device_and_their_last_game(visit):
    laptop, phone = visit("#mode=classic&size=expert&shape=hex"), visit(device=PHONE)
    for page in (laptop, phone):
        page.click("#tabs >> text=Daily")
        says(page, "Everyone gets this board")
        says(start(page), "Intermediate, 40 mines", "#facts")
    assert address(laptop) == address(phone)


def test_a_puzzles_shape_is_its_own(visit):
    page = visit("#mode=classic&size=beginner&shape=square")
    page.click("#tabs a:text-is('Puzzle')")
    says(page, "Puzzle", "#title")
    page.select_option("[name=shape]", "hex")
    page.wait_for_url("**/#puzzle=*shape=hex*")
    page.click("#tabs a:text-is('Classic')")
    expect(page.locator("#facts")).to_have_text("Beginner, 10 mines")
    page.click("#tabs a:text-is('Puzzle')")
    says(page, "Puzzle", "#title")
    expect(page.locator("[name=shape]")).to_have_value("hex")
