"""The page at /docs: the OpenAPI schema as plain HTML, with no script and nothing from another host."""

import json
import re
import shlex
from html import escape

from minewright.api.openapi import Json


def render(schema: Json) -> str:
    operations = [(method, path, each) for path, item in schema["paths"].items() for method, each in item.items()]
    models = schema["components"]["schemas"]
    links = "".join(
        f'<a href="#{each["operationId"]}">{_method(method)}{escape(path)}</a>' for method, path, each in operations
    )
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<title>Minewright API</title><link rel="icon" href="/static/icon.svg">'
        '<link rel="stylesheet" href="/static/page.css"><link rel="stylesheet" href="/static/reference.css">'
        f'<nav><a href="/">Play</a><a href="/openapi.json">openapi.json</a><hr>{links}</nav>'
        f"<main><h1>Minewright API</h1><p>{_prose(schema['info']['description'])}</p>"
        f"{''.join(_operation(*each) for each in operations)}"
        f"<h1>Schemas</h1>{''.join(_model(name, model) for name, model in models.items())}</main></html>"
    )


def _operation(method: str, path: str, operation: Json) -> str:
    inputs = [
        (f"<code>{each['name']}</code>", f"{_type(each['schema'])} in the {each['in']}", _prose(each["description"]))
        for each in operation["parameters"]
    ]
    if body := operation.get("requestBody"):
        inputs.insert(0, ("body", _content(body), ""))
    responses = [
        (status, _content(each), _prose(each["description"])) for status, each in operation["responses"].items()
    ]
    return (
        f'<section id="{operation["operationId"]}"><h2>{_method(method)}{escape(path)}</h2>'
        f"<p><b>{escape(operation['summary'])}.</b> {_prose(operation['description'])}</p>"
        f"<pre>{escape(_curl(path, operation))}</pre>{_table('Takes', inputs)}{_table('Gives', responses)}</section>"
    )


def _curl(path: str, operation: Json) -> str:
    examples = {each["name"]: each["example"] for each in operation["parameters"] if each["in"] == "path"}
    command = ["curl", "localhost:8000" + path.format(**examples)]
    for content in operation.get("requestBody", {}).get("content", {}).values():
        example = content["example"]
        command += ["-d", example if isinstance(example, str) else json.dumps(example)]
    return shlex.join(command)


def _model(name: str, model: Json) -> str:
    rows = [
        (
            f"<code>{field}</code>{'' if field in model['required'] else ' <small>optional</small>'}",
            _type(schema),
            _prose(schema["description"]),
        )
        for field, schema in model["properties"].items()
    ]
    return (
        f'<section id="{name}"><h2>{name}</h2><p>{_prose(model["description"])}</p>{_table("Fields", rows)}</section>'
    )


def _type(schema: Json) -> str:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return f'<a href="#{name}">{name}</a>'
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    if "enum" in schema:
        return " | ".join(f"<code>{escape(str(value))}</code>" for value in schema["enum"])
    if "items" in schema:
        return (
            f"list of ({_type(schema['items'])})" if "anyOf" in schema["items"] else f"list of {_type(schema['items'])}"
        )
    if "additionalProperties" in schema:
        return f"map of {_type(schema['additionalProperties'])}"
    limits = f" {schema['minimum']:,}–{schema['maximum']:,}" if "maximum" in schema else ""
    return f"{schema.get('format') or schema.get('type', 'anything')}{limits}"


def _content(holder: Json) -> str:
    contents = holder.get("content", {}).items()
    return ", ".join(_type(each["schema"]) if "$ref" in each["schema"] else escape(media) for media, each in contents)


def _table(caption: str, rows: list[tuple[str, str, str]]) -> str:
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f"<table><caption>{caption}</caption>{body}</table>" if rows else ""


def _method(method: str) -> str:
    return f'<span class="method {method}">{method.upper()}</span> '


def _prose(text: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text))
