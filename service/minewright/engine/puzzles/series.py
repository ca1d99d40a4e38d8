"""Many puzzles from one seed."""

from msgspec.structs import replace

from minewright.engine.puzzles.puzzle import Puzzle
from minewright.engine.puzzles.spec import PuzzleSpec
from minewright.engine.seeds import derived_seed
from minewright.engine.spec import TIERS


def series_specs(spec: PuzzleSpec, count: int, rising: bool = False) -> list[PuzzleSpec]:
    """With `rising`, they are shared evenly among `single`, `subset` and `overlap`, in place of the spec's `logic`."""
    return [
        replace(spec, seed=derived_seed(spec.seed, index), logic=TIERS[3 * index // count] if rising else spec.logic)
        for index in range(count)
    ]


def difficulty(puzzle: Puzzle) -> tuple[int, int, int]:
    """A key to sort from easy to hard. The tier comes first, as one `chain` turn can be most of a puzzle."""
    return TIERS.index(puzzle.analysis.logic), puzzle.analysis.rating, -puzzle.analysis.clues
