"""The file that holds the daily secret: a line of the operator's own, or one that was made here."""

import json
import os
import re
import secrets
import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from minewright.engine.errors import InvalidRequest


class MadeSecret(Struct, frozen=True):
    """Stored as JSON, so a field may be added with a default, but any other change needs a new version."""

    version: Literal[1]
    secret: str
    made_at: Annotated[datetime, Meta(tz=True)]
    counts_from: Literal["that day", "the next day"]  # in each series' own zone

    def __repr__(self) -> str:
        return f"<MadeSecret {self.made_at}>"


def fresh_secret() -> str:
    return secrets.token_hex(16)


def make_secret(now: float, today_is_in_use: bool) -> MadeSecret:
    made_at = datetime.fromtimestamp(int(now), UTC)
    return MadeSecret(1, fresh_secret(), made_at, "the next day" if today_is_in_use else "that day")


def read_secret(file: Path) -> str | MadeSecret | None:
    """None if there is no such file."""
    try:
        content = file.read_bytes()
        # By fixed rules: a guess at the encoding could change with a library, and the boards with it.
        text = content.decode(json.detect_encoding(content)).strip()
    except UnicodeError:
        raise _wrong(file, "is not UTF-8 text: save it as that.") from None
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise _wrong(file, f"cannot be read ({error.strerror}): let this user read it.") from None
    if re.match(r'{\s*"', text):
        try:
            return msgspec.json.decode(text, type=MadeSecret)
        except msgspec.DecodeError:
            raise _wrong(file, "is damaged, or comes from a later release: restore it from a backup.") from None
    if len(text.splitlines()) != 1:
        raise _wrong(
            file, "must hold the secret as one line of text. Put it there, or delete the file to have one made."
        )
    return text


def save_secret(file: Path, made: MadeSecret) -> None:
    """Does nothing if another process came first. No one ever sees half a file."""
    try:
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=file.parent, prefix=f".{file.name}-") as draft:  # for its owner alone
            draft.write(msgspec.json.encode(made) + b"\n")
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                os.link(draft.name, file.resolve())
    except OSError as error:
        raise _wrong(
            file,
            f"cannot be made ({error.strerror}). Name a file that can be, "
            f"or set and keep MINEWRIGHT_DAILY_SECRET={fresh_secret()}",
        ) from None
    with suppress(OSError):  # Windows cannot open a folder
        folder = os.open(file.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _wrong(file: Path, complaint: str) -> InvalidRequest:
    return InvalidRequest(f"MINEWRIGHT_DAILY_SECRET_FILE, which is {file}, {complaint}")
