"""From a request's bytes to strict structs, with errors that name the field and what it accepts."""

import difflib
import json
import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TypeVar

import msgspec
from msgspec import inspect

from minewright.engine.errors import InvalidRequest, quoted
from minewright.errors import ServiceError

Model = TypeVar("Model", bound=msgspec.Struct)

# More than the largest board and game need. 4 MB of tiny values would stall the process, and take 150 MB.
_MAX_VALUES = 500_000
_MAX_CONTAINERS = 140_000
_COMPLAINT_END = 200
_COMPLAINT = re.compile(r"(.*?)(?: - at `\$\.?((?:\w|[.\[\]])*)`)?", re.DOTALL)
_FIELD_COMPLAINT = re.compile(r"Object (contains unknown|missing required) field `(.*)`", re.DOTALL)
# Names that other Minesweeper programs use, and that no spelling check would find.
_SYNONYMS = {
    "mines": ("minecount", "nummines", "bombs", "totalmines"),
    "boards": ("count", "games", "deals", "samples"),
    "count": ("boards",),
    "height": ("rows",),
    "width": ("cols", "columns"),
    "difficulty": ("level", "preset"),
    "first_click": ("click", "start", "row", "col"),
    "col": ("x", "column"),
    "row": ("y",),
}
_KINDS = {
    inspect.IntType: "a whole number",
    inspect.FloatType: "a number",
    inspect.StrType: "text",
    inspect.BoolType: "true or false",
    inspect.ListType: "a list",
    inspect.DictType: "an object",
    inspect.DateType: "a day written YYYY-MM-DD",
}


def decode_json(body: bytes, model: type[Model]) -> Model:
    try:
        if (encoding := json.detect_encoding(body)) != "utf-8":
            body = body.decode(encoding).encode()
        if len(body) > _MAX_CONTAINERS:
            _check_counts(body)
        try:
            return msgspec.json.decode(body, type=model)
        except msgspec.ValidationError as error:
            msgspec.json.decode(body, type=msgspec.Raw)  # broken JSON further on is the greater fault
            raise _invalid(error, model) from None
    except RecursionError:
        raise ServiceError("malformed_request", "The body's JSON is nested too deeply.") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        fault = str(error).removeprefix("JSON is malformed: ").replace("Input data was truncated", "it ends too soon")
        reason = "it is not UTF-8" if isinstance(error, UnicodeError) else fault if body.strip() else "it is empty"
        raise ServiceError("malformed_request", f"The body is not valid JSON: {reason}.") from None


def decode_query(parameters: Mapping[str, list[str]], model: type[Model]) -> Model:
    """A list is separated by commas, or repeated. Of any other parameter, the last counts."""
    lists = _list_fields(model)
    given = {
        name: [item for item in ",".join(values).split(",") if item] if name in lists else values[-1]
        for name, values in parameters.items()
    }
    try:
        return msgspec.convert(given, model, strict=False)
    except msgspec.ValidationError as error:
        raise _invalid(error, model) from None


def refuse_fields_in_query(names: Iterable[str], model: type[Model]) -> None:
    for name in names:
        if name in model.__struct_encode_fields__:
            raise InvalidRequest(f"{name} goes in the JSON body, not the query.", name)


def _check_counts(body: bytes) -> None:
    if body.count(b"[") + body.count(b"{") > _MAX_CONTAINERS or body.count(b",") > _MAX_VALUES:
        detail = f"The body's JSON must have at most {_MAX_VALUES:,} values, and {_MAX_CONTAINERS:,} lists and objects."
        raise ServiceError("malformed_request", detail)


@cache
def _list_fields(model: type[Model]) -> set[str]:
    root, names = inspect.type_info(model), model.__struct_encode_fields__
    return {name for name in names if any(isinstance(kind, inspect.ListType) for kind in _kinds_at(root, name))}


def _invalid(error: msgspec.ValidationError, model: type[Model]) -> InvalidRequest:
    text = str(error)
    if len(text) > 2 * _COMPLAINT_END:  # it quotes an unknown name or a wrong value, which can run to megabytes
        text = text[:_COMPLAINT_END] + text[-_COMPLAINT_END:]
    parts = _COMPLAINT.fullmatch(text)
    assert parts is not None
    complaint, path = parts[1], parts[2] or ""
    expected = _kinds_at(inspect.type_info(model), path)
    if not expected:  # what looked like a path was the end of an unknown field's name
        complaint, path, expected = text, "", [inspect.type_info(model)]
    about_field = _FIELD_COMPLAINT.fullmatch(complaint)
    if about_field is None:
        found = complaint.partition(", got ")[2].strip("`")
        detail = f"{path or 'The body'} must be {_describe(expected)}" + (f", not {found}." if found else ".")
        return InvalidRequest(detail, path or None)
    name = about_field[2][:64]
    field = f"{path}.{name}" if path else name
    if about_field[1] == "missing required":
        return InvalidRequest(
            f"{field} is missing: give {_describe(_kinds_at(inspect.type_info(model), field))}.", field
        )
    known = [each.encode_name for kind in expected if isinstance(kind, inspect.StructType) for each in kind.fields]
    nearest = _nearest(name, known)
    advice = f"did you mean {nearest}?" if nearest else f"the fields are {', '.join(known)}."
    return InvalidRequest(f"{quoted(field)} is not a field: {advice}", field)


def _nearest(name: str, known: list[str]) -> str | None:
    plain = re.sub(r"[\W_]", "", name.lower()).replace("3bv", "bbbv")
    spellings = {word: field for field in known for word in (field.replace("_", ""), *_SYNONYMS.get(field, ()))}
    matches = difflib.get_close_matches(plain, spellings, 1, 0.7)
    return spellings[matches[0]] if matches else None


def _kinds_at(root: inspect.Type, path: str) -> list[inspect.Type]:
    """The types that the value at a path such as `moves[3].row` may have."""
    kinds = _alternatives(root)
    for step in re.findall(r"\w+", path):
        inner = [kind.item_type for kind in kinds if isinstance(kind, inspect.ListType) and step.isdigit()]
        structs = [kind for kind in kinds if isinstance(kind, inspect.StructType)]
        inner += [field.type for struct in structs for field in struct.fields if field.encode_name == step]
        kinds = [alternative for kind in inner for alternative in _alternatives(kind)]
    return kinds


def _alternatives(kind: inspect.Type) -> list[inspect.Type]:
    if isinstance(kind, inspect.Metadata):
        return _alternatives(kind.type)
    if isinstance(kind, inspect.UnionType):
        return [alternative for member in kind.types for alternative in _alternatives(member)]
    return [] if isinstance(kind, inspect.NoneType) else [kind]


def _describe(kinds: list[inspect.Type]) -> str:
    return " or ".join(map(_describe_one, kinds)) or "something else"


def _describe_one(kind: inspect.Type) -> str:
    if isinstance(kind, inspect.LiteralType):
        return f"one of {', '.join(map(str, kind.values))}"
    if isinstance(kind, inspect.StructType):
        required = ", ".join(field.encode_name for field in kind.fields if field.required)
        return f"an object with {required}" if required else "an object"
    return _KINDS.get(type(kind), "a smaller value")
