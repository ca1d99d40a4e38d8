"""The same spec and seed give the same puzzle in every release. Add cases; never edit one."""

from hashlib import sha256

import pytest

import minewright
from minewright.engine.puzzles.series import series_specs
from tests.support import data


def digest(made):
    return sha256("\n".join(made.solution).encode()).hexdigest()[:16]


@pytest.mark.parametrize("case", data("golden_puzzles.json"), ids=lambda case: case["spec"]["seed"])
def test_a_seed_gives_the_puzzle_that_it_always_has(case):
    made = minewright.puzzle(**case["spec"])
    assert (digest(made), made.analysis.rating) == (case["solution"], case["rating"])


def test_a_booklet_keeps_its_seeds_and_tiers():
    specs = series_specs(minewright.puzzle(seed="book").spec, 4, rising=True)
    assert [spec.logic for spec in specs] == ["single", "single", "subset", "overlap"]
    assert specs[3].seed == sha256(b"book/3").hexdigest()[:32]
