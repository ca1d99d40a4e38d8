"""The alerts and the dashboard."""

import json
import re
import shutil
import subprocess

import yaml

from minewright import __version__
from tests.service.playing import ok, send, start
from tests.support import ROOT, metric, skip_unless_required

FOLDER = ROOT / "k8s" / "components" / "monitoring"
RULES = yaml.safe_load((FOLDER / "alerts.yaml").read_text())["spec"]
PANELS = json.loads((FOLDER / "dashboard.json").read_text())["panels"]
QUERIES = [target["expr"] for panel in PANELS for target in panel["targets"]]
CASES = yaml.safe_load((ROOT / "tests" / "data" / "alert_cases.yaml").read_text())


def promtool(folder, action, **files):
    if not shutil.which("promtool"):
        skip_unless_required("this needs promtool, which Debian has in its package prometheus")
    for name, content in files.items():
        (folder / name).write_text(yaml.safe_dump(content))
    done = subprocess.run(["promtool", action, "rules", name], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def case(alert, changes):
    firing = [{"labels": f'{{alertname="{alert}"}}', "value": 1}] if alert else []
    query = 'count by (alertname) (ALERTS{alertstate="firing"})'
    minutes = [30] if alert else range(31)
    return {
        "interval": "1m",
        "input_series": [{"series": name, "values": values} for name, values in (CASES["sound"] | changes).items()],
        "promql_expr_test": [{"expr": query, "eval_time": f"{at}m", "exp_samples": firing} for at in minutes],
    }


def test_each_fault_fires_its_own_alert_and_a_sound_site_fires_none(tmp_path):
    assert list(CASES["faults"]) == [rule["alert"] for rule in RULES["groups"][0]["rules"]]
    tests = [case(None, {}), *(case(*fault) for fault in CASES["faults"].items())]
    promtool(tmp_path, "test", rules=RULES, cases={"rule_files": ["rules"], "tests": tests})


def test_the_dashboards_queries_are_valid(tmp_path):
    rules = [{"record": f"q{n}", "expr": query.replace("$__rate_interval", "5m")} for n, query in enumerate(QUERIES)]
    promtool(tmp_path, "check", rules={"groups": [{"name": "dashboard", "rules": rules}]})


def test_they_name_only_metrics_and_routes_that_a_server_has(queued):
    ok(send(queued, start(queued, difficulty="beginner"), 0, (4, 4)))
    served = queued.get("/metrics").text
    asked = " ".join([*QUERIES, *(rule["expr"] for rule in RULES["groups"][0]["rules"])])
    assert set(re.findall(r"minewright_\w+", asked)) <= set(re.findall(r"minewright_\w+", served))
    (routes,) = set(re.findall(r'route=~"(.*?)"', asked))
    assert any(re.fullmatch(routes, route) for route in re.findall(r'route="([^"]*/moves)"', served))
    assert metric(queued, "minewright_build_info", version=__version__) == 1
