"""One headless Chromium for all these tests, and a proxy that can fail as real ones do."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.proxy import Proxy
from tests.browser.screen import LAPTOP, loaded
from tests.support import skip_unless_required

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]  # an emulated one only costs time

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        skip_unless_required("the browser tests need Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET + NO_GPU)


@pytest.fixture
def proxy(embedded):
    with Proxy(embedded) as running:
        yield running


@pytest.fixture(scope="package")
def laptop(browser, embedded):
    """A new window costs more than most tests, so those that need nothing special take turns in this one."""
    return browser.new_context(base_url=str(embedded.base_url), **LAPTOP).new_page()


@pytest.fixture
def visit(browser, laptop, embedded):
    """Opens an address in a browser that remembers nothing. An error in any script fails the test."""
    pages, errors = [], []

    def note(error):
        errors.append(error.stack)

    def open_page(address="", device=LAPTOP, *, at=None, before=None, beside=None, **options):
        """`beside` is a page whose browser this one is another tab of."""
        if beside:
            page = beside.context.new_page()
        elif device is LAPTOP and laptop not in pages and not (at or before or options):
            page = laptop
        else:
            page = browser.new_context(base_url=at or str(embedded.base_url), **device, **options).new_page()
        pages.append(page)
        page.on("pageerror", note)
        if before:
            before(page)
        page.goto(f"./{address}")
        return loaded(page)

    yield open_page
    for page in reversed(pages):
        page.remove_listener("pageerror", note)
        if page is laptop:
            page.goto("./healthz")
            page.evaluate("localStorage.clear(), sessionStorage.clear()")
            page.emulate_media(color_scheme="light")
        else:
            (page if len(page.context.pages) > 1 else page.context).close()
    assert not errors


@pytest.fixture(scope="package")
def small(embedded):
    return embedded.post("/v1/boards", json={"difficulty": "beginner", "no_guess": True, "seed": "browser"}).json()


@pytest.fixture(scope="package")
def expert(embedded):
    return embedded.post("/v1/boards", json={"difficulty": "expert", "no_guess": True, "seed": "browser"}).json()


@pytest.fixture(scope="package")
def coin_toss(embedded):
    """After the first click, the mine is as likely to be in either cell of the last column."""
    return embedded.post("/v1/analysis", json={"board": ["..*", "..."], "first_click": {"row": 0, "col": 0}}).json()
