"""The image, built from the Dockerfile as it is, and run with the commands and settings of the Compose file."""

import os
import shutil
import socket
import time
from contextlib import contextmanager

import httpx
import pytest
from pypdf import PdfReader

from minewright import __version__
from tests.deploy import image
from tests.deploy.files import compose_services
from tests.servers.stack import Stack, free_port, wait_until
from tests.service.playing import ok, show, start
from tests.support import EXPERT, KEY, client_for, metric, skip_unless_required, source


@pytest.fixture(scope="module")
def container():
    if os.geteuid() or not (shutil.which("buildah") and shutil.which("debootstrap")):
        skip_unless_required("this needs root, buildah and debootstrap")
    image.build()
    with image.container("minewright") as made:
        yield made


@contextmanager
def compose_up(container, redis, **settings):
    services, port = compose_services(**settings), free_port()
    here = {"MINEWRIGHT_REDIS_URL": redis.redis_url, "MINEWRIGHT_HOST": "127.0.0.1", "MINEWRIGHT_PORT": port}
    with Stack() as stack:
        for service in (services["worker"], services["api"]):
            words = [*container.config["Entrypoint"], *service["command"]]
            server = stack.start(container.command(words, service["environment"] | here))
        server.url = f"http://127.0.0.1:{port}"
        with client_for(server, settings.get("api_keys")) as api:
            wait_until(lambda: server.child.poll() is not None or has_a_worker(api), 120)
            assert server.child.poll() is None, server.log
            checks = [services[name]["healthcheck"]["test"] for name in ("api", "worker")]
            for kind, *words in checks:
                words = [word.replace(":8000", f":{port}") for word in words]
                assert container.run(*["sh", "-c"] * (kind == "CMD-SHELL"), *words).returncode == 0
            yield api


def has_a_worker(api):
    time.sleep(0.2)
    try:
        return metric(api, "minewright_workers")
    except httpx.TransportError:
        return False


def test_its_worker_makes_a_board_and_its_games_and_dailies_outlast_a_restart(container, stack):
    stack.start_redis(*compose_services()["redis"]["command"][1:])
    with compose_up(container, stack) as api:
        answer = wait_until(lambda: source(each := api.post("/v1/boards", json=EXPERT)) == "worker" and each)
        assert "".join(ok(answer)["grid"]).count("*") == 99 and ok(answer)["analysis"]["logic"] in ("single", "subset")
        assert metric(api, "minewright_build_info", version=__version__) == 1 and api.get("/").is_success
        game, daily = start(api, difficulty="beginner"), ok(api.get("/v1/daily"))
    assert (container.files / "var/lib/minewright/daily-secret").stat().st_uid == 10001
    with compose_up(container, stack, api_keys=KEY) as api:
        assert (show(api, game), ok(api.get("/v1/daily"))) == (game, daily)
        start(api, daily={"series": "ranked", "difficulty": "beginner"}, player="ada")
        script = "minewright backup - | MINEWRIGHT_REDIS_URL= MINEWRIGHT_STATE_DIR=/tmp/new minewright restore -"
        done = container.run("sh", "-c", script, MINEWRIGHT_REDIS_URL=stack.redis_url)
        assert "Added 2 games" in done.stdout and "/tmp/new/daily-secret" in done.stdout


def test_it_will_not_serve_with_no_secret(container):
    with socket.create_server(("127.0.0.1", 0)) as taken:  # or a failure here would serve on every address
        words = [*container.config["Entrypoint"], *container.config["Cmd"]]
        done = container.run(*words, MINEWRIGHT_PORT=taken.getsockname()[1])
    assert done.returncode and "MINEWRIGHT_DAILY_SECRET=" in done.stderr


def test_it_prints_a_booklet(container):
    done = container.run("minewright", "puzzle", "--pdf", "/tmp/booklet.pdf")
    assert done.returncode == 0, done.stderr
    assert PdfReader(container.files / "tmp/booklet.pdf").pages


def test_it_holds_no_compiler(container):
    installed = {path.name for path in container.files.glob("opt/minewright/lib/*/site-packages/*")}
    assert "minewright" in installed and not installed & {"numba", "llvmlite", "ziglang"}
