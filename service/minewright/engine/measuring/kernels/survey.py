"""Measuring boards: one in full, or a block of deals into histograms."""

from minewright.engine.kernels.compiling import entry, inline
from minewright.engine.kernels.field import Field, count
from minewright.engine.kernels.forms import by_shape
from minewright.engine.kernels.records import Box, IntRows, Ints
from minewright.engine.kernels.tables import AnyField
from minewright.engine.making.kernels.deal import deal
from minewright.engine.measuring.kernels.metrics import count_numbers, count_patches, first_click_opens, mark_units
from minewright.engine.measuring.kernels.stalls import NO_CEILING, StallCount, rate
from minewright.engine.measuring.kernels.zini import ZiniGame, zini
from minewright.engine.reasoning.kernels.frontier import MAX_NEIGHBOURS, LayoutCounter
from minewright.engine.reasoning.kernels.solve import EXACT_STEPS, grade
from minewright.engine.reasoning.kernels.tiers import EXACT, SINGLE

# The rows of a tally. TOTALS and HIGHEST_NUMBER are indexed by number, and GRADES by tier; the rest are histograms.
BBBV, BBBV_NO_GUESS, OPENINGS, FIRST_CLICK_OPENS, TOTALS, HIGHEST_NUMBER, GRADES, RATING = range(8)
TALLY_ROWS = 8


@inline
def _no_zini(field: Field, game: ZiniGame) -> int:
    return 0


_zini = by_shape(zini, _no_zini)


@entry
def measure(fields: Box[AnyField], games: Box[ZiniGame], number_counts: Ints) -> tuple[int, int, int, int]:
    """3BV, openings, islands and ZiNi."""
    field: Field = fields[0]
    assert len(number_counts) > MAX_NEIGHBOURS
    for number in range(len(number_counts)):
        number_counts[number] = 0
    count_numbers(field, number_counts)
    mark_units(field)
    clicks, lone_numbers = _zini(field, games[0]), count(field, field.choices)
    openings = count_patches(field, field.blanks)
    return openings + lone_numbers, openings, count_patches(field, field.choices), clicks


@entry
def play_out(
    fields: Box[AnyField], counters: Box[LayoutCounter], counts: Box[StallCount], budget: int
) -> tuple[int, int, int, tuple[int, int, int, int]]:
    """The cells that the first click opens, the grade, the rating, and the stalls of each kind."""
    field: Field = fields[0]
    found: StallCount = counts[0]
    opens, tier = first_click_opens(field), rate(field, counters[0], found, EXACT, NO_CEILING, budget)
    return opens, tier, found.rating, (found.stalls[0], found.stalls[1], found.stalls[2], found.stalls[3])


@entry
def tally_block(
    fields: Box[AnyField], counters: Box[LayoutCounter], counts: Box[StallCount], key: int, boards: int, tally: IntRows
) -> None:
    """Deal `boards` boards and add them to the tally, grading each up to `field.logic`."""
    field: Field = fields[0]
    counter: LayoutCounter = counters[0]
    found: StallCount = counts[0]
    assert len(tally) == TALLY_ROWS and tally.shape[1] > max(count(field, field.cells), MAX_NEIGHBOURS)
    for number in range(boards):
        deal(field, key, number)
        mark_units(field)
        openings = count_patches(field, field.blanks)
        bbbv = openings + count(field, field.choices)
        tally[BBBV, bbbv] += 1
        tally[OPENINGS, openings] += 1
        tally[FIRST_CLICK_OPENS, first_click_opens(field)] += 1

        sevens, eights = tally[TOTALS, 7], tally[TOTALS, 8]
        count_numbers(field, tally[TOTALS])
        tally[HIGHEST_NUMBER, 8 if tally[TOTALS, 8] > eights else 7 if tally[TOTALS, 7] > sevens else 0] += 1

        tier = grade(field, counter, SINGLE, field.logic, EXACT_STEPS)
        tally[GRADES, tier] += 1
        if tier <= field.logic:
            found.rating = 0
            if tier > SINGLE:
                rate(field, counter, found, tier, NO_CEILING, EXACT_STEPS)
            tally[BBBV_NO_GUESS, bbbv] += 1
            tally[RATING, min(found.rating, tally.shape[1] - 1)] += 1
