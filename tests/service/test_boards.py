import time

import pytest

import minewright
from tests.plain import boards as plain
from tests.plain import solver
from tests.service.jobs import ENDLESS, at_once
from tests.support import (
    ASYNC,
    EXPERT,
    SECRET,
    click_of,
    client_for,
    job_when,
    problem,
    result_of,
    source,
    wait_for_progress,
)


def test_the_main_job(queued, shared_stack):
    """A verified no-guess Expert board from the worker, and today's daily from the cache."""
    response = queued.post("/v1/boards", json=EXPERT | {"seed": "main", "first_click": {"row": 3, "col": 4}})
    board = response.json()
    assert (response.status_code, source(response), click_of(board)) == (200, "worker", (3, 4))
    assert solver.clears(board["grid"], (3, 4), "subset")
    assert plain.measures(board["grid"]).items() <= board["analysis"].items()

    first, second = (queued.get("/v1/daily", params={"mode": "no_guess"}) for _ in range(2))
    assert (source(second), second.content) == ("cache", first.content)
    cached = shared_stack.redis.keys("minewright:daily:*")
    assert cached and all(shared_stack.redis.ttl(key) > 0 for key in cached)
    assert all(f":{minewright.__version__}:" in key.decode() for key in cached)


@pytest.mark.parametrize(
    ("spec", "inline"),
    [
        ({"difficulty": "expert"}, True),
        ({"difficulty": "intermediate", "no_guess": True}, True),
        ({"width": 1, "height": 1, "mines": 0}, True),
        ({"width": 20, "height": 20, "mines": 190, "min_logic": "exact"}, False),
        ({"width": 255, "height": 255, "mines": 13_000, "no_guess": True}, False),
        ({"width": 255, "height": 255, "mines": 65_016}, False),
    ],
    ids=str,
)
def test_every_way_of_running_gives_the_same_board(embedded, queued, spec, inline):
    here, there = (api.post("/v1/boards", json=spec | {"seed": 5}) for api in (embedded, queued))
    assert (source(here), source(there)) == (("inline", "inline") if inline else ("thread", "worker"))
    assert here.content == there.content
    board, expected = here.json(), minewright.generate(**spec, seed="5")
    assert (board["id"], board["grid"]) == (expected.id, expected.grid)
    assert board["mine_cells"] == [{"row": row, "col": col} for row, col in expected.mine_cells]


def test_no_guess_expert_goes_to_the_workers_unless_told_otherwise(embedded, queued, shared_stack):
    spec = EXPERT | {"seed": 5}
    server = shared_stack.start_api(inline_no_guess="true", daily_secret=SECRET)
    with client_for(server) as told:
        answers = [api.post("/v1/boards", json=spec) for api in (queued, told, embedded)]
    server.stop()
    assert [source(answer) for answer in answers] == ["worker", "inline", "inline"]
    assert {answer.content for answer in answers} == {answers[0].content}


def test_a_crowd_shares_jobs_and_each_gets_its_own_board(queued, shared_stack):
    def jobs_run():
        return sum(int(redis.hget(worker, "successful_job_count") or 0) for worker in redis.smembers("rq:workers"))

    redis, specs = (
        shared_stack.redis,
        [EXPERT | {"seed": n, "first_click": {"row": n % 16, "col": n % 30}} for n in range(100)],
    )
    before = jobs_run()
    answers = at_once(queued, "/v1/boards", specs)
    assert 0 < jobs_run() - before < 50
    assert [answer.json()["id"] for answer in answers] == [
        minewright.generate(**EXPERT, seed=n, first_click=(n % 16, n % 30)).id for n in range(100)
    ]


@pytest.mark.parametrize("spec", [{"difficulty": "evil"}, EXPERT | {"min_bbbv": 200}])
def test_unseeded_boards_differ_and_their_specs_reproduce_them(api, spec):
    boards = [api.post("/v1/boards", json=spec).json() for _ in range(60)]
    assert len({board["id"] for board in boards}) == 60
    for board in boards[::12]:
        assert api.post("/v1/boards", json=board["spec"]).json() == board


def test_a_board_comes_back_by_id_and_posted_whole(api):
    board = api.post("/v1/boards", json=EXPERT).json()
    expected = board | {"spec": None, "generation": None}
    fetched = api.get(f"/v1/boards/{board['id']}")
    assert fetched.json() == expected
    assert api.get(fetched.url, headers={"If-None-Match": f"W/{fetched.headers['etag']}"}).status_code == 304
    for form in (board, board["id"]):
        assert api.post("/v1/analysis", json={"board": form}).json() == expected
    for form in (board["grid"], "\n".join(board["grid"])):
        assert api.post("/v1/analysis", json={"board": form, "first_click": board["first_click"]}).json() == expected


@pytest.mark.parametrize("side", [12, 255])
@pytest.mark.parametrize("name", ["text", "mbf", "rawvf", "tatham", "ptt"])
def test_export_then_import(api, name, side):
    board = minewright.generate(width=side, height=side - 1, mines=side * 10, first_click=(1, 2), seed=1)
    file = api.get(f"/v1/boards/{board.id}", params={"format": name}).content
    query = {} if name == "tatham" else {"row": 1, "col": 2}
    assert api.post("/v1/boards/import", content=file, params=query).json()["id"] == board.id


def test_a_job_is_polled_to_the_same_result(api):
    spec = {"width": 60, "height": 60, "mines": 500, "no_guess": True, "seed": "poll"}
    accepted = api.post("/v1/boards", json=spec, headers=ASYNC)
    assert set(accepted.json()) == {"id", "kind", "status", "progress", "result", "error"}
    assert (accepted.json()["kind"], accepted.headers["retry-after"]) == ("board", "1")
    assert result_of(api, accepted) == api.post("/v1/boards", json=spec).json()


def test_a_request_waits_only_as_long_as_it_prefers(api):
    start = time.monotonic()
    accepted = api.post("/v1/simulations", json=ENDLESS, headers={"Prefer": "wait=1"})
    assert 1 <= time.monotonic() - start < 5  # the default wait
    assert (accepted.status_code, accepted.json()["status"], accepted.json()["kind"]) == (202, "running", "simulation")
    api.delete(accepted.headers["location"])


def test_a_failed_task_is_a_problem_for_its_request_and_its_job(api):
    impossible = {"view": ["1" + "0" * 99] + ["0" * 100] * 98 + ["?" * 100], "mines": 1}
    problem(api.post("/v1/hints", json=impossible), 422, "contradictory_position", "view")
    job = job_when(api, api.post("/v1/hints", json=impossible, headers=ASYNC), "done", "failed")
    assert (job["status"], job["result"], job["error"]["code"]) == ("failed", None, "contradictory_position")


def test_batches(api):
    spec = {"width": 30, "height": 16, "mines": 170, "no_guess": True, "seed": "batch"}
    accepted = api.post("/v1/batches", json=spec | {"count": 300}, headers=ASYNC)
    assert 0 < wait_for_progress(api, accepted) < 1
    boards = result_of(api, accepted)["boards"]
    assert len({board["id"] for board in boards}) == 300
    assert api.post("/v1/batches", json=spec | {"count": 3}).json()["boards"] == boards[:3]
    assert api.post("/v1/boards", json=boards[-1]["spec"]).json() == boards[-1]
    too_many = api.post("/v1/batches", json={"width": 255, "height": 255, "mines": 1, "count": 16})
    assert "1 to 15" in problem(too_many, 422, "invalid_request", "count")


def test_hints_and_replays(api):
    hint = api.post("/v1/hints", json={"view": "?????\n11211\n00000", "mines": 2}).json()
    assert hint["probabilities"][:2] == [[0, 1, 0, 1, 0], [None] * 5]
    huge = api.post("/v1/hints", json={"view": ["?" * 255] * 255, "mines": 13_005})
    assert (source(huge) != "inline", huge.json()["probabilities"][9][9]) == (True, 0.2)

    moves = [{"action": "flag", "row": 0, "col": 0}] * 69_999 + [{"action": "reveal", "row": 254, "col": 254}]
    game = {"board": ["*" + "." * 254] + ["." * 255] * 254, "moves": moves, "seconds": 2}
    outcome = api.post("/v1/replays", json=game).json()
    assert (outcome["status"], outcome["clicks"], outcome["mines_left"], outcome["bbbv_per_second"]) == (
        "won",
        70_000,
        0,
        0.5,
    )
    problem(api.post("/v1/replays", json=game | {"moves": moves[-1:] * 2}), 422, "invalid_request", "moves[1]")
    assert "70,000" in problem(
        api.post("/v1/replays", json=game | {"moves": [*moves, moves[0]]}), 422, "invalid_request", "moves"
    )
