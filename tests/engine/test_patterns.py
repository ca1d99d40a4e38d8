import re
from contextlib import suppress
from typing import get_args

import pytest

import minewright
from minewright import Cell
from minewright.engine.board import from_id
from minewright.engine.reasoning import hints
from minewright.engine.reasoning.kernels.position import COVERED, FLAGGED, KNOWN_SAFE
from minewright.engine.reasoning.patterns import PATTERNS
from minewright.engine.reasoning.steps import Rule
from minewright.engine.view import View
from minewright.library.coaching import pattern
from tests.plain import boards as plain
from tests.plain import solver
from tests.plain.steps import assert_steps_follow, pairs
from tests.support import ROOT


def diagrams():
    """Each diagram of the manual, with its pattern. Those in one block lie side by side."""
    page = (ROOT / "docs" / "patterns.md").read_text()
    for name, section in re.findall(r"^### (\S+)\n(.*?)(?=^#)", page, re.MULTILINE | re.DOTALL):
        for block in re.findall(r"```text\n(.*?)\n```", section, re.DOTALL):
            for rows in zip(*(re.split(r" {2,}", line) for line in block.splitlines()), strict=True):
                yield name, [row.replace(" ", "") for row in rows]


def turned_every_way(rows):
    for _ in range(4):
        rows = ["".join(column) for column in zip(*rows[::-1], strict=True)]
        yield from (rows, rows[::-1])


def marked(rows, symbol):
    return {cell for cell in plain.cells_of(rows) if plain.at(rows, cell) == symbol}


def test_the_manual_draws_every_pattern_plain_and_reduced():
    drawn = {(name, "F" in "".join(rows)) for name, rows in diagrams()}
    assert drawn == {(name, reduced) for name in PATTERNS for reduced in (False, True)}


def test_the_codes_that_clients_translate_stay_and_are_documented():
    rules = {"full", "satisfied", "subset_safe", "subset_mines", "overlap", "wall", "cases", "all_found", "count"}
    assert rules <= set(get_args(Rule))
    assert {"1-1", "1-2", "1-2-1", "1-2-2-1", "hole", "triangle", "mine-count"} <= PATTERNS.keys()
    page = (ROOT / "docs" / "coaching.md").read_text()
    assert all(f"| `{rule}` |" in page for rule in get_args(Rule))


@pytest.mark.parametrize(
    ("rows", "mines", "name"), [(["??????", "11SSSS"], 2, "1-1"), (["?????", "S121S"], 2, "1-2-1")]
)
def test_a_pattern_has_its_name_on_a_board_two_cells_wide(rows, mines, name):
    for turned in turned_every_way(rows):
        assert minewright.hint(turned, mines).steps[-1].pattern == name, turned


def hint_for(rows, cell):
    """With the fewest mines that fit. A dot is safe, and shows no number."""
    codes = {"?": COVERED, "S": COVERED, "M": COVERED, "F": FLAGGED, ".": KNOWN_SAFE}
    view = View(len(rows[0]), len(rows), bytes(codes.get(symbol) or int(symbol) for symbol in "".join(rows)))
    for total in range(5):
        with suppress(minewright.ContradictoryPosition):
            return hints.hint(view, total, cell=Cell(*cell))
    raise AssertionError(f"No total fits {rows}")


@pytest.mark.parametrize(("name", "diagram"), list(diagrams()))
def test_a_diagram_is_one_named_step_whichever_way_it_lies(name, diagram):
    # A flag is no evidence, so a row of numbers goes under the diagram to prove its mines.
    proof = "".join(str(diagram[-1][max(col - 1, 0) : col + 2].count("F")) for col in range(len(diagram[0])))
    for rows in turned_every_way([*diagram, proof]):
        safe, mines = marked(rows, "S"), marked(rows, "M")
        for cell in safe | mines:
            (step,) = hint_for(rows, cell).steps
            assert step.pattern == name
            assert (pairs(step.safe), pairs(step.mined)) == ({cell} if name == "mine-count" else safe, mines)


@pytest.mark.parametrize("name", PATTERNS)
def test_an_example_is_a_real_position_with_nothing_simpler_on_offer(name):
    for seed in range(3):
        example = pattern(name, seed=seed)
        grid, view = from_id(example.board).grid, example.view
        assert all(
            shown in ("?", true.replace("*", "F")) for shown, true in zip("".join(view), "".join(grid), strict=True)
        )
        assert example.hint == minewright.hint(view, example.mines) and example.mines == "".join(grid).count("*")
        (step,) = example.hint.steps
        assert step.pattern == name
        assert_steps_follow(view, example.mines, example.hint)
        player = solver.Player(grid, min(set(plain.cells_of(view)) - marked(view, "?") - marked(view, "F")))
        for cell in set(player.unknown) - marked(view, "?") - marked(view, "F"):
            player.reveal(cell)
        seen = player.view
        assert player.play(solver.TIERS[solver.TIERS.index(step.logic) - 1]).view == seen
    assert pattern(name, seed="2") == example != pattern(name, seed=1)


def test_a_wall_with_closed_ends_is_one_step_of_the_lower_tier():
    for numbers, name in (("121", "1-2-1"), ("1221", "1-2-2-1")):
        (step,) = minewright.hint(["?" * len(numbers), numbers], 2).steps
        assert (step.pattern, step.rule, step.logic, step.needs) == (name, "wall", "subset", list(map(int, numbers)))


def test_plain_mines_share_one_step_however_many_a_count_rests_on():
    board = minewright.generate("expert", min_logic="exact", seed=1)
    player, counts = solver.Player(board.grid, board.first_click), []
    while not player.play("single").won:
        hint = minewright.hint(player.view, 99)
        counts += [hint.steps] if hint.steps[-1].rule == "count" else []
        for cell in hint.steps[-1].safe:
            player.reveal(tuple(cell))
    assert counts and all(len(steps) <= 5 and len(steps[0].mined) > 60 for steps in counts)


def test_an_argument_made_twice_is_not_spelt_out_again():
    hint = minewright.hint(["1?1?1?1?1??"], 4, cell=(0, 7))
    assert [step.rule for step in hint.steps] == ["full", "satisfied", "full", "satisfied"]
    assert hint.steps[3].text == "By the same reasoning as in step 2, 1 more cell is safe."


def test_a_cell_at_the_end_of_a_long_chain_is_argued_by_cases():
    view = ["1?" * 15 + "?"]
    hint = minewright.hint(view, 8, cell=(0, 29))
    assert [step.rule for step in hint.steps] == ["full", "cases"] and hint.steps[-1].mined == [Cell(0, 29)]
    assert_steps_follow(view, 8, hint, (0, 29))


def test_a_flag_does_not_prove_the_cell_that_it_is_on():
    assert [step.mined for step in minewright.hint(["1F?"], 1, cell=(0, 1)).steps] == [[Cell(0, 1)]]
    with pytest.raises(minewright.InvalidRequest, match="row must be 0 to 0") as refusal:
        minewright.hint(["1F?"], 1, cell=(1, 1))
    assert refusal.value.field == "cell"


def test_a_wall_beside_known_mines_spells_out_the_subtraction():
    (step,) = minewright.hint(["?????", "K221S", "SSSSS"], 3, puzzle=True).steps
    assert "touches: 2 minus 1 leaves 1. So this 2-2-1 works as a 1-2-1." in step.text
