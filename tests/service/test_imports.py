import json

import pytest

import minewright
from tests.plain import replay_files
from tests.plain.replay_files import GRID, PLAYER
from tests.support import ROOT, data, problem, run_cli

CASES = data("typed/expected.json")
INPUTS = data("inputs/expected.json")
AS_CURL_SENDS = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.mark.parametrize("name", INPUTS)
def test_files_that_were_misread(embedded, name):
    case, content = INPUTS[name], (ROOT / "tests" / "data" / "inputs" / name).read_bytes()
    body = {"json": {"view": content.decode(), "mines": case["mines"]}} if "view" in case else {"content": content}
    response = embedded.post(case["route"], **body)
    if "refuse" in case:
        assert case["refuse"] in problem(response, 422, "unreadable_board", "view" if "view" in case else "board")
    elif "outcome" in case:
        assert embedded.post("/v1/replays", content=response.content).json().items() >= case["outcome"].items()
    else:
        assert response.json()["grid"] == case["grid"]


@pytest.mark.parametrize("name", [name for name in CASES if name != "position-spaces-for-zero.txt"])
def test_files_as_people_write_them(embedded, name):
    case, content = CASES[name], (ROOT / "tests" / "data" / "typed" / name).read_bytes()
    if "view" in case:
        typed, plain = (
            embedded.post("/v1/hints", json={"view": view, "mines": case["mines"]})
            for view in (content.decode(), case["view"])
        )
        assert (typed.status_code, typed.json()) == (200, plain.json())
    elif case.get("refuse"):
        problem(embedded.post(case["route"], content=content), 422, "unreadable_board", "board")
    else:
        assert embedded.post(case["route"], content=content).json()["grid"] == case["grid"]


def test_a_file_may_come_in_a_form_with_its_mine_named(embedded):
    imported = embedded.post("/v1/boards/import?mine=o&row=1&col=1", files={"file": ("b.txt", b"o.\n..")}).json()
    assert (imported["grid"], imported["first_click"]) == (["*1", "11"], {"row": 1, "col": 1})


@pytest.mark.parametrize("route", ["/v1/replays", "/v1/reviews"])
def test_a_game_takes_the_mine(embedded, route):
    moves = [{"action": "reveal", "row": 0, "col": 0}]
    named, plain = (
        embedded.post(route, json={"moves": moves} | board)
        for board in ({"board": "baa\naaa\naab", "mine": "b"}, {"board": ["*..", "...", "..*"]})
    )
    assert (named.status_code, named.json()) == (200, plain.json())


def test_a_hint_takes_the_mine_and_the_covered(embedded):
    named, plain = (
        embedded.post("/v1/hints", json={"mines": 1} | view)
        for view in ({"view": "aba\n111", "mine": "b", "covered": "a"}, {"view": ["?F?", "111"]})
    )
    assert (named.status_code, named.json()) == (200, plain.json())


@pytest.mark.parametrize("size", [(8, 8), (9, 9), (30, 16)])
@pytest.mark.parametrize("digits", ["012345678", "." * 9])
def test_a_file_that_lost_its_line_ends_gets_advice(embedded, size, digits):
    grid = minewright.generate(width=size[0], height=size[1], mines=10, seed=1).grid
    line = "".join(grid).translate(str.maketrans("012345678", digits))
    response = embedded.post("/v1/boards/import", content=line)
    assert "--data-binary" in problem(response, 422, "unreadable_board", "board")


@pytest.mark.parametrize(
    "content",
    ["*" + "." * 80 + "\n", "*1" + "0" * 79, "81x1:u8" + "0" * 20, "510100010000", '["*%s"]' % ("." * 80)],
    ids=lambda content: content[:12],
)
def test_a_board_of_one_row_is_still_read(embedded, content):
    assert embedded.post("/v1/boards/import", content=content, headers=AS_CURL_SENDS).json()["width"] == 81


@pytest.mark.parametrize("name", ["avf", "rmv2", "evf4", "mvf", "rawvf"])
def test_an_imported_replay_can_be_posted_as_it_is(embedded, name):
    file = replay_files.WRITERS[name]()
    imported = embedded.post("/v1/replays/import", content=file)
    assert list(imported.json()) == ["board", "moves", "seconds", "flags_protect"]
    assert imported.content == embedded.post("/v1/replays/import", files={"file": file}).content
    outcome = embedded.post("/v1/replays", content=imported.content).json()
    assert (outcome["status"], outcome["clicks"]) == ("won", 5)
    board = embedded.post("/v1/boards/import", content=file)
    assert (board.json()["id"], board.json()["grid"]) == (imported.json()["board"], GRID)
    assert PLAYER not in imported.text + board.text


@pytest.mark.parametrize("route", ["/v1/boards/import", "/v1/replays/import"])
def test_a_cut_replay_is_refused(embedded, route):
    for content, cause in ((replay_files.avf()[:150], "AVF"), (replay_files.mvf()[:130], "MVF")):
        assert cause in problem(embedded.post(route, content=content), 422, "unreadable_board", "board")


def test_analyze_reads_each_board_that_generate_prints():
    printed = run_cli("generate", "--difficulty", "beginner", "--count", 3, "--format", "json").stdout
    analysed = run_cli("analyze", "-", "--format", "json", stdin=printed).stdout
    ids = [[json.loads(line)["id"] for line in output.splitlines()] for output in (printed, analysed)]
    assert ids[0] == ids[1] and len(ids[0]) == 3
    assert b"3 boards" in run_cli("analyze", "-", "--format", "mbf", stdin=printed).stderr


def test_analyze_takes_the_mine():
    assert run_cli("analyze", "-", "--mine", "o", "--format", "text", stdin=b"o.\n..").stdout == b"*1\n11\n"


def test_review_takes_each_game_of_a_session_and_reports_those_it_cannot_read():
    session = (ROOT / "tests" / "data" / "inputs" / "two-games.evfs").read_bytes()
    printed = run_cli("review", "-", "--format", "json", stdin=session).stdout
    assert [json.loads(line)["outcome"]["clicks"] for line in printed.splitlines()] == [13, 13]
    result = run_cli("review", "-", stdin=replay_files.evfs(replay_files.evf(bbbv=9), replay_files.evf()))
    assert (result.returncode, b"Game 2 of 2" in result.stdout, b"Game 1 of 2" in result.stderr) == (1, True, True)


def test_a_shaped_board_imports_from_its_rows_and_from_its_own_answer(embedded):
    board = embedded.post("/v1/boards/import", params={"shape": '{"tiling":"hex"}'}, content="*..\n...\n")
    assert (board.json()["grid"], board.json()["shape"]["tiling"]) == (["*10", "100"], "hex")
    assert embedded.post("/v1/boards/import", content=board.content).content == board.content
    problem(embedded.post("/v1/boards/import?shape=hex", content="*.\n"), 422, "invalid_request", "shape")
    problem(embedded.get(f"/v1/boards/{board.json()['id']}?format=mbf"), 422, "invalid_request", "format")
