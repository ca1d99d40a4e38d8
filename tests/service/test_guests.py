"""Who may name a player, be a guest, read the results or choose a race's board."""

import pytest

from tests.service.playing import join, new_race, play_out, resign, results_after, show, start, watcher
from tests.support import NO_KEY, problem

GUEST = "a guest's own secret"
RANKED = {"series": "ranked", "difficulty": "beginner"}


def test_players_results_and_seeded_races_always_need_a_key(embedded, embedded_site):
    race = new_race(embedded)
    requests = [
        ("POST", "/v1/games", {"difficulty": "beginner", "player": "bob"}, "player"),
        ("POST", "/v1/games", {"daily": RANKED, "player": "bob"}, "player"),
        ("POST", f"/v1/races/{race['id']}/players", {"name": "Bob", "player": "bob"}, "player"),
        ("POST", "/v1/races", {"difficulty": "beginner", "seats": 2, "seed": 0}, "seed"),
        ("GET", "/v1/results", None, None),
    ]
    for method, path, body, field in requests:
        for headers in ({}, embedded_site.headers):
            refusal = embedded.request(method, path, json=body, headers=headers)
            assert "MINEWRIGHT_API_KEYS=" in problem(refusal, 401, "unauthorized", field)
        problem(embedded_site.request(method, path, json=body, headers=NO_KEY), 401, "unauthorized", field)
        assert embedded_site.request(method, path, json=body).status_code == 200
    problem(join(embedded, watcher(race), "Eve"), 403, "read_only", "id")


@pytest.mark.parametrize("series", ["ranked", "matched"])
def test_a_guest_has_one_game_which_is_no_players_and_not_in_the_results(api, site, series):
    daily, (_, cursor) = RANKED | {"series": series}, results_after(site)
    game, other = (start(api, daily=daily, guest=guest) for guest in (GUEST, GUEST + "!"))
    named = start(site, daily=daily, player=GUEST)
    assert start(api, daily=daily, guest=GUEST) == game and len({game["id"], other["id"], named["id"]}) == 3
    ended = [play_out(api, each) for each in (game, other, named)]
    assert len({str(each["view"]) for each in ended}) == (1 if series == "ranked" else 3)
    assert start(api, daily=daily, guest=GUEST) == resign(api, game) == ended[0]
    assert ended[0]["result"]["board"] is None and GUEST not in repr([game, ended[0], show(api, watcher(game))])
    assert [each["id"] for each in results_after(site, cursor)[0]] == [named["id"]]


def test_a_server_with_keys_takes_no_guests(embedded_site):
    for headers in ({}, NO_KEY):
        refusal = embedded_site.post("/v1/games", json={"daily": RANKED, "guest": GUEST}, headers=headers)
        problem(refusal, 401, "unauthorized", "guest")


@pytest.mark.parametrize(
    "fields", [{"guest": "g" * 15}, {"guest": "g" * 129}, {"daily": {}}, {"daily": None, "difficulty": "beginner"}]
)
def test_a_wrong_guest_is_refused(embedded, fields):
    request = {"daily": RANKED, "guest": GUEST} | fields
    assert request["guest"] not in problem(embedded.post("/v1/games", json=request), 422, "invalid_request", "guest")
