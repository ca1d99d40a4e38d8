"""Every layout of the frontier, as a layered graph.

A layer decides one unknown. A node is a state: what each open clue still needs. Layouts that reach the same state
share their future, so the graph stays small where listing layouts would explode.
"""

from minewright.engine.kernels.compiling import inline, kernel
from minewright.engine.reasoning.kernels.frontier import (
    CAN_BE_MINE,
    CAN_BE_SAFE,
    CONTRADICTION,
    COUNTED,
    MAX_LAYER,
    MAX_NEIGHBOURS,
    MAX_NODES,
    SLOT_BITS,
    SLOTS_PER_WORD,
    TOO_COMPLEX,
    LayoutCounter,
    reset_pending,
)

DEAD_END = 0  # the node that a choice leads to when it breaks a clue
_SLOT_MASK = (1 << SLOT_BITS) - 1
_RING = 2 * MAX_LAYER - 1
_SCATTER = 0x2545F4914F6CDD1D  # an odd multiplier that spreads states over the lookup table


@kernel
def build_graph(counter: LayoutCounter, by_mines: int) -> int:
    """Build the graph of each part. With `by_mines` 1, states that used different numbers of mines stay apart."""
    reset_pending(counter)
    counter.serial += MAX_NODES
    counter.nodes = DEAD_END + 1
    words = (counter.slots + SLOTS_PER_WORD - 1) // SLOTS_PER_WORD
    for part in range(counter.parts):
        for word in range(words):
            counter.state[word] = 0
        start = _add_node(counter, 0, words)
        for position in range(counter.part_start[part], counter.part_start[part + 1]):
            end = counter.nodes
            if 2 * (end - start) > MAX_LAYER or end + 2 * (end - start) >= counter.node_limit:
                return TOO_COMPLEX
            counter.layer_start[position], counter.layer_end[position] = start, end
            if words == 1:  # nearly always, and the constant lets the compiler drop every loop over words
                _expand(counter, counter.order[position], start, by_mines, 1)
            else:
                _expand(counter, counter.order[position], start, by_mines, words)
            if counter.nodes == end:
                return CONTRADICTION
            start = end
        counter.final_start[part], counter.final_end[part] = start, counter.nodes
        for node in range(start, counter.nodes):
            counter.alive[node] = True
    return COUNTED


@inline
def _expand(counter: LayoutCounter, unknown: int, start: int, by_mines: int, words: int) -> None:
    """Give each node of the newest layer its two successors."""
    _start_layer(counter, unknown, words)
    end, clues = counter.nodes, counter.degree[unknown]
    for node in range(start, end):
        for word in range(words):
            counter.state[word] = counter.states[(node & _RING) * words + word] + counter.opened[word]
        options, used = _options(counter, clues), counter.mines_used[node]
        counter.if_safe[node] = counter.if_mine[node] = DEAD_END
        if options & CAN_BE_SAFE:
            counter.if_safe[node] = _node_for(counter, start, end, used, words)
        if options & CAN_BE_MINE:
            for word in range(words):
                counter.state[word] -= counter.one_each[word]
            counter.if_mine[node] = _node_for(counter, start, end, used + by_mines, words)


@inline
def _start_layer(counter: LayoutCounter, unknown: int, words: int) -> None:
    for word in range(words):
        counter.opened[word] = counter.one_each[word] = 0
    for index in range(counter.degree[unknown]):
        clue = counter.watchers[MAX_NEIGHBOURS * unknown + index]
        slot = counter.slot[clue]
        word, bit = slot // SLOTS_PER_WORD, slot % SLOTS_PER_WORD * SLOT_BITS
        counter.one_each[word] += 1 << bit
        if counter.pending[clue] == counter.clue_size[clue]:
            counter.opened[word] += counter.need[clue] << bit
        counter.pending[clue] -= 1
        counter.watched_word[index], counter.watched_bit[index] = word, bit
        counter.watched_pending[index] = counter.pending[clue]
        if counter.pending[clue] == 0 or index == 0:
            counter.culprit = counter.clue_cell[clue]


@inline
def _options(counter: LayoutCounter, clues: int) -> int:
    """What the layer's unknown may be, so that each of its clues can still get what it needs."""
    options = CAN_BE_SAFE | CAN_BE_MINE
    for index in range(clues):
        need = counter.state[counter.watched_word[index]] >> counter.watched_bit[index] & _SLOT_MASK
        options &= CAN_BE_SAFE * (need <= counter.watched_pending[index]) | CAN_BE_MINE * (need > 0)
    return options


@inline
def _node_for(counter: LayoutCounter, start: int, end: int, used: int, words: int) -> int:
    """The node for `state` in the layer that begins at `end`, made if it is new."""
    # A table just large enough for the layer keeps small counts in the first-level cache.
    mask, mixed = 255 if end - start <= 32 else len(counter.lookup) - 1, 0
    for word in range(words):
        mixed = (mixed + counter.state[word]) * _SCATTER
        mixed ^= mixed >> 32
    bucket = (mixed + used) * _SCATTER >> 44 & mask
    while counter.lookup[bucket] >= counter.serial + end:
        node = counter.lookup[bucket] - counter.serial
        same = counter.mines_used[node] == used
        for word in range(words):
            same &= counter.states[(node & _RING) * words + word] == counter.state[word]
        if same:
            return node
        bucket = (bucket + 1) & mask
    counter.lookup[bucket] = counter.serial + counter.nodes
    return _add_node(counter, used, words)


@inline
def _add_node(counter: LayoutCounter, used: int, words: int) -> int:
    node = counter.nodes
    for word in range(words):
        counter.states[(node & _RING) * words + word] = counter.state[word]
    counter.mines_used[node] = used
    counter.nodes += 1
    return node


@kernel
def give_verdicts(counter: LayoutCounter) -> None:
    """Find what each unknown can be on some path to a living final node. No arithmetic is involved."""
    for position in range(counter.unknowns - 1, -1, -1):
        verdict = 0
        for node in range(counter.layer_start[position], counter.layer_end[position]):
            ways = (
                CAN_BE_SAFE * counter.alive[counter.if_safe[node]] | CAN_BE_MINE * counter.alive[counter.if_mine[node]]
            )
            counter.alive[node] = ways != 0
            verdict |= ways
        counter.verdict[counter.order[position]] = verdict
