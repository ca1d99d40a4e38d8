"""What a race of 100 costs to read, and what a crowd that watches it costs others. `make floods` runs this."""

import asyncio
import http.client
import resource
import secrets
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import count, cycle
from multiprocessing import get_context
from typing import Any

import httpx
import psutil

from tests import costly
from tests.servers.stack import Process, Stack
from tests.service.playing import join, new_race, ok, send, start, start_cell, wait_for_start
from tests.support import client_for

WATCHERS = 2000
MOST_JOINING_SECONDS = 10
MOST_MEGABYTES = 100
MOST_MOVE_SECONDS = 0.2
MOST_READING_RATIO = 3
_WATCHING_SECONDS = 3
_ROUNDS_AFTER_HANGING_UP = 10
_KEY = secrets.token_hex(16)
_EXPERT = {"difficulty": "expert", "no_guess": False}
_CUSTOM = {"difficulty": None, "no_guess": False}
_RING = [[(cell + step) % 4096 for step in range(-13, 14) if step] for cell in range(4096)]
BOARDS = {
    "Expert": _EXPERT,
    "a mask of 255×255": _CUSTOM | {"mines": 13_000, "shape": {"mask": ["-" + "#" * 254] * 255}},
    "4,096 listed cells": _CUSTOM | {"width": 64, "height": 64, "mines": 800, "shape": {"neighbours": _RING}},
}

Json = dict[str, Any]


def start_server(stack: Stack, with_redis: bool) -> Process:
    if with_redis:
        stack.start_redis()
        stack.start_worker()
    return stack.start_api(with_redis, api_keys=_KEY, rate_limit=600, trusted_proxies="127.0.0.1", daily_secret=_KEY)


def race_in_play(site: httpx.Client, seats: int, board: Json) -> tuple[Json, list[Json]]:
    race = new_race(site, seats=seats, **board)
    games = [ok(join(site, race, f"player {number}")) for number in range(seats)]
    wait_for_start(site, race)
    for game in games:
        ok(send(site, game, 0, start_cell(game)))
    return race, games


def processor_seconds(stack: Stack) -> float:
    return sum(sum(psutil.Process(each.child.pid).cpu_times()[:2]) for each in stack.processes)


def seconds_a_read(stack: Stack, server: Process, race: Json) -> float:
    """The processor time of the API and of Redis together."""
    with closing(http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=60)) as connection:
        before, reads = processor_seconds(stack), 0
        while (spent := processor_seconds(stack) - before) < 0.5:
            for _ in range(20):
                connection.request("GET", f"/v1/races/{race['id']}", headers={"Authorization": f"Bearer {_KEY}"})
                response = connection.getresponse()
                assert response.read() and response.status == 200
                reads += 1
    return spent / reads


def compare_reads(with_redis: bool) -> bool:
    met = True
    with Stack() as stack, client_for(server := start_server(stack, with_redis), _KEY) as site:
        for name, board in BOARDS.items():
            races = [race_in_play(site, seats, board)[0] for seats in (2, 100)]
            rounds = [[seconds_a_read(stack, server, race) for race in races] for _ in range(3)]
            two, hundred = map(min, zip(*rounds, strict=True))
            met &= (is_cheap := hundred <= MOST_READING_RATIO * two)
            costs = f"2 seats {1000 * two:.2f} ms, 100 seats {1000 * hundred:.2f} ms: {hundred / two:.1f} times"
            print(f"  {name}: {costs} (target: {MOST_READING_RATIO}){'' if is_cheap else '  MISSED'}", flush=True)
    return met


async def _watch(port: int, watch_id: str, number: int, joined: list[float]) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    with closing(writer):
        address = f"198.18.{number // 256}.{number % 256}"  # each is a visitor of the site's proxy
        head = f"GET /v1/races/{watch_id}/events HTTP/1.1\r\nHost: bench\r\nX-Forwarded-For: {address}\r\n\r\n"
        writer.write(head.encode())
        assert b" 200 " in await reader.readline()
        await reader.readuntil(b'"has_next"')  # the end of the first event
        joined.append(time.monotonic())
        while await reader.read(2**16):
            pass


async def _watch_together(port: int, watch_id: str) -> float:
    began, joined = time.monotonic(), list[float]()
    async with asyncio.timeout(12 * MOST_JOINING_SECONDS), asyncio.TaskGroup() as group:
        watchers = [group.create_task(_watch(port, watch_id, number, joined)) for number in range(WATCHERS)]
        while len(joined) < WATCHERS:
            await asyncio.sleep(0.05)
        await asyncio.sleep(_WATCHING_SECONDS)
        for watcher in watchers:
            watcher.cancel()
    return max(joined) - began


def crowd(port: int, watch_id: str) -> float:
    """All connect at once, watch for a while and hang up. Gives the seconds until the last had the race."""
    return asyncio.run(_watch_together(port, watch_id))


def play_beside_watchers(with_redis: bool) -> bool:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * WATCHERS), hard))
    with (
        Stack() as stack,
        client_for(server := start_server(stack, with_redis), _KEY) as site,
        client_for(server) as player,
        ProcessPoolExecutor(1, get_context("spawn")) as other_process,
    ):
        race, racers = race_in_play(site, 100, _EXPERT)
        player.headers["X-Forwarded-For"] = "192.0.2.2"
        game, memory = start(player, difficulty="expert"), psutil.Process(server.child.pid).memory_info
        ok(send(player, game, 0, (8, 15)))
        before = peak = memory().rss
        slowest, made, in_turn = 0.0, count(1), cycle(racers)
        watching = other_process.submit(crowd, int(server.url.rpartition(":")[2]), race["watch_id"])
        rounds_after = _ROUNDS_AFTER_HANGING_UP
        while rounds_after := rounds_after - watching.done():
            answer = send(player, game, next(made), ("flag", 0, 0)).raise_for_status()
            slowest, peak = max(slowest, answer.elapsed.total_seconds()), max(peak, memory().rss)
            # The race goes on, so that its watchers have events.
            moves = {"key": secrets.token_hex(8), "moves": costly.reveals([start_cell(racers[0])])}
            ok(site.post(f"/v1/games/{next(in_turn)['id']}/moves", json=moves))
            time.sleep(0.1)  # within the rate limit
        joining, megabytes = watching.result(), (peak - before) / 2**20
    met = joining < MOST_JOINING_SECONDS and megabytes < MOST_MEGABYTES and slowest < MOST_MOVE_SECONDS
    print(
        f"  joined in {joining:.1f} s (target: {MOST_JOINING_SECONDS}), {megabytes:.0f} MB more ({MOST_MEGABYTES}), "
        f"slowest move {1000 * slowest:.0f} ms ({1000 * MOST_MOVE_SECONDS:.0f}){'' if met else '  MISSED'}",
        flush=True,
    )
    return met


CASES = {"reading a race": compare_reads, f"{WATCHERS:,} watchers of a race": play_beside_watchers}
