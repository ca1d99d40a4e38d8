"""Writes the part of api.d.ts that follows from the schema. `make types` runs it, and a test checks that it was run."""

import json
import re
import textwrap

import httpx

from tests.servers.stack import Stack
from tests.support import ROOT

TYPES_FILE = ROOT / "service" / "minewright" / "web" / "api.d.ts"
MARK = "// The rest is written from /openapi.json by `make types`.\n"

# Each method of api.js and its route. Unless a signature is given, it takes the path's parts, the body and the query.
METHODS = {
    "presets": "GET /v1/presets",
    "createBoard": "POST /v1/boards",
    "createBatch": "POST /v1/batches",
    "board": "GET /v1/boards/{id}",
    "exportBoard": "GET /v1/boards/{id}",
    "importBoard": "POST /v1/boards/import",
    "analyze": "POST /v1/analysis",
    "simulate": "POST /v1/simulations",
    "shape": "POST /v1/shapes",
    "picture": "POST /v1/pictures",
    "createPuzzle": "POST /v1/puzzles",
    "analyzePuzzle": "POST /v1/puzzles/analysis",
    "daily": "GET /v1/daily",
    "dailyOn": "GET /v1/daily/{date}",
    "archive": "GET /v1/daily/archive",
    "series": "GET /v1/series",
    "createGame": "POST /v1/games",
    "game": "GET /v1/games/{id}",
    "move": "POST /v1/games/{id}/moves",
    "resign": "POST /v1/games/{id}/resign",
    "readySeat": "POST /v1/games/{id}/ready",
    "nextGame": "POST /v1/games/{id}/next",
    "deleteGame": "DELETE /v1/games/{id}",
    "reviewGame": "GET /v1/games/{id}/review",
    "watchGame": "GET /v1/games/{id}/events",
    "results": "GET /v1/results",
    "createRace": "POST /v1/races",
    "joinRace": "POST /v1/races/{id}/players",
    "race": "GET /v1/races/{id}",
    "watchRace": "GET /v1/races/{id}/events",
    "hint": "POST /v1/hints",
    "replay": "POST /v1/replays",
    "importReplay": "POST /v1/replays/import",
    "review": "POST /v1/reviews",
    "patterns": "GET /v1/patterns",
    "pattern": "GET /v1/patterns/{name}",
    "job": "GET /v1/jobs/{id}",
    "cancelJob": "DELETE /v1/jobs/{id}",
    "health": "GET /healthz",
    "ready": "GET /readyz",
    "metrics": "GET /metrics",
}
_SIGNATURES = {
    "board": '(id: string, query?: Omit<{query}, "format">): Promise<{result}>',
    "exportBoard": '(id: string, format: {query}["format"]): Promise<Blob>',
    "move": '(id: string, turn: number | Omit<{body}, "moves">, moves: {body}["moves"]): Promise<{result}>',
    "watchGame": "(id: string): AsyncGenerator<GameEvent>",
    "watchRace": "(id: string): AsyncGenerator<RaceEvent>",
    "createPuzzle": "(request?: {body}): Promise<{result}>",
    "hint": '(view: {body}["view"], mines?: number, more?: Omit<{body}, "view" | "mines">): Promise<{result}>',
}
_RENAMED = {"Problem": "ProblemBody"}  # api.js exports a class of that name
_SIMPLE = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}


def types_file(schema):
    queries = {}
    methods = [_method(name, route, schema, queries) for name, route in METHODS.items()]
    copy = "  /** The same client with other options. */\n  with(options: Options): Client;\n"
    client = f"export interface Client {{\n{copy}{''.join(methods)}}}\n"
    shapes = dict(queries.values()) | schema["components"]["schemas"]
    declared = [_declaration(_RENAMED.get(name, name), shape) for name, shape in sorted(shapes.items())]
    return "\n".join([TYPES_FILE.read_text().partition(MARK)[0] + MARK, client, *declared])


def _method(name, route, schema, queries):
    verb, path = route.split()
    operation = schema["paths"][path][verb.lower()]
    arguments = [f"{part}: string" for part in re.findall("{(.*?)}", path)]
    body = query = None
    if content := operation.get("requestBody", {}).get("content"):
        is_file = "application/octet-stream" in content
        body = "Blob | BufferSource | string" if is_file else _type(content["application/json"]["schema"])
        arguments.append(f"{'file' if is_file else 'request'}: {body}")
    if fields := [field for field in operation.get("parameters", []) if field["in"] == "query"]:
        shape = {
            "properties": {field["name"]: field["schema"] | _only(field, "description") for field in fields},
            "required": [field["name"] for field in fields if field.get("required")],
        }
        query, _ = queries.setdefault(json.dumps(shape), (f"{name[0].upper()}{name[1:]}Query", shape))
        arguments.append(f"query?: {query}")
    success = next(response for status, response in sorted(operation["responses"].items()) if status < "300")
    result = next((_type(content["schema"]) for content in success.get("content", {}).values()), "void")
    signature = _SIGNATURES.get(name, "({arguments}): Promise<{result}>")
    filled = signature.format(arguments=", ".join(arguments), body=body, query=query, result=result)
    summary = f"{operation['summary']}: `{route}`"
    return f"{_comment(summary, '  ')}  {name}{filled};\n"


def _only(fields, name):
    return {name: fields[name]} if name in fields else {}


def _declaration(name, shape):
    shape = shape | shape.get("x-exact", {})
    comment = _comment(shape.get("description"), "")
    if "properties" not in shape:
        return f"{comment}export type {name} = {_type(shape)};\n"
    fields = [
        f"{_comment(field.get('description'), '  ')}  {key}{'' if key in shape.get('required', []) else '?'}: "
        f"{_type(field)};\n"
        for key, field in shape["properties"].items()
    ]
    return f"{comment}export interface {name} {{\n{''.join(fields)}}}\n"


def _type(shape):
    shape = shape.get("x-exact", shape)
    if "$ref" in shape:
        name = shape["$ref"].rpartition("/")[2]
        return _RENAMED.get(name, name)
    if "enum" in shape:
        return " | ".join(map(json.dumps, shape["enum"]))
    if choices := shape.get("anyOf") or shape.get("oneOf"):
        return " | ".join(dict.fromkeys(map(_type, choices)))
    if shape.get("type") == "array":
        item = _type(shape.get("items") or {})
        return f"({item})[]" if "|" in item else f"{item}[]"
    if shape.get("type") == "object":
        return f"Record<string, {_type(shape.get('additionalProperties') or {})}>"
    return _SIMPLE[shape["type"]] if "type" in shape else "unknown"


def _comment(text, indent):
    if not text:
        return ""
    lines = textwrap.wrap(" ".join(text.replace("*/", "*\\/").split()), 110)
    return f"{indent}/** " + f"\n{indent} * ".join(lines) + " */\n"


def main():
    with Stack() as stack:
        schema = httpx.get(f"{stack.start_api(with_redis=False).url}/openapi.json", trust_env=False, timeout=60).json()
    TYPES_FILE.write_text(types_file(schema))


if __name__ == "__main__":
    main()
