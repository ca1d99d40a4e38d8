"""Text as people save it: titles, margins and gaps, which must not become cells."""

import json
import random

import pytest

from minewright import UnreadableBoard
from minewright.engine.view import view_from_rows
from minewright.formats import read_board, read_boards, read_position
from tests.plain.typed_grids import random_grid

TITLES = ["Me", "BOMB", "EOF", "hex", "Hmm...", "*** Board ***", "2021-05-23", "12.03.2021", "Ex. 1", "Expert"]
TITLES += ["...Expert...", "*** Hard... ***"]
MARGINS = [("", ""), ("    ", ""), ("\t", ""), ("", " "), ("", "\t"), ("", ","), ("  ", ",,")]
VIEW = ["????", "?211", "?100", "?100"]


def view_of(text, **symbols):
    return read_position(text, 3, **symbols)[0]


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("separator", ["", " ", ","])
def test_a_title_of_cell_symbols_is_not_a_row(title, separator):
    for width in range(2, 9):
        board, view = ["*" + "." * (width - 1), "." * width], ["?" * width, "1" * width, "0" * width]
        for place in (0, 3):
            texts = [[separator.join(row) for row in rows] for rows in (board, view)]
            for lines in texts:
                lines.insert(place, title)
            assert read_board("\n".join(texts[0])) == read_board(board), texts[0]
            assert view_of("\n".join(texts[1])) == view_from_rows(view), texts[1]


@pytest.mark.parametrize("title", ['"First click: 1,2"', "Q1", "---", "====", "100%", "Saved 2024/01/02"])
def test_a_title_may_be_padded_to_the_width_of_its_sheet(title):
    assert read_board(f"{title},,,,,\n*,1,0,0,1,*\n1,1,0,0,1,1").grid == ["*1001*", "110011"]


@pytest.mark.parametrize("text", ["#1\n??\n11", "12:30\n?,?\n1,1", "1.\n? ?\n1 1", "1-2-1\n\n? ?\n1 1"])
def test_a_title_of_figures_is_not_a_row(text):
    assert view_of(text) == view_from_rows(["??", "11"])


def test_markdowns_stars_are_a_rule_only_where_they_cannot_be_mines():
    assert read_board("***\n. . .\n. * .").grid == ["111", "1*1"]
    assert read_board("***\n...").grid == ["***", "232"]
    assert view_of("\n".join([*VIEW, "", "***"])) == view_from_rows(VIEW)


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


def test_an_empty_line_does_not_part_what_cannot_stand_alone():
    assert view_of("???\n???\n\n121\n000") == view_from_rows(["???", "???", "121", "000"])
    assert read_board("*..\n...\n...\n\n...\n...").height == 5


def test_boards_that_together_have_a_standard_size_are_still_several():
    bands = "*........\n.........\n.........\n\n" * 3
    assert [board.height for board in read_boards(bands)] == [3, 3, 3]
    assert read_board(f"9x9\n{bands}").height == 9


@pytest.mark.parametrize("rows", [["*..", "...", "", "..*", "..."], ["*..", "...", "", "..*", "...", "..."]])
def test_a_gap_that_could_part_two_boards_is_refused_until_it_is_settled(rows):
    with pytest.raises(UnreadableBoard, match="remove"):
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
