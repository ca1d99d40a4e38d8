"""Which address a request came from, directly or through proxies."""

import ipaddress
from functools import lru_cache

from minewright.settings import networks

_MAX_HOPS = 20
_HOP_LENGTH = 64


def client_address(peer: str, forwarded_for: bytes, proxies: str) -> str:
    """The nearest address that is no trusted proxy's. Those further off are only that client's word."""
    client, trusted = read_hop(peer, proxies)
    hops = forwarded_for.decode("latin-1").split(",")[-_MAX_HOPS:] if trusted else []
    while hops and trusted:
        further, trusted = read_hop(hops.pop().strip()[:_HOP_LENGTH], proxies)
        client = further or client
    return client


@lru_cache(4096)
def read_hop(text: str, proxies: str) -> tuple[str, bool]:
    """The client at an address, empty if it is none, and whether it is one of `proxies`."""
    if text.startswith("[") or text.count(":") == 1:  # some proxies add the port
        text = text.removeprefix("[").rpartition("]" if "]" in text else ":")[0]
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return "", False
    address = getattr(address, "ipv4_mapped", None) or address  # as a socket of both families gives IPv4
    client = ipaddress.ip_network((int(address), 64), strict=False) if address.version == 6 else address
    return str(client), any(address in network for network in networks(proxies))
