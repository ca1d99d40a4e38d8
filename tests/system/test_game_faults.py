"""An acknowledged move is never lost or applied twice, with real replicas and a real store."""

import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial

import httpx
import pytest

from minewright.engine.board import Board
from tests import support
from tests.servers.proxy import nginx
from tests.servers.stack import Stack, wait_until
from tests.service.playing import (
    as_moves,
    join,
    new_race,
    next_after,
    ok,
    ready,
    resign,
    results_after,
    send,
    send_keyed,
    show,
    show_race,
    start,
    watch,
    watcher,
)
from tests.service.test_games import MINE, SEEDED
from tests.support import SECRET, client_for, metric, problem

DURABLE = ("--appendonly", "yes")
KEY = {"Authorization": "Bearer a-key-for-the-tests"}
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
        self.servers[index] = self.stack.start_api(self._with_redis, daily_secret=SECRET, api_keys=support.KEY)
        self.apis[index] = self._clients.enter_context(client_for(self.servers[index], support.KEY))

    def wait_until_both_can_write(self):
        for api in self.apis:
            wait_until(lambda api=api: api.post("/v1/games", json=SEEDED).is_success)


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


def test_partners_on_two_replicas_make_one_first_click_and_get_one_next_game(pair):
    game = start(pair.apis[0], difficulty="expert", no_guess=True)
    clicks = zip(pair.apis, ("Ada", "Bo"), ((0, 0), (15, 29)), strict=True)
    answers = at_once(*[(partial(send_keyed, seen=0), api, game, key, cell) for api, key, cell in clicks])
    assert sorted((ok(each)["moves"], bool(ok(each)["changed"])) for each in answers) == [(1, False), (1, True)]
    resign(pair.apis[1], game)
    assert len({ok(each)["id"] for each in at_once(*[(next_after, api, game) for api in pair.apis])}) == 1


def test_racers_on_two_replicas_get_a_seat_each_and_one_next_race(pair):
    race, apis = new_race(pair.apis[0], seats=4, begin="ready"), pair.apis * 2
    joins = at_once(*[(partial(join, key=key), api, race, key) for key in "abcd" for api in pair.apis])
    games = [ok(each) for each in joins[::2]]
    assert [ok(each)["id"] for each in joins[1::2]] == [game["id"] for game in games]
    for step in (ready, resign, next_after):
        answers = at_once(*[(step, api, game) for api, game in zip(apis, games, strict=True)])
    (following,) = {ok(each)["race"] for each in answers}
    assert sorted(player["name"] for player in show_race(apis[0], {"id": following})["players"]) == list("abcd")


def test_a_race_is_read_once_for_all_its_watchers_and_no_more_when_they_have_left(on_redis):
    (api, other), redis = on_redis.apis, on_redis.stack.redis
    race = new_race(other, seats=20)
    games = [ok(join(other, race, str(number))) for number in range(20)]

    def calls(command):
        return redis.info("commandstats").get(f"cmdstat_{command}", {"calls": 0})["calls"]

    before = calls("lindex")
    with ExitStack() as streams:
        watchers = [streams.enter_context(watch(api, watcher(race), "races")) for _ in range(50)]
        assert {len(next(events).data["players"]) for events in watchers} == {20}
        assert calls("lindex") - before < 20

    def a_change_is_not_read():
        before = calls("hmget")  # only reading a race takes this
        resign(other, games.pop())
        time.sleep(0.5)
        return calls("hmget") == before

    wait_until(a_change_is_not_read)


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
    on_redis.wait_until_both_can_write()
    for replica in on_redis.apis:
        ok(send(replica, game, 1, ("flag", *MINE)))
    assert recorded_moves(api, game) == as_moves((4, 4), ("flag", *MINE))


def test_a_ranked_game_lost_with_its_store_never_comes_back_under_its_id(on_redis):
    api = on_redis.apis[0]
    first = start(api, **RANKED)
    on_redis.stack.redis.flushall()
    assert start(api, **RANKED)["id"] != first["id"]
    problem(api.get(f"/v1/games/{first['id']}"), 404, "not_found", "id")


def test_a_full_redis_still_serves_games_and_their_streams(on_redis):
    api, redis = on_redis.apis[0], on_redis.stack.redis
    game, timed = start(api, **SEEDED), start(api, **SEEDED, time_limit=1, player="timed")
    _, cursor = results_after(api)
    for each in (game, timed):
        ok(send(api, each, 0, (4, 4)))
    before = show(api, game)
    redis.config_set("maxmemory", 1)
    try:
        problem(send(api, game, 1, MINE), 503, "unavailable")
        with watch(api, timed) as events:
            assert list(events)[-1].data["ending"] == "time"
        assert show(api, game) == before and results_after(api, cursor)[0] == []
    finally:
        redis.config_set("maxmemory", 0)
    assert [each["id"] for each in wait_until(lambda: results_after(api, cursor)[0])] == [timed["id"]]
    on_redis.wait_until_both_can_write()
    ok(send(api, game, 1, MINE))


def test_games_that_end_as_their_api_is_killed_are_each_in_the_results_once(pair):
    _, cursor = results_after(pair.apis[1])
    games, answered = [start(pair.apis[1], **SEEDED, player=f"p{number}") for number in range(150)], []

    def lose(game):
        with suppress(httpx.TransportError):
            answered.append(ok(send(pair.apis[0], game, 0, (4, 4), MINE)))

    with ThreadPoolExecutor(16) as threads:
        threads.map(lose, games)
        wait_until(lambda: len(answered) > 20)
        pair.servers[0].stop(signal.SIGKILL)
    pair.start(0)
    time.sleep(6)  # moves that were stored but not played come due
    listed = [each["id"] for each in results_after(pair.apis[1], cursor)[0]]
    assert sorted(listed) == sorted(game["id"] for game in games if show(pair.apis[0], game)["ending"])
    assert len(answered) <= len(listed) == len(results_after(pair.apis[0], cursor)[0])


def test_a_stream_ends_at_shutdown_and_goes_on_from_another_replica(pair):
    (one, other), cursor = pair.apis, results_after(pair.apis[0])[1]
    game = start(other, **SEEDED)
    with watch(one, watcher(game)) as events, ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(one.get, "/v1/results", params={"after": cursor}, headers={"Prefer": "wait=30"})
        first = ok(send(other, game, 0, (4, 4)))
        assert [next(events).name, next(events)] == ["game", ("moves", "1", first)]
        time.sleep(0.5)
        assert pair.servers[0].stop(seconds=10) == 0
        assert list(events) == [] and ok(waiting.result())["results"] == []
    assert "Traceback" not in pair.servers[0].log
    ok(send(other, game, 1, ("flag", *MINE)))
    with watch(other, watcher(game), headers={"Last-Event-ID": "1"}) as events:
        assert next(events).data["view"] == show(other, game)["view"]
    pair.start(0)


def test_streams_cross_the_processes_of_a_server_with_no_redis(stack):
    server = stack.start_api(with_redis=False, processes=2)
    with ExitStack() as opened:
        # Either process may take a connection, so among this many some watch from the one that does not play.
        player, *watchers = (opened.enter_context(client_for(server)) for _ in range(13))
        game = start(player, **SEEDED)
        streams = [opened.enter_context(watch(each, watcher(game))) for each in watchers]
        assert {next(events).name for events in streams} == {"game"}
        moved = ok(send(player, game, 0, (4, 4)))
        assert all(next(events).data == moved for events in streams)


def test_a_stream_outlasts_a_restart_of_redis(on_redis):
    one, other = on_redis.apis
    game = start(one, **SEEDED)
    with watch(one, game) as events:
        on_redis.redis.stop()
        on_redis.redis = on_redis.stack.start_redis(*DURABLE)
        wait_until(lambda: send(other, game, 0, (4, 4), MINE).status_code == 200)
        assert [event.name for event in events] == ["game", "moves", "end"]
    on_redis.wait_until_both_can_write()


def test_many_watchers_share_one_reader_of_redis(on_redis):
    api = on_redis.apis[0]
    with ExitStack() as streams:
        games = [start(api, **SEEDED) for _ in range(30)]
        watchers = [streams.enter_context(watch(api, game)) for game in games]
        for game, events in zip(games, watchers, strict=True):
            resign(on_redis.apis[1], game)
            # Each of the two replicas also waits for its jobs' results.
            assert sum("b" in client["flags"] for client in on_redis.stack.redis.client_list()) <= 1 + 2
            assert [event.name for event in events] == ["game", "end"]


def test_a_watcher_that_does_not_read_holds_up_no_one(on_redis):
    api = on_redis.apis[0]
    game = start(api, board=Board(255, 255, bytes(255 * 254) + b"\1" * 254 + b"\0").id)
    with socket.create_connection((api.base_url.host, api.base_url.port)) as slow, watch(api, game) as quick:
        slow.sendall(b"GET /v1/games/%s/events HTTP/1.1\r\nHost: test\r\n\r\n" % game["watch_id"].encode())
        assert next(quick).name == "game" and slow.recv(12) == b"HTTP/1.1 200"
        # Megabytes of events, which is more than the sockets hold.
        assert ok(send(api, game, 0, (0, 0), *[("flag", 254, 0)] * 60_000)) == next(quick).data
        assert ok(send(api, game, 60_001, (254, 0))) == next(quick).data
        assert next(quick).name == "end"


def test_a_stream_passes_through_the_manuals_nginx_and_is_kept_alive(on_sqlite):
    game = start(on_sqlite.apis[1], **SEEDED)
    path = f"/mines/v1/games/{game['watch_id']}/events"
    with nginx(on_sqlite.servers[0].url) as proxy, proxy.client() as outside, outside.stream("GET", path) as response:
        lines = response.iter_lines()
        assert "event: game" in lines and ": alive" in lines
        ok(send(on_sqlite.apis[1], game, 0, (4, 4)))
        assert "event: moves" in lines


def test_a_client_has_a_share_of_the_streams(stack):
    server = stack.start_api(with_redis=False, max_streams=3, api_keys="a-key-for-the-tests")
    with client_for(server) as api, ExitStack() as streams:
        game, large = start(api, **SEEDED), start(api, width=60, height=50, mines=9)

        def status(game, headers=None):
            return streams.enter_context(
                api.stream("GET", f"/v1/games/{game['id']}/events", headers=headers)
            ).status_code

        assert [status(each) for each in (game, game, large, game, game)] == [200, 200, 429, 200, 429]
        assert status(game, KEY) == 200
        streams.close()
        wait_until(lambda: status(large) == 200)


@pytest.mark.parametrize("with_redis", [False, True])
def test_a_flood_of_games_shuts_no_one_out_and_named_players_keep_theirs(stack, with_redis):
    if with_redis:
        stack.start_redis()
    server = stack.start_api(with_redis, max_games=6, api_keys="a-key-for-the-tests", daily_secret=SECRET)
    with client_for(server) as flood, client_for(server) as site:
        site.headers.update(KEY)
        for refused in (flood.post("/v1/games", json=RANKED), flood.get("/v1/results")):
            assert refused.status_code == 401
        ranked, casual = resign(site, start(site, **RANKED)), start(site, **SEEDED)
        problem(flood.get(f"/v1/games/{ranked['id']}/review"), 401, "unauthorized")
        ok(site.get(f"/v1/games/{ranked['watch_id']}/review"))
        assert (metric(site, "minewright_games"), metric(site, "minewright_games_room")) == (2, 4)
        first, *_, last = (start(flood, **SEEDED) for _ in range(20))
        kept = [site.get(f"/v1/games/{game['id']}").is_success for game in (ranked, casual, first, last)]
        assert kept == [True, True, False, True]
        problem(flood.post("/v1/games", json={"width": 100, "height": 100, "mines": 9}), 422, "too_complex")
        for number in range(5):
            start(site, **SEEDED, player=str(number))
        problem(refusal := flood.post("/v1/games", json=SEEDED), 429, "busy")
        assert 48 * 3600 - 120 < int(refusal.headers["retry-after"]) <= 48 * 3600
        assert start(site, **RANKED) == ranked and metric(site, "minewright_games_room") == 0
