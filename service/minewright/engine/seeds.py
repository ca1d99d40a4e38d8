"""From a seed's text to the generator's key. Stored seeds depend on all of this."""

import os
import struct
from hashlib import sha256

from minewright.engine.errors import InvalidRequest, quoted

MAX_SEED_LENGTH = 128
_SHA256 = sha256()  # copying one is quicker than making one
_SIGNED = struct.Struct(">q")


def resolve_seed(seed: str | int | None) -> str:
    if seed is None:
        return os.urandom(16).hex()
    text = str(seed) if type(seed) is int and seed.bit_length() < 4 * MAX_SEED_LENGTH else seed
    if not isinstance(text, str) or not 1 <= len(text) <= MAX_SEED_LENGTH or not (text.isascii() or _is_unicode(text)):
        raise InvalidRequest(
            f"seed must be text of 1 to {MAX_SEED_LENGTH} characters, or an integer, not {quoted(seed)}.", "seed"
        )
    return text


def _is_unicode(text: str) -> bool:
    return not any("\ud800" <= character <= "\udfff" for character in text)


def seed_key(seed: str) -> int:
    """Signed, like every integer that a kernel takes."""
    hasher = _SHA256.copy()
    hasher.update(seed.encode())
    return _SIGNED.unpack_from(hasher.digest())[0]


def derived_seed(seed: str, index: int) -> str:
    """The seed of a batch's board, or of a simulation's block."""
    return sha256(f"{seed}/{index}".encode()).hexdigest()[:32]
