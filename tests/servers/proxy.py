"""A real nginx in front of a server, at /mines/, set up as docs/operating/exposing.md says."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from tests.servers.stack import free_port, wait_until
from tests.support import examples, skip_unless_required

CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; events { worker_connections 1024; }
http {
    access_log off; client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
    proxy_cache_path cache keys_zone=answers:1m;
    server { listen 127.0.0.1:PORT TLS; location / { return 404; } LOCATION }
}
"""


@dataclass
class Proxy:
    url: str

    def client(self, address="127.0.0.1"):
        return httpx.Client(base_url=self.url, timeout=60, transport=httpx.HTTPTransport(local_address=address))


@contextmanager
def nginx(upstream, certificate=None, caches=False):
    """It speaks TLS if it is given a file with a certificate and its key."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not program:
        skip_unless_required("this needs nginx")
    (location,), port = examples("nginx"), free_port()
    location = location.replace("http://127.0.0.1:8000", upstream) + "proxy_cache answers;" * caches
    with tempfile.TemporaryDirectory() as folder:
        tls = f"ssl; ssl_certificate {certificate}; ssl_certificate_key {certificate}" if certificate else ""
        text = CONFIGURATION.replace("PORT TLS", f"{port} {tls}").replace("LOCATION", location)
        Path(folder, "nginx.conf").write_text(text)
        process = subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
        try:
            wait_until(lambda: socket.create_connection(("127.0.0.1", port)), what="nginx").close()
            yield Proxy(f"{'https' if certificate else 'http'}://127.0.0.1:{port}")
        finally:
            process.terminate()
            process.wait()
