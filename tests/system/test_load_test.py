"""The load test, against a server with a key, behind the manual's nginx with its prefix and TLS."""

import csv
import importlib.util
import os
import subprocess
import sys

import pytest

from tests.servers.proxy import nginx
from tests.servers.stack import Stack
from tests.support import KEY, ROOT, SECRET, skip_unless_required

PATIENT = ("--p99", 60_000)  # no test measures speed


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    file = tmp_path_factory.mktemp("tls") / "server.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    file.write_bytes(subprocess.run([*command.split(), "-keyout", "-"], capture_output=True, check=True).stdout)
    return file


@pytest.fixture(scope="module")
def url(certificate):
    if not importlib.util.find_spec("locust"):
        skip_unless_required("this needs locust")
    settings = {"api_keys": KEY, "daily_secret": SECRET, "root_path": "/mines", "trusted_proxies": "127.0.0.1"}
    with Stack() as stack:
        # With so low a limit, any user who left out the key would fail.
        server = stack.start_api(with_redis=False, rate_limit=4, **settings)
        with nginx(server.url, certificate) as proxy:
            yield f"{proxy.url}/mines/"


@pytest.fixture
def load(url, certificate, tmp_path):
    def run(*options, key=KEY):
        options = ("--url", url, "--ca-file", certificate, "--report", tmp_path, *options)
        command = [sys.executable, "-m", "loadtests.load", *map(str, options)]
        environment = os.environ | {"LOADTEST_KEY": key}
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=180)

    return run


def test_it_plays_and_watches_and_writes_a_report(load, tmp_path):
    done = load("--users", 22, "--seconds", 8, "--ranked", *PATIENT)
    assert done.returncode == 0 and "Passed" in done.stdout, done.stderr
    with (tmp_path / "locust_stats.csv").open() as rows:
        assert {"start a game", "move", "game", "daily", "join a race"} <= {row["Name"] for row in csv.DictReader(rows)}
    report = (tmp_path / "report.html").read_text()
    assert "start a game" in report and KEY not in report + done.stdout + done.stderr


def test_it_fails_past_the_stated_percentile(load):
    done = load("--users", 10, "--seconds", 4, "--p99", 1)
    assert done.returncode == 1 and "FAILED: the 99th percentile" in done.stderr


def test_it_says_at_once_what_is_wrong_with_the_address_or_the_key(load, url):
    for done, words in (
        (load(key="not-the-key-of-this-server"), "Set LOADTEST_KEY"),
        (load("--url", url.removesuffix("mines/")), "answers 404"),
        (load("--ca-file", ""), "CERTIFICATE_VERIFY_FAILED"),
    ):
        assert done.returncode == 1 and words in done.stderr and "Traceback" not in done.stderr


def test_it_fails_on_an_error(load):
    done = load("--users", 10, "--seconds", 4, *PATIENT, key="")
    assert done.returncode == 1 and "429" in done.stderr and "FAILED: there were errors" in done.stderr
