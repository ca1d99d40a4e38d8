"""Running wrk, with a fresh first click and seed in every request."""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

CONNECTIONS = 64
# These stand for a row and a column of Expert, and a seed, each drawn for every request.
ANY_CLICK = {"first_click": {"row": "<row>", "col": "<col>"}}
ANY_SEED = {"seed": "<seed>"}

_DRAW = """
local method, template = "{method}", [[{body}]]
wrk.headers["Content-Type"] = "application/json"
function request()
  local drawn = {{row = math.random(0, 15), col = math.random(0, 29), seed = math.random(1e9)}}
  return wrk.format(method, nil, nil, (template:gsub('"<(%a+)>"', drawn)))
end
"""
_REPORT = """
function done(summary, latency)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  local rate = summary.requests / summary.duration * 1e6
  print(failed, rate, latency:percentile(50) / 1e3, latency:percentile(99) / 1e3, latency.max / 1e3)
end
"""


class Case(NamedTuple):
    name: str
    path: str
    body: dict[str, object] | None = None
    script: str = ""  # Lua that makes the requests, where a body will not do


class Figures(NamedTuple):
    """Requests a second, and latencies in milliseconds."""

    rate: float
    p50: float
    p99: float
    slowest: float


def run_wrk(url: str, case: Case, seconds: int, connections: int = CONNECTIONS, pause_ms: int = 0) -> Figures:
    """Exits if any request fails."""
    method, body = ("POST", json.dumps(case.body)) if case.body else ("GET", "")
    parts = [
        f"math.randomseed({random.getrandbits(30)})",
        case.script or _DRAW.format(method=method, body=body),
        _REPORT,
    ]
    if pause_ms:
        parts.append(f"function delay() return math.random({2 * pause_ms}) end")
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "request.lua")
        script.write_text("\n".join(parts))
        command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=10s", f"-s{script}", url + case.path]
        output = subprocess.run(command, capture_output=True, text=True, check=True, timeout=seconds + 30).stdout
    failed, *figures = map(float, output.splitlines()[-1].split())
    if failed:
        sys.exit(f"{case.name} had errors:\n{output}")
    return Figures(*figures)
