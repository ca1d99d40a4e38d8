"""The OpenAPI schema, generated from the routes and the structs that they read and write."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, TypeAlias

import msgspec
from litestar.routes import BaseRoute, HTTPRoute

from minewright import __version__, schemas
from minewright.api.requests import DEFAULT_WAIT_SECONDS, MAX_WAIT_SECONDS
from minewright.api.responses import JSON, PROBLEM_JSON
from minewright.api.routing import Described
from minewright.errors import STATUS, TITLES
from minewright.schemas import Code

Json: TypeAlias = dict[str, Any]

_REFERENCE = "#/components/schemas/{name}"
_TEXT = {"type": "string"}
_INTRODUCTION = (
    "Minesweeper boards, with analysis, hints and daily challenges. Cells count from 0 at the top left. Success is "
    "200, or 202 with a job to poll. Every error is an RFC 9457 problem with a stable `code`."
)
_PREFER = {
    "name": "Prefer",
    "in": "header",
    "description": f"`wait=N` waits 0 to {MAX_WAIT_SECONDS} s for a job, in place of {DEFAULT_WAIT_SECONDS}. "
    "`respond-async` does not wait.",
    "schema": _TEXT,
}
_IF_NONE_MATCH = {"name": "If-None-Match", "in": "header", "description": "An ETag, to get 304.", "schema": _TEXT}
_HEADERS = {
    "Server-Timing": "Where the answer came from: `inline`, `thread`, `worker`, `stock` or `cache`.",
    "Location": "Where to poll.",
    "Retry-After": "Seconds to wait.",
    "ETag": "For `If-None-Match`.",
}


def build_schema(routes: Iterable[BaseRoute]) -> Json:
    paths: dict[str, Json] = defaultdict(dict)
    models: set[type | None] = {schemas.Job, schemas.Problem}
    for route in routes:
        for handler in route.route_handlers if isinstance(route, HTTPRoute) else ():
            if described := handler.opt.get("described"):
                (method,) = handler.http_methods
                paths[route.path_format][method.lower()] = _operation(str(handler.name), route.path, described)
                models |= {described.result, described.body}
    _, components = msgspec.json.schema_components(models - {None, bytes}, ref_template=_REFERENCE)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Minewright", "version": __version__, "description": _INTRODUCTION},
        "paths": paths,
        "components": {"schemas": {name: _tidied(components[name]) for name in sorted(components)}},
    }


def _tidied(struct: Json) -> Json:
    """Client generators take a field with a default to be always there. The descriptions give the defaults."""
    for schema in struct["properties"].values():
        schema.pop("default", None)
    return struct


def _operation(name: str, path: str, described: Described) -> Json:
    resource = re.match(r"/v1/(\w+)", path)
    operation = {
        "operationId": name,
        "tags": [resource[1] if resource else "service"],
        "summary": described.summary,
        "description": described.description,
        "parameters": _parameters(described),
        "responses": _successes(described) | _problems(described),
    }
    if described.body is bytes:
        file = {"schema": _TEXT, "example": described.example}
        operation["requestBody"] = {"required": True, "content": {"application/octet-stream": file}}
    elif described.body:
        content = {"schema": _reference(described.body), "example": described.example}
        operation["requestBody"] = {"required": True, "content": {JSON: content}}
    return operation


def _parameters(described: Described) -> list[Json]:
    parameters: list[Json] = [
        {"name": name, "in": "path", "required": True, "description": text, "schema": _TEXT, "example": example}
        for name, (text, example) in described.path.items()
    ]
    if described.query:
        _, components = msgspec.json.schema_components([described.query])
        for name, schema in _tidied(components[described.query.__name__])["properties"].items():
            text = schema.pop("description")
            not_null = schema["anyOf"][0] if "anyOf" in schema else schema
            parameters.append({"name": name, "in": "query", "description": text, "schema": not_null})
    return parameters + [_PREFER] * described.job + [_IF_NONE_MATCH] * described.cacheable


def _successes(described: Described) -> Json:
    content: Json = {JSON: {"schema": _reference(described.result)}} if described.result else {}
    content |= {media_type: {"schema": _TEXT} for media_type in described.other_media}
    headers = _headers("Server-Timing", *["ETag"] * described.cacheable)
    responses: Json = {"200": {"description": "Success.", "headers": headers, "content": content}}
    if described.job:
        responses["202"] = {
            "description": "The work goes on as a job.",
            "headers": _headers("Location", "Retry-After"),
            "content": {JSON: {"schema": _reference(schemas.Job)}},
        }
    if described.cacheable:
        responses["304"] = {"description": "The client's copy is current."}
    return responses


def _problems(described: Described) -> Json:
    codes: set[Code] = {*described.errors, "internal_error"}
    if described.body:
        codes |= {"malformed_request", "too_large", "invalid_request"}
    if described.query:
        codes.add("invalid_request")
    if described.path:
        codes.add("not_found")
    if described.job:
        codes |= {"busy", "unavailable"}
    responses = {}
    for status in sorted({STATUS[code] for code in codes}):
        names = ", ".join(f"`{code}`" for code in STATUS if code in codes and STATUS[code] == status)
        responses[str(status)] = {
            "description": f"{TITLES[status]}: {names}.",
            "headers": _headers("Retry-After") if status in (429, 503) else {},
            "content": {PROBLEM_JSON: {"schema": _reference(schemas.Problem)}},
        }
    return responses


def _headers(*names: str) -> Json:
    return {name: {"description": _HEADERS[name], "schema": _TEXT} for name in names}


def _reference(model: type) -> Json:
    return {"$ref": _REFERENCE.format(name=model.__name__)}
