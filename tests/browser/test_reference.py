"""The reference at /docs, as a visitor uses it: behind a proxy, under a path, on a server with keys."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.servers.proxy import nginx
from tests.support import SECRET

KEY = "a-key-for-the-reference"
MBF = bytes([3, 2, 0, 1, 2, 1])


@pytest.fixture(scope="module")
def site(shared_stack):
    server = shared_stack.start_api(with_redis=False, root_path="/mines", api_keys=KEY, daily_secret=SECRET)
    with nginx(server.url) as proxy:
        yield proxy
    server.stop()


@pytest.fixture
def page(browser, site):
    """On a phone. Anything that fails to load, or that the page's policy blocks, fails the test."""
    opened, faults = browser.new_page(viewport={"width": 360, "height": 740}), []
    opened.on("pageerror", lambda error: faults.append(error))
    opened.on("console", lambda message: message.type == "error" and faults.append(message.text))
    opened.on("request", lambda sent: sent.url.startswith((f"{site.url}/mines", "blob:")) or faults.append(sent.url))
    yield opened
    opened.close()
    assert not faults


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def try_out(page, operation, media_type=None):
    block = page.locator(f"#operations-{operation}")
    block.locator(".opblock-summary-control").click()
    block.locator(".try-out__btn").click()
    if media_type:
        block.locator(".body-param-content-type select").select_option(media_type)
        block.locator("input[type=file]").set_input_files({"name": "a.mbf", "mimeType": "", "buffer": MBF})
    block.locator(".execute").click()
    expect(block.locator(".live-responses-table tbody .response-col_status")).to_have_text("200")
    assert fits(page)
    block.locator(".opblock-summary-control").click()


def test_each_kind_of_route_can_be_tried(page, site):
    """test_schema.py sends the examples of all the rest."""
    page.goto(f"{site.url}/mines/docs")
    page.locator("button.authorize").click()
    page.get_by_label("auth-bearer-value").fill(KEY)
    page.get_by_label("Apply credentials").click()
    page.locator(".btn-done").click()
    try_out(page, "batches-create_batch")
    try_out(page, "boards-get_board")
    try_out(page, "boards-import_board", "application/octet-stream")
    page.reload()
    try_out(page, "boards-import_board", "multipart/form-data")


def test_the_tiers_and_methods_are_defined(page, site):
    page.goto(f"{site.url}/mines/docs")
    for topic, term in (("Logic tiers", "overlap"), ("Methods", "rejection")):
        page.get_by_text(topic, exact=True).click()
        expect(page.locator("details[open] li").filter(has_text=f"{term}:")).to_be_visible()
    assert fits(page)


def test_the_game_loads_under_a_path(page, site):
    with page.expect_response(lambda response: "/mines/v1/" in response.url and response.ok):
        page.goto(f"{site.url}/mines")
        page.get_by_role("gridcell").first.click()
    page.locator("a[href$=docs]").first.click()
    expect(page.get_by_role("button", name="Authorize")).to_be_visible()
    page.click("text=Back to the game")
    expect(page.get_by_role("grid")).to_be_visible()


def test_fields_are_described_in_view_and_a_missing_file_is_asked_for(page, site):
    page.goto(f"{site.url}/mines/docs/")
    page.click("#operations-hints-get_hint .opblock-summary-control")
    for field in ("best_move", "probabilities"):  # of the request, and of the answer
        expect(page.locator(f".fields div:has(dt code:text-is('{field}')) dd").first).to_contain_text(" ")
    assert fits(page)

    block = page.locator("#operations-boards-import_board")
    for control in (".opblock-summary-control", ".try-out__btn", ".execute"):
        block.locator(control).click()
    expect(block.locator("input[type=file]")).to_be_focused()
    expect(block.locator("input[type=file]")).to_have_js_property("validationMessage", "Choose a file to send first.")


def test_fields_have_their_types_values_and_nested_fields(page, site):
    def field(within, name):
        return within.locator(f".fields > div:has(> dt code:text-is('{name}')) > dd").first

    def type_of(within, name):
        return expect(field(within, name).locator(".type").first)

    page.goto(f"{site.url}/mines/docs#/boards/create_board")
    block = page.locator("#operations-boards-create_board")
    type_of(block, "width").to_have_text("whole number from 1 to 255, or null")
    type_of(block, "seed").to_have_text("text of 1 to 128 characters, or whole number, or null")
    type_of(block, "safety").to_have_text('"cell" | "opening", or null')
    type_of(block, "mine_cells").to_have_text("list of Cell objects")
    field(block, "shape").get_by_text("Fields of Shape").click()
    type_of(field(block, "shape"), "tiling").to_be_visible()
    type_of(field(block, "shape"), "tiling").to_contain_text('"hex"')
    assert fits(page)

    block = page.locator("#operations-daily-get_daily")
    block.locator(".opblock-summary-control").click()
    block.get_by_text("Fields of SealedDay").click()
    type_of(block.locator("details[open]"), "grid").to_have_text("null")


@pytest.mark.parametrize("kind", ["game", "race"])
def test_a_watch_shows_events_as_they_come(page, site, kind):
    def post(path, **body):
        return httpx.post(f"{site.url}/mines/v1/{path}", json=body, trust_env=False, timeout=60).raise_for_status()

    made = post(f"{kind}s", difficulty="beginner", **({"seats": 2} if kind == "race" else {})).json()["id"]
    page.goto(f"{site.url}/mines/docs#/games/watch_{kind}")
    block = page.locator(f"#operations-games-watch_{kind}")
    block.locator(".try-out__btn").click()
    block.get_by_placeholder("id", exact=True).fill(made)
    block.locator(".execute").click()
    log, state = block.locator(".events pre"), block.locator(".events [role=status]")
    expect(log).to_contain_text("data: {")
    expect(block.locator(".curl")).to_contain_text("curl -N")
    expect(block.locator(".curl")).to_contain_text(f"{site.url}/mines/v1/{kind}s/{made}/events")
    assert fits(page)
    if kind == "race":
        post(f"races/{made}/players", name="Zoë <b>")
        expect(log).to_contain_text("Zoë <b>")
        block.get_by_role("button", name="Stop").click()
        expect(state).to_contain_text("Stopped")
        with page.expect_request("**/events") as again:
            block.locator(".execute").click()
        expect(state).to_contain_text("Waiting")
        with page.expect_event("requestfailed", lambda request: request == again.value):
            block.locator(".btn-clear").click()
    else:
        post(f"games/{made}/resign")
        expect(log).to_contain_text("event: end")
        expect(state).to_have_text("The stream has ended.")


def test_on_a_phone_no_word_breaks_into_pieces(page, site):
    page.goto(f"{site.url}/mines/docs#/boards/create_board")
    page.route("**/v1/boards", lambda route: None)  # never answered, so that it stays loading
    block = page.locator("#operations-boards-create_board")
    block.locator(".try-out__btn").click()
    block.locator("textarea").fill("{}")  # which adds the button Reset
    block.locator(".execute").click()
    loading = "box => parseFloat(getComputedStyle(box, '::after').height)"
    assert block.locator(".loading-container .loading").evaluate(loading) < 20
    lines = """heading => {
      const range = new Range();
      range.selectNodeContents(heading);
      return new Set([...range.getClientRects()].map(({bottom}) => Math.round(bottom / 12))).size;
    }"""
    assert block.get_by_text("Parameters", exact=True).evaluate(lines) == 1
    assert fits(page)


def test_the_reference_shares_the_games_theme(page, site):
    def is_dark():
        return page.evaluate("getComputedStyle(document.documentElement).filter").startswith("invert")

    page.emulate_media(color_scheme="dark")
    page.goto(f"{site.url}/mines/docs")
    assert is_dark()
    page.click("#theme")
    assert not is_dark()
    page.click("text=Back to the game")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
