"""The `single`, `subset` and `overlap` rules, applied to every number of a tile at once.

These are the player's rules, evaluated faster by knowing the layout. `safe` and `mines` are the cells not yet proven,
split by what they really are. A number's need is then its count of `mines`, so "the need is 0" reads "it touches
none of `mines`", and "the need equals the cell count" reads "it touches none of `safe`".
"""

from minewright.engine.kernels.compiling import inline
from minewright.engine.kernels.tile import Tile, around, down, has_cells, left, moved, repeat, right, taller, up, wider


@inline
def proven_alone(numbers: Tile, safe: Tile, mines: Tile) -> Tile:
    """The cells around the numbers that do not touch both kinds."""
    return around(numbers & ~(around(safe) & around(mines)))


@inline
def proven_along_rows(numbers: Tile, safe: Tile, mines: Tile, pairing: Tile) -> Tile:
    """The `single` rule, and `subset` for two numbers in a row, which then costs little more.

    Each of the two has a strip of three cells to itself. If one strip is all proven, the other number's strip is proven
    too, unless it holds both kinds. `pairing` is where such pairs may be used.
    """
    safe_strips, mine_strips = taller(safe), taller(mines)
    unproven, pairs = safe_strips | mine_strips, numbers & right(numbers, 1) & pairing
    beyond = right(pairs, 1) & ~right(unproven, 3) | left(pairs, 2) & ~left(unproven, 3)
    alone = numbers & ~(wider(safe_strips) & wider(mine_strips))
    return taller(wider(alone) | beyond & ~(safe_strips & mine_strips))


@inline
def proven_along_columns(numbers: Tile, safe: Tile, mines: Tile, pairing: Tile) -> Tile:
    """`proven_along_rows`, turned by a right angle."""
    safe_strips, mine_strips = wider(safe), wider(mines)
    unproven, pairs = safe_strips | mine_strips, numbers & down(numbers) & pairing
    beyond = down(pairs) & ~down(down(down(unproven))) | up(up(pairs)) & ~up(up(up(unproven)))
    alone = numbers & ~(taller(safe_strips) & taller(mine_strips))
    return wider(taller(alone) | beyond & ~(safe_strips & mine_strips))


@inline
def _own_cells(numbers: Tile, rows: int, cols: int) -> Tile:
    """The cells that a number sees, and that its partner `rows` down and `cols` to the right does not."""
    found = repeat(0)
    if rows:
        far_row = up(wider(numbers)) if rows > 0 else down(wider(numbers))
        found |= far_row | wider(numbers) if abs(rows) == 2 else far_row
    if cols:
        far_col = left(taller(numbers), 1) if cols > 0 else right(taller(numbers), 1)
        found |= far_col | taller(numbers) if abs(cols) == 2 else far_col
    return found


@inline
def _owners(cells: Tile, rows: int, cols: int) -> Tile:
    """The places that have one of `cells` among their own cells: `_own_cells` in a mirror."""
    return _own_cells(cells, -rows, -cols)


@inline
def _useful_pairs(numbers: Tile, safe: Tile, mines: Tile, overlap: Tile, rows: int, cols: int) -> Tile:
    """Each number A that proves something with the number B that lies `rows` down and `cols` to its right.

    need(B) − need(A) equals the count of B's own cells exactly when those are all mines and A's own are all safe; and
    likewise with A and B exchanged. If both hold, neither has a cell of its own, and there is nothing to prove.
    Outside `overlap`, one of the two must have no cells of its own: that is the `subset` rule.
    """
    a_all_safe = numbers & ~_owners(mines, rows, cols)
    a_all_mines = numbers & ~_owners(safe, rows, cols)
    b_all_safe = moved(numbers & ~_owners(mines, -rows, -cols), -rows, -cols)
    b_all_mines = moved(numbers & ~_owners(safe, -rows, -cols), -rows, -cols)
    one_within_other = a_all_safe & a_all_mines | b_all_safe & b_all_mines
    return (a_all_safe & b_all_mines ^ a_all_mines & b_all_safe) & (overlap | one_within_other)


@inline
def _proven_by(pairs: Tile, rows: int, cols: int) -> Tile:
    return _own_cells(pairs, rows, cols) | _own_cells(moved(pairs, rows, cols), -rows, -cols)


@inline
def proven_side_by_side(numbers: Tile, safe: Tile, mines: Tile, overlap: Tile) -> Tile:
    """The cells proven by two numbers that share an edge, which most useful pairs do."""
    across = _useful_pairs(numbers, safe, mines, overlap, 0, 1)
    upright = _useful_pairs(numbers, safe, mines, overlap, 1, 0)
    return _proven_by(across, 0, 1) | _proven_by(upright, 1, 0)


@inline
def _pair_both_ways(numbers: Tile, safe: Tile, mines: Tile, overlap: Tile, rows: int, cols: int) -> Tile:
    """The cells proven by the pairs that lie this way, and at a right angle to it. Mostly there are none."""
    this_way = _useful_pairs(numbers, safe, mines, overlap, rows, cols)
    turned = _useful_pairs(numbers, safe, mines, overlap, cols, -rows)
    if not has_cells(this_way | turned):
        return turned
    return _proven_by(this_way, rows, cols) | _proven_by(turned, cols, -rows)


@inline
def proven_apart(numbers: Tile, safe: Tile, mines: Tile, overlap: Tile) -> Tile:
    """The cells proven by the ten other ways in which two numbers can see a common cell."""
    return (
        _pair_both_ways(numbers, safe, mines, overlap, 0, 2)
        | _pair_both_ways(numbers, safe, mines, overlap, 1, 1)
        | _pair_both_ways(numbers, safe, mines, overlap, 1, 2)
        | _pair_both_ways(numbers, safe, mines, overlap, 2, 1)
        | _pair_both_ways(numbers, safe, mines, overlap, 2, 2)
    )


@inline
def coin_tosses(eligible: Tile, safe: Tile, mines: Tile) -> Tile:
    """Cells in a pair, a mine beside a safe cell, that no number can tell apart: a guess at any tier."""
    told_across = right(taller(safe), 1) | left(taller(safe), 2)
    told_upright = down(wider(safe)) | up(up(wider(safe)))
    across = left(eligible, 1) & (mines ^ left(mines, 1)) & ~told_across
    upright = up(eligible) & (mines ^ up(mines)) & ~told_upright
    return eligible & (across | upright)
