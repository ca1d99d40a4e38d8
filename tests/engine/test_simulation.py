import math
from collections import Counter

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

import minewright
from minewright.engine.measuring.simulation import (
    measure_of,
    simulate,
    wilson,
)
from minewright.engine.seeds import derived_seed
from minewright.engine.spec import resolve
from minewright.jobs.tasks import simulation as simulation_task
from minewright.jobs.tasks.simulation import SimulationTask
from tests.plain import boards as plain
from tests.plain import solver, stalls


@pytest.mark.parametrize(("safety", "mines"), [("opening", 3), ("cell", 6), ("opening", 15)])
def test_every_count_agrees_with_plain_deals(safety, mines):
    found = simulate(
        resolve(width=6, height=5, mines=mines, first_click=(0, 1), safety=safety, logic="overlap", seed="s"), 400
    )
    grids = [plain.deal(6, 5, mines, (0, 1), safety, derived_seed("s", 0), number) for number in range(400)]
    grades = [solver.grade(grid, (0, 1), solver.TIERS[:3]) for grid in grids]
    measures, opens = [plain.measures(grid) for grid in grids], [len(plain.cascade(grid, (0, 1))) for grid in grids]
    assert Counter(found.grades) == Counter(grades)
    assert found.no_guess.count == 400 - grades.count("guess")
    assert found.measures.bbbv.histogram == Counter(each["bbbv"] for each in measures)
    solvable = [each["bbbv"] for each, grade in zip(measures, grades, strict=True) if grade != "guess"]
    assert found.measures.bbbv_no_guess.histogram == Counter(solvable)
    rated = [stalls.stalls(grid, (0, 1)) for grid, grade in zip(grids, grades, strict=True) if grade != "guess"]
    assert found.measures.rating.histogram == Counter(map(stalls.rating, rated))
    assert found.measures.openings.histogram == Counter(each["openings"] for each in measures)
    assert found.measures.first_click_opens.histogram == Counter(opens)
    assert found.number_counts == np.sum([each["number_counts"] for each in measures], axis=0).tolist()
    assert found.boards_with_7_or_8 == sum(any(each["number_counts"][7:]) for each in measures)
    assert found.boards_with_8 == sum(each["number_counts"][8] > 0 for each in measures)
    assert (found.opened_single_cell, found.cleared_by_first_click) == (opens.count(1), opens.count(30 - mines))


@pytest.mark.parametrize(
    ("difficulty", "logic", "percent", "their_boards"),
    [
        ("beginner", "subset", 81.3, 10**6),
        ("intermediate", "subset", 54.2, 10**6),
        ("expert", "subset", 4.5, 10**6),
        ("beginner", "exact", 90.6, 10_000),
        ("intermediate", "exact", 70.6, 6000),
        ("expert", "exact", 14.7, 5000),
    ],
)
def test_shares_agree_with_independent_measurements(difficulty, logic, percent, their_boards):
    found = simulate(resolve(difficulty, logic=logic, seed="shares"), 100_000)
    error = math.sqrt(percent * (100 - percent) * (1 / 100_000 + 1 / their_boards))
    assert 100 * found.no_guess.share == pytest.approx(percent, abs=0.05 + 3 * error)


def test_blocks_are_independent():
    shares = [simulate(resolve("intermediate", no_guess=True, seed=seed), 5000).no_guess.share for seed in range(200)]
    assert np.std(shares) == pytest.approx(math.sqrt(0.542 * 0.458 / 5000), rel=0.15)


def test_threads_change_no_count():
    spec = resolve("expert", logic="exact", seed="threads")
    assert simulate(spec, 12_345, 1) == simulate(spec, 12_345, 2) == simulate(spec, 12_345, 5)


def test_play_wins_the_deals_that_are_counted_and_changes_no_other_count():
    spec = resolve(width=8, height=6, mines=10, first_click=(0, 1), safety="cell", logic="exact", seed="s")
    found, won = simulate(spec, 300, play=True), 0
    for number in range(300):
        grid = plain.deal(8, 6, 10, (0, 1), "cell", derived_seed("s", 0), number)
        player = solver.Player(grid, (0, 1))
        while not player.play("overlap").won:
            cell = tuple(minewright.hint(player.view, 10, best_move=True).best_move.cell)
            if plain.at(grid, cell) == "*":
                break
            player.reveal(cell)
        won += player.won
    assert found.no_guess.count < won < 300
    assert found.wins == wilson(won, 300)
    assert replace(found, wins=None, spec=replace(found.spec, play=False)) == simulate(spec, 300)


@pytest.mark.parametrize("seconds", [0, 0.04])
def test_wins_do_not_depend_on_slices_or_threads(monkeypatch, seconds):
    """Slices of no time stop after every turn, so most games are taken up again from their views."""
    monkeypatch.setattr(simulation_task, "SLICE_SECONDS", seconds)
    spec = resolve(width=70, height=40, mines=420, logic="exact", seed="slices")
    task, outputs = SimulationTask(spec, 200, True), []
    states = task.split(task.run_slice(b"").state, 2)
    assert len(states) == 2
    while states:
        output, state, _ = task.run_slice(states.pop())
        (states if state else outputs).append(state or output)
    found = simulate(spec, 200, 2, play=True)
    assert found.no_guess.count < found.wins.count < 200
    assert task.finish(outputs) == msgspec.json.encode(found)


def test_percentiles_are_by_nearest_rank():
    measure = measure_of(np.bincount([1, 2, 3, 4, 5, 6, 7, 8, 9, 20]))
    assert (measure.min, measure.p10, measure.median, measure.mean, measure.p90, measure.max) == (1, 1, 5, 6.5, 9, 20)
    assert measure_of(np.zeros(3, int)).median is None


def test_wilson_interval():
    assert (wilson(81, 263).low, wilson(81, 263).high) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert (wilson(0, 20).low, wilson(20, 20).high) == (0, 1)
