"""A game's id is its name in the store and then a secret token. Its watch id has a hash in place of the token.

A race's id is all secret. Its watch id is a hash of that, and the store knows the race by its watch id.
"""

import base64
import re
import secrets
from hashlib import blake2b

_GAME_ID = re.compile(r"[0-9a-f]{64}")
_RACE_ID = re.compile(r"[0-9a-f]{32}")
_WATCH_ID = re.compile(r"w[A-Za-z0-9_-]{43}")
_NAME_LENGTH = 32


def random_hex() -> str:
    return secrets.token_hex(16)


def digest(text: bytes) -> bytes:
    return blake2b(text, digest_size=16).digest()


def watch_id(name: str, token: str) -> str:
    return _as_watch_id(digest(token.encode()) + bytes.fromhex(name))


def race_watch_id(race_id: str) -> str:
    return _as_watch_id(blake2b(race_id.encode(), digest_size=32).digest())


def is_race_id(text: str) -> bool:
    return _RACE_ID.fullmatch(text) is not None


def is_watch_id(text: str) -> bool:
    return _WATCH_ID.fullmatch(text) is not None


def name_in(either_id: str) -> str | None:
    if _GAME_ID.fullmatch(either_id):
        return either_id[:_NAME_LENGTH]
    return base64.urlsafe_b64decode(either_id[1:] + "=").hex()[-_NAME_LENGTH:] if is_watch_id(either_id) else None


def opens(either_id: str, name: str, token: str) -> bool:
    return secrets.compare_digest(either_id, watch_id(name, token) if is_watch_id(either_id) else name + token)


def _as_watch_id(raw: bytes) -> str:
    return "w" + base64.urlsafe_b64encode(raw).decode().rstrip("=")
