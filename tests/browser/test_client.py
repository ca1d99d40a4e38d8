"""api.js and its types, held to the schema and run against the server."""

import itertools
import re

import pytest

from tests.browser.client_types import METHODS, TYPES_FILE, types_file
from tests.support import TUTORIAL, examples

# Calls every method, and notes the first request that each one sends.
CALL_ALL = """async () => {
  const {connect} = await import("./static/api.js");
  const [api, sent, send] = [connect(), {}, fetch];
  let calling;
  window.fetch = (url, options) => {
    sent[calling] ??= `${options.method} ${url.split("?")[0]}`;
    return send(url, options);
  };
  const results = {};
  const call = async (name, ...values) => (results[name] = await api[calling = name](...values));
  const spec = {difficulty: "beginner", seed: 1};

  for (const name of ["presets", "series", "patterns", "health", "ready", "metrics", "daily"]) await call(name);
  const board = await call("createBoard", spec);
  const moves = [{action: "reveal", ...board.first_click}];
  await call("createBatch", {...spec, count: 2});
  await call("board", board.id, {include: ["starts"], format: undefined});
  await Promise.all([board.id, board.id].map(api.board));
  await call("importBoard", await call("exportBoard", board.id, "mbf"), board.first_click);
  await call("analyze", {board: board.grid});
  await call("dailyOn", "2026-01-01", {difficulty: "beginner"});
  await call("archive", new URLSearchParams("from=2026-01-01&to=2026-01-02"));
  await call("move", (await call("game", (await call("createGame", {difficulty: "expert"})).id)).id, 0, moves);
  const game = results.createGame.id;
  const first = async (name, id) => {
    for await (const event of api[calling = name](id)) return (results[name] = event);
  };
  await call("move", game, {key: "once", by: "a name"}, [{action: "flag", row: 15, col: 29}]);
  await first("watchGame", game);
  for (const name of ["resign", "reviewGame", "nextGame", "deleteGame"]) await call(name, game);
  await call("results").catch((problem) => (results.results = problem.status));
  const race = (await call("createRace", {difficulty: "beginner", seats: 2})).id;
  await call("readySeat", (await call("joinRace", race, {name: "a name"})).id);
  await call("race", race);
  await first("watchRace", race);
  await call("shape", {width: 2, height: 2, shape: {tiling: "hex"}});
  await call("analyzePuzzle", {clues: (await call("createPuzzle")).clues, mines: results.createPuzzle.mines});
  await call("picture", {view: results.createPuzzle.clues});
  await call("hint", (await call("replay", {board: board.id, moves})).view, board.mines, {best_move: true});
  await call("review", {board: board.id, moves});
  await call("importReplay", "no replay").catch((problem) => (results.importReplay = problem.status));
  await call("pattern", "1-1", {seed: 1});
  calling = "simulate";
  let job;
  results.simulate = await api.with({wait: 0, onProgress: (seen) => (job = seen)}).simulate({...spec, boards: 20000});
  await call("job", job.id);
  await call("cancelJob", job.id);
  return {sent, results, methods: Object.keys(api)};
}"""


@pytest.fixture(scope="module")
def schema(embedded):
    return embedded.get("/openapi.json").json()


def test_the_types_are_the_schemas(schema):
    routes = {f"{verb.upper()} {path}" for path, verbs in schema["paths"].items() for verb in verbs}
    assert set(METHODS.values()) == routes, "Give api.js a method for each route, and list it in client_types.py."
    assert TYPES_FILE.read_text() == types_file(schema), "Run `make types`."


def test_each_method_calls_its_route(visit):
    called = visit().evaluate(CALL_ALL)
    assert set(called["methods"]) == {*METHODS, "with"}
    for name, route in METHODS.items():
        assert re.fullmatch(re.sub("{.*?}", "[^/]+", route), called["sent"][name]), name
    results = called["results"]
    assert results["importBoard"]["id"] == results["createBoard"]["id"]
    assert results["board"]["analysis"]["starts"] is not None
    assert (len(results["archive"]["days"]), results["move"]["moves"], results["importReplay"]) == (2, 2, 422)
    assert (results["watchGame"]["event"], results["watchGame"]["data"]["moves"]) == ("game", 2)
    assert results["watchRace"] == {"event": "race", "data": results["race"]}
    assert (results["race"]["players"][0]["ready"], results["nextGame"]["moves"], results["results"]) == (True, 0, 401)
    assert results["analyzePuzzle"]["solution"] == results["createPuzzle"]["solution"]
    assert "<svg" in results["picture"]
    assert results["job"]["result"] == results["simulate"]
    assert "minewright_" in results["metrics"]


def test_a_refusal_and_a_silence_are_problems(visit, proxy):
    page = visit(at=proxy.url)
    refused = """async (options) => {
      const {connect, Problem} = await import("./static/api.js");
      const problem = await connect(".", options).createBoard({width: 999}).catch((error) => error);
      return [problem instanceof Problem, problem.status, problem.code, problem.field, problem.detail];
    }"""
    assert page.evaluate(refused, {})[:3] == [True, 422, "invalid_request"]
    proxy.fail("down")
    assert page.evaluate(refused, {}) == [True, 0, "unavailable", None, "The server cannot be reached."]
    page.route("**/v1/boards", lambda _: None)
    assert page.evaluate(refused, {"timeout": 0.1}) == [True, 0, "unavailable", None, "The server does not answer."]


def test_events_are_read_as_the_standard_says_wherever_the_stream_is_cut(visit):
    stream = (
        '\ufeffevent: race\ndata: "A\u2028B\u2029C\x85é"\n\n'
        ": a comment\r\n\r\n"
        'event:first\r\nevent:last\r\nid: 3\r\ndata:["a: b",\r\ndata\r\ndata:  2]\r\n\r\n'
        "event: without data\n\n"
        "data: 3\rdatabase: 4\r\r"
        "data: 5\n"
    )
    read = """async (text) => {
      const {readEvents} = await import("./static/api.js");
      const bytes = new TextEncoder().encode(text);
      const readings = [];
      for (let cut = 0; cut < bytes.length; cut++) {
        const start = (parts) => (parts.enqueue(bytes.slice(0, cut)), parts.enqueue(bytes.slice(cut)), parts.close());
        readings.push(await Array.fromAsync(readEvents(new ReadableStream({start}))));
      }
      return readings;
    }"""
    events = [("race", "A\u2028B\u2029C\x85é"), ("last", ["a: b", 2]), ("message", 3)]
    expected = [{"event": event, "data": data} for event, data in events]
    assert visit().evaluate(read, stream) == [expected] * len(stream.encode())


def stands_alone(block):
    """test_game_recipes.py runs the blocks that start with a file's name, and test_tutorial.py runs the tutorial's."""
    return not re.match(r"// \S+\.m?js", block) and block not in examples("js", [TUTORIAL])


@pytest.mark.parametrize("recipe", list(filter(stands_alone, examples("js"))), ids=itertools.count())
def test_the_recipes_in_the_manual_run(visit, embedded, recipe):
    page = visit()
    with page.expect_console_message(lambda message: message.type == "log") as logged:
        page.evaluate(f"async () => {{ {recipe.replace('localhost:8000', embedded.base_url.netloc.decode())} }}")
    assert re.fullmatch(r"0 playing|\d{4}-\d\d-\d\d \S+Z false", logged.value.text)
