"""One type for each field of the schema, as clients are generated for languages that have no unions.

A field that this changes keeps its exact type under `x-exact`. api.d.ts and /docs are written from that.
"""

from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]

_NULL = {"type": "null"}
_DEEPEST_LIST = 2  # deeper ones get no type, as openapi-generator writes Dart for them that does not compile


def make_plain(models: Json) -> None:
    for model in models.values():
        for name, field in model["properties"].items():
            model["properties"][name] = _retyped(field, _first_type(field) if _depth(field) <= _DEEPEST_LIST else {})
    _align_days(models["SealedDay"], models["DailyBoard"])


def _first_type(field: Json) -> Json:
    """Of a union, the first member. Null stays, as every generator knows a type that may be null."""
    if "items" in field:
        return field | {"items": _first_type(field["items"])}
    if "anyOf" not in field:
        return field
    first = _first_type(field["anyOf"][0])
    return _described(field) | ({"anyOf": [first, _NULL]} if _NULL in field["anyOf"] else first)


def _depth(field: Json) -> int:
    """Of lists within lists."""
    return 1 + _depth(field["items"]) if "items" in field else max(map(_depth, field.get("anyOf", ())), default=0)


def _align_days(sealed: Json, daily: Json) -> None:
    """Such a client has one class for both kinds of day, with the last one's types. So those must fit a board too."""
    for name, field in sealed["properties"].items():
        shown = _type_of(daily["properties"][name])
        if _type_of(field) != shown:
            sealed["properties"][name] = _retyped(field, shown if "anyOf" in shown else {"anyOf": [shown, _NULL]})
    sealed["x-exact"] = {"required": sealed["required"]}
    sealed["required"] = daily["required"]


def _retyped(field: Json, plain: Json) -> Json:
    return field if plain == field else plain | _described(field) | {"x-exact": _type_of(field)}


def _described(field: Json) -> Json:
    return {key: value for key, value in field.items() if key == "description"}


def _type_of(field: Json) -> Json:
    return {key: value for key, value in field.items() if key != "description"}
