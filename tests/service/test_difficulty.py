"""Ratings, starts and packs, over HTTP and at the command line."""

import json
from collections import Counter

import pytest

import minewright
from tests.support import ASYNC, problem, result_of, run_cli

HARD = {"difficulty": "expert", "min_rating": 40, "max_rating": 44, "min_stalls": {"chain": 2}, "seed": "hard"}
WAIT = {"Prefer": "wait=30"}


def lines_of(run):
    assert run.returncode == 0, run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]


def test_a_rated_board_is_the_same_everywhere(api):
    board = api.post("/v1/boards", json=HARD, headers=WAIT).json()
    assert 40 <= board["analysis"]["rating"] <= 44 and board["analysis"]["stalls"]["chain"] >= 2
    assert board["spec"]["min_stalls"] == {"chain": 2}
    assert "starts" not in board["analysis"]
    assert api.post("/v1/boards", json=board["spec"], headers=WAIT).json() == board
    assert minewright.generate(**HARD).id == board["id"]
    flags = "--difficulty expert --min-rating 40 --max-rating 44 --min-stalls chain=2 --seed hard --format json"
    assert lines_of(run_cli("generate", *flags.split())) == [board]


def test_a_rating_out_of_reach_says_the_best_reached(api):
    response = api.post("/v1/boards", json={"width": 5, "height": 5, "mines": 3, "min_rating": 99}, headers=WAIT)
    assert "rating 4 " in problem(response, 422, "search_exhausted", "min_rating")


def test_every_route_gives_the_same_starts(api):
    spec = {"difficulty": "expert", "logic": "exact", "seed": "starts", "include": ["starts"]}
    board = api.post("/v1/boards", json=spec, headers=WAIT).json()
    starts = board["analysis"]["starts"]
    assert board["first_click"] in starts
    assert api.get(f"/v1/boards/{board['id']}?include=starts").json()["analysis"] == board["analysis"]
    given = api.post("/v1/analysis", json={"board": board["grid"], "include": ["starts"]})
    assert given.json()["analysis"]["starts"] == starts
    batch = api.post("/v1/batches", json=spec | {"count": 2}, headers=WAIT).json()["boards"]
    flags = "--difficulty expert --logic exact --seed starts --include starts --count 2"
    assert batch[1]["analysis"]["starts"] and lines_of(run_cli("generate", *flags.split())) == batch


def test_the_starts_of_a_large_board_are_a_job(api):
    spec = {"width": 255, "height": 255, "mines": 12_000, "logic": "exact", "seed": "large"}
    board = result_of(api, api.post("/v1/boards", json=spec | {"include": ["starts"]}, headers=ASYNC))
    expected = [{"row": row, "col": col} for row, col in minewright.analyze(board["id"], include=["starts"]).starts]
    assert board["analysis"]["starts"] == expected
    again = result_of(api, api.get(f"/v1/boards/{board['id']}?include=starts", headers=ASYNC))
    assert again["analysis"]["starts"] == expected


def test_a_pack_covers_every_cell(api):
    request = {"difficulty": "expert", "cover": 2, "seed": "offline"}
    boards = api.post("/v1/batches", json=request, headers=WAIT).json()["boards"]
    counts = Counter((cell["row"], cell["col"]) for board in boards for cell in board["analysis"]["starts"])
    assert len(counts) == 480 and min(counts.values()) >= 2
    assert [board.id for board in minewright.pack(**request)] == [board["id"] for board in boards]
    assert lines_of(run_cli("generate", "--difficulty", "expert", "--cover", 2, "--seed", "offline")) == boards


def test_a_pack_too_large_for_a_batch_is_refused(api):
    response = api.post("/v1/batches", json={"difficulty": "beginner", "cover": 900}, headers=WAIT)
    assert "1,000 of these boards" in problem(response, 422, "search_exhausted", "cover")


@pytest.mark.parametrize(
    ("path", "fields", "field"),
    [
        ("/v1/boards", {"include": ["everything"]}, "include[0]"),
        ("/v1/boards", {"min_stalls": {"chains": 1}}, "min_stalls.chains"),
        ("/v1/boards", {"min_stalls": {"chain": -1}}, "min_stalls.chain"),
        ("/v1/boards", {"min_rating": "5"}, "min_rating"),
        ("/v1/batches", {}, "count"),
        ("/v1/batches", {"count": 0}, "count"),
        ("/v1/batches", {"count": 1, "cover": 1}, "cover"),
        ("/v1/batches", {"cover": 0}, "cover"),
        ("/v1/batches", {"cover": 1, "no_guess": False}, "no_guess"),
    ],
)
def test_bad_requests_name_their_field(embedded, path, fields, field):
    problem(embedded.post(path, json={"difficulty": "beginner"} | fields), 422, "invalid_request", field)


def test_include_needs_a_format_that_can_hold_it(embedded):
    response = embedded.get(f"/v1/boards/{minewright.generate('beginner').id}?include=starts&format=mbf")
    problem(response, 422, "invalid_request", "include")
    for flags in ("--include starts --format text", "--include all", "--min-stalls chain", "--cover 1 --count 1"):
        refused = run_cli("generate", "--difficulty", "beginner", *flags.split())
        assert refused.returncode and not refused.stdout and b"Traceback" not in refused.stderr
