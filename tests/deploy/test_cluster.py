"""The manual's steps for Kubernetes, on a real API server. A server here is then given the settings of its pod."""

from base64 import b64decode

import pytest

from minewright.settings import PREFIX, read_settings
from tests.deploy.cluster import cluster
from tests.deploy.files import COMPONENTS, copy_manifests
from tests.service.playing import ok, start
from tests.support import ROOT, client_for, examples

(STEPS,) = [each for each in examples("sh", [ROOT / "docs" / "operating" / "deploying.md"]) if "kubectl apply" in each]
RANKED = {"daily": {"series": "ranked", "difficulty": "beginner"}, "player": "bob"}


@pytest.fixture(scope="module")
def deployed(tmp_path_factory):
    with cluster(tmp_path_factory.mktemp("cluster")) as running:
        copy_manifests(running.folder, [])
        running.run(STEPS)
        yield running


def apply(deployed, components):
    deployed.run(f"kubectl apply -k {copy_manifests(deployed.folder, components)}")


def secret(deployed):
    return {key: b64decode(value).decode() for key, value in deployed.get("secret minewright")["data"].items()}


def api_variables(deployed):
    """As a node would work them out."""
    (container,) = deployed.get("deployment api")["spec"]["template"]["spec"]["containers"]
    maps = {each["metadata"]["name"]: each["data"] for each in deployed.get("configmaps")["items"]}
    variables, secrets = {}, secret(deployed)
    for source in (each["configMapRef"] for each in container["envFrom"]):
        variables |= maps.get(source["name"], {}) if source.get("optional") else maps[source["name"]]
    for each in container["env"]:
        if (source := each["valueFrom"]["secretKeyRef"])["key"] in secrets or not source.get("optional"):
            variables[each["name"]] = secrets[source["key"]]
    return variables


def test_after_the_manuals_steps_a_stranger_gets_no_ones_game(deployed, stack):
    settings = {name.removeprefix(PREFIX).lower(): value for name, value in api_variables(deployed).items()}
    stack.start_redis()
    server = stack.start_api(**settings | {"redis_url": stack.redis_url, "drain_seconds": 0})
    with client_for(server) as stranger, client_for(server, secret(deployed)["api-keys"].split(",")[0]) as site:
        start(site, **RANKED), ok(stranger.get("/v1/daily"))
        for answer in (stranger.post("/v1/games", json=RANKED), stranger.get("/v1/results"), stranger.get("/metrics")):
            assert answer.status_code == 401


def test_the_steps_never_replace_the_daily_secret(deployed):
    before = secret(deployed)
    assert "already exists" in deployed.attempt(STEPS).stderr and secret(deployed) == before


def test_the_components_combine_and_the_pods_pass_the_restricted_policy(deployed):
    apply(deployed, COMPONENTS)
    credentials = deployed.get("servicemonitor minewright")["spec"]["endpoints"][0]["authorization"]["credentials"]
    assert secret(deployed)[credentials["key"]] in read_settings(api_variables(deployed)).keys
    create = "kubectl -n minewright create --dry-run=server -f -"
    for each in deployed.get("deployments")["items"]:
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "pod"}, "spec": each["spec"]["template"]["spec"]}
        deployed.run(create, pod)
    pod["spec"]["hostNetwork"] = True
    assert "violates PodSecurity" in deployed.attempt(create, pod).stderr


def test_the_rate_limit_stays_for_as_long_as_the_public_route(deployed):
    for components in (["gateway"], ["keda"], []):
        apply(deployed, components)
        settings = read_settings(api_variables(deployed))
        assert deployed.get("httproute minewright") and settings.rate_limit and settings.trusted_proxies
