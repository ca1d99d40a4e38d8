"""The Compose file and the manifests. With SKIP_NOTHING set, their tools come from conda-forge."""

import subprocess
from functools import cache

import kubernetes_validate
import pytest
import yaml

from minewright import __version__
from minewright.jobs.queues import SPARE
from minewright.jobs.redis_jobs import UNFINISHED
from minewright.settings import PREFIX, Settings, doubts, read_settings
from tests.deploy.files import COMPONENTS, compose_services, copy_manifests
from tests.servers.programs import if_installed

# What the image or the Compose file settles.
FIXED = {"host", "port", "state_dir", "heartbeat_file", "redis_is_durable"}


def test_compose_needs_no_setting_and_keeps_the_games_and_the_secret():
    services = compose_services()
    assert [port["host_ip"] for service in services.values() for port in service.get("ports", [])] == ["127.0.0.1"]
    assert all(service["healthcheck"] and service["read_only"] for service in services.values())
    api, redis = read_settings(services["api"]["environment"]), services["redis"]
    assert api.trusted_proxies and not api.series_file and read_settings(services["worker"]["environment"]).redis_url
    assert kept_folders(services["api"]) == [str(api.secret_file.parent)] and kept_folders(redis) == ["/data"]
    assert "--appendonly yes --maxmemory-policy noeviction" in " ".join(redis["command"])


def kept_folders(service):
    return [volume["target"] for volume in service["volumes"] if volume["type"] == "volume"]


def test_compose_passes_on_every_setting(tmp_path):
    api = compose_services(series_file=tmp_path / "mine.toml", cors_origins="https://a.example", max_games=7)["api"]
    assert {PREFIX + name.upper() for name in set(Settings.__struct_fields__) - FIXED} <= api["environment"].keys()
    assert not doubts(dict.fromkeys(api["environment"].keys() - {"MINEWRIGHT_API_KEY"}, "set"))
    settings = read_settings(api["environment"])
    assert (settings.origins, settings.max_games) == (["https://a.example"], 7)
    assert {each["target"]: each["source"] for each in api["volumes"]}[settings.series_file] == f"{tmp_path}/mine.toml"


@pytest.fixture(scope="module")
def manifests(tmp_path_factory):
    @cache
    def build(*components):
        folder = copy_manifests(tmp_path_factory.mktemp("manifests"), components)
        return list(yaml.safe_load_all(subprocess.check_output([if_installed("kubectl"), "kustomize", folder])))

    return build


def of_kind(objects, kind):
    return {each["metadata"]["name"]: each for each in objects if each["kind"] == kind}


def pods(objects):
    return {name: each["spec"]["template"] for name, each in of_kind(objects, "Deployment").items()}


@pytest.mark.parametrize("components", [[], COMPONENTS], ids=["alone", "with every component"])
def test_the_standard_objects_are_valid(manifests, components):
    objects = manifests(*components)
    for each in objects:
        if each["apiVersion"].partition("/")[0] in ("v1", "apps", "autoscaling", "policy", "networking.k8s.io"):
            kubernetes_validate.validate(each, "1.34", strict=True)
    labels = [pod["metadata"]["labels"] for pod in pods(objects).values()]
    assert all(labels.count(each["spec"]["selector"]) == 1 for each in of_kind(objects, "Service").values())
    images = {pod["spec"]["containers"][0]["image"] for pod in pods(objects).values()}
    assert images == {f"minewright:{__version__}", "redis:8-alpine"}


def test_the_gateway_publishes_only_the_site_and_comes_with_its_limit(manifests):
    objects = manifests(*COMPONENTS)
    (rule,) = of_kind(objects, "HTTPRoute")["minewright"]["spec"]["rules"]
    assert rule["backendRefs"] == [{"name": "minewright", "port": 80}]
    prefixes = [match["path"]["value"] for match in rule["matches"] if match["path"]["type"] == "PathPrefix"]
    assert "/v1" in prefixes and "/" not in prefixes
    assert [each["protocol"] for each in of_kind(objects, "Gateway")["minewright"]["spec"]["listeners"]] == ["HTTPS"]
    variables, maps = {}, of_kind(objects, "ConfigMap")
    for source in pods(objects)["api"]["spec"]["containers"][0]["envFrom"]:
        variables |= maps[source["configMapRef"]["name"]]["data"]
    settings = read_settings(variables)
    assert settings.redis_url and settings.rate_limit and settings.trusted_proxies and not doubts(variables)
    assert pods(objects)["api"]["metadata"]["annotations"]["gateway"] == "1200 10.0.0.0/8"


def test_keda_watches_the_lists_that_hold_the_jobs(manifests):
    objects = manifests(*COMPONENTS)
    triggers = of_kind(objects, "ScaledObject")["worker"]["spec"]["triggers"]
    assert [trigger["metadata"].get("listName") for trigger in triggers] == [UNFINISHED, f"rq:queue:{SPARE}", None]
    assert "replicas" not in of_kind(objects, "Deployment")["worker"]["spec"]


def test_the_service_monitor_finds_the_api(manifests):
    objects = manifests(*COMPONENTS)
    monitor, service = (of_kind(objects, kind)["minewright"] for kind in ("ServiceMonitor", "Service"))
    assert selects(monitor["spec"]["selector"], service["metadata"]["labels"])
    assert monitor["spec"]["endpoints"][0]["port"] == service["spec"]["ports"][0]["name"]


def selects(selector, labels):
    listed = all(labels.get(each["key"]) in each["values"] for each in selector.get("matchExpressions", []))
    return listed and selector.get("matchLabels", {}).items() <= labels.items()


def test_the_network_policies_hold_our_pods_and_no_others(manifests):
    objects = manifests(*COMPONENTS)
    policies = {name: each["spec"] for name, each in of_kind(objects, "NetworkPolicy").items()}
    ours = {name: pod["metadata"]["labels"] for name, pod in pods(objects).items()}
    # A gateway's proxy may be named for its Gateway.
    others = [{}, {"app.kubernetes.io/name": "minewright"}, {"app.kubernetes.io/component": "api"}]
    assert all(selects(policies["default"]["podSelector"], labels) for labels in ours.values())
    assert not any(selects(policy["podSelector"], labels) for policy in policies.values() for labels in others)
    clients = policies["redis"]["ingress"][0]["from"][0]["podSelector"]
    assert [each for each in (*ours.values(), *others) if selects(clients, each)] == [ours["api"], ours["worker"]]
