"""Request rates under wrk: one API process, Redis and one worker, with a random first click on every request.

The last release runs beside them as a peer, with Redis and without, if the repository's history is there.
`--soak SECONDS` then keeps a mixed load going, and reports each process's memory over time.
"""

import argparse
import re
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import httpx
import psutil

from benchmarks.moves import compare_moves
from benchmarks.streams import compare_streams
from benchmarks.wrk import ANY_CLICK, ANY_SEED, Case, Figures, run_wrk
from tests.servers.release import LAST_RELEASE, check_out
from tests.servers.stack import Process, Stack

MAX_MEGABYTES = 300
LEAST_OF_RELEASE = 0.9  # below this, a slower rate is more than noise
LONE_SPEED_UP = 1.25
_WINDOW_SECONDS = 10
_PAUSE_MS = 10  # of a lone player, on average

_EXPERT = {"difficulty": "expert", **ANY_CLICK}
PLAIN = Case("plain Expert, full analysis", "/v1/boards", dict(_EXPERT))
NO_GUESS = Case("no-guess Expert", "/v1/boards", {**_EXPERT, "no_guess": True})
SEEDED = Case("no-guess Expert, seeded", "/v1/boards", {**_EXPERT, "no_guess": True, **ANY_SEED})
DAILY = Case("cached daily", "/v1/daily")
CASES = [
    Case("/healthz", "/healthz"),
    PLAIN,
    NO_GUESS,
    SEEDED,
    Case("evil needing exact", "/v1/boards", {"difficulty": "evil", "min_logic": "exact", **ANY_CLICK}),
    DAILY,
    Case("hint", "/v1/hints", {"view": ["?????", "11211", "00000"], "mines": 2}),
]
LONG_JOBS = {
    "/v1/simulations": {"width": 9, "height": 9, "mines": 20, "logic": "exact", "boards": 12_000_000},
    "/v1/boards": {"width": 50, "height": 50, "mines": 900, "no_guess": True, "method": "rejection"},
}


def check(what: str, figure: str, target: str, met: bool) -> bool:
    print(f"{what:58}{figure:>10}   {target:16}{'' if met else 'MISSED'}", flush=True)
    return met


def compare_with_release(seconds: int, rounds: int) -> bool:
    """The two take turns, and each round gives a ratio."""
    met = True
    with tempfile.TemporaryDirectory() as folder:
        if not (released := check_out(LAST_RELEASE, Path(folder))):
            print(f"NOT COMPARED with {LAST_RELEASE}: that needs git, and a clone whose history has it.")
            return True
        for label, with_redis in (("through a worker", True), ("with no Redis", False)):
            with Stack() as ours, Stack(environment=released) as peer:
                servers = [(stack, start(stack, with_redis)["api"].url) for stack in (ours, peer)]
                case, least = NO_GUESS._replace(name=f"{NO_GUESS.name} {label}"), 1 if with_redis else LEAST_OF_RELEASE
                met &= compare_case(servers, case, least, seconds, rounds)
                if with_redis:
                    met &= compare_lone_boards(servers, seconds, rounds)
                    met &= compare_case(servers, DAILY, LEAST_OF_RELEASE, seconds, rounds)
    return met


def compare_case(servers: list[tuple[Stack, str]], case: Case, least: float, seconds: int, rounds: int) -> bool:
    for _, url in servers:
        run_wrk(url, case, 1)  # a release may load its kernels on first use
    rates = [[run_wrk(url, case, seconds).rate for _, url in servers] for _ in range(rounds)]
    now, before = medians(rates)
    return check_ratio(f"{case.name}, {now:,.0f}/s to {before:,.0f}/s", [now / before for now, before in rates], least)


def compare_lone_boards(servers: list[tuple[Stack, str]], seconds: int, rounds: int) -> bool:
    """One player, who pauses between boards, so that each has a job to itself."""
    waits = [[run_wrk(url, NO_GUESS, seconds, 1, _PAUSE_MS).p50 for _, url in servers] for _ in range(rounds)]
    now, before = medians(waits)
    what = f"a lone {NO_GUESS.name}, p50 {now:.2f} ms to {before:.2f} ms"
    met = check_ratio(what, [before / now for now, before in waits], LONE_SPEED_UP)
    now, before = (commands_for_a_board(*server) for server in servers)
    met &= check("its Redis commands", f"{now:.0f}", f"under {LAST_RELEASE}'s {before:.0f}", now < before)
    for _, url in servers:
        with httpx.Client(base_url=url, trust_env=False) as api:
            met &= came_from_the_worker(api)
    return met


def commands_for_a_board(stack: Stack, url: str, boards: int = 100) -> float:
    """The heartbeats of that time are counted too."""
    before = stack.redis.info("stats")["total_commands_processed"]
    with httpx.Client(base_url=url, trust_env=False) as api:
        for _ in range(boards):
            api.post(NO_GUESS.path, json={"difficulty": "expert", "no_guess": True}).raise_for_status()
            time.sleep(_PAUSE_MS / 1000)
    return (stack.redis.info("stats")["total_commands_processed"] - before) / boards


def medians(rounds: list[list[float]]) -> list[float]:
    return [statistics.median(each) for each in zip(*rounds, strict=True)]


def check_ratio(what: str, ratios: list[float], least: float) -> bool:
    ratio = statistics.median(ratios)
    return check(what, f"{ratio:.2f}×", f"at least {least}× {LAST_RELEASE}", ratio >= least)


def compare_rates(url: str, seconds: int, rounds: int) -> bool:
    """Shares are taken within each round, because a shared machine's speed drifts."""
    runs: dict[str, list[Figures]] = {}
    for _ in range(rounds):
        for case in CASES:
            runs.setdefault(case.name, []).append(run_wrk(url, case, seconds))
    print(f"{'':44}{'req/s':>8}{'p50 ms':>9}{'p99 ms':>9}")
    for name, figures in runs.items():
        median = statistics.median_low(figures)
        print(f"{name:44}{median.rate:8,.0f}{median.p50:9.1f}{median.p99:9.1f}")
    print()
    met = True
    for case in (NO_GUESS, SEEDED):
        pairs = zip(runs[case.name], runs[PLAIN.name], strict=True)
        share = statistics.median(ours.rate / plain.rate for ours, plain in pairs)
        met &= check(f"{case.name}, over plain", f"{share:.0%}", "at least 50%", share >= 0.5)
    return met


def stay_steady(url: str, seconds: int) -> bool:
    before = run_wrk(url, PLAIN, 5).rate
    rates = [run_wrk(url, NO_GUESS, _WINDOW_SECONDS).rate for _ in range(seconds // _WINDOW_SECONDS)]
    share = min(rates) / statistics.mean([before, run_wrk(url, PLAIN, 5).rate])
    what = f"{NO_GUESS.name}, slowest {_WINDOW_SECONDS} s of {seconds} ({min(rates):,.0f}/s), over plain"
    return check(what, f"{share:.0%}", "at least 50%", share >= 0.5)


def serve_a_lone_player(api: httpx.Client, url: str) -> bool:
    alone = run_wrk(url, NO_GUESS, 3, connections=1, pause_ms=_PAUSE_MS)
    met = check(
        f"a lone {NO_GUESS.name}, p50 (p99 {alone.p99:.1f} ms)", f"{alone.p50:.1f} ms", "within 10 ms", alone.p50 <= 10
    )
    jobs = [api.post(path, json=body, headers={"Prefer": "respond-async"}) for path, body in [*LONG_JOBS.items()] * 4]
    beside = run_wrk(url, NO_GUESS, 5, connections=1, pause_ms=_PAUSE_MS)
    for job in jobs:
        if api.get(job.headers["location"]).json()["status"] != "running":
            sys.exit("A long job ended before the measurement did.")
        api.delete(job.headers["location"])
    what = f"the same beside eight long jobs, slowest (p50 {beside.p50:.0f} ms)"
    return met & check(what, f"{beside.slowest:.0f} ms", "under 200 ms", beside.slowest < 200)


def came_from_the_worker(api: httpx.Client) -> bool:
    counts = re.findall(r"^minewright_fallbacks_total\S* (\S+)", api.get("/metrics").text, re.MULTILINE)
    fallbacks = sum(map(float, counts))
    return check("boards that the API made in the worker's place", f"{fallbacks:.0f}", "none", not fallbacks)


def soak(url: str, processes: dict[str, Process], seconds: int) -> bool:
    start, peak = time.monotonic(), 0.0
    while (elapsed := time.monotonic() - start) < seconds:
        for case in CASES[1:]:
            run_wrk(url, case, 5)
        sizes = {name: psutil.Process(each.child.pid).memory_info().rss / 2**20 for name, each in processes.items()}
        peak = max(peak, *sizes.values())
        print(f"{elapsed:5.0f} s  " + "  ".join(f"{name} {size:.0f} MB" for name, size in sizes.items()), flush=True)
    return peak < MAX_MEGABYTES


def start(stack: Stack, with_redis: bool = True) -> dict[str, Process]:
    behind = {"redis": stack.start_redis(), "worker": stack.start_worker()} if with_redis else {}
    return behind | {"api": stack.start_api(with_redis)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=2, help="for each case in each round")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--steady", type=int, default=60, metavar="SECONDS", help="of unbroken no-guess load")
    parser.add_argument("--soak", type=int, default=0, metavar="SECONDS")
    parser.add_argument("--only-release", action="store_true", help="stop after comparing with the last release")
    arguments = parser.parse_args()
    if not shutil.which("wrk"):
        sys.exit("This needs wrk on PATH (Debian: apt-get install wrk).")
    met = compare_with_release(arguments.seconds, arguments.rounds)
    if arguments.only_release:
        sys.exit(0 if met else "A target was missed.")
    with Stack() as stack:
        processes = start(stack)
        url = processes["api"].url
        met &= compare_rates(url, arguments.seconds, arguments.rounds)
        if arguments.steady >= _WINDOW_SECONDS:
            met &= stay_steady(url, arguments.steady)
        with httpx.Client(base_url=url, trust_env=False) as api:
            met &= serve_a_lone_player(api, url) & came_from_the_worker(api)
        met &= compare_moves(url)
        met &= soak(url, processes, arguments.soak)
    met &= compare_streams()
    sys.exit(0 if met else "A target was missed.")


if __name__ == "__main__":
    main()
