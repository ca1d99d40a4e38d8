"""The commands read grids as people save them, say what they skipped, and read back what they print."""

import json

import pytest
from click.testing import CliRunner

from minewright import UnreadableBoard
from minewright.cli import cli
from tests.support import ROOT, data, problem

CASES = data("grids/expected.json")
FOLDER = ROOT / "tests" / "data" / "grids"
SIZE = ["--width", 6, "--height", 4]
SHAPES = [
    SIZE,
    [*SIZE, "--tiling", "hex"],
    [*SIZE, "--tiling", "triangle"],
    [*SIZE, "--wrap", "both"],
    ["--mask", FOLDER / "mask-spaces-for-holes.txt"],
    ["--mask", FOLDER / "mask-other-symbols.txt", "--tiling", "hex"],
]


def run(*arguments, stdin=None):
    result = CliRunner().invoke(cli, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def answers(*arguments, stdin=None):
    return list(map(json.loads, run(*arguments, "--format", "json", stdin=stdin).stdout.splitlines()))


@pytest.mark.parametrize("name", [name for name in CASES if "route" in CASES[name]])
def test_a_file_that_could_lose_a_row_is_refused(embedded, name):
    response = embedded.post(CASES[name]["route"], content=(FOLDER / name).read_bytes())
    assert CASES[name]["refuse"] in problem(response, 422, "unreadable_board", "board")


@pytest.mark.parametrize("name", [name for name in CASES if "command" in CASES[name]])
def test_shapes_masks_and_puzzles_as_people_save_them(name):
    case = CASES[name]
    command = [FOLDER / name if word == "FILE" else word for word in case["command"]]
    if "refuse" in case:
        with pytest.raises(UnreadableBoard, match=case["refuse"]):
            run(*command)
        return
    result = run(*command)
    expected = case["expect"] if isinstance(case["expect"], list) else [case["expect"]]
    for wanted, found in zip(expected, map(json.loads, result.stdout.splitlines()), strict=True):
        found["mask"] = (found.get("shape") or {}).get("mask")
        found["mine_cells"] = [list(cell.values()) for cell in found.get("mine_cells", [])]
        assert found.items() >= wanted.items()


@pytest.mark.parametrize("side", [3, 60], ids=["at once", "as a task"])
def test_an_import_lists_what_it_skipped_and_can_be_posted_back(embedded, side):
    rows = "\n".join(["*" + "." * (side - 1), *["." * side] * (side - 1)])
    imported = embedded.post("/v1/boards/import", content=f'A "fair" one\n{side}x{side}\n{rows}\n\nThanks!').json()
    assert imported["skipped"] == ['A "fair" one', "Thanks!"]
    assert embedded.post("/v1/boards/import", content=rows).json()["skipped"] == []
    assert embedded.post("/v1/analysis", json={"board": imported}).json()["id"] == imported["id"]


@pytest.mark.parametrize(
    ("command", "rows"),
    [
        (["analyze", "-"], "*..\n..."),
        (["hint", "-", "--mines", 1], "?1?\n???"),
        (["puzzle", "--analyze", "-"], "?1?\n???"),
        (["generate", "--mask", "-", "--mines", 1], "-####\n#####"),
    ],
)
def test_commands_print_what_they_skipped(command, rows):
    result = run(*command, stdin=f"My \u202e title\n\n{rows}\n\nThe end\n")
    assert result.stderr == "Skipped: My \\u202e title\nSkipped: The end\n"
    assert "title" not in result.stdout


def only_shape(options):
    return options[len(SIZE) :] if options[0] == SIZE[0] else options


@pytest.mark.parametrize("options", SHAPES)
def test_printed_boards_read_back(options):
    command = ["generate", *options, "--mines", 3, "--safety", "cell", "--seed", "a", "--count", 30]
    grids = [board["grid"] for board in answers(*command)]
    piped = run(*command).stdout
    for printed in (piped, run("analyze", "-", stdin=piped).stdout):
        assert [board["grid"] for board in answers("analyze", "-", *only_shape(options), stdin=printed)] == grids


@pytest.mark.parametrize("total", ["--total-known", "--no-total"])
@pytest.mark.parametrize("options", SHAPES)
def test_printed_puzzles_and_solutions_read_back(options, total):
    check = ["puzzle", "--analyze", "-", *only_shape(options)]
    for seed in range(8):
        command = ["puzzle", *options, total, "--seed", seed]
        (made,), clues = answers(*command), run(*command).stdout
        assert answers(*check, stdin=clues) == [
            {"unique": True, "solution": made["solution"], "analysis": made["analysis"]}
        ]
        assert clues.startswith(f"{made['width']}x{made['height']}x{made['mines']}\n") == (total == "--total-known")
        for solution in (run(*command, "--solution").stdout, run(*check, stdin=clues).stdout):
            assert answers(*check, stdin=solution)[0]["solution"] == made["solution"]
            (board,) = answers("analyze", "-", *only_shape(options), stdin=solution)
            assert [cell == "*" for cell in "".join(board["grid"])] == [
                cell == "*" for cell in "".join(made["solution"])
            ]
