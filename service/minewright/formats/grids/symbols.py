"""The usual symbols, and one character for each cell however it was spelled."""

import re

from minewright.engine.errors import InvalidRequest, quoted

BLANK = " "
DIGITS = "012345678"
DELIMITERS = "\t;|,"
SEPARATORS = f'{BLANK}{DELIMITERS}"[]'
# Private-use characters stand for symbols that take several characters to write.
MINUS_ONE, _LONG_MINE, _LONG_COVERED = "\ue000\ue001\ue002"

MINES = f"*xX#Mm@Bb💣✱✹●¤{MINUS_ONE}"
FLAGS = "Ff!🚩⚑"
KNOWN_MINES = "K💥"
SAFE = "._-·•oOEe□⬜⬛🟦🟩"
COVERED = "?HhUu❓❔■▢█▓▒░"
USUAL = frozenset(f"{DIGITS}9S{MINES}{FLAGS}{KNOWN_MINES}{SAFE}{COVERED}")

_MAX_SYMBOL = 32
_WORDS = {"-1": MINUS_ONE, "-0": "0", "true": "1", "True": "1", "TRUE": "1", "false": "0", "False": "0", "FALSE": "0"}
_EMOJI_NAMES = {
    **{name: str(n) for n, name in enumerate(["zero", "one", "two", "three", "four", "five", "six", "seven", "eight"])},
    **{"bomb": "💣", "boom": "💥", "collision": "💥", "triangular_flag_on_post": "🚩", "question": "❓"},
    **{"white_large_square": "⬜", "black_large_square": "⬛", "blue_square": "🟦", "green_square": "🟩"},
}
_EMOJI_NAME = re.compile(f":({'|'.join(_EMOJI_NAMES)}):")
_CHARACTERS = {
    **dict.fromkeys(range(0x2500, 0x2580), "="),  # box drawing
    **dict.fromkeys(map(ord, "│┃║┆┊"), "|"),
    **{wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)},  # full-width forms
    **dict.fromkeys(map(ord, "\xa0\u3000"), BLANK),
    **dict.fromkeys(map(ord, "−–—"), "-"),
    **dict.fromkeys(map(ord, "'`“”\u2018\u2019"), '"'),
    **dict.fromkeys(map(ord, "\ufeff\u200b\x1a\ufe0e\ufe0f\u20e3"), ""),  # marks, and what makes a digit a keycap
    ord("…"): "...",
}
_SPOILER = re.compile(r"\|\| ?([^|\s]{1,32}) ?\|\|")
_BRACKETED_ROW = re.compile(r"\s*+(?:\w++ = )?(?:(?:np\.)?array\(|tensor\()?[\[({]++(.*[^\])}])[\])}]{1,4}[,;]?\s*+")
_DTYPE = re.compile(r"(?<=\]), dtype=[\w.]++(?=\))")
_REDDIT_SPOILER = re.compile(r">!([^\s<]{1,32})!<")
_QUOTED_ROW = re.compile(r'\s*+"([^"]*)",?\s*+')
_ESCAPE = re.compile(r"\\(?=[*_#.-])")
_SYMBOL = f"[^{re.escape(SEPARATORS)}]"
_TOKEN = re.compile(f"{_SYMBOL}+")
_WHOLE_NUMBER = re.compile(rf"(?<!{_SYMBOL})(-?[0-9])(?:\.0++)?(?:[eE]\+00?)?(?!{_SYMBOL})")
_NUMPY_ROW = re.compile(r"\[(?:[ ,]*+-?[0-9]\.(?![^ ,\]])){2,}+ *+\]")
_FLOAT = re.compile(r"[0-9]\.0+")
_TWO_CELLS = re.compile(r"[\s|]*+[^\s|,;]{2}[\s|]*+")


class Symbols:
    """The symbols of one text: the usual ones, and those that the caller names as `mine` and `covered`."""

    def __init__(self, mine: str | None, covered: str | None, has_holes: bool = False) -> None:
        self._words = {word: cell for word, cell in _WORDS.items() if not (has_holes and word[0] == "-")}
        self.mine = self._name(mine, "mine", _LONG_MINE)
        self.covered = self._name(covered, "covered", _LONG_COVERED)
        if mine is not None and (mine == covered or self.mine == self.covered):
            raise InvalidRequest(f"mine and covered are both {quoted(mine)}: they must differ.", "covered")
        self.named = {symbol for symbol in (self.mine, self.covered) if symbol is not None}
        self._word = re.compile(f"(?<!{_SYMBOL})(?:{'|'.join(map(re.escape, self._words))})(?!{_SYMBOL})")

    def spell(self, cells: str) -> str:
        """Cells that stand apart, with one character for each: `1.0` and `true` become `1`."""
        return self._word.sub(lambda word: self._words[word[0]], _WHOLE_NUMBER.sub(r"\1", cells))

    def tidy(self, lines: list[str]) -> list[str]:
        """The lines without markup, and with one character for each cell."""
        if ">" not in self.named and sum(line.startswith("> ") for line in lines) > 1:  # quoted in a reply
            lines = [line.removeprefix("> ") if line != ">" else "" for line in lines]
        bare = [_SPOILER.sub(r"\1", line) for line in lines]
        lines = lines if any("|" in line for line in bare) else bare  # other bars show that these lie between cells
        lines = [line.replace(".", "") if _NUMPY_ROW.fullmatch(line) else line for line in map(without_markup, lines)]
        whole_rows = _rows_like_numbers(lines)
        return [line if line in whole_rows else self.spell(line) for line in lines]

    def shown(self, symbol: str) -> str:
        """A symbol as a message names it."""
        long = (word for word, short in self._words.items() if short == symbol and not short.isdigit())
        return "an empty cell" if symbol == BLANK else quoted(next(long, symbol))

    def _name(self, symbol: str | None, field: str, stand_in: str) -> str | None:
        if symbol is None:
            return None
        short = bare_cell(symbol) if isinstance(symbol, str) and len(symbol) <= _MAX_SYMBOL else None
        if short is None or short != cells_of(short) or (symbol.strip() and not short):
            raise InvalidRequest(
                f"{field} must be one cell's symbol, such as x or -1, of at most {_MAX_SYMBOL} characters and with no "
                f"separator or quote in it, not {quoted(symbol)}.",
                field,
            )
        return self._words.setdefault(short, stand_in) if len(short) > 1 else short or BLANK


def _rows_like_numbers(lines: list[str]) -> set[str]:
    """The lines such as `-1` or `2.0` that are rows of cells that touch, and not one cell."""
    has_pairs = any(_TWO_CELLS.fullmatch(line) and cells_of(line) != "-1" for line in lines)
    has_digits = any(map(str.isdigit, set("".join(lines).replace("-1", ""))))
    pairs = {line for line in lines if line.strip(SEPARATORS) == "-1"} if has_pairs or not has_digits else set()
    floats = {line for line in lines if _FLOAT.fullmatch(line.strip(SEPARATORS))}
    # Delimiters are only a margin if they are never between cells, and start each row alike.
    inner = "".join(line.strip(SEPARATORS) for line in lines) if floats else ""
    starts = {line[: -len(line.lstrip(DELIMITERS))] for line in floats}
    return pairs | {
        line for line in floats if len(starts) == 1 and not any(m in inner and m in line for m in DELIMITERS)
    }


def without_markup(line: str) -> str:
    line = _EMOJI_NAME.sub(lambda name: _EMOJI_NAMES[name[1]], line.translate(_CHARACTERS))
    line = _REDDIT_SPOILER.sub(r"\1", _DTYPE.sub("", line))
    if line.rstrip(" \t,;").endswith(("]", ")", "}")) and (row := _BRACKETED_ROW.fullmatch(line)):
        return f"[{_unquoted(row[1].replace('][', '|').replace('] [', '|'))}]"
    return _ESCAPE.sub("", _unquoted(line))


def bare_cell(cell: str) -> str:
    return without_markup(_SPOILER.sub(r"\1", cell)).strip()


def _unquoted(line: str) -> str:
    return row[1] or BLANK if (row := _QUOTED_ROW.fullmatch(line)) else line


def tokens_of(line: str) -> list[str]:
    return _TOKEN.findall(line)


def cells_of(line: str) -> str:
    """A line's symbols, without whatever lies between them."""
    for separator in SEPARATORS:
        line = line.replace(separator, "")
    return line
