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


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
                assert anchor in [heading.lower().replace(" ", "-") for heading in headings], (page.name, anchor)


def test_every_setting_is_documented():
    page = (ROOT / "docs" / "operations.md").read_text()
    assert [name for name in Settings.__struct_fields__ if f"`MINEWRIGHT_{name.upper()}`" not in page] == []
