from msgspec.structs import replace

from minewright.engine.measuring.simulation import wilson
from minewright.study.compare import DIFFERS, compare
from minewright.study.run import SETTINGS, Study, run_study


def test_a_difference_beyond_sampling_error_is_marked():
    results = run_study(Study(3000, "comparison", 1), lambda _: None)
    assert not [figure for figure in compare(results) if figure.verdict == DIFFERS]

    beginner, corner = results[SETTINGS[0]], results[SETTINGS[2]]
    wrong = replace(beginner.subset, no_guess=wilson(2300, 3000), measures=corner.subset.measures, boards_with_8=9)
    marked = {
        figure.name
        for figure in compare(results | {SETTINGS[0]: beginner._replace(subset=wrong)})
        if figure.verdict == DIFFERS
    }
    assert {
        "no_guess_percent",
        "first_click_opens mean",
        "first_click_opens median",
        "boards_with_8, per million",
    } <= marked
