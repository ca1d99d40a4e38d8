"""Walk every route while a day is sealed and games are unfinished, and search all that came back, and the logs."""

import re
from contextlib import ExitStack
from datetime import timedelta
from itertools import product, takewhile

import httpx
import msgspec

from minewright import formats
from minewright.daily import Calendar
from minewright.engine.making.search import find_board
from minewright.engine.measuring.analysis import analyze
from minewright.engine.spec import resolve
from minewright.settings import Settings
from tests.servers.stack import wait_until
from tests.service.playing import (
    join,
    next_after,
    ok,
    play_out,
    resign,
    send,
    show,
    show_race,
    start,
    start_cell,
    wait_for_start,
    watch,
    watcher,
)
from tests.support import ASYNC, SECRET

CALENDAR = Calendar(Settings(daily_secret=SECRET))
SERIES = ("ranked", "matched")
SIZE = "intermediate"
GUEST = "what only this guest knows"


def traces(board, *secrets):
    """Any one of these would give a board away."""
    cells = msgspec.json.encode(board.mine_cells[:12]).decode()[1:-1]
    rows = sorted(board.grid, key=lambda row: row.count("*"))[-2:]
    return {board.id[8:-8], board.layout.hex()[:200], cells, *rows, *secrets}


def day_traces(series, date=None):
    day = CALENDAR.day(date, SIZE, series)
    board = find_board(CALENDAR.spec(day))
    found = traces(board, day.seed, day.salt, SECRET)
    if series == "matched":
        spec = CALENDAR.player_spec(day, "ada", analyze(board))
        found |= traces(find_board(spec), spec.seed)
    return found


def requests_for(path, method, operation, values, today):
    """The route's example; then each known value in each of its places; then every series, for a route of dailies."""
    parameters = {each["name"]: each for each in operation.get("parameters", [])}
    example = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("example")
    paths = {re.sub(r"{\w+}", value, path) for value in [*values, today]}
    queries = [{}]
    if "series" in parameters:
        clicks = [{}, {"row": 8, "col": 8}, {"row": 0, "col": 0}] if "row" in parameters else [{}, {"from": today}]
        queries = [{"series": name, "difficulty": SIZE} | click for name, click in product(SERIES, clicks)]
    if "format" in parameters:
        queries += [{"format": "text"}, {"include": "starts"}]
    bodies = [{}]
    if example:
        bodies = [{"json": example}, *({"json": example | {name: value}} for name in example for value in values)]
    elif method == "post":
        bodies = [{"content": value} for value in values]
    for url, query, body in product(sorted(paths), queries, bodies):
        yield {"method": method, "url": url, "params": query, **body}


def ask(api, request, heard):
    """Of a stream, only the first event."""
    if not request["url"].endswith("/events"):
        return api.request(**request, headers=ASYNC)
    with httpx.stream("GET", api.base_url.join(request["url"]), trust_env=False) as stream:
        text = "\n".join(takewhile(bool, stream.iter_lines()))
    heard.append(httpx.Response(stream.status_code, headers=stream.headers, text=text, request=stream.request))
    return heard[-1]


def walk(api, values, today, heard):
    for path, item in ok(api.get("/openapi.json"))["paths"].items():
        for method, operation in item.items():
            for request in requests_for(path, method, operation, values, today):
                response = ask(api, request, heard)
                assert response.status_code < 500, (request, response.text)
                if poll := response.headers.get("location"):
                    if "daily" in path:
                        wait_until(lambda poll=poll: api.get(poll).json()["status"] == "done")
                    api.get(poll)
                    api.delete(poll)
    for path in ("/", "/docs", "/metrics"):
        api.get(path)


def as_text(responses):
    return "\n".join(f"{response.headers.multi_items()}\n{response.text}" for response in responses)


def test_nothing_gives_away_a_sealed_day_or_an_unfinished_game(api, site, shared_stack):
    today, heard = CALENDAR.today(), []
    api.event_hooks["response"].append(hook := lambda response: (response.read(), heard.append(response)))
    try:
        sealed = [start(site, daily={"series": name, "difficulty": SIZE}, player="ada") for name in SERIES]
        for game in sealed:
            ok(send(api, game, 0, start_cell(game)))
        finished = play_out(api, start(api, daily={"series": "ranked", "difficulty": SIZE}, guest=GUEST))
        casual = start(api, difficulty="expert", no_guess=True)
        ok(send(api, casual, 0, (3, 3)))
        casual = show(api, casual)
        values = [game[name] for game in (*sealed, casual) for name in ("watch_id", "commitment")]
        # The walk resigns and deletes what it can, and a casual game's player may see its board after that.
        walk(api, [*values, *(game["id"] for game in (*sealed, finished)), casual["id"][:32]], str(today), heard)
    finally:
        api.event_hooks["response"].remove(hook)
    logs = "\n".join(process.log for process in shared_stack.processes)
    everything = as_text(heard) + logs
    assert (finished["status"], finished["result"]["board"], finished["result"]["salt"]) == ("won", None, None)
    assert len(heard) > 200 and '"request"' in logs
    # An id is a game's password. The walk itself has put them in other routes' paths.
    lines = [line for line in logs.splitlines() if "/v1/games" in line or '"request"' not in line]
    assert [line for line in lines for game in (*sealed, casual, finished) if game["id"][32:] in line] == []

    result = play_out(api, casual)["result"]
    board = formats.read_board(result["board"])
    hidden = traces(board, result["salt"], GUEST).union(*map(day_traces, SERIES))
    assert [trace for trace in hidden if trace in everything] == []
    # The casual game's seed is never told, even afterwards. So try as one whatever looks like one.
    told_of_game = as_text(each for each in heard if casual["watch_id"] in each.text or casual["id"] in str(each.url))
    for seed in set(re.findall("[0-9a-f]{32}", told_of_game + logs[-20_000:])):
        assert find_board(resolve("expert", no_guess=True, first_click=(3, 3), seed=seed)).layout != board.layout
    # The same search does find a day that has ended.
    yesterday = today - timedelta(days=1)
    ended = api.get(f"/v1/daily/{yesterday}", params={"series": "ranked", "difficulty": SIZE}).text
    assert sum(trace in ended for trace in day_traces("ranked", yesterday)) == 6


def test_a_spectator_never_learns_an_id_or_a_hidden_board(api, site, shared_stack):
    """Nor does a player who has left the race see more than their own game."""
    race = ok(api.post("/v1/races", json={"difficulty": SIZE, "seats": 3}))
    winner, loser, slow = (ok(join(api, race, name)) for name in ("winner", "loser", "slow"))
    sealed = start(site, daily={"series": "ranked", "difficulty": SIZE}, player="a star")
    games, heard = (winner, slow, sealed), []
    with ExitStack() as streams:
        events = [streams.enter_context(watch(api, watcher(game))) for game in (winner, sealed)]
        streams.enter_context(watch(api, race, "races"))  # a racer's events are not to be shared with watchers
        race_events = streams.enter_context(watch(api, watcher(race), "races"))
        views = [play_out(api, sealed)["view"]]
        wait_for_start(api, race)
        views.append(play_out(api, winner)["view"])
        ok(send(api, slow, 0, start_cell(slow)))
        before = show(api, slow)
        told = [event for each in events for event in each]
        told += takewhile(lambda event: event.data["players"][1]["status"] != "playing", race_events)
    api.event_hooks["response"].append(hook := lambda response: (response.read(), heard.append(response)))
    try:
        walk(api, [each["watch_id"] for each in (race, *games)], str(CALENDAR.today()), heard)
        to_spectator = as_text(heard) + repr(told)
        walk(api, [race["id"], loser["id"]], str(CALENDAR.today()), heard)
    finally:
        api.event_hooks["response"].remove(hook)
    assert show(api, slow) == before and show(api, loser)["ending"] == "resigned"
    result = resign(api, slow)["result"]
    everything = as_text(heard) + repr(told)
    hidden = traces(formats.read_board(result["board"]), result["salt"]) | day_traces("ranked")
    hidden |= {game["id"][32:] for game in games} | {max(view, key=lambda row: len(set(row))) for view in views}
    assert [trace for trace in hidden if trace in everything] == []
    assert race["id"] in everything and race["id"] not in to_spectator
    assert len(told) > 10 and not any(event.data.get("changed") for event in told)
    # The walk itself has put the race's id in other routes' paths.
    lines = [line for process in shared_stack.processes for line in process.log.splitlines() if race["id"] in line]
    assert [line for line in lines if "/v1/races" in line or '"request"' not in line] == []

    following = ok(next_after(api, winner))
    to_spectator = repr([show_race(api, watcher(race)), *(show(api, watcher(game)) for game in (winner, following))])
    assert [each for each in (race["id"], following["race"], following["id"][32:]) if each in to_spectator] == []
