"""A game's id is its name in the store and then a secret token. Its watch id has a hash in place of the token."""

import base64
import re
import secrets
from hashlib import blake2b

_GAME_ID = re.compile(r"[0-9a-f]{64}")
_WATCH_ID = re.compile(r"w[A-Za-z0-9_-]{43}")
_NAME_LENGTH = 32


def random_hex() -> str:
    return secrets.token_hex(16)


def digest(text: bytes) -> bytes:
    return blake2b(text, digest_size=16).digest()


def watch_id(name: str, token: str) -> str:
    return "w" + base64.urlsafe_b64encode(digest(token.encode()) + bytes.fromhex(name)).decode().rstrip("=")


def is_watch_id(text: str) -> bool:
    return _WATCH_ID.fullmatch(text) is not None


def name_in(either_id: str) -> str | None:
    if _GAME_ID.fullmatch(either_id):
        return either_id[:_NAME_LENGTH]
    return base64.urlsafe_b64decode(either_id[1:] + "=").hex()[-_NAME_LENGTH:] if is_watch_id(either_id) else None


def opens(either_id: str, name: str, token: str) -> bool:
    return secrets.compare_digest(either_id, watch_id(name, token) if is_watch_id(either_id) else name + token)
