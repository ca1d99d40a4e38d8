"""The compose file and the manifests. With SKIP_NOTHING set, their tools come from conda-forge."""

import os
import shutil
import subprocess

import kubernetes_validate
import pytest
import yaml

from minewright import __version__
from minewright.jobs.queues import SPARE
from minewright.jobs.redis_jobs import UNFINISHED
from minewright.settings import read_settings
from tests.servers.programs import from_conda_forge
from tests.support import ROOT


def run_tool(name, *arguments):
    program = from_conda_forge(name) if os.environ.get("SKIP_NOTHING") else shutil.which(name)
    if not program:
        pytest.skip(f"{name} is not installed")
    return list(yaml.safe_load_all(subprocess.check_output([program, *arguments], cwd=ROOT)))


def test_compose_needs_no_set_up_and_publishes_on_loopback():
    (config,) = run_tool("docker-compose", "config")
    services = config["services"]
    assert [port["host_ip"] for service in services.values() for port in service.get("ports", [])] == ["127.0.0.1"]
    assert all(service["healthcheck"] and service["read_only"] for service in services.values())
    assert read_settings(services["api"]["environment"]).daily_secret
    assert read_settings(services["api"]["environment"]).trusted_proxies
    assert [volume["target"] for volume in services["redis"]["volumes"]] == ["/data"]
    assert read_settings(services["worker"]["environment"]).redis_url


@pytest.mark.parametrize("folder", ["base", "keda", "gateway"])
def test_manifests(folder):
    objects = run_tool("kubectl", "kustomize", f"k8s/{folder}")
    pods = [each["spec"]["template"] for each in objects if each["kind"] == "Deployment"]
    for each in objects:
        if each["kind"] == "ScaledObject":
            lists = [trigger["metadata"].get("listName") for trigger in each["spec"]["triggers"]]
            assert lists == [UNFINISHED, f"rq:queue:{SPARE}", None]
        elif each["kind"] == "HTTPRoute":
            (rule,) = each["spec"]["rules"]
            assert rule["backendRefs"] == [{"name": "minewright", "port": 80}]
            assert "/v1" in [match["path"]["value"] for match in rule["matches"]]
            assert {"type": "PathPrefix", "value": "/"} not in [match["path"] for match in rule["matches"]]
        elif each["kind"] == "Gateway":
            assert [listener["protocol"] for listener in each["spec"]["listeners"]] == ["HTTPS"]
        else:
            kubernetes_validate.validate(each, "1.34", strict=True)
        if each["kind"] == "Service":
            assert sum(each["spec"]["selector"] == pod["metadata"]["labels"] for pod in pods) == 1
        if each["kind"] == "ConfigMap":
            assert read_settings(each["data"]).redis_url
            assert bool(read_settings(each["data"]).trusted_proxies) == (folder == "gateway")
    assert {pod["spec"]["containers"][0]["image"] for pod in pods} == {f"minewright:{__version__}", "redis:8-alpine"}
