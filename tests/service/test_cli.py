import csv
import io
import json
import signal
import socket
import subprocess
import sys

import psutil
import pytest

import minewright
from tests.servers.stack import MINEWRIGHT, clean_environment, wait_until
from tests.support import SECRET, run_cli


def output(*arguments, **options):
    run = run_cli(*arguments, **options)
    assert run.returncode == 0, run.stderr
    return run.stdout


def test_json_is_the_http_body(embedded):
    spec = {"difficulty": "expert", "no_guess": True, "first_click": {"row": 1, "col": 2}, "seed": "a"}
    flags = ["generate", "--difficulty", "expert", "--no-guess", "--click", "1,2", "--seed", "a", "--format", "json"]
    assert output(*flags).strip() == embedded.post("/v1/boards", json=spec).content
    batch = embedded.post("/v1/batches", json=spec | {"count": 3}).json()["boards"]
    assert [json.loads(line) for line in output(*flags, "--count", 3).splitlines()] == batch
    assert (
        output("daily", "2024-05-06", "--format", "json", daily_secret=SECRET).strip()
        == embedded.get("/v1/daily/2024-05-06").content
    )
    simulation = embedded.post("/v1/simulations", json={"difficulty": "beginner", "boards": 999, "seed": "a"}).content
    assert (
        output("simulate", "--difficulty", "beginner", "--boards", 999, "--seed", "a", "--format", "json").strip()
        == simulation
    )


def test_analyze_takes_a_file_an_id_or_standard_input(tmp_path):
    board = minewright.generate(width=80, height=40, mines=500, seed=1)
    (tmp_path / "board.mbf").write_bytes(output("analyze", board.id, "--format", "mbf"))
    assert (
        json.loads(output("analyze", tmp_path / "board.mbf", "--click", "20,40", "--format", "json"))["id"] == board.id
    )
    shown = output("analyze", "-", stdin="\r\n".join(board.grid).encode("utf-16")).decode()
    assert f"3BV          {minewright.analyze(board).bbbv}\n" in shown


def test_hint():
    assert "Safe (row,col): 0,0 0,2 0,4" in output("hint", "-", stdin=b"5x3x2\nHHHHH\n11211\n00000").decode()


def test_a_seed_stays_text_in_csv():
    table = output(
        "simulate", "--difficulty", "beginner", "--boards", 50, "--seed", '=1+"2', "--format", "csv"
    ).decode()
    rows = list(csv.reader(io.StringIO(table)))
    assert ["spec", "seed", "'=1+\"2"] in rows
    assert sum(int(count) for measure, _, count in rows if measure == "bbbv_histogram") == 50


@pytest.mark.parametrize(
    ("arguments", "settings", "says"),
    [
        (["generate", "--width", 5, "--height", 5, "--mines", 21], {}, "0 to 16"),
        (["generate", "--difficulty", "expert", "--click", "a"], {}, "ROW,COL"),
        (["generate", "--colour"], {}, "--colour"),
        (["analyze", "no such\nfile"], {}, "No such file"),
        (["daily", "9999-01-01"], {"daily_secret": SECRET}, "not out yet"),
        (["simulate", "--difficulty", "expert", "--boards", 10**12], {}, "boards must be"),
        (["worker"], {}, "MINEWRIGHT_REDIS_URL"),
        (["serve", "--host", "0.0.0.0"], {}, "MINEWRIGHT_DAILY_SECRET"),
        (["serve"], {"port": "tcp://10.0.0.1:80"}, "MINEWRIGHT_PORT must be a whole number"),
        (["serve"], {"daily_timezone": "Mars/Olympus"}, "MINEWRIGHT_DAILY_TIMEZONE"),
        (["serve"], {"redis_url": "http://:hunter2@host"}, "MINEWRIGHT_REDIS_URL"),
        (["serve"], {"cors_origins": "example.com"}, "MINEWRIGHT_CORS_ORIGINS"),
        (["serve"], {"max_backlog": "0"}, "MINEWRIGHT_MAX_BACKLOG"),
        (["serve"], {"redis_uri": "redis://host"}, "did you mean MINEWRIGHT_REDIS_URL"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_is_one_line(arguments, settings, says):
    run = run_cli(*arguments, **settings)
    (line,) = run.stderr.decode().splitlines()
    assert run.returncode != 0 and not run.stdout
    assert says in line and "hunter2" not in line


def test_a_port_in_use_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = run_cli("serve", "--port", taken.getsockname()[1])
    assert run.returncode == 1 and b"Cannot listen" in run.stderr


def test_help_loads_no_kernels():
    probe = "import sys, minewright.cli; assert not {'minewright.engine.kernels', 'litestar'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0


def test_a_server_loads_nothing_of_redis_unless_it_has_one():
    probe = "import sys, minewright.api.server; assert not {'redis', 'rq'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0


def test_study(tmp_path):
    assert b"within sampling error; 0 beyond it" in output("study", "--boards", 20_000, "--out", tmp_path)
    charts = {"bbbv.png", "openings.png", "first-click.png", "numbers.png"}
    assert {file.name for file in tmp_path.iterdir()} == charts | {
        "summary.csv",
        "histograms.csv",
        "comparison.csv",
        "comparison.md",
    }
    with (tmp_path / "histograms.csv").open() as file:
        assert sum(int(row["boards"]) for row in csv.DictReader(file) if row["measure"] == "bbbv") == 12 * 20_000
    assert "CC BY 4.0" in (tmp_path / "comparison.md").read_text()


def test_ctrl_c_stops_a_study_and_leaves_no_file(tmp_path):
    command = [*MINEWRIGHT, "study", "--boards", "1000000000", "--out", tmp_path / "out"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=clean_environment()) as run:
        try:
            wait_until(lambda: (tmp_path / "out").exists() and psutil.Process(run.pid).cpu_times().user > 4)
            run.send_signal(signal.SIGINT)
            assert run.wait(5) == 130
        finally:
            run.kill()
    assert not list((tmp_path / "out").iterdir())
