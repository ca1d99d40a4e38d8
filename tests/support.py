"""Helpers that several test files share."""

import json
import os
import re
import subprocess
from pathlib import Path

import httpx
import pytest
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families

from tests.servers.stack import MINEWRIGHT, clean_environment, wait_until

ROOT = Path(__file__).parent.parent
SECRET = "a secret for tests"
KEY = "a-key-for-the-tests"
NO_KEY = {"Authorization": ""}  # for one request of a client that has a key
ASYNC = {"Prefer": "respond-async"}
EXPERT = {"difficulty": "expert", "no_guess": True}
# Around the edges of a tile (32×16) and of its overlapping windows, and past one and two 64-bit words.
SHAPES = [
    (1, 1),
    (1, 40),
    (70, 1),
    (2, 12),
    (5, 12),
    (9, 9),
    (30, 16),
    (32, 16),
    (33, 17),
    (61, 29),
    (70, 5),
    (130, 4),
    (5, 70),
]


def data(name):
    return json.loads((ROOT / "tests" / "data" / name).read_text())


@st.composite
def specs(draw, shapes=SHAPES, densities=(0, 0.05, 0.1, 0.14, 0.17, 0.2, 0.5, 1)):
    width, height = draw(st.sampled_from(shapes))
    row, col = draw(st.integers(0, height - 1)), draw(st.integers(0, width - 1))
    safety = draw(st.sampled_from(["opening", "opening", "cell"]))
    spared = (min(row + 2, height) - max(row - 1, 0)) * (min(col + 2, width) - max(col - 1, 0))
    mines = round(draw(st.sampled_from(densities)) * (width * height - (spared if safety == "opening" else 1)))
    seed = str(draw(st.integers(0, 2**32)))
    return {"width": width, "height": height, "mines": mines, "first_click": (row, col), "safety": safety, "seed": seed}


def client_for(server, key=None):
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    return httpx.Client(base_url=server.url, headers=headers, timeout=60, trust_env=False)


def source(response):
    return response.headers["server-timing"].partition(";")[0]


def click_of(board):
    return board["first_click"]["row"], board["first_click"]["col"]


def problem(response, status, code, field=None):
    """Checks the response's shape, and returns its detail."""
    body = response.json()
    assert (response.status_code, body["status"], body["code"], body.get("field")) == (status, status, code, field), (
        body
    )
    assert response.headers["content-type"] == "application/problem+json"
    return body["detail"]


def job_when(client, accepted, *statuses, seconds=60):
    assert accepted.status_code == 202, accepted.text

    def reached():
        job = client.get(accepted.headers["location"]).json()
        return job if job["status"] in statuses else None

    return wait_until(reached, seconds, f"a job to be {statuses}")


def result_of(client, accepted):
    job = job_when(client, accepted, "done", "failed")
    assert job["status"] == "done", job
    return job["result"]


def metric(client, name, **labels):
    samples = [
        sample for family in text_string_to_metric_families(client.get("/metrics").text) for sample in family.samples
    ]
    return sum(sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items())


def run_cli(*arguments, stdin=b"", **settings):
    command = [*MINEWRIGHT, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, env=clean_environment(**settings), timeout=120)


def skip_unless_required(reason):
    (pytest.fail if os.environ.get("SKIP_NOTHING") else pytest.skip)(reason)


def wait_for_progress(client, accepted):
    return wait_until(lambda: client.get(accepted.headers["location"]).json()["progress"], what="progress")


PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
TUTORIAL = ROOT / "docs" / "tutorial.md"


def examples(language, pages=PAGES):
    return [block for page in pages for block in re.findall(f"```{language}\n(.*?)```", page.read_text(), re.DOTALL)]
