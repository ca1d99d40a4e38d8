from concurrent.futures import ThreadPoolExecutor

import pytest

import minewright
from tests.servers.stack import wait_until
from tests.service.playing import (
    commitment,
    join,
    new_race,
    next_after,
    ok,
    play_out,
    ready,
    resign,
    results_after,
    seconds_of,
    send,
    show,
    show_race,
    start,
    start_cell,
    wait_for_start,
    watch,
    watcher,
)
from tests.support import problem


def test_a_race_from_its_first_seat_to_its_board(api, site):
    _, cursor = results_after(site)
    race, timed = new_race(api, seats=3), new_race(api, time_limit=0.2)
    assert [race[name] for name in ("status", "starts_at", "players", "board")] == ["waiting", None, [], None]
    late = [ok(join(site, timed, name, player=name)) for name in ("absent", "away")]
    with watch(api, race, "races") as events:
        quitter = ok(join(site, race, "Quitter", player="q"))
        assert ok(join(site, race, "Again", player="q")) == quitter
        problem(send(api, quitter, 0, start_cell(quitter)), 409, "out_of_step")
        winner, slow = ok(join(api, race, "Winner", key="secret")), ok(join(api, race, "Slow"))
        assert ok(join(api, race, "Winner", key="secret"))["id"] == winner["id"]
        problem(join(api, race, "Fourth"), 409, "out_of_step")
        problem(send(api, slow, 0, start_cell(slow)), 409, "out_of_step")
        problem(api.delete(f"/v1/games/{slow['id']}"), 409, "out_of_step")
        assert 0 < show_race(api, race)["starts_in"] <= 3 and show(api, slow)["started_at"] is None
        wait_for_start(api, race)
        assert ok(send(api, slow, 0, start_cell(slow)))["seconds"] > 0
        winner = play_out(api, winner)
        assert (winner["status"], winner["started_at"]) == ("won", show_race(api, race)["starts_at"])
        for ended in (winner, resign(api, quitter)):
            assert (ended["result"]["board"], ended["result"]["salt"]) == (None, None)
            problem(api.get(f"/v1/games/{ended['id']}/review"), 409, "out_of_step")
        assert [show(api, watcher(game))[name] for game in (winner, slow) for name in ("view", "result")] == [None] * 4
        result = resign(api, slow)["result"]
        told = [event.data for event in events]
    race = show_race(api, race)
    assert told[-1] == race and [each["board"] for each in told[:-1]] == [None] * (len(told) - 1)
    assert [(each["name"], each["watch_id"], each["status"]) for each in race["players"]] == [
        ("Winner", winner["watch_id"], "won"),
        ("Slow", slow["watch_id"], "lost"),
        ("Quitter", quitter["watch_id"], "lost"),
    ]
    assert race["status"] == "finished" and result["board"] == race["board"]
    assert show(api, watcher(winner))["result"]["board"] == race["board"]
    assert winner["commitment"] == commitment(result["salt"], race["board"])
    assert ok(api.get(f"/v1/boards/{race['board']}"))["analysis"]["logic"] in ("single", "subset")
    # No one has asked about the other race, whose time has run out.
    wait_until(lambda: len(results_after(site, cursor)[0]) >= 3)
    results, _ = results_after(site, cursor)
    assert sorted((each["id"], each["race"], each["ending"]) for each in results) == sorted(
        [(quitter["id"], race["id"], "resigned"), *((game["id"], timed["id"], "time") for game in late)]
    )
    ended_at = seconds_of(show(api, late[0])["ended_at"])
    assert ended_at - seconds_of(show_race(api, timed)["starts_at"]) == pytest.approx(0.2, abs=0.002)


def test_a_crowd_takes_each_seat_once_and_every_ending_is_counted(api):
    race = new_race(api, seats=8)
    with ThreadPoolExecutor(12) as threads:
        joins = list(threads.map(lambda number: join(api, race, f"player {number}"), range(12)))
        assert sorted(each.status_code for each in joins) == [200] * 8 + [409] * 4
        games = list(threads.map(lambda each: resign(api, each.json()), filter(lambda each: each.is_success, joins)))
    race = show_race(api, race)
    assert race["status"] == "finished"
    assert {player["watch_id"] for player in race["players"]} == {game["watch_id"] for game in games}


@pytest.mark.parametrize(
    "fields",
    [
        {"seats": 1},
        {"seats": 101},
        {"time_limit": 0},
        {"lives": 0},
        {"mines": 3},
        {"finish_within": -1},
        {"begin": "now"},
    ],
)
def test_a_wrong_race_is_refused(embedded, fields):
    refusal = embedded.post("/v1/races", json={"difficulty": "beginner", "seats": 2} | fields)
    assert refusal.status_code == 422 and next(iter(fields)) in refusal.json()["detail"]


def test_a_wrong_seat_is_refused(embedded):
    problem(join(embedded, new_race(embedded), ""), 422, "invalid_request", "name")
    problem(join(embedded, {"id": "0" * 32}, "Ada"), 404, "not_found", "id")
    problem(embedded.get("/v1/races/nothing/events"), 404, "not_found", "id")


def test_a_race_waits_until_all_who_sit_are_ready_and_a_seat_can_be_given_up(api):
    race = new_race(api, seats=3, begin="ready")

    def seats():
        now = show_race(api, race)
        return {player["name"]: player["ready"] for player in now["players"]}, now["starts_at"] is not None

    with watch(api, watcher(race), "races") as events:
        ada = ok(join(api, race, "Ada"))
        assert ok(ready(api, ada)) == ok(ready(api, ada)) == ada and seats() == ({"Ada": True}, False)
        bo, cy = ok(join(api, race, "Bo", key="bo")), ok(join(api, race, "Cy"))
        assert "All 3 seats" in problem(join(api, race, "Di"), 409, "out_of_step")
        left = resign(api, bo)
        assert (left["ending"], left["result"]["board"], resign(api, bo)) == ("resigned", None, left)
        assert seats() == ({"Ada": True, "Cy": False}, False)
        problem(ready(api, bo), 409, "out_of_step")
        back = ok(join(api, race, "Bo", key="bo"))
        assert back["id"] != bo["id"] and ok(ready(api, back)) and not seats()[1]
        resign(api, cy)  # the only one who was not ready
        assert seats() == ({"Ada": True, "Bo": True}, True)
        assert "has begun" in problem(join(api, race, "Di"), 409, "out_of_step")
        counting = next(event.data for event in events if event.data["starts_at"])
        assert (counting["id"], counting["ends_at"], len(counting["players"])) == (None, None, 2)
        for game in (ada, back):
            resign(api, game)
        assert [player["ending"] for player in list(events)[-1].data["players"]] == ["resigned"] * 2
    problem(next_after(api, bo), 409, "out_of_step")
    problem(ready(api, start(api, difficulty="beginner")), 409, "out_of_step")
    problem(ready(api, watcher(ada)), 403, "read_only", "id")


def test_a_seats_key_gives_it_only_to_the_same_name_and_player(embedded_site):
    api, race = embedded_site, new_race(embedded_site, seats=3)
    ada = ok(join(api, race, "Ada", key="k", player="ada"))
    ok(join(api, race, "Bo", key="b"))
    others = [("Eve", "k", "ada"), ("Ada", "k", None), ("Ada", "k", "eve"), ("Bo", "b", "ada"), ("Eve", "b", None)]
    for name, key, player in others:
        problem(join(api, race, name, key=key, player=player), 409, "out_of_step", "key")
    assert ok(join(api, race, "Ada", key="k", player="ada")) == ok(join(api, race, "A", key="new", player="ada")) == ada
    assert len(show_race(api, race)["players"]) == 2


def test_the_first_win_leaves_the_others_a_while_to_finish(api, site):
    spec = {"difficulty": None, "width": 4, "height": 2, "mines": 1, "no_guess": False, "safety": "cell"}
    spec["first_click"] = {"row": 0, "col": 1}
    seed = next(seed for seed in range(99) if minewright.generate(**spec, seed=seed).grid == ["*100", "1100"])
    race = new_race(site, **spec, seed=seed, seats=3, finish_within=0.5)
    winner, loser, idle = (ok(join(api, race, name)) for name in ("Winner", "Loser", "Idle"))
    wait_for_start(api, race)
    running = show_race(api, race)
    assert seconds_of(running["ends_at"]) - seconds_of(running["starts_at"]) == pytest.approx(900)
    assert [player["moved_at"] for player in running["players"]] == [None] * 3
    moved = ok(send(site, idle, 0, (0, 1)))
    (standing,) = [player for player in show_race(api, race)["players"] if player["moved_at"]]
    assert (standing["name"], standing["progress"]) == ("Idle", moved["progress"])
    since_start = seconds_of(standing["moved_at"]) - seconds_of(running["starts_at"])
    assert since_start == pytest.approx(moved["seconds"], abs=0.002)
    lost = ok(send(api, loser, 0, (0, 1), ("flag", 0, 2), ("chord", 0, 1)))
    assert (lost["status"], lost["progress"]) == ("lost", 1)  # and sooner than the winner
    with watch(api, watcher(idle)) as events:
        ok(send(api, winner, 0, (0, 1), (1, 0), (0, 3)))
        ended = list(events)[-1].data
    race = show_race(api, race)
    assert (ended["ending"], ended["ended_at"], race["status"]) == ("time", race["ends_at"], "finished")
    assert seconds_of(race["ends_at"]) - seconds_of(show(api, winner)["ended_at"]) == pytest.approx(0.5, abs=0.002)
    assert [player["name"] for player in race["players"]] == ["Winner", "Loser", "Idle"]
    problem(send(site, idle, 1, (0, 3)), 409, "out_of_step")
    ok(api.get(f"/v1/games/{winner['id']}/review"))


def test_all_who_ask_get_a_seat_each_in_one_next_race(api, site):
    terms = {"begin": "ready", "finish_within": 60, "time_limit": 300, "lives": 2, "seats": 3}
    race = new_race(site, **terms, seed="known to the host", shape={"tiling": "hex"})
    games = [ok(join(site, race, name, player=name.lower())) for name in ("Ada", "Bo")]
    for game in games:
        ok(ready(api, game))
    resign(api, games[0])
    assert "not finished" in problem(next_after(api, games[0]), 409, "out_of_step")
    assert not resign(api, games[1])["has_next"] and not show_race(api, race)["has_next"]
    with ThreadPoolExecutor(2) as threads:
        ada, bo = map(ok, threads.map(next_after, (site, api), games))
    assert (ada["player"], bo["player"]) == ("ada", None) and ada["race"] == bo["race"] != race["id"]
    assert [ok(next_after(client, game)) for client, game in zip((api, site), games, strict=True)] == [ada, bo]
    assert show_race(api, watcher(race))["has_next"] and show(api, watcher(games[0]))["has_next"]
    following = show_race(api, {"id": ada["race"]})
    assert (terms | {"shape": race["shape"], "has_next": False}).items() <= following.items()
    assert sorted(player["name"] for player in following["players"]) == ["Ada", "Bo"]
    for step in (ready, resign):
        *_, last = (step(api, game) for game in (ada, bo))
    assert last["result"]["board"] != show_race(api, race)["board"]
    assert ok(api.get(f"/v1/boards/{last['result']['board']}"))["analysis"]["no_guess"]
