"""Boards, positions, puzzles and masks go through one reader, which never loses a row."""

import pytest

from minewright import InvalidRequest, UnreadableBoard
from minewright.formats import read_board, read_boards, read_mask
from minewright.formats.puzzles import picture, read_clues
from tests.plain.misreading import KINDS, trial

HEX = {"tiling": "hex"}
CLUES = ["2???", "??1?", "?2??", "???1"]
ONCE_MISREAD = [15029, 30568, 32194, 51120, 66800, 91726]
ADDRESS = "puzz.link/p?mines/4/4/2k1h2k1"


def test_no_grid_is_misread_and_few_sound_ones_are_refused():
    trials = list(map(trial, [*range(3000), *ONCE_MISREAD]))
    assert [tried for tried in trials if tried.is_misread] == []
    for kind in KINDS:
        sound = [
            t for t in trials if t.kind == kind and not t.is_damaged and min(map(len, (*t.truth, t.truth[0][0]))) > 3
        ]
        assert sum(tried.read is not None for tried in sound) > 0.9 * len(sound) > 100


@pytest.mark.parametrize(
    ("text", "grid", "skipped"),
    [
        ("*---\n--*-\n----", ["*211", "12*1", "0111"], []),
        ("***\n*  \n * ", ["***", "*53", "2*1"], []),
        ("*  \n * \n***", ["*21", "4*3", "***"], []),
        ("Level 1,,\n*,.,.\n.,.,.\n,,\nby me,,", ["*10", "110"], ["Level 1,,", "by me,,"]),
        ("My 3x2 board, 1 mines\n*..\n...\nIs it fair?", ["*10", "110"], ["Is it fair?"]),
        ("|A|B|C|\n|-|-|-|\n|*|1|0|\n|1|1|0|", ["*10", "110"], ["|A|B|C|"]),
        ("|   |   |   |\n| - | - | - |\n| * | - | - |\n| - | - | - |", ["*10", "110"], []),
        ("You wrote:\n> *..\n> ...", ["*10", "110"], ["You wrote:"]),
        ("Look\n[code]\n*....\n.....\n[/code]\nThanks!", ["*1000", "11000"], ["Look", "Thanks!"]),
        (">!*!< >!1!<\n>!1!< >!1!<", ["*1", "11"], []),
        ("board = [\n  [1, 0, 0],\n  [0, 0, 0],\n]", ["*10", "110"], ["board = ["]),
        ("array([[1, 0, 0],\n       [0, 0, 0]], dtype=int8)", ["*10", "110"], []),
        ("columns: 3, rows: 2\n*.....", ["*10", "110"], []),
    ],
)
def test_every_line_is_read_or_listed(text, grid, skipped):
    assert (read_board(text, skipped=(found := [])).grid, found) == (grid, skipped)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("NA NA NA\n* . .\n. . *", r"Line 1, 'NA NA NA', could be a row"),
        ("* . .\n. . *\nNA NA NA", r"Line 3, 'NA NA NA', could be a row"),
        ("*... <- top\n..*.\n....", "Line 1, .* could be a row"),
        ("*...\n..*.\noops", "Line 3, 'oops', could be a row"),
        ("My board\n\n*,,1\n2,,2\n1,,*", r"empty cell at row 0, col 1 \(line 3\) should be filled in.* Col 1 is empty"),
        ("Title,,,\n,,,\n,*,1,0\n,1,1,5", r"5 at row 1, col 2 \(line 4\) contradicts"),
        ("0,1,1,\n0,1,*,\n0,2,2,", "2 at row 2, col 1.* contradicts"),
        ("*,1,1,\n1,1,1,", r"1 at row 0, col 2 \(line 1\) lacks a mine, and the column beside it is empty"),
        ("*--\n-+-\n---\n--*", r"'\+' at row 1, col 1 \(line 2\)"),
        ("*,.,.\n.,.,.\n.,.,Mines: 1", "Line 3, .* could be a row"),
        ("*..\n. . .\n. . .", r"'\*\.\.' at row 0, col 0 \(line 1\)"),
        ("|*|-|-|\n|-|-|-|\n|-|-|*|", "as 3×3 or as 3×2"),
        ("3x2\n*.....", "as 3×2 or as 2×3.*'columns: 3, rows: 2'"),
        ("* . .\n . . *\n. . .", "as hexagons do: give their tiling"),
        (b"..*...*..", "one row of 9 cells.*--data-binary"),
        (b"ooxoooxoo", "one row of 9 cells.*--data-binary"),
        (b"*,.,..,.,*", "--data-binary"),
    ],
)
def test_a_refusal_names_the_cause_and_the_line(text, message):
    with pytest.raises(UnreadableBoard, match=message):
        read_board(text)


@pytest.mark.parametrize(
    "text", ["3x2\n*..\n..*", "* . .\n . . *", "A title\n\nx,0,0\n0,0,x", "*   .   .\n  .   .   *"]
)
def test_a_board_with_a_shape_is_read_like_any_other(text):
    assert read_boards(text, shape=HEX) == [read_board(["*..", "..*"], shape=HEX)]


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("2,,,\n,,1,\n,2,,\n,,,1", None),
        ("2.0,,,\n,,1.0,\n,2.0,,\n,,,1.0", None),
        ("2   \n  1 \n 2  \n   1", None),
        ("4\n4\n2...\n..1.\n.2..\n...1", None),
        ("Puzzle 12 (4 mines)\n2999\n9919\n9299\n9991", 4),
        ("\n".join([*CLUES, "", "From https://example.org/puzzles"]), None),
        (ADDRESS, None),
        (f"4x4\n{ADDRESS}", None),
        (f"Today's has 4 mines\n[Play](https://{ADDRESS})", 4),
    ],
)
def test_a_puzzle_is_read_with_its_total(text, total):
    view, mines = read_clues(text, None, None)
    assert (view.rows, mines) == (CLUES, total)


@pytest.mark.parametrize("title", ["Total: 4", "Find 4 mines in this grid"])
def test_a_total_that_is_not_understood_is_asked_for(title):
    with pytest.raises(InvalidRequest, match="give the total that"):
        read_clues("\n".join([title, *CLUES]), None, None)
    assert read_clues("\n".join([title, *CLUES]), 4, None)[1] == 4


def test_a_clue_of_nine_is_refused():
    with pytest.raises(UnreadableBoard, match=r"'9' at row 1, col 1 \(line 2\), but no cell touches that many"):
        read_clues("1??\n?9?\n???", None, None)


@pytest.mark.parametrize("rows", [["12?", "1?"], "12?\n1?"])
def test_a_picture_of_unequal_rows_is_refused_for_that(rows):
    with pytest.raises(UnreadableBoard, match=r"Row 1 of the view.* has 2 cells, but row 0 has 3"):
        picture(rows, None)


@pytest.mark.parametrize(
    "text", ["Cross\n #\n###\n #", "Level 1\n.X.\nXXX\n.X.", "010\n111\n010", ",x,\nx,x,x\n,x,", "  #\n# # #\n  #"]
)
def test_a_mask_is_read_like_any_other_grid(text):
    assert read_mask(text) == ["-#-", "###", "-#-"]


def test_a_mask_of_hexagons_may_be_drawn():
    assert read_mask(" # #\n# # #\n # #", "hex") == ["-##", "###", "-##"]


def test_a_size_in_either_order_does_not_explain_empty_lines_away():
    with pytest.raises(UnreadableBoard, match="empty line"):
        read_clues("3x5x2\n\n\n  1 1\n  1 1\n\n1   1\n", None, None)
