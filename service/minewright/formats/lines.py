"""From a file as people save it to lines of text."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from minewright.engine.errors import UnreadableBoard

Matrix: TypeAlias = Sequence[str | Sequence[str | int | float | bool | None]]
Source: TypeAlias = bytes | str | Matrix

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")
_FILLED_LINE = re.compile(r"[^\s][^\r\n\f]*")
_LINE_END = re.compile(r"\r\r?\n|[\r\n\f]")
_PADDING = " \t\xa0\ufeff\u200b\x1a"
# The largest board in its longest spelling fits, and so do a thousand Expert boards, which can then be counted.
_MAX_LINES, _MAX_CHARACTERS = 20_000, 1_000_000


def decode(data: bytes) -> str | None:
    """The text in a file, or None if it is binary. What is not Unicode is taken for Windows-1252."""
    from bs4 import UnicodeDammit  # only now, as it is slow to import

    text = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252", "latin-1"]).unicode_markup or ""
    return text if len(_CONTROL.findall(text)) <= len(text) // 100 else None


def filled_lines(content: str) -> Iterator[str]:
    """The lines that hold anything, trimmed."""
    return (line for match in _FILLED_LINE.finditer(content) if (line := match[0].strip(_PADDING)))


def all_lines(content: str, field: str, many: bool = False) -> list[str]:
    """Every line, with its spaces. Unless `many` grids are wanted, a text far too long for one is refused."""
    content = content.rstrip("\r\n")
    if len(content) > _MAX_CHARACTERS and not many:
        content = content.rstrip()
    ends = max(map(content.count, "\r\n\f"))
    if not many and (len(content) > _MAX_CHARACTERS or ends >= _MAX_LINES):
        raise UnreadableBoard(
            f"The text is too long for one {field}: it can have {_MAX_LINES:,} lines and {_MAX_CHARACTERS:,} "
            "characters. `minewright analyze` reads a file of many boards.",
            field,
        )
    return _LINE_END.split(content)
