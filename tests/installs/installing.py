"""What the tests of installs and of platforms share. They need the network."""

import shutil
import subprocess
import zipfile
from tempfile import TemporaryDirectory

import httpx

import minewright
from tests.schema_examples import successes
from tests.servers.stack import Stack, clean_environment, free_port, wait_until
from tests.support import EXPERT, KEY, ROOT

# The tests of every golden file.
GOLDEN_TESTS = [
    "tests/engine/test_golden.py",
    "tests/engine/test_golden_puzzles.py",
    "tests/engine/test_golden_ratings.py",
    "tests/engine/test_golden_shapes.py",
    "tests/service/test_calendar.py::test_a_past_redeal_stays",
    "tests/service/test_series.py::test_a_past_board_of_a_series_stays",
]
WHICH_LIBRARY = "from minewright.engine.kernels.native import library; print(library().__file__)"


def _environment(given, **settings):
    """Nothing may lead an installed Python back to this checkout. It keeps bytecode, as it starts often."""
    return clean_environment(**settings) | {"PYTHONPATH": "", "PYTHONDONTWRITEBYTECODE": ""} | given


def run(*command, cwd=None, **environment):
    """Its output. A failure shows all that it said."""
    done = subprocess.run(
        command, cwd=cwd, env=_environment(environment), input="", capture_output=True, text=True, timeout=1800
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def fresh_clone(folder):
    """What a clone would hold if the work in hand were committed."""
    left_out = shutil.ignore_patterns(".git", ".venv", ".tools", "build", "dist", "__pycache__", ".*_cache")
    return shutil.copytree(ROOT, folder / "a clone", ignore=left_out)


def unpack(wheel, folder):
    with zipfile.ZipFile(wheel) as files:
        files.extractall(folder)
    return folder


def check_golden_files(python, library, **environment):
    """`python` is a command that must load that library."""
    assert run(*python, "-c", WHICH_LIBRARY, **environment).strip() == str(library)
    run(*python, "-m", "pytest", "-q", "-x", "-p", "no:cacheprovider", *GOLDEN_TESTS, cwd=ROOT, **environment)


def check_serves_a_board(*command, seconds=300, **environment):
    """And the example of every other route."""
    port, spec = free_port(), EXPERT | {"seed": "installed"}
    with (
        TemporaryDirectory() as folder,
        Stack() as stack,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=seconds, trust_env=False) as client,
    ):
        environment["MINEWRIGHT_STATE_DIR"] = folder
        server = stack.start(command, _environment(environment, port=port, drain_seconds=0, api_keys=KEY))
        try:
            wait_until(lambda: server.child.poll() is not None or "Serving on" in server.log, seconds, "the server")
            assert server.child.poll() is None, server.log
            assert client.post("/v1/boards", json=spec).json()["id"] == minewright.generate(**spec).id
            client.headers["Authorization"] = f"Bearer {KEY}"
            schema = client.get("/openapi.json").json()
            assert schema["info"]["version"] == minewright.__version__
            assert len(successes(client, schema)) > 30
            assert [client.get(path).status_code for path in ("/", "/docs", "/v1/daily")] == [200, 200, 200]
        finally:
            server.stop()  # make passes on SIGTERM, but not the stack's SIGINT
