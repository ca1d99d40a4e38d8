import json
import socket

import pytest

from tests.servers.stack import wait_until
from tests.support import ASYNC, client_for, metric, problem

BOARD_ID = "AQkJBAQgghAAGgABAAhAAJFAgxU"
ONE_MINE = {"width": 2, "height": 2, "mine_cells": [{"row": 0, "col": 0}]}


@pytest.mark.parametrize(
    ("path", "body", "code", "field", "says"),
    [
        ("boards", {"width": 5, "height": 5, "mines": 21}, "invalid_request", "mines", "0 to 16"),
        (
            "boards",
            {"difficulty": "expert", "first_click": {"row": 16, "col": 0}},
            "invalid_request",
            "first_click",
            "0 to 15",
        ),
        ("boards", {"width": "9", "height": 9, "mines": 1}, "invalid_request", "width", "whole number"),
        ("boards", {"width": 9.5, "height": 9, "mines": 1}, "invalid_request", "width", "whole number"),
        ("boards", {"width": 10**30, "height": 9, "mines": 1}, "invalid_request", "width", "255"),
        ("boards", {"difficulty": "expert", "no_guess": 1}, "invalid_request", "no_guess", "true or false"),
        ("boards", {"difficulty": "expert", "logic": "hard"}, "invalid_request", "logic", "subset"),
        ("boards", {"difficulty": "expert", "first_click": [1, 2]}, "invalid_request", "first_click", "row, col"),
        (
            "boards",
            {"difficulty": "expert", "first_click": {"row": 1}},
            "invalid_request",
            "first_click.col",
            "missing",
        ),
        ("boards", {"mine_count": 10}, "invalid_request", "mine_count", "did you mean mines?"),
        ("boards", {"noGuess": True}, "invalid_request", "noGuess", "did you mean no_guess?"),
        ("boards", {"min3BV": 5}, "invalid_request", "min3BV", "did you mean min_bbbv?"),
        ("boards", {"zzz\n` - at `$.x": 5}, "invalid_request", "zzz\n` - at `$.x", "the fields are"),
        ("boards", [], "invalid_request", None, "an object"),
        ("batches", {"difficulty": "expert"}, "invalid_request", "count", "missing"),
        ("batches", {"difficulty": "expert", "count": 1001}, "invalid_request", "count", "1,000"),
        ("simulations", {"difficulty": "expert", "boards": 2_083_334}, "invalid_request", "boards", "2,083,333"),
        ("simulations", {"difficulty": "expert", "count": 5}, "invalid_request", "count", "did you mean boards?"),
        ("boards?_=1&seed=docs", {"difficulty": "expert"}, "invalid_request", "seed", "in the JSON body"),
        ("simulations", {"width": 3, "height": 3, "mines": 1, "boards": 5}, "invalid_request", "mines", "must be 0"),
        ("analysis", {"board": ["*.", "."]}, "unreadable_board", "board", "Row 1"),
        ("analysis", {"board": []}, "unreadable_board", "board", "1 to 255"),
        ("analysis", {"board": ONE_MINE | {"mines": 2}}, "unreadable_board", "board.mines", "lists 1"),
        (
            "analysis",
            {"board": ONE_MINE, "first_click": {"row": 0, "col": 0}},
            "invalid_request",
            "first_click",
            "on a mine",
        ),
        ("hints", {"view": ["3?"], "mines": 1}, "contradictory_position", "view", "row 0, col 0"),
        ("hints", {"view": ["1?"], "mines": 3}, "invalid_request", "mines", "0 to 2"),
        (
            "replays",
            {"board": BOARD_ID, "moves": [{"action": "dig", "row": 0, "col": 0}]},
            "invalid_request",
            "moves[0].action",
            "chord",
        ),
        (
            "replays",
            {"board": BOARD_ID, "moves": [{"action": "flag", "row": 9, "col": 0}]},
            "invalid_request",
            "moves[0]",
            "0 to 8",
        ),
        ("replays", {"board": BOARD_ID, "moves": [], "seconds": 0}, "invalid_request", "seconds", "0.001"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_body_names_the_field_and_the_limit(embedded, path, body, code, field, says):
    assert says in problem(embedded.post(f"/v1/{path}", json=body), 422, code, field)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b'{"width": "a", ]',
        b"\xff\x00",
        b'{"seed": "\xff"}',
        b'{"seed": "\\ud800"}',
        b"{} x",
        b'{"board": {"id":' + b"[" * 100_000,
        b'{"board": [' + b"[]," * 150_000 + b"[]]}",
        b'{"board": [' + b'"",' * 600_000 + b'""]}',
    ],
    ids=lambda body: repr(body[:12]),
)
def test_broken_json(embedded, body):
    problem(embedded.post("/v1/analysis" if b"board" in body else "/v1/boards", content=body), 400, "malformed_request")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_is_read_whatever_the_content_type(embedded, encoding):
    body = '{"difficulty": "beginner"}'.encode(encoding)
    assert embedded.post("/v1/boards", content=body, headers={"Content-Type": "text/plain"}).json()["mines"] == 10


@pytest.mark.parametrize("encoding", ["UTF-8", "none", "identity"])
def test_a_content_encoding_that_names_no_compression_is_ignored(embedded, encoding):
    """Apache's client sends a charset there, given the common `entity.setContentEncoding("UTF-8")`."""
    answer = embedded.post("/v1/boards", json={"difficulty": "beginner"}, headers={"Content-Encoding": encoding})
    assert answer.status_code == 200


def test_a_huge_body_is_refused_before_it_is_sent_or_once_it_passes_the_limit(embedded):
    with socket.create_connection((embedded.base_url.host, embedded.base_url.port), timeout=10) as connection:
        connection.sendall(b"POST /v1/boards HTTP/1.1\r\nHost: a\r\nContent-Length: 9999999999\r\n\r\n")
        assert connection.recv(1000).startswith(b"HTTP/1.1 413")
    assert "4 MiB" in problem(embedded.post("/v1/boards", content=iter([b" " * 2**20] * 5)), 413, "too_large")


def test_errors_of_routes_ids_and_queries(embedded):
    problem(embedded.get("/v1/nothing"), 404, "not_found")
    problem(embedded.get("/static/nothing.js"), 404, "not_found")
    problem(embedded.get("/v1/jobs/" + "0" * 32), 404, "not_found", "id")
    problem(embedded.get(f"/v1/boards/{BOARD_ID[:-2]}"), 422, "unreadable_board", "id")
    assert "svg" in problem(embedded.get(f"/v1/boards/{BOARD_ID}?format=png"), 422, "invalid_request", "format")
    assert "difficulty?" in problem(embedded.get("/v1/daily?dificulty=evil"), 422, "invalid_request", "dificulty")
    assert embedded.get("/v1/daily?_=123").status_code == 200
    assert "/v1/daily/{date}" in problem(embedded.get("/v1/daily?date=2026-01-01"), 422, "invalid_request", "date")
    assert embedded.post("/v1/boards?utm_source=a", json={"difficulty": "evil"}).status_code == 200


@pytest.mark.parametrize(
    ("method", "path", "allowed"),
    [
        ("GET", "/v1/boards", "POST, OPTIONS"),
        ("GET", "/v1/boards/", "POST, OPTIONS"),
        ("DELETE", "/v1/daily", "GET, HEAD, OPTIONS"),
        ("PUT", "/v1/jobs/a", "GET, HEAD, DELETE, OPTIONS"),
    ],
)
def test_a_wrong_method_is_told_the_right_ones(embedded, method, path, allowed):
    response = embedded.request(method, path)
    assert problem(response, 405, "method_not_allowed") == f"This route takes {allowed}, not {method}."
    assert response.headers["allow"] == allowed


def test_a_file_comes_raw_or_in_a_form(embedded):
    def upload(**how):
        return embedded.post("/v1/boards/import", **how)

    mbf = bytes([3, 2, 0, 1, 2, 1])
    assert upload(content=mbf).json()["grid"] == upload(files={"any": ("a.mbf", mbf)}).json()["grid"] == ["011", "01*"]
    assert upload(files={"file": (None, "...\n..*")}).json()["grid"] == ["011", "01*"]
    nameless = {"file": (None, bytes([200, 2, 0, 1, 199, 1]))}  # as generated clients send it; this one is not UTF-8
    assert upload(files=nameless).json()["mine_cells"] == [{"row": 1, "col": 199}]
    assert "query" in problem(upload(files=nameless | {"row": (None, "0")}), 422, "invalid_request", "file")
    assert upload(files={"file": b"...\n..*" + b"\n" * 2**21}).status_code == upload(content=b"...\n..*").status_code
    assert "16 parts" in problem(upload(files=[("a", mbf)] * 17), 400, "malformed_request")
    assert "not 2" in problem(upload(files={"a": mbf, "b": mbf}), 422, "invalid_request", "file")
    assert "query" in problem(upload(files={"a": mbf}, data={"row": "0"}), 422, "invalid_request", "row")
    for empty in (upload(), upload(files={"file": b""})):
        assert "empty" in problem(empty, 422, "unreadable_board", "board")
    for kind in ("multipart/form-data", "multipart/form-data; boundary=b", b'multipart/form-data; boundary="\xff"'):
        problem(upload(content=b"--b\r\nnot a form", headers={"Content-Type": kind}), 400, "malformed_request")
    problem(upload(files={"file": b" " * 2**22}), 413, "too_large")


def test_head_is_get_without_the_body(embedded):
    head, get = embedded.head("/v1/presets"), embedded.get("/v1/presets")
    assert (head.status_code, head.content, head.headers["content-length"]) == (200, b"", str(len(get.content)))
    assert get.json()["difficulties"]["evil"] == {"width": 30, "height": 20, "mines": 130}


def test_every_answer_says_whether_it_may_be_cached(embedded):
    for path in ("/healthz", "/readyz", "/metrics", "/v1/nothing"):
        assert embedded.get(path).headers["cache-control"] == "no-store"
    for path in ("/v1/presets", "/v1/patterns"):
        assert embedded.get(path).headers["cache-control"] == "public, max-age=3600"


def test_any_origin_may_call_by_default(embedded):
    asking = {
        "Origin": "https://a.example",
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "prefer",
    }
    preflight = embedded.options("/v1/boards", headers=asking)
    assert preflight.status_code == 204 and "prefer" in preflight.headers["access-control-allow-headers"]
    assert "DELETE" in preflight.headers["access-control-allow-methods"]
    assert embedded.get("/v1/daily").headers["access-control-allow-origin"] == "*"  # a cache may serve it to a page
    refusal = embedded.get("/nothing", headers={"Origin": "https://a.example"})
    assert refusal.headers["access-control-allow-origin"] == "*"
    assert "Location" in refusal.headers["access-control-expose-headers"]


def test_several_processes_share_settings_metrics_jobs_and_one_log(stack):
    server = stack.start_api(
        with_redis=False, processes=2, cors_origins="https://a.example/", daily_secret="hush-hush" * 2
    )
    with client_for(server) as api:
        api.headers["Connection"] = "close"  # so that requests spread over the processes
        for origin, allowed in (("https://a.example", "https://a.example"), ("https://b.example", None)):
            assert (
                api.get("/v1/daily", headers={"Origin": origin}).headers.get("access-control-allow-origin") == allowed
            )

        spec = {"difficulty": "expert", "no_guess": True}
        poll = api.post("/v1/batches", json=spec | {"count": 1}, headers=ASYNC).headers["location"]
        assert {api.get(poll).status_code for _ in range(30)} == {200}
        for _ in range(40):
            api.post("/v1/boards", json=spec)
        labels = {"route": "/v1/boards", "status": "200"}
        wait_until(lambda: metric(api, "minewright_request_seconds_count", **labels) == 40)
        wait_until(lambda: {metric(api, "minewright_deals_per_board_count") for _ in range(10)} == {40})
        assert metric(api, "minewright_lookups_total", store="daily") == 2

        assert api.get('/%0A{"x":1}', headers={"X-Request-Id": "mine-1"}).headers["x-request-id"] == "mine-1"
        assert api.put("/v1/games/hush-hush/moves").status_code == 405
        assert api.get("/healthz", headers={"X-Request-Id": 'a "b'}).headers["x-request-id"].isalnum()
    assert server.stop() == 0
    lines = [json.loads(line) for line in server.log.splitlines()]
    assert [line["status"] for line in lines if line["request_id"] == "mine-1"] == [404]
    assert "hush-hush" not in server.log
