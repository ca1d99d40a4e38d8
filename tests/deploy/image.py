"""Building the image and running it with buildah, which needs root but no daemon and no registry.

The base image is a stand-in under the real one's name: a minimal Debian, with conda-forge's Python in /usr/local.
"""

import json
import re
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.servers.programs import TOOLS, from_conda_forge
from tests.support import ROOT

_FOLDER = TOOLS / "image"  # kept, so that later runs are quick. Delete it to build everything again
_BUILDAH = ["buildah", "--root", f"{_FOLDER}/images", "--runroot", f"{_FOLDER}/run", "--storage-driver", "vfs"]
_DOCKERFILE = ROOT / "service" / "Dockerfile"
_CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"
_PATH = "/usr/local/bin:/usr/local/sbin:/usr/sbin:/usr/bin:/sbin:/bin"


def buildah(*arguments):
    return subprocess.check_output([*_BUILDAH, *map(str, arguments)], text=True).strip()


def build():
    (base,) = set(re.findall(r"^FROM (\S+)", _DOCKERFILE.read_text(), re.MULTILINE))
    if base not in buildah("images", "--format", "{{.Name}}:{{.Tag}}"):
        _make_stand_in(base)
    (cache := _FOLDER / "cache").mkdir(exist_ok=True)
    options = ["--isolation", "chroot", "--pull-never", "--no-cache", "--force-rm"]
    options += ["--volume", f"{cache}:/root/.cache/minewright"]
    subprocess.run([*_BUILDAH, "build", *options, "--file", _DOCKERFILE, "--tag", "minewright", ROOT], check=True)
    buildah("rmi", "--prune")


class Container:
    def __init__(self, name):
        self.name = name
        self.config = json.loads(buildah("inspect", name))["OCIv1"]["config"]
        self.files = Path(buildah("mount", name))

    def command(self, words, environment):
        """It runs as the image's user, on this machine's network."""
        variables = [f"--env={name}={value}" for name, value in environment.items() if value is not None]
        return [*_BUILDAH, "run", "--isolation", "chroot", *variables, self.name, "--", *words]

    def run(self, *words, **environment):
        return subprocess.run(self.command(words, environment), capture_output=True, text=True, timeout=120)


@contextmanager
def container(image):
    name = buildah("from", "--pull-never", image)
    try:
        yield Container(name)
    finally:
        buildah("rm", name)


def _make_stand_in(base):
    version = re.fullmatch(r"python:([\d.]+)-slim", base)[1]
    python = Path(from_conda_forge(f"python{version}")).parents[1]
    with tempfile.TemporaryDirectory() as folder, container("scratch") as empty:
        subprocess.run(["debootstrap", "--variant=minbase", "bookworm", folder], check=True)
        shutil.copytree(python, Path(folder, "usr/local"), symlinks=True, dirs_exist_ok=True)
        shutil.copy(_CERTIFICATES, Path(folder, "etc/pip.crt"))  # so that pip trusts whom this machine does
        buildah("add", empty.name, folder, "/")
        buildah("config", "--env", f"PATH={_PATH}", "--env", "PIP_CERT=/etc/pip.crt", empty.name)
        buildah("commit", empty.name, f"docker.io/library/{base}")
