"""What a client of an earlier release relies on. Each data file has the names in one release's /openapi.json."""

import pytest

from tests.support import data


@pytest.fixture(params=["first", "second"])
def release(request):
    return data(f"{request.param}_release_schema.json")


@pytest.fixture(scope="module")
def schema(embedded):
    return embedded.get("/openapi.json").json()


def test_operations_keep_the_names_that_generators_use(schema, release):
    """A tag names the module or class that holds the operation's function."""
    for route, released in release["operations"].items():
        method, path = route.split()
        operation = schema["paths"][path][method.lower()]
        assert (operation["operationId"], operation["tags"]) == (released["id"], released["tags"])
        assert set(released["parameters"]) <= {parameter["name"] for parameter in operation.get("parameters", ())}


def test_models_keep_their_names_and_fields(schema, release):
    models = schema["components"]["schemas"]
    for name, fields in release["fields"].items():
        kinds = [kind["$ref"].rpartition("/")[2] for kind in models[name].get("oneOf", ())] or [name]
        assert all(set(fields) <= set(models[kind]["properties"]) for kind in kinds), name
