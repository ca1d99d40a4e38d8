import contextlib
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import minewright
from minewright import Cell, MinewrightError
from minewright.engine.board import from_id
from minewright.formats import WRITERS, read_board
from tests.support import SHAPES, skip_unless_required, specs

GRID = ["1*2100", "12*100", "011111", "00001*"]
READABLE = ["text", "mbf", "rawvf", "tatham", "ptt"]


@given(specs([*SHAPES, (1, 2), (2, 2), (4, 2), (8, 30), (30, 8), (16, 16), (100, 9), (10, 10), (42, 48), (255, 254)]))
@settings(max_examples=200)
def test_round_trips(spec):
    board = minewright.generate(**spec)
    files = {name: WRITERS[name].write(board) for name in READABLE}
    files |= {"id": board.id.encode(), "hex": files["mbf"].hex(" ").upper().encode()}
    for name, content in files.items():
        read = read_board(content)
        assert (read.width, read.height, read.layout) == (board.width, board.height, board.layout), name
        assert read.first_click == (board.first_click if name in ("tatham", "id") else None)


@pytest.mark.parametrize(
    "content",
    [
        "6x4:u408001",
        "6x4n3a:5,0,u408001",
        "b=64&m=82002",
        "https://example.com/zini/?a=1&b=64&m=82002#top",
        "06 04 00 03 0503 0100 0201",
        "Level: Expert \r\nWidth: 6\r\nHeight: 4\r\n\r\nBoard:\r\n"
        "0*0000 \r\n00*000\r\n\r\n000000\r\n00000*\r\nEvents:\r\n0.0 lc (0 0)",
        ".*....\n..*...\n......\n.....*",
        "0x0000\n00X000\n000000\n00000x",
    ],
)
def test_samples_of_each_format(content):
    assert read_board(content).grid == GRID


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \n\n"])
@pytest.mark.parametrize("separator", ["", " ", "\t", ",", "; "])
@pytest.mark.parametrize("title", [[], ["Café board, 6x4"], ["Board:", ""], ["Expert"], ["6x4"]])
def test_text_as_people_save_it(encoding, newline, separator, title):
    content = newline.join([*title, *(separator.join(row) for row in GRID), ""])
    assert read_board(content.encode(encoding)).grid == GRID


@pytest.mark.parametrize(
    ("content", "place"),
    [
        (b"*..\n..\n...", "Row 1 of the board .line 2. has 2 cells"),
        (b"*..\n.o.\n...", "row 1, col 1"),
        (b"*o.\n...\n...", "row 0, col 1"),
        (b"q.qq\n....\n....", "row 0, col 0"),
        (b"*...\n....\n????", "row 2, col 0"),
        (b"*..\n...\n..9", "row 2, col 2"),
        (b"*1\n12", "2 at row 1, col 1"),
        (b"*.\n.x", "'x' at row 1, col 1"),
        (b"." * 256, "255"),
        (b".\n" * 256, "255"),
        (b"\x06\x04\x00\x03\x01\x00\x02", "truncated: it ends at byte 7"),
        (b"06 04 00 03 01 00 02", "truncated: it ends at byte 7"),
        (b"\x06\x04\x00\x02\x01\x00\x01\x00", "Mine 1, at row 0, col 1, is listed twice"),
        (b"\x06\x04\x00\x01\x06\x00", "row 0, col 6, is off the board"),
        (b"6x4:1,0,u408001", "row 0, col 1, is on a mine"),
        (b"6x4:9,0,u408001", "not on the board"),
        (b"6x4:u4080", "needs 6 hex digits"),
        (b"9x9n10#12345", "no layout"),
        (b"9x9:r10,u,abcdef", "no layout"),
        (b"b=64&m=8200", "needs 5"),
        (b"b=64&m=82z02", "Character 2"),
        (b"Width: 3\nBoard:\n*0\n00", "Width as '3'"),
        (b" \n", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_message_that_names_the_place(content, place):
    with pytest.raises(MinewrightError, match=place):
        read_board(content)


@given(
    specs([(3, 2), (9, 9)]), st.sampled_from(READABLE), st.integers(0, 120), st.integers(0, 40), st.binary(max_size=6)
)
@settings(max_examples=1500)
def test_no_damaged_file_crashes_a_reader(spec, name, start, cut, patch):
    content = WRITERS[name].write(minewright.generate(**spec))
    assert_reads_or_refuses(content[:start] + patch + content[start + cut :])


@given(st.binary(max_size=40) | st.text("*.019xX:,&=bmuA \n\r#\ufeff٣²", max_size=30).map(str.encode))
@settings(max_examples=1500)
def test_no_bytes_crash_a_reader(content):
    assert_reads_or_refuses(content)


def assert_reads_or_refuses(content):
    with contextlib.suppress(MinewrightError):
        board = read_board(content)
        assert from_id(board.id) == board


def test_any_change_to_an_id_is_noticed():
    whole = minewright.generate("beginner", seed=1).id
    changed = [
        whole[:index] + other + whole[index + 1 :] for index in range(len(whole)) for other in ("", "A", "z", "é")
    ]
    for damaged in {*changed, *(whole[:end] for end in range(len(whole))), whole + "A"} - {whole}:
        with pytest.raises(minewright.UnreadableBoard):
            from_id(damaged)


def test_svg_has_every_cell_in_its_colour_and_marks_the_click():
    picture = ElementTree.fromstring(WRITERS["svg"].write(read_board("6x4:5,0,u408001")))
    drawn = {(int(use.get("y")) // 24, int(use.get("x")) // 24): use.get("href") for use in picture.findall("{*}use")}
    cells = {(r, c): cell for r, row in enumerate(GRID) for c, cell in enumerate(row) if cell != "0"}
    assert drawn == {place: "#m" if cell == "*" else f"#n{cell}" for place, cell in cells.items()}
    assert [text.get("fill") for text in picture.findall(".//{*}text")][:3] == ["#0000ff", "#008000", "#ff0000"]
    assert picture.find("{*}rect[{*}title]").get("x") == str(5 * 24 + 1)


@pytest.mark.parametrize(("size", "mines"), [("30x16", 99), ("9x9", 35), ("7x5", 6), ("11x3", 4)])
def test_boards_from_tathams_mines_read_and_need_no_guess(size, mines):
    program = shutil.which("sgt-mines") or shutil.which("/usr/games/sgt-mines")
    if not program:
        skip_unless_required("sgt-mines is not installed")
    lines = subprocess.check_output([program, "--generate", "10", f"{size}n{mines}#1"], text=True).split()
    assert len(lines) == 10
    for board in map(read_board, lines):
        assert (board.mines, minewright.analyze(board).no_guess) == (mines, True)
        assert isinstance(board.first_click, Cell)
