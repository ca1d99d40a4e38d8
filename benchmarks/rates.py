"""Request rates under wrk: one API process, Redis and one worker, with a random first click on every request.

The first release runs beside them as a peer, if the repository's history is there.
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
from benchmarks.wrk import ANY_CLICK, ANY_SEED, Case, Figures, run_wrk
from tests.servers.release import FIRST_RELEASE, check_out
from tests.servers.stack import Process, Stack

MAX_MEGABYTES = 300
_WINDOW_SECONDS = 10

_EXPERT = {"difficulty": "expert", **ANY_CLICK}
PLAIN = Case("plain Expert, full analysis", "/v1/boards", dict(_EXPERT))
NO_GUESS = Case("no-guess Expert", "/v1/boards", {**_EXPERT, "no_guess": True})
SEEDED = Case("no-guess Expert, seeded", "/v1/boards", {**_EXPERT, "no_guess": True, **ANY_SEED})
CASES = [
    Case("/healthz", "/healthz"),
    PLAIN,
    NO_GUESS,
    SEEDED,
    Case("evil needing exact", "/v1/boards", {"difficulty": "evil", "min_logic": "exact", **ANY_CLICK}),
    Case("cached daily", "/v1/daily"),
    Case("hint", "/v1/hints", {"view": ["?????", "11211", "00000"], "mines": 2}),
]
LONG_JOBS = {
    "/v1/simulations": {"width": 9, "height": 9, "mines": 20, "logic": "exact", "boards": 12_000_000},
    "/v1/boards": {"width": 50, "height": 50, "mines": 900, "no_guess": True, "method": "rejection"},
}


def check(what: str, figure: str, target: str, met: bool) -> bool:
    print(f"{what:58}{figure:>10}   {target:16}{'' if met else 'MISSED'}", flush=True)
    return met


def compare_rates(url: str, release_url: str | None, seconds: int, rounds: int) -> bool:
    """Shares are taken within each round, because a shared machine's speed drifts."""
    runs: dict[str, list[Figures]] = {}
    for _ in range(rounds):
        for case in CASES:
            runs.setdefault(case.name, []).append(run_wrk(url, case, seconds))
            if release_url and case in (PLAIN, NO_GUESS):
                runs.setdefault(f"{case.name} on {FIRST_RELEASE}", []).append(run_wrk(release_url, case, seconds))
    print(f"{'':44}{'req/s':>8}{'p50 ms':>9}{'p99 ms':>9}")
    for name, figures in runs.items():
        median = statistics.median_low(figures)
        print(f"{name:44}{median.rate:8,.0f}{median.p50:9.1f}{median.p99:9.1f}")
    print()
    targets = [(NO_GUESS.name, PLAIN.name, "plain", 0.5), (SEEDED.name, PLAIN.name, "plain", 0.5)]
    if release_url:
        targets.append((PLAIN.name, f"{PLAIN.name} on {FIRST_RELEASE}", FIRST_RELEASE, 0.8))
    met = True
    for name, peer, label, target in targets:
        share = statistics.median(ours.rate / its.rate for ours, its in zip(runs[name], runs[peer], strict=True))
        met &= check(f"{name}, over {label}", f"{share:.0%}", f"at least {target:.0%}", share >= target)
    return met


def stay_steady(url: str, seconds: int) -> bool:
    before = run_wrk(url, PLAIN, 5).rate
    rates = [run_wrk(url, NO_GUESS, _WINDOW_SECONDS).rate for _ in range(seconds // _WINDOW_SECONDS)]
    share = min(rates) / statistics.mean([before, run_wrk(url, PLAIN, 5).rate])
    what = f"{NO_GUESS.name}, slowest {_WINDOW_SECONDS} s of {seconds} ({min(rates):,.0f}/s), over plain"
    return check(what, f"{share:.0%}", "at least 50%", share >= 0.5)


def serve_a_lone_player(api: httpx.Client, url: str) -> bool:
    alone = run_wrk(url, NO_GUESS, 3, connections=1, pause_ms=10)
    met = check(
        f"a lone {NO_GUESS.name}, p50 (p99 {alone.p99:.1f} ms)", f"{alone.p50:.1f} ms", "within 10 ms", alone.p50 <= 10
    )
    jobs = [api.post(path, json=body, headers={"Prefer": "respond-async"}) for path, body in [*LONG_JOBS.items()] * 4]
    beside = run_wrk(url, NO_GUESS, 5, connections=1, pause_ms=10)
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


def start(stack: Stack) -> dict[str, Process]:
    return {"redis": stack.start_redis(), "worker": stack.start_worker(), "api": stack.start_api()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=2, help="for each case in each round")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--steady", type=int, default=60, metavar="SECONDS", help="of unbroken no-guess load")
    parser.add_argument("--soak", type=int, default=0, metavar="SECONDS")
    arguments = parser.parse_args()
    if not shutil.which("wrk"):
        sys.exit("This needs wrk on PATH (Debian: apt-get install wrk).")
    with Stack() as stack, tempfile.TemporaryDirectory() as folder:
        processes = start(stack)
        url, released = processes["api"].url, check_out(FIRST_RELEASE, Path(folder))
        if not released:
            print(f"NOT COMPARED with {FIRST_RELEASE}: that needs git, and a clone whose history has it.\n")
        with Stack(environment=released) as peer:
            release_url = start(peer)["api"].url if released else None
            met = compare_rates(url, release_url, arguments.seconds, arguments.rounds)
        if arguments.steady >= _WINDOW_SECONDS:
            met &= stay_steady(url, arguments.steady)
        with httpx.Client(base_url=url, trust_env=False) as api:
            met &= serve_a_lone_player(api, url) & came_from_the_worker(api)
        met &= compare_moves(url)
        met &= soak(url, processes, arguments.soak)
    sys.exit(0 if met else "A target was missed.")


if __name__ == "__main__":
    main()
