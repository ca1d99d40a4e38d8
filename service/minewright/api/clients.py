"""Which client an address belongs to, and which addresses are our proxies'."""

import ipaddress
from functools import lru_cache

from minewright.settings import networks

_ADDRESS_LENGTH = 64


def trusted_networks(proxies: str) -> list[str]:
    """For uvicorn, which would not know an IPv4 address as a socket of both families gives it."""
    found = networks(proxies)
    mapped = [f"::ffff:{each.network_address}/{96 + each.prefixlen}" for each in found if each.version == 4]
    return [*map(str, found), *mapped]


def client_at(address: str) -> str:
    """An IPv4 address or an IPv6 /64. uvicorn passes on whatever a proxy wrote, so all else is one client."""
    return _client_at(address[:_ADDRESS_LENGTH])


@lru_cache(4096)
def _client_at(text: str) -> str:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return "unknown"
    address = getattr(address, "ipv4_mapped", None) or address
    return str(ipaddress.ip_network((int(address), 64), strict=False) if address.version == 6 else address)
