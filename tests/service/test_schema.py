import re
import subprocess
import sys
from pathlib import Path


def test_every_route_and_field_is_described(embedded):
    schema = embedded.get("/openapi.json").json()
    operations = [operation for item in schema["paths"].values() for operation in item.values()]
    assert len(operations) == 16
    for operation in operations:
        assert operation["summary"] and operation["description"] and "500" in operation["responses"]
    for model in schema["components"]["schemas"].values():
        assert all(field["description"] for field in model["properties"].values())


def test_pages_load_nothing_from_another_host(embedded):
    for path in ("/", "/docs"):
        page = embedded.get(path)
        assert page.headers["content-security-policy"] == "default-src 'self'"
        links = set(re.findall(r'(?:src|href)="([^"#]+)"', page.text))
        assert links and {embedded.get(link).status_code for link in links if link.startswith("/")} == {200}
        assert all(link.startswith("/") for link in links)


def test_schemathesis_finds_no_500_and_no_reply_outside_the_schema(stack, tmp_path):
    # A server of its own, as random specs can keep it busy for long after.
    url = stack.start_api(with_redis=False, max_long_jobs=2).url
    checks = "status_code_conformance,content_type_conformance,response_schema_conformance,response_headers_conformance"
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{url}/openapi.json", "--seed", "1"]
    command += ["--checks", f"not_a_server_error,{checks}", "--max-examples", "40", "--header", "Prefer: wait=0"]
    command += ["--phases", "examples,coverage,fuzzing", "--generation-database", "none"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=900)
    assert run.returncode == 0, run.stdout[-6000:]
