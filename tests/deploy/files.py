"""The Compose file and the manifests, as their own tools read them."""

import shutil
import subprocess

import yaml

from tests.servers.programs import if_installed
from tests.servers.stack import clean_environment
from tests.support import ROOT

COMPONENTS = sorted(folder.name for folder in (ROOT / "k8s" / "components").iterdir())


def compose_services(**settings):
    command = [if_installed("docker-compose"), "--env-file", "/dev/null", "config"]
    return yaml.safe_load(subprocess.check_output(command, cwd=ROOT, env=clean_environment(**settings)))["services"]


def copy_manifests(folder, components):
    """To `folder`/k8s, with the lines of these components uncommented, as the manual says."""
    file = shutil.copytree(ROOT / "k8s", folder / "k8s", dirs_exist_ok=True) / "kustomization.yaml"
    text = file.read_text()
    for name in components:
        assert f"# - components/{name}" in text
        text = text.replace(f"# - components/{name}", f"- components/{name}")
    file.write_text(text)
    return file.parent
