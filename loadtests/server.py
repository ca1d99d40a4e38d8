"""The server under load: its address with any prefix, its key, and whom to trust for TLS."""

import os
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from http.client import HTTPConnection, HTTPResponse, HTTPSConnection
from urllib.parse import urlsplit

KEY, CA_FILE = "LOADTEST_KEY", "LOADTEST_CA_FILE"  # variables, so that no list of processes shows the key


def headers() -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"} if (key := os.environ.get(KEY)) else {}


@cache
def tls(**_: object) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=os.environ.get(CA_FILE) or None)


@contextmanager
def get(url: str, path: str) -> Iterator[HTTPResponse]:
    """An answer that can be read as it comes. Locust's own client would wait for the whole body."""
    address = urlsplit(url)
    if address.scheme == "https":
        connection: HTTPConnection = HTTPSConnection(address.netloc, timeout=30, context=tls())
    else:
        connection = HTTPConnection(address.netloc, timeout=30)
    with closing(connection):
        connection.request("GET", address.path + path, headers=headers())
        yield connection.getresponse()
