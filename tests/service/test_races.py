from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.servers.stack import wait_until
from tests.service.playing import (
    commitment,
    join,
    ok,
    play_out,
    resign,
    results_after,
    seconds_of,
    send,
    show,
    show_race,
    start_cell,
    wait_for_start,
    watch,
    watcher,
)
from tests.support import problem


def create(api, **fields):
    return ok(api.post("/v1/races", json={"difficulty": "beginner", "seats": 2} | fields))


def test_a_race_from_its_first_seat_to_its_board(api):
    _, cursor = results_after(api)
    race, timed = create(api, seats=3), create(api, time_limit=0.2)
    assert [race[name] for name in ("status", "starts_at", "players", "board")] == ["waiting", None, [], None]
    late = [ok(join(api, timed, name, player=name)) for name in ("absent", "away")]
    with watch(api, race, "races") as events:
        quitter = ok(join(api, race, "Quitter", player="q"))
        assert ok(join(api, race, "Again", player="q")) == quitter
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
    wait_until(lambda: len(results_after(api, cursor)[0]) >= 3)
    results, _ = results_after(api, cursor)
    assert sorted((each["id"], each["race"], each["ending"]) for each in results) == sorted(
        [(quitter["id"], race["id"], "resigned"), *((game["id"], timed["id"], "time") for game in late)]
    )
    ended_at = seconds_of(show(api, late[0])["ended_at"])
    assert ended_at - seconds_of(show_race(api, timed)["starts_at"]) == pytest.approx(0.2, abs=0.002)


def test_a_crowd_takes_each_seat_once_and_every_ending_is_counted(api):
    race = create(api, seats=8)
    with ThreadPoolExecutor(12) as threads:
        joins = list(threads.map(lambda number: join(api, race, f"player {number}"), range(12)))
        assert sorted(each.status_code for each in joins) == [200] * 8 + [409] * 4
        games = list(threads.map(lambda each: resign(api, each.json()), filter(lambda each: each.is_success, joins)))
    race = show_race(api, race)
    assert race["status"] == "finished"
    assert {player["watch_id"] for player in race["players"]} == {game["watch_id"] for game in games}


@pytest.mark.parametrize("fields", [{"seats": 1}, {"seats": 101}, {"time_limit": 0}, {"lives": 0}, {"mines": 3}])
def test_a_wrong_race_is_refused(embedded, fields):
    refusal = embedded.post("/v1/races", json={"difficulty": "beginner", "seats": 2} | fields)
    assert refusal.status_code == 422 and next(iter(fields)) in refusal.json()["detail"]


def test_a_wrong_seat_is_refused(embedded):
    problem(join(embedded, create(embedded), ""), 422, "invalid_request", "name")
    problem(join(embedded, {"id": "0" * 32}, "Ada"), 404, "not_found", "id")
    problem(embedded.get("/v1/races/nothing/events"), 404, "not_found", "id")
