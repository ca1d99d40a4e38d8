"""The service's account of itself."""

from typing import Annotated, Literal

from msgspec import Struct

from minewright.engine.playing.game import MAX_MOVES
from minewright.engine.seeds import MAX_SEED_LENGTH
from minewright.engine.spec import MAX_SIDE, PRESETS, TIERS, Logic
from minewright.schemas.boards import MAX_BATCH_BOARDS, MAX_BATCH_CELLS, MAX_SIMULATION_CELLS
from minewright.schemas.common import MAX_BODY_BYTES, about
from minewright.schemas.daily import MAX_ARCHIVE_DAYS


class Size(Struct):
    """A preset's size."""

    width: Annotated[int, about("Columns.")]
    height: Annotated[int, about("Rows.")]
    mines: Annotated[int, about("How many mines.")]


class Limits(Struct):
    """The most that a request may ask for."""

    width: Annotated[int, about("Columns.")]
    height: Annotated[int, about("Rows.")]
    seed_length: Annotated[int, about("Characters in a seed.")]
    body_bytes: Annotated[int, about("Bytes in a request's body.")]
    batch_boards: Annotated[int, about("Boards in a batch.")]
    batch_cells: Annotated[int, about("Cells in a batch.")]
    moves: Annotated[int, about("Moves in a replay.")]
    archive_days: Annotated[int, about("Days in one request to the archive.")]
    simulation_cells: Annotated[int, about("Cells in a simulation.")]


class Presets(Struct):
    """What a frontend needs to build its menus."""

    difficulties: Annotated[dict[str, Size], about("The presets by name, easiest first.")]
    tiers: Annotated[list[Logic], about("The logic tiers, easiest first.")]
    limits: Annotated[Limits, about("The limits.")]


class Health(Struct):
    """A probe's answer."""

    status: Annotated[Literal["ok"], about("Always `ok`: any other state is a problem.")]


PRESETS_AND_LIMITS = Presets(
    {name: Size(*size) for name, size in PRESETS.items()},
    list(TIERS),
    Limits(
        width=MAX_SIDE,
        height=MAX_SIDE,
        seed_length=MAX_SEED_LENGTH,
        body_bytes=MAX_BODY_BYTES,
        batch_boards=MAX_BATCH_BOARDS,
        batch_cells=MAX_BATCH_CELLS,
        moves=MAX_MOVES,
        archive_days=MAX_ARCHIVE_DAYS,
        simulation_cells=MAX_SIMULATION_CELLS,
    ),
)
