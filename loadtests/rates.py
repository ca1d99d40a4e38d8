"""Request rates under wrk, each as a share of /healthz's in the same run: one API process, Redis and one worker.

`--soak SECONDS` then keeps a mixed load going, and reports each process's memory over time.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from loadtests.stack import Process, Stack

MAX_MEGABYTES = 300


class Case(NamedTuple):
    name: str
    path: str
    body: dict[str, object] | None = None
    target: float = 0  # share of /healthz's rate


CASES = [
    Case("/healthz", "/healthz"),
    Case("plain Expert, full analysis", "/v1/boards", {"difficulty": "expert"}, 0.5),
    Case("cached daily", "/v1/daily", None, 0.5),
    Case("no-guess Expert, unseeded", "/v1/boards", {"difficulty": "expert", "no_guess": True}, 0.3),
    Case("evil needing exact, unseeded", "/v1/boards", {"difficulty": "evil", "min_logic": "exact"}),
    Case("no-guess Expert, seeded (a job each)", "/v1/boards", {"difficulty": "expert", "no_guess": True, "seed": "a"}),
    Case("hint", "/v1/hints", {"view": ["?????", "11211", "00000"], "mines": 2}),
]


def run_wrk(url: str, case: Case, seconds: int) -> tuple[float, str, str]:
    """Requests a second, p50 and p99."""
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "request.lua")
        script.write_text(f'wrk.method = "POST"\nwrk.body = [[{json.dumps(case.body)}]]' if case.body else "")
        command = ["wrk", "-t1", "-c32", f"-d{seconds}s", "--latency", "-s", str(script), url + case.path]
        output = subprocess.run(command, capture_output=True, text=True, check=True, timeout=seconds + 30).stdout
    if "Non-2xx" in output or "Socket errors" in output:
        sys.exit(f"{case.name} had errors:\n{output}")
    rate, p50, p99 = (re.findall(rf"{label}\s+(\S+)", output)[-1] for label in ("Requests/sec:", " 50%", " 99%"))
    return float(rate), p50, p99


def compare_rates(url: str, seconds: int, rounds: int) -> bool:
    # Each round has its own /healthz, because a shared machine's speed drifts.
    runs = [[run_wrk(url, case, seconds) for case in CASES] for _ in range(rounds)]
    print(f"{'':38}{'req/s':>8}{'share':>7}{'target':>8}{'p50':>10}{'p99':>10}")
    met = True
    for index, case in enumerate(CASES):
        rate, p50, p99 = statistics.median_low(run[index] for run in runs)
        share = statistics.median(run[index][0] / run[0][0] for run in runs)
        target = f"{case.target:.0%}" if case.target else ""
        met &= share >= case.target
        print(f"{case.name:38}{rate:8,.0f}{share:7.0%}{target:>8}{p50:>10}{p99:>10}")
    return met


def soak(url: str, processes: dict[str, Process], seconds: int) -> bool:
    start, peak = time.monotonic(), 0.0
    while (elapsed := time.monotonic() - start) < seconds:
        for case in CASES[1:]:
            run_wrk(url, case, 5)
        sizes = {name: psutil.Process(each.child.pid).memory_info().rss / 2**20 for name, each in processes.items()}
        peak = max(peak, *sizes.values())
        print(f"{elapsed:5.0f} s  " + "  ".join(f"{name} {size:.0f} MB" for name, size in sizes.items()), flush=True)
    return peak < MAX_MEGABYTES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=2, help="for each case in each round")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--soak", type=int, default=0, metavar="SECONDS")
    arguments = parser.parse_args()
    if not shutil.which("wrk"):
        sys.exit("This needs wrk on PATH (Debian: apt-get install wrk).")
    with Stack() as stack:
        processes = {"redis": stack.start_redis(), "worker": stack.start_worker(), "api": stack.start_api()}
        url = processes["api"].url
        met = compare_rates(url, arguments.seconds, arguments.rounds) & soak(url, processes, arguments.soak)
    sys.exit(0 if met else "A target was missed.")


if __name__ == "__main__":
    main()
