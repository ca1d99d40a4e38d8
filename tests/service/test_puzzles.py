"""Puzzles over HTTP, on the command line and on paper."""

import json
import re
from pathlib import Path

import matplotlib
import pytest
from click.testing import CliRunner
from pypdf import PdfReader

import minewright
from minewright.cli import cli
from minewright.formats import booklet
from tests.support import ASYNC, problem, result_of, run_cli


@pytest.mark.parametrize("body", [{}, {"shape": {"tiling": "hex"}, "min_logic": "exact", "total_known": False}])
def test_a_puzzle_can_be_posted_back_analysed_and_hinted(api, body):
    made = api.post("/v1/puzzles", json=body | {"seed": 7}).json()
    assert made == api.post("/v1/puzzles", json=made["spec"]).json()
    assert made == json.loads(minewright.to_json(minewright.puzzle(**body, seed=7)))
    given = {"mines": made["mines"], "shape": made["shape"]}
    verdict = api.post("/v1/puzzles/analysis", json=given | {"clues": made["clues"]}).json()
    assert verdict == {"unique": True, "solution": made["solution"], "analysis": made["analysis"]}
    hint = api.post("/v1/hints", json=given | {"view": made["clues"], "total_known": bool(made["mines"])}).json()
    assert len(hint["mined"]) == made["spec"]["mines"]


def test_a_long_search_is_a_job(api):
    body = {"min_rating": 22, "seed": "job"}
    made = result_of(api, api.post("/v1/puzzles", json=body, headers=ASYNC))
    assert made["clues"] == minewright.puzzle(**body).clues


def test_clues_that_make_no_puzzle(embedded):
    def analysed(**body):
        return embedded.post("/v1/puzzles/analysis", json=body)

    assert analysed(clues=["?1?"]).json() == {"unique": False, "solution": None, "analysis": None}
    assert analysed(clues=["1??"], mines=1).json()["solution"] == ["1*S"]
    assert analysed(clues="3x1x2\n1??").json()["solution"] == ["1**"]
    problem(analysed(clues=["0?1"]), 422, "contradictory_position", "clues")
    problem(analysed(clues=["1??"], mines=3), 422, "contradictory_position", "mines")
    problem(analysed(clues=["1??"], mines=-1), 422, "invalid_request", "mines")
    problem(analysed(clues=["1??", "?"]), 422, "unreadable_board", "clues")
    problem(analysed(clues=["?" * 65] * 65), 422, "invalid_request", "clues")
    problem(embedded.post("/v1/puzzles", json={"min_rating": 150}), 422, "search_exhausted", "min_rating")


@pytest.mark.parametrize(("shape", "total"), [("", ""), ("--tiling hex", "--mines 28")])
def test_the_command_prints_what_it_can_read_back(shape, total):
    printed = CliRunner().invoke(cli, f"puzzle --seed 5 {shape}").stdout
    verdict = CliRunner().invoke(cli, f"puzzle --analyze - --format json {shape} {total}", printed).stdout
    assert (
        json.loads(verdict)["solution"]
        == minewright.puzzle(seed=5, shape={"tiling": "hex"} if shape else None).solution
    )


def test_a_booklet_runs_from_easy_to_hard_with_solutions_at_the_back(tmp_path):
    done = run_cli("puzzle", "--count", 24, "--pdf", tmp_path / "book.pdf", "--seed", 1, "--format", "json")
    puzzles, pages = list(map(json.loads, done.stdout.splitlines())), PdfReader(tmp_path / "book.pdf").pages
    texts = [page.extract_text() for page in pages]
    assert [text.startswith("Solutions") for text in texts] == [False] * 4 + [True] * 2
    assert all("never need to guess" in text for text in texts[:4])
    printed = re.findall(
        r"(\d+)\. +(\w+), 28 mines\n([\d\s]*?)(?=\d+\. |\Z)", "\n".join(texts[:4]).replace("Mines", "0. ")
    )
    assert [int(number) for number, _, _ in printed] == list(range(1, 25))
    levels = [level for _, level, _ in printed]
    assert levels == sorted(levels, key=["Easy", "Medium", "Hard"].index) and len(set(levels)) == 3
    assert ["".join(digits.split()) for _, _, digits in printed] == [
        "".join(made["clues"]).replace("?", "") for made in puzzles
    ]


def test_a_booklet_has_its_title_and_seed_and_can_keep_its_solutions_apart(tmp_path):
    def pages(name):
        return [page.extract_text() for page in PdfReader(tmp_path / name).pages]

    title, files = (
        "Zoë's <b>{class}</b> (4B)",
        ["--pdf", tmp_path / "book.pdf", "--solutions-pdf", tmp_path / "key.pdf"],
    )
    done = CliRunner().invoke(cli, ["puzzle", "--count", "7", "--seed", "té Ж", "--title", title, *map(str, files)])
    assert done.exit_code == 0, done.exception
    assert [text.partition("\n")[0] for text in pages("book.pdf")] == [title, title]
    assert [text.partition("\n")[0] for text in pages("key.pdf")] == [f"Solutions: {title}"]
    assert all("Seed: té \\u0416" in text for text in pages("book.pdf") + pages("key.pdf"))
    assert PdfReader(tmp_path / "book.pdf").metadata.title == title


def test_a_title_in_another_script_takes_a_font(tmp_path):
    made, font = minewright.puzzle(seed=1), Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    (tmp_path / "book.pdf").write_bytes(booklet.write(booklet.plan(made.spec, "a4", "Сапёр", font), [made]))
    assert PdfReader(tmp_path / "book.pdf").pages[0].extract_text().startswith("Сапёр")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--title Mines", "add --pdf"),
        ("--pdf a.pdf --title Сапёр", "give --font"),
        ("--pdf a.pdf --title " + "long" * 50, "does not fit"),
        ("--pdf a.pdf --font empty.ttf", "not a TrueType font"),
        ("--pdf a.pdf --solutions-pdf ./a.pdf", "another file"),
        ("--pdf a.pdf --solutions-pdf missing/b.pdf", "no folder missing"),
    ],
)
def test_a_booklet_that_would_go_wrong_is_not_begun(options, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.ttf").touch()
    assert words in CliRunner().invoke(cli, f"puzzle {options}").exception.detail
    assert not (tmp_path / "a.pdf").exists()


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
@pytest.mark.parametrize("shape", [{"tiling": "hex"}, {"tiling": "triangle", "wrap": "both"}])
def test_every_number_of_a_booklet_is_on_the_paper_and_legible(shape, paper, size, tmp_path):
    made = minewright.puzzle(width=16, height=12, shape=shape, seed=1)
    (tmp_path / "book.pdf").write_bytes(booklet.write(booklet.plan(made.spec, paper), [made] * 3))
    texts = []
    for page in PdfReader(tmp_path / "book.pdf").pages:
        assert (round(page.mediabox.width), round(page.mediabox.height)) == size
        page.extract_text(visitor_text=lambda text, cm, tm, _, points: texts.append((text, cm, tm, points)))
    placed = [(cm[4] + tm[4], cm[5] + tm[5], points) for text, cm, tm, points in texts if text.strip()]
    assert len(placed) > 6 * made.height
    assert all(20 < x < size[0] - 20 and 20 < y < size[1] - 20 and points >= 6 for x, y, points in placed)


@pytest.mark.parametrize(
    "terms", [{"width": 200, "height": 3}, {"width": 2, "height": 1, "shape": {"neighbours": [[1], [0]]}}]
)
def test_what_cannot_be_printed_is_refused(terms):
    with pytest.raises(minewright.InvalidRequest):
        booklet.plan(minewright.puzzle(**terms).spec, "a4")
