"""Two people on one game: moves that cross, and going on to the next game."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import minewright
from minewright.engine.board import Board
from tests.service.playing import next_after, ok, resign, send, send_keyed, show, start, watch, watcher
from tests.service.test_games import BOARD, MINE, SEEDED
from tests.support import problem

FLAG, OTHER_FLAG = (("flag", *cell) for cell in BOARD.mine_cells[:2])


def test_a_key_that_comes_again_with_other_moves_is_refused(api):
    game = start(api, **SEEDED)
    first = send_keyed(api, game, "first", (4, 4))
    for _ in range(2):  # as the last request, and as an earlier one
        problem(send_keyed(api, game, "first", MINE), 409, "out_of_step", "key")
        assert send_keyed(api, game, "first", (4, 4)).content == first.content
        ok(send_keyed(api, game, "second", FLAG))
    assert show(api, game)["moves"] == 2


def test_a_second_first_click_is_passed_over(api, site):
    game = start(api, difficulty="beginner", seed="games")
    ok(send_keyed(site, game, "Ada", (4, 4), seen=0))
    late = send_keyed(api, game, "Bo", MINE, seen=0)
    assert [ok(late)[name] for name in ("status", "moves", "changed")] == ["playing", 1, []]
    ok(send(api, game, 1, FLAG))
    resign(api, game)
    assert send_keyed(site, game, "Bo", MINE, seen=0).content == late.content
    problem(send_keyed(api, game, "Bo", FLAG, seen=0), 409, "out_of_step", "key")


def test_two_flags_on_one_cell_leave_a_flag(api, site):
    game = start(api, **SEEDED)
    ok(send(api, game, 0, (4, 4)))
    with watch(api, watcher(game)) as events:
        answers = [send_keyed(api, game, "Ada", FLAG, seen=1), send_keyed(site, game, "Bo", FLAG, OTHER_FLAG, seen=1)]
        assert ok(send_keyed(api, game, "Cy", MINE, OTHER_FLAG, seen=1))["changed"] == []
        assert send_keyed(api, game, "Bo", FLAG, OTHER_FLAG, seen=1).content == answers[1].content
        answers.append(send_keyed(api, game, "seen it", FLAG, seen=2))
        problem(send_keyed(api, game, "ahead", FLAG, seen=5), 409, "out_of_step", "seen")
        resign(api, game)
        assert [event.data for event in events][1:-1] == list(map(ok, answers))
    assert [[each["value"] for each in ok(answer)["changed"]] for answer in answers] == [["F"], ["F"], ["?"]]


def test_what_was_seen_may_be_many_pages_back(embedded):
    game = start(embedded, **SEEDED)
    opened = ok(send(embedded, game, 0, (4, 4)))["changed"][0]
    made = ok(send(embedded, game, 1, FLAG))["moves"]
    for _ in range(3):
        made = ok(send(embedded, game, made, *[("flag", 4, 4)] * 300))["moves"]
    chord = ("chord", opened["row"], opened["col"])
    assert ok(send_keyed(embedded, game, "a", FLAG, seen=1))["moves"] == made
    assert ok(send_keyed(embedded, game, "b", (4, 4), chord, seen=0))["moves"] == made
    assert ok(send_keyed(embedded, game, "c", FLAG, seen=2))["moves"] == made + 1


def test_all_who_ask_get_one_next_game_on_the_same_terms(api, site):
    rules = {"lives": 3, "time_limit": 90, "guesses": "strict", "flags_protect": True}
    game = start(site, difficulty="expert", min_rating=30, seed="known", player="ada", **rules)
    assert "not ended" in problem(next_after(api, game), 409, "out_of_step")
    ok(send(api, game, 0, (3, 3)))
    ended = resign(api, game)
    problem(next_after(api, watcher(game)), 403, "read_only", "id")
    with ThreadPoolExecutor(4) as threads:
        following, *others = map(ok, threads.map(next_after, [api] * 4, [game] * 4))
    assert others == [following] * 3 and ok(next_after(site, game)) == following
    assert (rules | {"status": "ready", "start": None, "player": None, "has_next": False}).items() <= following.items()
    assert show(api, game) == ended | {"has_next": True}
    ok(send(api, following, 0, (3, 3)))
    board = resign(api, following)["result"]["board"]
    assert board != ended["result"]["board"] and ok(api.get(f"/v1/boards/{board}"))["analysis"]["rating"] >= 30
    api.delete(f"/v1/games/{following['id']}")
    assert ok(next_after(site, game))["player"] == "ada"


@pytest.mark.parametrize(
    ("board", "no_guess"),
    [(minewright.generate("expert", no_guess=True, seed=1), True), (Board(9, 9, b"\0" + b"\1" * 79 + b"\0"), False)],
    ids=["no guess", "dense"],
)
def test_the_next_of_a_given_board_is_a_new_board_like_it(embedded, board, no_guess):
    game = resign(embedded, start(embedded, board=board.id))
    following = resign(embedded, ok(next_after(embedded, game)))
    assert all(following[name] == game[name] for name in ("width", "height", "mines", "start"))
    assert following["result"]["board"] != board.id
    assert not no_guess or ok(embedded.get(f"/v1/boards/{following['result']['board']}"))["analysis"]["no_guess"]


def test_a_daily_has_no_next(embedded):
    assert "daily" in problem(next_after(embedded, resign(embedded, start(embedded, daily={}))), 409, "out_of_step")
