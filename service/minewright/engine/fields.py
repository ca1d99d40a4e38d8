"""What the structs that users see are described with."""

from typing import Any

from msgspec import Meta, Struct


def about(description: str, **limits: Any) -> Meta:
    """Limits given here only document: the engine enforces them, with messages that say why."""
    return Meta(description=description, extra_json_schema=limits or None)


class Request(Struct, forbid_unknown_fields=True, kw_only=True, gc=False):
    pass
