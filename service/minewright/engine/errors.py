"""What can go wrong with a request. Each error's `code` is the one that the HTTP API reports."""


class MinewrightError(Exception):
    """`detail` says what is wrong and what would be accepted; `field` names the input at fault, if one is."""

    code: str = "internal_error"

    def __init__(self, detail: str, field: str | None = None) -> None:
        super().__init__(detail)
        self.detail = detail
        self.field = field


class InvalidRequest(MinewrightError, ValueError):
    code = "invalid_request"


class UnreadableBoard(MinewrightError, ValueError):
    code = "unreadable_board"


class ContradictoryPosition(MinewrightError, ValueError):
    code = "contradictory_position"


class SearchExhausted(MinewrightError):
    code = "search_exhausted"


class TooComplex(MinewrightError):
    code = "too_complex"


def quoted(value: object) -> str:
    """A user's value as it appears in a message: on one line, escaped and short."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    text = repr(value[:41] if isinstance(value, str) else value)
    return text if len(text) <= 42 else text[:40] + "…"
