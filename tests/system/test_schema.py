import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.schema_examples import successes
from tests.support import ROOT


@pytest.fixture(scope="module")
def schema(embedded):
    return embedded.get("/openapi.json").json()


def test_every_route_and_field_is_described(schema):
    manual = (ROOT / "docs" / "api.md").read_text()
    for path, item in schema["paths"].items():
        for method, operation in item.items():
            assert operation["summary"] and operation["description"] and "500" in operation["responses"]
            assert "201" not in operation["responses"]
            assert all(parameter["description"] for parameter in operation["parameters"])
            assert f"`{method.upper()} {path}`" in manual
    for name, model in schema["components"]["schemas"].items():
        assert model["description"], name
        assert all(field["description"] for field in model.get("properties", {}).values()), name


def test_every_example_works_and_its_answer_is_shown(embedded_site, schema):
    """After a change to an answer's fields, run `make types`."""

    live = successes(embedded_site, schema)
    for operation in (operation for item in schema["paths"].values() for operation in item.values()):
        for status, response in operation["responses"].items():
            if content := response.get("content"):
                shown = next(iter(content.values()))["example"]
                if status == "200" and isinstance(shown, dict):
                    assert sorted(shown) == sorted(live[operation["operationId"]]), operation["operationId"]
                elif int(status) >= 400:
                    assert shown["status"] == int(status)


def test_limits_and_strictness_reach_the_schema(schema):
    models = schema["components"]["schemas"]
    batch = models["BatchRequest"]
    assert batch["additionalProperties"] is False
    assert batch["properties"]["width"]["anyOf"][0] == {"type": "integer", "minimum": 1, "maximum": 255}
    assert '"maximum": 1000' in json.dumps(batch["properties"]["count"])
    assert '"maxLength": 128' in json.dumps(batch["properties"]["seed"])
    assert models["ReplayRequest"]["properties"]["moves"]["maxItems"] == 70_000
    file = schema["paths"]["/v1/boards/import"]["post"]["requestBody"]["content"]["application/octet-stream"]
    assert file["schema"] == {"type": "string", "format": "binary"}
    assert models["Job"]["discriminator"]["mapping"]["batch"].endswith("/BatchJob")


def test_each_field_has_one_type_and_the_server_takes_the_others_too(embedded, schema):
    def is_plain(field):
        kinds = [kind for kind in field.get("anyOf", ()) if kind != {"type": "null"}]
        inner = kinds + ([field["items"]] if "items" in field else [])
        return len(kinds) < 2 and field.get("type") != "null" and "oneOf" not in field and all(map(is_plain, inner))

    models = schema["components"]["schemas"]
    fields = {(name, key): field for name in models for key, field in models[name].get("properties", {}).items()}
    assert [place for place, field in fields.items() if not is_plain(field)] == []
    assert {"type": "integer"} in fields["BoardRequest", "seed"]["x-exact"]["anyOf"]

    def answers(path, name, forms, **more):
        return {embedded.post(path, json={name: form} | more).raise_for_status().text for form in forms}

    assert len(answers("/v1/boards", "seed", ["7", 7], difficulty="beginner")) == 1
    assert len(answers("/v1/hints", "view", [["1??"], "1??", [[1, "?", "?"]]], mines=1)) == 1
    as_object = {"width": 3, "height": 2, "mine_cells": [{"row": 1, "col": 2}]}
    assert len(answers("/v1/analysis", "board", ["...\n..*\n", ["...", "..*"], as_object])) == 1


def test_pages_load_nothing_from_another_host(embedded):
    for path in ("/", "/docs"):
        page = embedded.get(path)
        policy = page.headers["content-security-policy"]
        assert policy.startswith("default-src 'self'") and "unsafe" not in policy and "http" not in policy
        links = set(re.findall(r'(?:src|href)="([^"#?]+)"', page.text))
        assert links and not any("//" in link for link in links)
        assert {embedded.get(link).status_code for link in links} == {200}


def test_schemathesis_finds_no_500_and_no_reply_outside_the_schema(stack, tmp_path):
    # A server of its own, as random specs can keep it busy for long after.
    url = stack.start_api(with_redis=False, max_long_jobs=2).url
    checks = "status_code_conformance,content_type_conformance,response_schema_conformance,response_headers_conformance"
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{url}/openapi.json", "--seed", "1"]
    command += ["--checks", f"not_a_server_error,{checks}", "--max-examples", "40", "--header", "Prefer: wait=0"]
    command += ["--phases", "examples,coverage,fuzzing", "--generation-database", "none"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=900)
    assert run.returncode == 0, run.stdout[-6000:]
