"""An acknowledged move is never lost or applied twice, with real replicas and a real store."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from tests.servers.stack import Stack, wait_until
from tests.service.playing import as_moves, ok, send, show, start
from tests.service.test_games import MINE, SEEDED
from tests.support import SECRET, client_for, problem

DURABLE = ("--appendonly", "yes")
RANKED = {"daily": {"series": "ranked", "difficulty": "beginner"}, "player": "ada"}


class Pair:
    """Two replicas on one store."""

    def __init__(self, stack, clients, with_redis):
        self.stack, self._clients, self._with_redis = stack, clients, with_redis
        self.redis = stack.start_redis(*DURABLE) if with_redis else None
        self.servers, self.apis = [None, None], [None, None]
        self.start(0)
        self.start(1)

    def start(self, index):
        self.servers[index] = self.stack.start_api(self._with_redis, daily_secret=SECRET)
        self.apis[index] = self._clients.enter_context(client_for(self.servers[index]))


@pytest.fixture(scope="module")
def on_redis():
    with Stack() as stack, ExitStack() as clients:
        yield Pair(stack, clients, with_redis=True)


@pytest.fixture(scope="module")
def on_sqlite():
    with Stack() as stack, ExitStack() as clients:
        yield Pair(stack, clients, with_redis=False)


@pytest.fixture(params=["on_redis", "on_sqlite"])
def pair(request):
    return request.getfixturevalue(request.param)


def at_once(*calls):
    gate = threading.Barrier(len(calls))

    def run(call):
        gate.wait()
        function, *arguments = call
        return function(*arguments)

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))


def recorded_moves(api, game):
    """End the game, to see them."""
    moves = ok(send(api, game, show(api, game)["moves"], MINE))["result"]["moves"][:-1]
    return [{name: move[name] for name in ("action", "row", "col")} for move in moves]


def test_of_moves_that_race_one_is_taken_and_its_retries_agree(pair):
    game, taken = start(pair.apis[0], **SEEDED), [(4, 4)]
    ok(send(pair.apis[1], game, 0, (4, 4)))
    offers = [("flag", 0, 0), ("flag", 8, 8)] * 2
    for after in range(1, 31):
        answers = at_once(*[(send, pair.apis[index in (1, 2)], game, after, move) for index, move in enumerate(offers)])
        assert [answer.status_code for answer in answers] in ([200, 409] * 2, [409, 200] * 2)
        winner = answers[1].status_code == 200
        assert answers[winner].content == answers[winner + 2].content
        taken.append(offers[winner])
    assert recorded_moves(pair.apis[0], game) == as_moves(*taken)


def test_first_moves_that_race_deal_one_board(pair):
    game = start(pair.apis[0], difficulty="expert", no_guess=True)
    answers = at_once((send, pair.apis[0], game, 0, (0, 0)), (send, pair.apis[1], game, 0, (15, 29)))
    assert sorted(answer.status_code for answer in answers) == [200, 409]
    (winner,) = (answer.json() for answer in answers if answer.status_code == 200)
    state = show(pair.apis[1], game)
    assert (state["commitment"], 480 - "".join(state["view"]).count("?")) == (
        winner["commitment"],
        len(winner["changed"]),
    )


def test_a_player_who_asks_both_replicas_at_once_has_one_game(pair):
    games = at_once(*[(lambda api: start(api, **RANKED), api) for api in pair.apis * 3])
    assert all(game == games[0] for game in games)


def test_an_api_killed_among_moves_loses_none_and_repeats_none(pair):
    game = start(pair.apis[0], **SEEDED)
    moves, acknowledged = [(4, 4), *[("flag", index % 9, index % 7) for index in range(2000)]], []

    def play(api, last):
        for after in range(len(acknowledged), last):
            acknowledged.append(ok(send(api, game, after, moves[after]))["moves"])

    with ThreadPoolExecutor(1) as thread:
        playing = thread.submit(play, pair.apis[0], len(moves))
        wait_until(lambda: len(acknowledged) > 20)
        pair.servers[0].stop(signal.SIGKILL)
        assert isinstance(playing.exception(), httpx.TransportError)
    play(pair.apis[1], len(acknowledged) + 5)
    pair.servers[1].stop(signal.SIGKILL)
    pair.start(0)
    acknowledged.pop()  # as if the last answer had been lost
    play(pair.apis[0], len(acknowledged) + 5)
    pair.start(1)
    assert acknowledged == list(range(1, len(acknowledged) + 1))
    assert recorded_moves(pair.apis[1], game) == as_moves(*moves[: len(acknowledged)])


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP])
def test_games_answer_503_without_redis_and_go_on_afterwards(on_redis, number):
    api = on_redis.apis[0]
    game = start(api, **SEEDED)
    ok(send(api, game, 0, (4, 4)))
    on_redis.redis.child.send_signal(number)
    try:
        refusals = [send(api, game, 1, ("flag", *MINE)), api.get(f"/v1/games/{game['id']}")]
        for refusal in [*refusals, api.post("/v1/games", json=RANKED)]:
            problem(refusal, 503, "unavailable")
            assert refusal.headers["retry-after"]
    finally:
        on_redis.redis.child.send_signal(signal.SIGCONT)
        if number == signal.SIGKILL:
            on_redis.redis.child.wait()
            on_redis.redis = on_redis.stack.start_redis(*DURABLE)
    for replica in on_redis.apis:
        wait_until(lambda replica=replica: send(replica, game, 1, ("flag", *MINE)).status_code == 200)
    assert recorded_moves(api, game) == as_moves((4, 4), ("flag", *MINE))


def test_a_ranked_game_lost_with_its_store_never_comes_back_under_its_id(on_redis):
    api = on_redis.apis[0]
    first = start(api, **RANKED)
    on_redis.stack.redis.flushall()
    assert start(api, **RANKED)["id"] != first["id"]
    problem(api.get(f"/v1/games/{first['id']}"), 404, "not_found", "id")


def test_a_full_store_refuses_new_games_and_keeps_room_for_named_players(stack):
    with client_for(stack.start_api(with_redis=False, max_games=10, api_keys="key")) as api:
        key = {"Authorization": "Bearer key"}
        problem(api.post("/v1/games", json=RANKED), 401, "unauthorized", "player")
        assert "9" in problem(api.post("/v1/games", json={"width": 100, "height": 100, "mines": 9}), 429, "busy")
        game, *_ = (start(api, **SEEDED) for _ in range(9))
        problem(api.post("/v1/games", json=SEEDED), 429, "busy")
        ranked = ok(api.post("/v1/games", json=RANKED, headers=key))
        problem(api.post("/v1/games", json=RANKED | {"player": "bo"}, headers=key), 429, "busy")
        assert ok(api.post("/v1/games", json=RANKED, headers=key)) == ranked == show(api, ranked)
        # The refusal goes by the moves sent, not by those played, or it would tell whether one is fatal.
        problem(send(api, game, 0, (4, 4), MINE, *[(4, 4)] * 1999), 429, "busy")
        assert ok(send(api, game, 0, *[(4, 4)] * 2000))["moves"] == 2000
