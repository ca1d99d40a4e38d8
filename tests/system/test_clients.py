"""Other people's HTTP clients, and those generated from the schema. The generators are installed under .tools/."""

import json
import os
import shutil
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest

from tests.servers.programs import TOOLS, if_installed
from tests.support import ROOT, skip_unless_required

CLIENTS = ROOT / "tests" / "clients"
NPM_PACKAGES = ["openapi-typescript@7.13.0", "openapi-fetch@0.17.0", "typescript@5.9.3", "@types/node@20.9.5"]
PYTHON_PACKAGES = ["openapi-python-client==0.29.1"]
GENERATOR = ["openapi-generator-cli==7.26.0"]
TOUR = "0 01* 20 204"
SPEC = '{"difficulty": "beginner", "seed": "h2c"}'


def run(*command, **options):
    if not shutil.which(command[0]):
        skip_unless_required(f"this needs {command[0]} on PATH")
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def installed(packages, *installer):
    """A folder of their own, as the generators' dependencies conflict with ours."""
    folder = TOOLS / f"clients-{sha256(repr(packages).encode()).hexdigest()[:12]}"
    if not (folder / "installed").exists():
        run(*installer, folder, *packages)
        (folder / "installed").touch()
    return folder


def test_java_and_curl_post_though_they_offer_http2(embedded):
    url, expected = embedded.base_url.join("/v1/boards"), embedded.post("/v1/boards", content=SPEC).text
    curl = ["curl", "--http2", "--noproxy", "*", "-sS", "-d", SPEC, url, url]
    assert run(*curl) == run(*curl, "-H", "Transfer-Encoding: chunked") == 2 * expected
    assert run("java", CLIENTS / "Post.java", url, SPEC).splitlines() == [expected, expected]


@pytest.fixture
def schema(embedded, tmp_path):
    (tmp_path / "openapi.json").write_bytes(embedded.get("/openapi.json").content)
    return tmp_path / "openapi.json"


def test_a_strict_typescript_client_needs_no_cast(embedded, schema, tmp_path):
    modules = installed(NPM_PACKAGES, "npm", "install", "--no-audit", "--no-fund", "--prefix") / "node_modules"
    (tmp_path / "node_modules").symlink_to(modules)
    (tmp_path / "package.json").write_text(json.dumps({"type": "module"}))
    shutil.copy(CLIENTS / "tour.ts", tmp_path)
    run(modules / ".bin/openapi-typescript", schema, "-o", "schema.ts", cwd=tmp_path)
    run(modules / ".bin/tsc", "--strict", "--skipLibCheck", "--module", "nodenext", "tour.ts", cwd=tmp_path)
    assert run("node", "tour.js", str(embedded.base_url).rstrip("/"), cwd=tmp_path) == TOUR


def test_a_python_client_needs_no_cast(embedded, schema, tmp_path):
    packages = installed(PYTHON_PACKAGES, sys.executable, "-m", "pip", "install", "--target")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(packages), "PATH": path, "NO_PROXY": "*"}}
    config = {"post_hooks": [], "content_type_overrides": {"image/svg+xml": "text/plain"}}  # as docs/api.md advises
    (tmp_path / "config.json").write_text(json.dumps(config))
    generate = ["generate", "--path", schema, "--meta", "none", "--config", "config.json", "--fail-on-warning"]
    run(sys.executable, "-m", "openapi_python_client", *generate, **options)
    shutil.copy(CLIENTS / "tour.py", tmp_path)
    run(sys.executable, "-m", "mypy", "--strict", "--follow-imports", "silent", "tour.py", cwd=tmp_path)
    assert run(sys.executable, "tour.py", embedded.base_url, **options) == TOUR


def test_a_dart_client_compiles_and_gets_a_board_a_daily_and_a_hint(embedded, schema, tmp_path):
    dart = [if_installed("dart"), "--disable-dart-dev", "--enable-asserts", "--packages=packages.json"]
    packages = installed(GENERATOR, sys.executable, "-m", "pip", "install", "--target")
    java = ["java", "-XX:TieredStopAtLevel=1", "-jar", packages / "openapi_generator_cli" / "openapi-generator.jar"]
    no_extras = "apiDocs=false,modelDocs=false,apiTests=false,modelTests=false"
    run(*java, "generate", "-g", "dart", "-i", schema, "-o", tmp_path, "--global-property", no_extras)
    roots = {"openapi": "lib"} | {name: name for name in ("collection", "http", "intl", "meta")}
    for name in roots.keys() - {"openapi"}:
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.dart").write_text(f"export '{(CLIENTS / 'packages.dart').as_uri()}';")
    config = {"configVersion": 2, "packages": [{"name": name, "rootUri": root} for name, root in roots.items()]}
    (tmp_path / "packages.json").write_text(json.dumps(config))

    day, url = embedded.get("/v1/daily").json(), str(embedded.base_url).rstrip("/")
    spec = {"width": 9, "height": 9, "mines": 10, "seed": "dart", "first_click": {"row": 1, "col": 2}}
    board = embedded.post("/v1/boards", json=spec).json()
    assert json.loads(run(*dart, CLIENTS / "tour.dart", url, day["date"], cwd=tmp_path)) == {
        "board": [board["id"], board["grid"]],
        "daily": day["grid"],
        "sealed": [None, embedded.get("/v1/daily?series=ranked").json()["commitment"]],
        "hint": [[{"row": 0, "col": 2}], "safe"],
        "batch": 20,
    }
