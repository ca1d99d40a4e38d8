"""A real Kubernetes API server on loopback. It has no controllers and no nodes, so no pod runs."""

import json
import os
import secrets
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.servers.programs import if_installed
from tests.servers.stack import Stack, free_port, wait_until

# The components' kinds. These stand-ins for their definitions take any fields.
_CUSTOM_KINDS = {
    "gateway.networking.k8s.io/v1": ["Gateway", "HTTPRoute"],
    "keda.sh/v1alpha1": ["ScaledObject"],
    "monitoring.coreos.com/v1": ["PrometheusRule", "ServiceMonitor"],
}


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        path = f"{Path(if_installed('kubectl')).parent}{os.pathsep}{os.environ['PATH']}"
        self._environment = {"PATH": path, "HOME": str(folder), "KUBECONFIG": str(folder / "kubeconfig")}

    def attempt(self, script, given=None):
        options = {"cwd": self.folder, "env": self._environment, "capture_output": True, "text": True, "timeout": 300}
        return subprocess.run(["sh", "-ec", script], input=json.dumps(given), **options)

    def run(self, script, given=None):
        """`given` is its input, as JSON."""
        done = self.attempt(script, given)
        assert done.returncode == 0 and "Warning" not in done.stderr, done.stderr
        return done.stdout

    def get(self, what):
        return json.loads(self.run(f"kubectl -n minewright get {what} -o json"))


@contextmanager
def cluster(folder):
    etcd, peer, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
    token, key = secrets.token_hex(16), folder / "accounts.key"
    (folder / "tokens").write_text(f"{token},admin,1,system:masters\n")
    subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)
    store = {
        "data-dir": folder / "etcd",
        "listen-client-urls": etcd,
        "advertise-client-urls": etcd,
        "listen-peer-urls": peer,
        "initial-advertise-peer-urls": peer,
        "initial-cluster": f"default={peer}",
        "unsafe-no-fsync": "true",
    }
    server = {
        "etcd-servers": etcd,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "endpoint-reconciler-type": "none",  # or it would refuse a loopback address
        "secure-port": port,
        "cert-dir": folder,
        "token-auth-file": folder / "tokens",
        "service-cluster-ip-range": "10.96.0.0/24",
        "service-account-issuer": "https://127.0.0.1",
        "service-account-key-file": key,
        "service-account-signing-key-file": key,
        "disable-admission-plugins": "ServiceAccount",  # no controller makes the default account
    }
    with Stack() as stack:
        for program, flags in (("etcd", store), ("kube-apiserver", server)):
            process = stack.start([if_installed(program), *(f"--{name}={value}" for name, value in flags.items())])
        (folder / "kubeconfig").write_text(json.dumps(_configuration(port, token)))
        started = Cluster(folder)
        ready = "sleep 1; kubectl get --raw /readyz"
        wait_until(lambda: process.child.poll() is not None or not started.attempt(ready).returncode, 300)
        assert process.child.poll() is None, process.log
        kinds = [_definition(api, kind) for api, kinds in _CUSTOM_KINDS.items() for kind in kinds]
        started.run("kubectl create -f -", {"apiVersion": "v1", "kind": "List", "items": kinds})
        started.run("kubectl wait --for condition=established crd --all")
        yield started


def _configuration(port, token):
    address = {"server": f"https://127.0.0.1:{port}", "certificate-authority": "apiserver.crt"}
    return {
        "clusters": [{"name": "test", "cluster": address}],
        "users": [{"name": "test", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }


def _definition(api, kind):
    (group, version), plural = api.split("/"), f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}", "annotations": {"api-approved.kubernetes.io": "unapproved, a test"}},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": version, "served": True, "storage": True, "schema": schema}],
        },
    }
