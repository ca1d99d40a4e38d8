"""Text as people save it: titles, margins and gaps, which must not become cells."""

import json
import random

import pytest

from minewright import UnreadableBoard
from minewright.engine.view import view_from_rows
from minewright.formats import read_board, read_boards, read_position
from tests.plain.typed_grids import random_grid

TITLES = ["Expert", "Board:", "2021-05-23", "12.03.2021", "*** Board ***", "...Expert...", "Level 1", "Puzzle"]
MARGINS = [("", ""), ("    ", ""), ("\t", ""), ("", " "), ("", "\t"), ("", ","), ("  ", ",,")]
VIEW = ["????", "?211", "?100", "?100"]


def view_of(text, **symbols):
    return read_position(text, 3, **symbols)[0]


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("separator", ["", " ", ","])
def test_a_title_is_skipped_or_named_and_an_empty_line_settles_it(title, separator):
    for width in range(2, 9):
        board = ["*" + "." * (width - 1), "." * width]
        rows = "\n".join(map(separator.join, board))
        for text, line in ((f"{title}\n{rows}", 1), (f"{rows}\n{title}", 3)):
            try:
                assert read_board(text) == read_board(board), text
            except UnreadableBoard as refusal:
                assert f"Line {line}, {title!r}, could be a row" in refusal.detail
        for text in (f"{title}\n\n{rows}", f"{rows}\n\n{title}"):
            assert read_board(text, skipped=(skipped := [])) == read_board(board)
            assert skipped == [title]


@pytest.mark.parametrize("line", ["BOMB", "hex", "Hmm...", "***", "1-2-1", "1."])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_line_of_nothing_but_symbols_is_never_skipped(line, gap):
    with pytest.raises(UnreadableBoard, match=r"[Ll]ine 1\b"):
        read_board(f"{line}{gap}. . . . . . .\n. * . . . . .\n. . . . . . .")


@pytest.mark.parametrize("title", ['"First click: 1,2"', "---", "====", "Saved 2024/01/02"])
def test_a_title_may_be_padded_to_the_width_of_its_sheet(title):
    assert read_board(f"{title},,,,,\n*,1,0,0,1,*\n1,1,0,0,1,1").grid == ["*1001*", "110011"]


@pytest.mark.parametrize(
    ("text", "grid"), [("#1\n11", ["*1", "11"]), ("1.\n*1", ["11", "*1"]), ("5x2\n###\n# # #", ["***31", "*5*3*"])]
)
def test_a_row_that_looks_like_a_title_is_kept(text, grid):
    assert read_board(text).grid == grid


@pytest.mark.parametrize(("before", "after"), MARGINS)
@pytest.mark.parametrize("separator", ["", " ", "\t", ","])
@pytest.mark.parametrize("newline", ["\n", "\n\n"])
@pytest.mark.parametrize("rows", [VIEW, ["?????", "11211"], ["???", "?2?", "???"]])
def test_margins_round_a_position_are_not_cells(before, after, separator, newline, rows):
    assert view_of(newline.join(before + separator.join(row) + after for row in rows)) == view_from_rows(rows)


@pytest.mark.parametrize(
    "text", ["F\t\n1\t", "??1 \n??2 \n??1 ", "?,1,\n?,1,", "    1??2?\n    1???F\n    11111", "  1?\n  1?"]
)
def test_margins_that_could_be_blanks_need_a_size_line(text):
    rows = [row.strip(" \t,").replace(",", "") for row in text.split("\n")]
    with pytest.raises(UnreadableBoard, match=r"could be read as .* size line"):
        view_of(text)
    assert view_of(f"{len(rows[0])}x{len(rows)}\n{text}") == view_from_rows(rows)


@pytest.mark.parametrize("source", ["3x2\n?1 \n?1 ", ["?1 ", "?1 "], "|?|1| |\n|?|1| |"])
def test_blanks_at_the_edge_are_cells_where_the_text_shows_it(source):
    assert view_of(source) == view_from_rows(["?10", "?10"])


def test_boards_that_together_have_a_standard_size_are_still_several():
    bands = "*........\n.........\n.........\n\n" * 3
    assert [board.height for board in read_boards(bands)] == [3, 3, 3]
    assert read_board(f"9x9\n{bands}").height == 9


@pytest.mark.parametrize("rows", [["*..", "...", "", "..*", "..."], ["*..", "...", "", "..*", "...", "..."]])
def test_a_gap_that_could_part_two_boards_is_refused_until_it_is_settled(rows):
    with pytest.raises(UnreadableBoard, match=r"remove (the gap|what lies between)"):
        read_board("\n".join(rows))
    assert read_board("\n".join([f"3x{len(rows) - 1}", *rows])).height == len(rows) - 1


def test_a_list_of_plain_rows_is_read_as_it_stands():
    rng = random.Random(15)
    for width, height in [(width, height) for width in range(1, 7) for height in range(1, 7)] * 20:
        grid = random_grid(rng, width, height, rng.random())
        mine = rng.choice("*xX")
        safe = rng.choice(["012345678", ".12345678", "." * 9, "0" * 9])
        assert read_board([row.translate(str.maketrans("*012345678", mine + safe)) for row in grid]).grid == grid
        view = ["".join(rng.choices("012345678?HhFf", k=width)) for _ in range(height)]
        assert view_of(view) == view_from_rows(view)


@pytest.mark.parametrize("fence", ["```json\n{}\n```", "My game:\r\n\r\n~~~\r\n{}\r\n~~~\r\nThanks!", "```{}```"])
@pytest.mark.parametrize("indent", [None, 2])
def test_json_may_be_in_a_code_fence(fence, indent):
    def fenced(value):
        return fence.format(json.dumps(value, indent=indent))

    for value in ({"grid": ["*.", ".."]}, [[-1, 0], [0, 0]], ["*.", ".."]):
        assert read_board(fenced(value)).grid == ["*1", "11"]
        assert len(read_boards(f"{fenced(value)}\n\n{fenced(value)}")) == 2
    assert read_position(fenced({"view": VIEW, "mines": 3})) == (view_from_rows(VIEW), 3)


def test_rows_beside_a_fence_are_not_dropped():
    with pytest.raises(UnreadableBoard):
        read_board('```\n["*.", ".."]\n```\n\n..*\n...')
