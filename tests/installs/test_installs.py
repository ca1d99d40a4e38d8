"""A plain `pip install .` serves a first board, at both ends of the versions that it allows. This needs the network."""

import re
import subprocess
import sys
import tomllib

import httpx
import pytest

import minewright
from tests.servers.programs import from_conda_forge
from tests.servers.stack import clean_environment, free_port, wait_until
from tests.support import EXPERT, ROOT


def lowest_versions():
    requirements = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert [each for each in requirements if ">=" not in each] == []
    return [re.sub(r">=([\d.]+)[^;]*", r"==\1", each) for each in requirements]


def is_up(client):
    try:
        return client.get("/healthz").is_success
    except httpx.ConnectError:
        return False


@pytest.mark.parametrize("versions", ["lowest", "newest"])
def test_a_first_board(versions, tmp_path):
    python, pins = (sys.executable, lowest_versions()) if versions == "lowest" else (from_conda_forge("python3.13"), [])
    subprocess.run([python, "-m", "venv", tmp_path], check=True)
    subprocess.run([tmp_path / "bin" / "pip", "install", "--quiet", ROOT, *pins], check=True)
    port, spec = free_port(), EXPERT | {"seed": "installed"}
    environment = clean_environment(port=port, cache_dir=tmp_path / "kernels", drain_seconds=0)
    with (
        subprocess.Popen([tmp_path / "bin" / "minewright", "serve"], env=environment, cwd=tmp_path) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False) as client,
    ):
        try:
            wait_until(lambda: server.poll() is not None or is_up(client), 120, "the server")
            assert client.post("/v1/boards", json=spec).json()["id"] == minewright.generate(**spec).id
            assert client.get("/openapi.json").json()["info"]["version"] == minewright.__version__
            assert [client.get(path).status_code for path in ("/", "/docs")] == [200, 200]
        finally:
            server.terminate()
