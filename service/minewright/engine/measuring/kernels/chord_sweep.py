"""The cheapest plan for a rectangle, by deciding its choices in turn and keeping every draft that could still win.

A draft is the decisions so far. The rest of the game depends only on which open items it has touched, and on what each
of its groups reaches: anchors, and undecided choices. A group's click is paid when it forms, and given back when it
merges. A lone number's is paid when it closes untouched.
"""

from typing import Annotated

import numpy as np

from minewright.engine.kernels.compiling import entry, inline, kernel
from minewright.engine.kernels.records import Array, Box
from minewright.engine.kernels.tile import bit_count, lowest_bit
from minewright.engine.measuring.kernels.chord_choices import Choices
from minewright.engine.measuring.kernels.chord_front import Front, clear_front, move_front
from minewright.engine.measuring.kernels.chord_order import MOST_CHOICES, Order
from minewright.engine.measuring.kernels.chord_plan import Plan

MOST_DRAFTS = 4096
TOO_WIDE = -1

# The words of a draft.
_CLICKS, _TOUCHED, _GROUP_COUNT, _GROUPS = range(4)
_MOST_GROUPS = 21
_DECISIONS = _GROUPS + _MOST_GROUPS  # a bit for each turn
DRAFT_WORDS = _DECISIONS + MOST_CHOICES // 64

_BLOCK = 32  # drafts compared at a time
_RANKS = 64
_MOST_STEPS_A_TURN = 1_500_000  # since a turn cannot be sliced


class Sweep:
    drafts: Annotated[Array, np.int64, (MOST_DRAFTS, DRAFT_WORDS)]
    offers: Annotated[Array, np.int64, (2 * MOST_DRAFTS, DRAFT_WORDS)]  # each draft, without the chord and with it
    # Two columns of `drafts` again, so that a block of them can be compared in vectors.
    clicks: Annotated[Array, np.int64, MOST_DRAFTS + _BLOCK]
    touched: Annotated[Array, np.int64, MOST_DRAFTS + _BLOCK]
    rank: Annotated[Array, np.int64, 2 * MOST_DRAFTS]
    ranked: Annotated[Array, np.int64, 2 * MOST_DRAFTS]
    rank_start: Annotated[Array, np.int64, _RANKS * _RANKS + 1]
    unmatched: Annotated[Array, np.int64, _MOST_GROUPS]
    draft_count: int
    offer_count: int
    steps: int


@entry
def sweep_on(
    boxes: Box[Choices], orders: Box[Order], fronts: Box[Front], sweeps: Box[Sweep], turn: int, steps: int
) -> tuple[int, int]:
    """Carry the drafts on from a turn for about `steps`. Returns the next turn, or TOO_WIDE, and the steps taken."""
    choices: Choices = boxes[0]
    order: Order = orders[0]
    front: Front = fronts[0]
    sweep: Sweep = sweeps[0]
    sweep.steps = 0
    clear_front(front)
    for past in range(turn):
        move_front(front, choices, order, past)
    if not turn:
        sweep.draft_count = 1
        for word in range(DRAFT_WORDS):
            sweep.drafts[0, word] = 0
    while turn < order.turns and sweep.steps < steps:
        if not (move_front(front, choices, order, turn) and _offer(sweep, front, turn) and _sift(sweep, front)):
            return TOO_WIDE, sweep.steps
        turn += 1
    return turn, sweep.steps


@entry
def adopt_best(plans: Box[Plan], boxes: Box[Choices], orders: Box[Order], sweeps: Box[Sweep]) -> None:
    """After the last turn one draft is left. Add its chords to the plan."""
    plan: Plan = plans[0]
    choices: Choices = boxes[0]
    order: Order = orders[0]
    sweep: Sweep = sweeps[0]
    for turn in range(order.turns):
        plan.chorded[choices.places[order.choice_at[turn]]] = sweep.drafts[0, _DECISIONS + turn // 64] >> turn % 64 & 1


@kernel
def _offer(sweep: Sweep, front: Front, turn: int) -> bool:
    """Extend each draft both ways. Returns False if one has no room for its groups."""
    sweep.offer_count = 2 * sweep.draft_count
    sweep.steps += 50 + 4 * sweep.offer_count
    for index in range(sweep.draft_count):
        draft, without, chorded = sweep.drafts[index], sweep.offers[2 * index], sweep.offers[2 * index + 1]
        if draft[_GROUP_COUNT] + bit_count(front.new_anchors) >= _MOST_GROUPS:
            return False
        _add_anchors(front, draft)
        without[_CLICKS], without[_TOUCHED], without[_GROUP_COUNT] = draft[_CLICKS], draft[_TOUCHED], 0
        chorded[_CLICKS] = draft[_CLICKS] + 2 + bit_count(front.touched & front.mines & ~draft[_TOUCHED])
        chorded[_TOUCHED], chorded[_GROUP_COUNT] = draft[_TOUCHED] | front.touched, 0
        _close_items(front, without)
        _close_items(front, chorded)
        merged = front.touched
        for word in range(_GROUPS, _GROUPS + draft[_GROUP_COUNT]):
            group = _with_rims(front, draft[np.uint64(word)])
            _add_group(front, without, group)
            if group & front.joins:
                merged |= group
                chorded[_CLICKS] -= 1
            else:
                _add_group(front, chorded, group)
        _add_group(front, chorded, merged)
        for word in range(_DECISIONS, DRAFT_WORDS):
            without[np.uint64(word)] = chorded[np.uint64(word)] = draft[np.uint64(word)]
        chorded[_DECISIONS + turn // 64] |= 1 << turn % 64
    return True


@inline
def _add_anchors(front: Front, draft: Array) -> None:
    anchors = front.new_anchors
    while anchors:
        draft[_GROUPS + draft[_GROUP_COUNT]] = anchors & -anchors
        draft[_GROUP_COUNT] += 1
        anchors &= anchors - 1


@inline
def _with_rims(front: Front, group: int) -> int:
    """A group reaches whatever its anchors do."""
    anchors = group & front.anchors
    while anchors:
        group |= front.links[np.uint64(lowest_bit(anchors))] & front.undecided
        anchors &= anchors - 1
    return group


@inline
def _close_items(front: Front, offer: Array) -> None:
    offer[_CLICKS] += bit_count(front.closing & front.lone & ~offer[_TOUCHED])
    offer[_TOUCHED] &= (front.mines | front.lone) & ~front.closing


@inline
def _add_group(front: Front, offer: Array, group: int) -> None:
    group &= front.undecided | front.anchors & ~front.closing
    offer[np.uint64(_GROUPS + offer[_GROUP_COUNT])] = group
    offer[_GROUP_COUNT] += group != 0
    offer[_TOUCHED] |= group


@kernel
def _rank(sweep: Sweep) -> None:
    """Sort the offers so that one comes before those that it makes needless: by clicks, then by most touched."""
    fewest, last = sweep.offers[0, _CLICKS], 0
    for index in range(sweep.offer_count):
        fewest = min(fewest, sweep.offers[index, _CLICKS])
    for index in range(sweep.offer_count):
        offer = sweep.offers[index]
        gains = min(bit_count(offer[_TOUCHED]) + offer[_GROUP_COUNT], _RANKS - 1)
        sweep.rank[index] = min(offer[_CLICKS] - fewest, _RANKS - 1) * _RANKS + _RANKS - 1 - gains
        last = max(last, sweep.rank[index])
    for rank in range(last + 2):
        sweep.rank_start[rank] = 0
    for index in range(sweep.offer_count):
        sweep.rank_start[sweep.rank[index] + 1] += 1
    for rank in range(last):
        sweep.rank_start[rank + 1] += sweep.rank_start[rank]
    for index in range(sweep.offer_count):
        sweep.ranked[sweep.rank_start[sweep.rank[index]]] = index
        sweep.rank_start[sweep.rank[index]] += 1


@kernel
def _sift(sweep: Sweep, front: Front) -> bool:
    """Keep as drafts the offers that no other is sure to match. Returns False if they are too many."""
    _rank(sweep)
    sweep.draft_count, most_steps = 0, sweep.steps + _MOST_STEPS_A_TURN
    for rank in range(sweep.offer_count):
        offer, kept = sweep.offers[sweep.ranked[rank]], sweep.draft_count
        if sweep.steps > most_steps:
            return False
        if _is_matched(sweep, front, offer):
            continue
        if kept == MOST_DRAFTS:
            return False
        unused = _GROUPS + offer[_GROUP_COUNT]  # cleared, so that saved drafts compress
        for word in range(DRAFT_WORDS):
            sweep.drafts[np.uint64(kept), np.uint64(word)] = offer[np.uint64(word)] * (not unused <= word < _DECISIONS)
        sweep.clicks[kept], sweep.touched[kept] = offer[_CLICKS], offer[_TOUCHED]
        sweep.draft_count += 1
    return True


@inline
def _is_matched(sweep: Sweep, front: Front, offer: Array) -> bool:
    """Each mine or lone number that only the offer has touched can cost a draft a click, and so can its reach."""
    clicks, touched, payable = offer[_CLICKS], offer[_TOUCHED], front.mines | front.lone
    for start in range((sweep.draft_count - 1) // _BLOCK * _BLOCK, -1, -_BLOCK):
        rivals = 0
        for index in range(_BLOCK):
            lacking = touched & ~sweep.touched[np.uint64(start + index)]
            least = sweep.clicks[np.uint64(start + index)] + bit_count(lacking & payable) + (lacking & ~payable != 0)
            rivals |= (least <= clicks) << index
        rivals &= (1 << min(sweep.draft_count - start, _BLOCK)) - 1
        sweep.steps += 1
        while rivals:
            draft = sweep.drafts[np.uint64(start + lowest_bit(rivals))]
            rivals &= rivals - 1
            lacking = touched & ~draft[_TOUCHED]
            sweep.steps += 6
            lead = clicks - draft[_CLICKS] - bit_count(lacking & payable)
            if _groups_match(sweep, front, draft, offer, lacking & front.lone, lead):
                return True
    return False


@inline
def _groups_match(sweep: Sweep, front: Front, draft: Array, offer: Array, paid: int, lead: int) -> bool:
    """Whether the offer's groups can save at most `lead` more clicks than the draft's, whatever is decided later.

    Cut the offer's groups into pieces. The first piece that lies within a group of the draft saves nothing more than
    that group does. A further piece within it saves a click at most, as does a piece whose choices are all linked.
    A `paid` lone number is already counted: it saves a click by being open or by being reached, but not by both.
    """
    end, spare, unmatched = _GROUPS + draft[_GROUP_COUNT], -1, 0
    for word in range(_GROUPS, _GROUPS + offer[_GROUP_COUNT]):
        group = offer[np.uint64(word)] & ~paid
        paid &= ~offer[np.uint64(word)]
        holders = 0
        for other in range(_GROUPS, end):
            holders |= (group & ~draft[np.uint64(other)] == 0) << other
        holders &= spare if group else 0
        spare ^= holders & -holders
        sweep.unmatched[np.uint64(unmatched)] = group
        unmatched += (holders == 0) & (group != 0)
    for index in range(unmatched):
        group = sweep.unmatched[index]
        for other in range(_GROUPS, end):
            if spare >> other & 1 and group & draft[np.uint64(other)]:
                spare ^= 1 << other
                group &= ~draft[np.uint64(other)]
        while group:
            lead -= 1
            if lead < 0:
                return False
            group &= ~_next_piece(front, draft, group)
    return True


@inline
def _next_piece(front: Front, draft: Array, group: int) -> int:
    piece, linked = 0, group
    while linked:
        piece |= linked & -linked
        linked &= front.links[np.uint64(lowest_bit(linked))] & ~piece
    for word in range(_GROUPS, _GROUPS + draft[_GROUP_COUNT]):
        if draft[np.uint64(word)] & piece == piece:
            return draft[np.uint64(word)]
    return piece
