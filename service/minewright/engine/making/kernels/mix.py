"""Mixing: a random walk over solvable boards, which wears away the marks of a repair.

A move swaps a mine with a free cell, and is kept if the board is still solvable. Each move is as likely as its
reverse, so the walk tends to the uniform law.

Solving afresh for each move would be slow on a large board. So a round works within two small blocks. It first plays
the board with their cells held unproven; that game is valid whatever they hold, and each move resumes from it.
In the same way, a few rounds on a large board share the start of their games.
"""

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.field import SIDE, Field, clear, copy, count, flip, has, include, list_cells
from minewright.engine.kernels.records import Box
from minewright.engine.kernels.tables import AnyField
from minewright.engine.kernels.tile import TILE_COLS, load, rectangle, store
from minewright.engine.making.kernels.draws import MIX_STAGE, below, start_stream
from minewright.engine.making.kernels.resume import (
    cover,
    note_blocks,
    save_checkpoint,
    still_solvable,
    wake_blocks,
    wake_edge_of,
)
from minewright.engine.reasoning.kernels.deduce import start_game
from minewright.engine.reasoning.kernels.tiers import OVERLAP

BLOCK_SIDE = 8
MOVES_PER_ROUND = 48
_FEWEST_MOVES = 6
_CHEAP_REPLAY = 600  # cells
# Unlike the figures above, these change no board.
_MOVES_PER_CHECKPOINT = 10
_CELLS_PER_SHARING_ROUND = 3000
_MOST_SHARING_ROUNDS = 6


@entry
def mix(fields: Box[AnyField], key: int, attempt: int, turn: int, last: int, budget: int) -> tuple[int, int]:
    """Run rounds from `turn` on. Returns the next turn and the steps."""
    field: Field = fields[0]
    field.steps, tier = 0, min(field.logic, OVERLAP)
    sharing = min(_MOST_SHARING_ROUNDS, max(1, field.width * field.height // _CELLS_PER_SHARING_ROUND))
    while turn < last and field.steps < budget:
        end = min(turn + sharing, last)
        if sharing > 1:
            _play_shared_start(field, key, attempt, turn, end, tier)
        while turn < end:
            start_stream(field, key, attempt, MIX_STAGE, turn)
            _mix_round(field, sharing > 1, tier)
            turn += 1
    return turn, field.steps


@kernel
def _play_shared_start(field: Field, key: int, attempt: int, first: int, end: int, tier: int) -> None:
    """Play the board with the blocks of all these rounds held, and leave what is unproven in `field.reached`."""
    clear(field, field.choices)
    for turn in range(first, end):
        start_stream(field, key, attempt, MIX_STAGE, turn)
        _add_blocks(field)
    start_game(field)
    save_checkpoint(field, field.choices, tier)
    copy(field, field.saved, field.reached)


@inline
def _mix_round(field: Field, shares_start: bool, tier: int) -> None:
    clear(field, field.choices)
    _add_blocks(field)
    cells = list_cells(field, field.choices)
    mines = _put_mines_first(field, cells)
    field.steps += cells // 2
    if mines == 0 or mines == cells:
        return
    note_blocks(field)
    if shares_start:
        cover(field, field.reached)
        wake_edge_of(field, field.reached)
    else:
        start_game(field)
    save_checkpoint(field, field.choices, tier)
    copy(field, field.saved, field.unproven)
    # Where the blocks hold up much of a large board, each move must replay all that, so the round makes fewer.
    # The checkpoint does not depend on what the blocks hold, so this favours no layout.
    moves = min(MOVES_PER_ROUND, max(_FEWEST_MOVES, MOVES_PER_ROUND * _CHEAP_REPLAY // count(field, field.unproven)))
    for move in range(moves):
        if move % _MOVES_PER_CHECKPOINT == 0:
            _look_ahead(field, min(_MOVES_PER_CHECKPOINT, moves - move), mines, cells, tier)
        source, target = _draw_move(field, mines, cells)
        mine, free = field.pool[source], field.pool[target]
        _swap(field, mine, free)
        if still_solvable(field, mine, free, tier):
            field.pool[source], field.pool[target] = free, mine
        else:
            _swap(field, mine, free)


@inline
def _draw_move(field: Field, mines: int, cells: int) -> tuple[int, int]:
    """The places in `field.pool` of a mine and of a free cell."""
    return below(field, mines), mines + below(field, cells - mines)


@kernel
def _look_ahead(field: Field, moves: int, mines: int, cells: int, tier: int) -> None:
    """Play on from the round's checkpoint, in `field.unproven`, holding only the cells of the next few moves."""
    clear(field, field.choices)
    draws = field.draws
    for _ in range(moves):
        for place in _draw_move(field, mines, cells):
            include(field.choices, field.pool[place])
    field.draws = draws
    cover(field, field.unproven)
    wake_blocks(field)
    save_checkpoint(field, field.choices, tier)


@kernel
def _add_blocks(field: Field) -> None:
    """Add two blocks' allowed cells to `field.choices`. Overhanging gives edges their share."""
    for _ in range(2):
        top = below(field, field.height + BLOCK_SIDE - 1) - BLOCK_SIDE + 1
        start = below(field, field.width + BLOCK_SIDE - 1) - BLOCK_SIDE + 1
        for tile in range(field.tiles):
            word = field.tile_start[tile]
            row, col = top - word % SIDE, start - word // SIDE * TILE_COLS
            block = rectangle(row, row + BLOCK_SIDE, col, col + BLOCK_SIDE) & load(field.allowed, word)
            store(field.choices, word, load(field.choices, word) | block)


@inline
def _put_mines_first(field: Field, cells: int) -> int:
    mines = 0
    for index in range(cells):
        # A free cell changes places with itself. A branch here would often be mispredicted.
        is_mine = has(field.mines, field.pool[index])
        place = index - is_mine * (index - mines)
        field.pool[index], field.pool[place] = field.pool[place], field.pool[index]
        mines += is_mine
    return mines


@inline
def _swap(field: Field, mine: int, free: int) -> None:
    flip(field.mines, mine)
    flip(field.mines, free)
