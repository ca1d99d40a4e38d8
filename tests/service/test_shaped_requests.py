"""A shape reaches the engine alike from HTTP, the command line and Python."""

import json

import pytest

import minewright
from tests.support import problem, run_cli

MASK = ["-####-", *4 * ["######"], "-####-"]
SHAPE = {"tiling": "hex", "wrap": "horizontal", "mask": MASK}
SPEC = {"shape": SHAPE, "mines": 5, "seed": "shape"}
WAIT = {"Prefer": "wait=30"}


@pytest.fixture
def flags(tmp_path):
    (tmp_path / "mask.txt").write_bytes(("\r\n".join(MASK) + " \r\n\r\n").encode("utf-16"))
    return ["--tiling", "hex", "--wrap", "horizontal", "--mask", tmp_path / "mask.txt", "--format", "json"]


def printed(*arguments, **options):
    run = run_cli(*arguments, **options)
    assert run.returncode == 0, run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]


def test_boards_and_batches(embedded, flags):
    spec = SPEC | {"no_guess": True}
    board = embedded.post("/v1/boards", json=spec, headers=WAIT).json()
    assert board["shape"].items() >= SHAPE.items() and board["grid"][0][0] == "-"
    made = minewright.generate(**spec | {"shape": minewright.Shape(**SHAPE)})
    assert json.loads(minewright.to_json(made)) == board
    assert minewright.generate(**made.spec) == made
    batch = embedded.post("/v1/batches", json=spec | {"count": 2}, headers=WAIT).json()["boards"]
    assert printed("generate", *flags, "--mines", 5, "--seed", "shape", "--no-guess", "--count", 2) == batch
    assert batch[0]["shape"] == board["shape"]


def test_analysis(embedded, flags):
    made = minewright.generate(**SPEC)
    body = {
        "board": made.grid,
        "shape": SHAPE,
        "first_click": {"row": made.first_click.row, "col": made.first_click.col},
    }
    found = embedded.post("/v1/analysis", json=body, headers=WAIT).json()
    assert found["id"] == made.id
    click = "{},{}".format(*made.first_click)
    assert printed("analyze", "-", *flags, "--click", click, stdin="\n".join(made.grid).encode()) == [found]
    assert minewright.analyze(made.grid, made.first_click, shape=SHAPE) == minewright.analyze(made)
    other = {"tiling": "triangle"}
    problem(embedded.post("/v1/analysis", json={"board": made.id, "shape": other}), 422, "invalid_request", "shape")
    with pytest.raises(minewright.InvalidRequest, match="shape"):
        minewright.analyze(made, shape=other)


def test_simulations(embedded, flags):
    found = embedded.post("/v1/simulations", json=SPEC | {"boards": 200}, headers=WAIT).json()
    assert found["spec"]["shape"].items() >= SHAPE.items()
    assert printed("simulate", *flags, "--mines", 5, "--seed", "shape", "--boards", 200) == [found]


def test_an_empty_mask_file_is_named():
    run = run_cli("generate", "--mask", "-", "--mines", 1, stdin=b"\n")
    assert run.returncode and b"The mask is empty" in run.stderr
