import random
import re

import msgspec
import numpy as np
import pytest

import minewright
from minewright import InvalidRequest, UnreadableBoard
from minewright.engine.playing.game import Game
from minewright.engine.view import view_from_rows
from minewright.formats import WRITERS, read_board, read_boards, read_position
from minewright.formats.grids.facts import Facts, read_facts
from tests.plain import typed_grids
from tests.support import ROOT, data

CASES = data("typed/expected.json")
GRID = ["1*2100", "12*100", "011111", "00001*"]
SMALL_SIZES = [(width, height) for width in range(1, 10) for height in range(1, 10)]


@pytest.mark.parametrize("name", CASES)
def test_files_as_people_write_them(name):
    case, content = CASES[name], (ROOT / "tests" / "data" / "typed" / name).read_bytes()
    if name == "position-spaces-for-zero.txt":
        with pytest.raises(UnreadableBoard, match="as 3×3 or as 5×3"):
            read_position(content, case["mines"])
        assert read_position(b"5x3\n" + content, case["mines"])[0] == view_from_rows(case["view"])
    elif case.get("refuse"):
        with pytest.raises(UnreadableBoard, match=r"2 boards|says 6×5"):
            read_board(content)
    elif "view" in case:
        assert read_position(content, case["mines"]) == (view_from_rows(case["view"]), case["mines"])
    else:
        assert read_board(content).grid == case["grid"]


def test_what_the_manual_promised_is_still_read():
    cases = msgspec.json.Decoder().decode_lines((ROOT / "tests" / "data" / "released_grids.jsonl").read_bytes())
    for case in cases:
        if "view" in case:
            view, _ = read_position(case["text"], case["mines"], covered=case["symbol"])
            assert view == view_from_rows(case["view"]), case["text"]
        else:
            assert read_board(case["text"].encode(), case["symbol"]).grid == case["grid"], case["text"]


@pytest.mark.parametrize("bad", ["n/a", "#REF!", "NaN", "oops", "x y", "12"])
@pytest.mark.parametrize("safe", [".", "0", ""])
@pytest.mark.parametrize("mark", ",;\t")
def test_a_row_with_a_bad_cell_is_never_dropped(bad, safe, mark):
    for row, col in [(row, col) for row in range(3) for col in range(4)]:
        table = [[cell.replace(".", safe) for cell in cells] for cells in ("...*", ".*..", "*..." if col else "...*")]
        table[row][col] = bad
        with pytest.raises(UnreadableBoard, match=f"{re.escape(bad)}' at row {row}, col {col}"):
            read_board("\n".join(map(mark.join, table)))


@pytest.mark.parametrize(
    "text", ["0,oops,0\n1,2,1\n*,3,*", "*;2\n*;2\n1;1\nError;0", "oops 0 0\n1 2 1\n* 2 *", ".,.,.\n.,.,.\n*,*,oops"]
)
def test_a_row_with_a_bad_cell_is_kept_though_no_other_row_has_its_symbols(text):
    with pytest.raises(UnreadableBoard, match=r"'(oops|Error)' at row"):
        read_board(text)


@pytest.mark.parametrize(
    "text",
    [
        "..oops.\n.*..\n....",
        "n/a10\n110\n000",
        "NaN.\n.*\n..",
        "* 1\n1 1\n0 oops",
        ". oops . .\n. * . .\n. . . .",
        "+--+\n|.Error|\n|*.|\n|..|\n+--+",
        "|   |   | oops |\n|---|---|---|\n| * |   |   |\n|   |   |   |",
    ],
)
def test_a_first_or_last_row_with_a_word_for_a_cell_is_not_a_title(text):
    with pytest.raises(UnreadableBoard):
        read_board(text)


@pytest.mark.parametrize("text", ["abcd\n1221\n0000", "0000\n1221\nwxyz", "a 1 0\nb 2 0\nc 1 0", "A,B,C\n1,2,1\n?,?,?"])
def test_letters_beside_a_positions_numbers_are_not_dropped(text):
    with pytest.raises(UnreadableBoard, match=r"'[aAw]' at row"):
        read_position(text, 2)


def test_a_framed_row_with_one_empty_cell_is_kept():
    assert read_board("1x3\n|*|\n||\n||\n").grid == ["*", "1", "0"]


def random_games(rounds):
    rng = random.Random(15)
    for width, height in SMALL_SIZES * rounds:
        grid = typed_grids.random_grid(rng, width, height, rng.choice([0.1, 0.2, 0.3]))
        yield rng, grid, "".join(grid).count("*"), min(width, height) > 3


def test_no_way_of_writing_a_board_is_read_wrongly():
    read = []
    for rng, grid, mines, roomy in random_games(15):
        cells, mine = typed_grids.board_cells(rng, grid)
        text = typed_grids.write(rng, cells, mines)
        try:
            assert read_board(text.encode(), mine if rng.random() < 0.2 else None).grid == grid, text
            read += [True] * roomy
        except UnreadableBoard:
            read += [False] * roomy
    assert np.mean(read) > 0.96


def test_no_way_of_writing_a_position_is_read_wrongly():
    read = []
    for rng, grid, mines, roomy in random_games(15):
        game = Game(read_board(grid))
        for row, col in [(rng.randrange(len(grid)), rng.randrange(len(grid[0]))) for _ in range(rng.randint(1, 5))]:
            if game.status == "playing":
                (game.flag if grid[row][col] == "*" else game.reveal)(row, col)
        if not re.search(r"\?.*[0-9]|[0-9].*\?", "".join(game.view)):
            continue
        cells, covered = typed_grids.view_cells(rng, game.view)
        text = typed_grids.write(rng, cells, mines)
        try:
            view, _ = read_position(text, mines, covered=covered if rng.random() < 0.2 else None)
            assert view == view_from_rows(game.view), text
            read += [True] * roomy
        except UnreadableBoard:
            read += [False] * roomy
    assert np.mean(read) > 0.96


@pytest.mark.parametrize(
    ("note", "facts"),
    [
        ("30x16/99", Facts(size=(30, 16), mines=99)),
        ("Expert: 30 × 16, 99 mines", Facts(size=(30, 16), mines=99)),
        ("rows: 5, columns: 6", Facts(width=6, height=5)),
        ("From my 30x16 game", Facts(size=(30, 16))),
        ("3 mines left", Facts()),
    ],
)
def test_facts_bind_only_where_they_stand_alone(note, facts):
    assert read_facts([note])[0] == facts


@pytest.mark.parametrize(
    "source",
    [
        "6x4\n1*21\n12*1\n 11111\n    1*",
        "[[ 0 -1  0  0  0  0]\n [ 0  0 -1  0  0  0]\n [ 0  0  0  0  0  0]\n [ 0  0  0  0  0 -1]]",
        str([[cell == "*" for cell in row] for row in GRID]),
        "c1,c2,c3,c4,c5,c6\n0,1.0,0,0,0,0\n0,0.0,1,0,0,0\n0,0.0,0,0,0,0\n0,0.0,0,0,0,1",
        str(np.array([[cell == "*" for cell in row] for row in GRID], float)),
        "6x4\n,*,,,,,,\n,,*,,,,,\n,,,,,,,\n,,,,,*,,",
        "# Exported: 2024-09-23\n# Source: a sheet\n" + "\n".join(map(",".join, GRID)).replace("2", "2E+00"),
        "  1 -1  2  1      \n  1  2 -1  1      \n     1  1  1  1  1\n              1 -1",
        "1$2100\n12$100\n011111\n00001$",
        "1M21BB\n12M1BB\nB11111\nEEEE1M",
        "Saved 2021-05-23\n2021-05-23\n.*....\n..*...\n......\n.....*",
        "4 6\n.*....\n..*...\n\n......\n.....*",
        "A .*....\nB ..*...\nC ......\nD .....*",
        "   012345\n0: .*....\n1: ..*...\n2: ......\n3: .....*",
        ",,,,,,,\n,.,*,.,.,.,.,\n,.,.,*,.,.,.,\n,.,.,.,.,.,.,\n,.,.,.,.,.,*,\n,,,,,,,",
        "[See](https://example.org/mines.html#6x4%3Au408001)",
        '{"width": 6, "height": 4, "mine_cells": [[0, 1], [1, 2], [3, 5]]}',
        '{"board": "6x4:u408001"}',
        "```\n06 04 00 03 0503 0100 0201\n```",
        [[None if cell != "*" else "x" for cell in row] for row in GRID],
        np.array([[cell == "*" for cell in row] for row in GRID]),
        -np.array([[cell == "*" for cell in row] for row in GRID], float),
    ],
    ids=lambda source: repr(source)[:24],
)
def test_more_conventions(source):
    assert read_board(source).grid == GRID


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("*...\n....\n*.qz", "'q' at row 2, col 2"),
        ("*...\n....\n..*. <- this one", "Line 3, .*, could be a row"),
        ("*--\n---\n--", "Row 2"),
        (",*,\n,,\n*,,,checked", "Row 1|one symbol in each cell"),
        ("-1 " * 5000, "a line of 14,999 characters"),
        ("*,.,\n,.,.", "empty cell at row 0, col 2"),
        ("10 0\n0 10", "one symbol in each cell|empty cell"),
        ("  *\n\n*\n   *", "trimmed"),
        ("*1 \n11 ", "as 2×2 or as 3×2"),
        ("2 2\n* *\n2 2", "as 2×3 or as 2×2"),
        ("11\n10", "name the `mine`"),
        ("01010000", "grid or an MBF"),
        ("*..\n...\n\n..*\n...\n...", "one board with a gap above line 4, or 2 boards"),
        ("Mines: 2\n*..\n...", "says 2 mines"),
        ("?1?\n???", "position"),
        ('```json\n{"a": 1}\n```', "JSON has no board"),
        (WRITERS["svg"].write(read_board(GRID)), "SVG picture"),
        ('{"grid": ["*.", "."', "starts as JSON"),
        ('{"id": "AQYF__-EAgBAXOb-Hw", "grid": ["*."]}', "id and grid are different"),
        ("# MINESWEEPER-BOARD v0.1\nrows: 2\n[real]\n*1", "says 2 rows"),
        ([[0, 10], [0, 0]], "'10' at row 0, col 1"),
        ([["*", "."], ["."]], "Row 1"),
        ([1, 0], "list of rows"),
        ("0,1,0\n0,0,0\nNaN,0,0", "'NaN' at row 2, col 0"),
        ("1,0;0,0\n0,0;0,0", "'1,0' at row 0, col 0"),
        ("1,*,1.5\n1,1,1", "'1.5' at row 0, col 2"),
        ("0 1 0\n0 0 0\n0 0", "Row 2"),
        ("Title,,\n,,\n,*,\n,,*", "Line 1, 'Title,,', could be a row"),
        (",*,\n,,*\n,,\n,,", "as 3×4 or as 3×2"),
        ("*,.,Remarks\n.,.,checked", "a line with a word in it is a note"),
        (";oops;\n;;*\n;;*", "Line 1, ';oops;', could be a row"),
        ("*....\n.....\n\n-----\n\n....*\n.....", "Line 4, '-----', could be a row"),
        (b"Hello, this is no board at all", r"only words: [^.]*\.$"),
        ("SAVEFILE:41:Simon Tatham's Portable Puzzle Collection\nGAME    :3:Net", "not of Mines"),
        ('{"x_size": 2, "y_size": 2, "mine_coords": [[0, 1], [0, 1]], "per_cell": 2}', "several mines in one cell"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_refusal_names_the_cause(source, message):
    with pytest.raises(UnreadableBoard, match=message):
        read_board(source)


@pytest.mark.parametrize(
    ("text", "mine"),
    [("01\n11", "0"), ("o.\n..", "o"), ("*x\nxx", "*"), ("ab\nbb", "a"), ("99 0\n0 0", "99"), (",.\n.,.", "")],
)
def test_naming_the_mine_settles_it(text, mine):
    assert read_board(text, mine).grid == ["*1", "11"]


@pytest.mark.parametrize("mine", ["a,b", "x" * 33, "'", 5])
def test_a_symbol_that_cannot_be_a_cell_is_refused(mine):
    with pytest.raises(InvalidRequest, match="mine must be one cell's symbol"):
        read_board("*.", mine)


def test_naming_the_covered_settles_a_position():
    with pytest.raises(UnreadableBoard, match="name the `covered`"):
        read_position("--1x\n--11\n11--\nx1--", 2)
    assert read_position("--1x\n--11\n11--\nx1--", 2, covered="x")[0] == view_from_rows(
        ["001?", "0011", "1100", "?100"]
    )
    assert read_position("ab\n11", 1, covered="a", mine="b")[0] == view_from_rows(["?F", "11"])


@pytest.mark.parametrize(
    "source",
    [
        "2x2x1\n?F\n11",
        '{"view": ["?F", "11"], "mines_left": 0}',
        '{"view": [["?", "F"], [1, 1]], "mines": 1}',
        "rows: 2\ncolumns: 2\nmines: 1\n[real]\n1*\n11\n[view]\n❌💣\n1\ufe0f\u20e31\ufe0f\u20e3",
    ],
)
def test_a_position_may_state_its_total(source):
    assert read_position(source) == (view_from_rows(["?F", "11"]), 1)


@pytest.mark.parametrize(
    "source",
    [
        ["💥1S", "???"],
        "K,1,S\n#,#,#",
        "||:boom:||||:one:||||S||\n||:question:||||:question:||||:question:||",
        '{"view": ["K1S", "???"], "mines_left": 0}',
        "[view]\n💥1S\nUUU",
    ],
)
def test_facts_in_a_position_are_kept_apart_from_flags(source):
    assert read_position(source, None if "left" in source else 1) == (view_from_rows(["K1S", "???"]), 1)
    assert read_position(source, total_known=False)[1] is None


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("SAVEFILE:41:Simon Tatham's Portable Puzzle Collection\nVERSION :1:1", "read as a board"),
        ("11\n????\n????", "neither a whole row"),
        ("??\n11\n\n??\n11", "2 grids"),
        (b"\0\1", "binary"),
        ("\n", "empty"),
    ],
)
def test_a_position_is_refused_with_the_cause(source, message):
    with pytest.raises(UnreadableBoard, match=message):
        read_position(source, 2)


BOARDS = [minewright.generate(width=5, height=4, mines=3, seed=seed) for seed in range(5)]
DOTS = [re.sub("[0-8]", ".", "\n".join(board.grid)) for board in BOARDS]
FILES_OF_FIVE = {
    **{name: b"\n".join(map(WRITERS[name].write, BOARDS)) for name in ("text", "rawvf", "tatham", "ptt")},
    "ids": "\n".join(board.id for board in BOARDS),
    "titles": "\n".join(f"Board {number}\n{dots}" for number, dots in enumerate(DOTS)),
    "size lines": "".join(f"4 5\n{dots}\n" for dots in DOTS) + "0 0\n",
    "rules": "\n=======\n".join(DOTS),
    "double spacing": "\n\n\n\n".join(dots.replace("\n", "\n\n") for dots in DOTS),
    "json lines": b"\n".join(msgspec.json.encode({"id": board.id, "grid": board.grid}) for board in BOARDS),
    "a batch": msgspec.json.encode({"id": "j", "result": {"boards": [{"id": board.id} for board in BOARDS]}}),
    "a list of grids": msgspec.json.encode([board.grid for board in BOARDS]),
}


@pytest.mark.parametrize("name", FILES_OF_FIVE)
def test_several_boards_are_each_read_or_else_counted(name):
    assert [board.grid for board in read_boards(FILES_OF_FIVE[name])] == [board.grid for board in BOARDS]
    with pytest.raises(UnreadableBoard, match="5 boards"):
        read_board(FILES_OF_FIVE[name])


def test_a_fault_among_several_boards_names_its_board():
    with pytest.raises(UnreadableBoard, match="Board 2 of 2: The 2 at row 1, col 1"):
        read_boards("*1\n11\n\n*1\n12")


def test_an_id_above_its_own_grid_is_one_board():
    assert read_board("\n".join([BOARDS[0].id, *BOARDS[0].grid])).id == BOARDS[0].id
    assert len(read_boards("\n".join([BOARDS[0].id, *BOARDS[1].grid]))) == 2
