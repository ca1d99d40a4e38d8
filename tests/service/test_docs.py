"""The examples in the README and the manual all run, and give what they show."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from minewright.settings import Settings
from tests.servers.stack import clean_environment
from tests.support import PAGES, ROOT, examples


def run_shell(command, server):
    environment = clean_environment() | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = command.replace("localhost:8000", server.base_url.netloc.decode())
    return subprocess.run(command, shell=True, capture_output=True, text=True, env=environment, check=True).stdout


@pytest.mark.parametrize("example", examples("console"), ids=lambda text: text[2:50])
def test_a_command_gives_what_is_shown(embedded, example):
    command, _, shown = example.removeprefix("$ ").partition("\n")
    pattern = ".*".join(map(re.escape, re.sub(r"\n *", "", shown).split("…")))
    assert re.fullmatch(pattern, output := run_shell(command, embedded).strip()), output


@pytest.mark.parametrize("example", examples("pycon"), ids=lambda text: text[20:60])
def test_python_gives_what_is_shown(example):
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(example, {}, "example", None, 0))
    assert results.attempted and not results.failed


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), (target, anchor)


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in readme] == []


def test_pages_that_the_code_names_exist():
    folders = ("service", "workers", "benchmarks", "tests")
    files = [file for folder in folders for kind in ("*.py", "*.js") for file in (ROOT / folder).rglob(kind)]
    named = {name for file in files for name in re.findall(r"\bdocs/[\w/-]+\.md", file.read_text())}
    assert named and [name for name in named if not (ROOT / name).exists()] == []


def test_every_setting_is_documented():
    page = (ROOT / "docs" / "operating" / "settings.md").read_text()
    assert [name for name in Settings.__struct_fields__ if f"`MINEWRIGHT_{name.upper()}`" not in page] == []
