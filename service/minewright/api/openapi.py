"""The OpenAPI schema. Litestar makes it from the handlers' types, and this adds what its types cannot say.

A route may give `example` (of its body), `errors` (codes beyond those that its arguments bring), `cacheable` and
`other_media`. One that `waits` takes `Prefer` without making a job. The example answers are in answers.json,
which `make types` records.
"""

from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import msgspec
from litestar import Litestar, Router
from litestar.handlers import HTTPRouteHandler
from litestar.openapi import OpenAPIConfig
from litestar.openapi.spec import Components, Schema, SecurityScheme, Server, Tag
from litestar.plugins import OpenAPISchemaPlugin
from litestar.routes import HTTPRoute
from litestar.typing import FieldDefinition

from minewright import __version__
from minewright.api.access import needs_key
from minewright.api.plain_types import Json, make_plain
from minewright.api.requests import DEFAULT_WAIT_SECONDS, MAX_WAIT_SECONDS
from minewright.api.responses import JSON, PROBLEM_JSON
from minewright.errors import STATUS, TITLES
from minewright.jobs.kinds import RESULT_TYPES
from minewright.schemas.jobs import Job
from minewright.schemas.problems import Code, Problem
from minewright.settings import Settings

_REFERENCE = "#/components/schemas/{name}"
_TEXT = {"type": "string"}
_NULL = {"type": "null"}
_BINARY = {"type": "string", "format": "binary"}
# In the order of the reference page. Generated clients have a module for each, so a released operation keeps its tag.
_TAGS = [
    "boards",
    "batches",
    "analysis",
    "hints",
    "replays",
    "games",
    "daily",
    "shapes",
    "puzzles",
    "simulations",
    "jobs",
    "presets",
    "service",
]
_PREFER = {
    "name": "Prefer",
    "in": "header",
    "description": f"`wait=N` waits 0 to {MAX_WAIT_SECONDS} s for a job, in place of {DEFAULT_WAIT_SECONDS}. "
    "`respond-async` does not wait.",
    "schema": _TEXT,
}
_PREFER_TO_WAIT = _PREFER | {"description": f"`wait=N` waits up to N s for an answer, and {MAX_WAIT_SECONDS} at most."}
_IF_NONE_MATCH = {"name": "If-None-Match", "in": "header", "description": "An ETag, to get 304.", "schema": _TEXT}
_HEADERS = {
    "Server-Timing": "Where the answer came from: `inline`, `thread`, `worker` or `cache`.",
    "Location": "The job's address.",
    "Retry-After": "Seconds to wait.",
    "ETag": "For `If-None-Match`.",
}
_ERRORS_OF_ARGUMENTS: dict[str, tuple[Code, ...]] = {
    "data": ("malformed_request", "too_large", "unsupported_encoding", "invalid_request"),
    "params": ("invalid_request",),
    "work": ("unavailable",),
}


def config(settings: Settings) -> OpenAPIConfig:
    key = SecurityScheme(type="http", scheme="bearer", description="One of this server's keys.")
    return OpenAPIConfig(
        title="Minewright",
        version=__version__,
        description=files(__package__).joinpath("introduction.md").read_text("utf-8"),
        tags=[Tag(name) for name in _TAGS],
        servers=[Server(url=settings.root or "/")],
        components=Components(security_schemes={"key": key} if settings.api_keys else None),
        security=[{}, {"key": []}] if settings.api_keys else None,  # on any route, a key lifts the rate limit
        use_handler_docstrings=True,
        operation_id_creator=lambda handler, *_: handler.handler_name,
        openapi_router=_NoPages(),
        render_plugins=[],
    )


class _NoPages(Router):
    """Litestar's pages would put an HTML 404 beside them. routes/pages.py serves the schema and the viewer."""

    def __init__(self) -> None:
        super().__init__("/", route_handlers=[])

    def register(self, value: Any) -> list[Any]:
        return []


@dataclass
class _Reference(Schema):
    ref: str = ""


class StructSchemas(OpenAPISchemaPlugin):
    """msgspec describes the structs: Litestar would drop limits inside unions, and allow unknown fields."""

    def __init__(self) -> None:
        self.models: set[type] = {Job, Problem}

    def is_plugin_supported_field(self, field_definition: FieldDefinition) -> bool:
        return not field_definition.is_union and field_definition.is_subclass_of(msgspec.Struct)

    def to_openapi_schema(self, field_definition: FieldDefinition, schema_creator: Any) -> Schema:
        self.models.add(field_definition.annotation)
        return _Reference(ref=_reference(field_definition.annotation)["$ref"])


def build_schema(app: Litestar) -> Json:
    schema = app.openapi_schema.to_schema()
    answers = msgspec.json.decode(files(__package__).joinpath("answers.json").read_bytes())
    for route in app.routes:
        for handler in route.route_handlers if isinstance(route, HTTPRoute) else ():
            if handler.resolve_include_in_schema():
                (method,) = handler.http_methods
                operation = schema["paths"][route.path_format][method.lower()]
                _complete(operation, handler, "security" in schema)
                _add_answers(operation, answers)
    components = _components({*app.plugins.get(StructSchemas).models, *RESULT_TYPES.values()})
    make_plain(components)
    schema["components"]["schemas"] = dict(sorted((components | _jobs_by_kind(components["Job"])).items()))
    return schema


def _jobs_by_kind(job: Json) -> Json:
    """A schema for each kind of job, so that a typed client can tell from `kind` what `result` is."""
    kinds, mapping = {}, {}
    for kind, result in RESULT_TYPES.items():
        name = kind.title().replace("_", "") + "Job"
        fields = job["properties"] | {
            "kind": {"description": "What `result` holds.", "type": "string", "enum": [kind]},
            "result": {
                "description": "The request's answer, once the job is done.",
                "anyOf": [_reference(result), _NULL],
            },
        }
        kinds[name], mapping[kind] = job | {"title": name, "properties": fields}, _REFERENCE.format(name=name)
    one_of = [{"$ref": reference} for reference in mapping.values()]
    discriminator = {"propertyName": "kind", "mapping": mapping}
    return kinds | {"Job": {"description": job["description"], "oneOf": one_of, "discriminator": discriminator}}


def _components(models: set[type]) -> Json:
    _, components = msgspec.json.schema_components(models, ref_template=_REFERENCE)
    for struct in components.values():
        for field in struct["properties"].values():
            _tidy(field)
    return components


def _tidy(field: Json) -> None:
    # Client generators take a field with a default to be always there. The descriptions give the defaults.
    field.pop("default", None)
    if "enum" in field and all(isinstance(value, str) for value in field["enum"]):
        field["type"] = "string"
    for inner in filter(None, [*field.get("anyOf", ()), field.get("items")]):
        _tidy(inner)


def _complete(operation: Json, handler: HTTPRouteHandler, has_keys: bool) -> None:
    arguments, options = handler.parsed_fn_signature.parameters, handler.opt
    parameters, responses = operation.setdefault("parameters", []), operation["responses"]
    codes: set[Code] = {"busy", "internal_error", *options.get("errors", ())}
    codes.update(*(_ERRORS_OF_ARGUMENTS.get(name, ()) for name in arguments))
    for in_path in parameters:
        codes.add("not_found")
        for example in in_path.pop("examples", {}).values():  # or the viewer offers a menu of one
            in_path["example"] = example["value"]
    if needs_key in handler.resolve_guards():
        codes.add("unauthorized")
        if has_keys:
            operation["security"] = [{"key": []}]
    if "data" in arguments:
        _complete_body(operation["requestBody"]["content"], options.get("example"))
    if "params" in arguments:
        parameters += _query_parameters(arguments["params"].annotation)
    success = responses[str(handler.status_code)]
    success |= {"description": "Success.", "headers": _headers("Server-Timing")}
    if "oneOf" in (answer := success.get("content", {}).get(JSON, {}).get("schema", {})):
        answer["anyOf"] = answer.pop("oneOf")  # with plain types, a day's board fits a sealed day's model too
    for media_type in options.get("other_media", ()):
        success["content"][media_type] = {"schema": _BINARY if media_type == "application/octet-stream" else _TEXT}
    if options.get("job", "work" in arguments):
        parameters.append(_PREFER)
        responses["202"] = _response("The work goes on as a job.", JSON, Job, "Location", "Retry-After")
    if options.get("waits"):
        parameters.append(_PREFER_TO_WAIT)
    if options.get("cacheable"):
        parameters.append(_IF_NONE_MATCH)
        success["headers"] |= _headers("ETag")
        responses["304"] = {"description": "The client's copy is current."}
    responses.pop("400", None)  # Litestar's own error, which is never sent
    for status in sorted({STATUS[code] for code in codes}):
        names = ", ".join(f"`{code}`" for code in STATUS if code in codes and STATUS[code] == status)
        headers = ["Retry-After"] if status in (429, 503) else []
        responses[str(status)] = _response(f"{TITLES[status]}: {names}.", PROBLEM_JSON, Problem, *headers)


def _add_answers(operation: Json, answers: Json) -> None:
    for status, response in operation["responses"].items():
        if answer := answers.get(operation["operationId"] if status == "200" else status):
            next(iter(response["content"].values()))["example"] = answer


def _complete_body(content: Json, example: Any) -> None:
    if JSON in content:
        content[JSON]["example"] = example
    else:
        form = {"type": "object", "properties": {"file": _BINARY}, "required": ["file"]}
        content["application/octet-stream"] = {"schema": _BINARY}
        content["multipart/form-data"] = {"schema": form}


def _query_parameters(model: type) -> list[Json]:
    struct, parameters = _components({model})[model.__name__], []
    for name, schema in struct["properties"].items():
        parameter = {"name": name, "in": "query", "description": schema.pop("description")}
        kinds = [kind for kind in schema.get("anyOf", [schema]) if kind.get("type") != "null"]
        parameter["schema"] = kinds[0] if len(kinds) == 1 else {"anyOf": kinds}
        if name in struct["required"]:
            parameter["required"] = True
        if "items" in kinds[0]:
            parameter["explode"] = False
        parameters.append(parameter)
    return parameters


def _response(description: str, media_type: str, model: type, *headers: str) -> Json:
    return {
        "description": description,
        "headers": _headers(*headers),
        "content": {media_type: {"schema": _reference(model)}},
    }


def _headers(*names: str) -> Json:
    return {name: {"description": _HEADERS[name], "schema": _TEXT} for name in names}


def _reference(model: type) -> Json:
    return {"$ref": _REFERENCE.format(name=model.__name__)}
