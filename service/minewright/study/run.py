"""Running the study's twelve settings, all four tiers, and the generator's cost."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from minewright.engine.making.search import find_board
from minewright.engine.measuring.simulation import Measure, Statistics, measure_of, simulate
from minewright.engine.seeds import derived_seed
from minewright.engine.spec import SAFETIES, Logic, Safety, Spec, resolve

_GENERATOR_RUNS = 20_000


class Setting(NamedTuple):
    difficulty: str
    click: str
    safety: Safety

    def __str__(self) -> str:
        return ", ".join(self)


SETTINGS = [Setting(*each) for each in product(("beginner", "intermediate", "expert"), ("centre", "corner"), SAFETIES)]


@dataclass(frozen=True)
class Study:
    boards: int
    seed: str
    threads: int

    @property
    def runs(self) -> int:
        return min(self.boards, _GENERATOR_RUNS)

    @property
    def work(self) -> int:
        return 2 * self.boards * len(SETTINGS)


class Cost(NamedTuple):
    """Of making one no-guess board."""

    deals: Measure
    median_ms: float
    p90_ms: float


class Result(NamedTuple):
    subset: Statistics  # as published
    exact: Statistics  # the same deals, graded through every tier
    cost: Cost | None  # the study gives it for the `opening` rule only
    cpu_seconds: float  # of the `subset` run


def run_study(plan: Study, report: Callable[[int], object]) -> dict[Setting, Result]:
    results, done = {}, 0

    def deal(spec: Spec, logic: Logic) -> Statistics:
        nonlocal done
        found = simulate(replace(spec, logic=logic), plan.boards, plan.threads, lambda dealt: report(done + dealt))
        done += plan.boards
        return found

    for index, setting in enumerate(SETTINGS):
        click = (0, 0) if setting.click == "corner" else None
        seed = derived_seed(plan.seed, index)
        spec = resolve(setting.difficulty, first_click=click, safety=setting.safety, no_guess=True, seed=seed)
        start = time.process_time()
        subset = deal(spec, "subset")
        seconds = time.process_time() - start
        cost = _generator_cost(spec, plan.runs) if setting.safety == "opening" else None
        results[setting] = Result(subset, deal(spec, "exact"), cost, seconds)
    return results


def _generator_cost(spec: Spec, runs: int) -> Cost:
    deals, milliseconds = [], []
    for run in range(runs):
        seeded = replace(spec, seed=f"{spec.seed}/run/{run}")
        start = time.perf_counter()
        generation = find_board(seeded).generation
        milliseconds.append(1000 * (time.perf_counter() - start))
        assert generation is not None
        deals.append(generation.deals)
    median, p90 = np.percentile(milliseconds, [50, 90], method="inverted_cdf").tolist()
    return Cost(measure_of(np.bincount(deals)), median, p90)
