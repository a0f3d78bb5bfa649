"""Which variable to branch on, and how."""

from __future__ import annotations

import math
from collections.abc import MutableSequence, Sequence

from searchcore.csp import twins
from searchcore.csp.propagation import GATE, PROPAGATION_CELLS, RATES, Propagation
from searchcore.csp.store import (
    ASSIGNED,
    DEGREE,
    GROUPS,
    LISTING,
    MIN,
    RECORD,
    RIVALS,
    ROLE,
    SCORES,
    SEEN,
    SIZE,
    WATCHES,
    WEIGHT,
    Store,
)
from searchcore.csp.twins import Cells

__unchecked__ = True

HEADER = 64
"""The cell of the first variable. The declared ones come first, in order."""

INFERENCE, VARIABLE_ORDER, VALUE_ORDER, VARIABLES, BLOCKS, BLOCK_SIZE, ORDERS = range(
    PROPAGATION_CELLS, PROPAGATION_CELLS + 7
)
RANDOM, BY_CHANCE, RESTARTS, FAILURES, GUIDED, VISIT, ORIGIN, BRANCHING_CELLS = range(ORDERS + 1, ORDERS + 9)

NO_INFERENCE, FORWARD, ARC = range(3)
INPUT, MRV, MRV_DEGREE, DOM_WDEG = range(4)
_, LEAST_CONSTRAINING, PROMISE, SCORE, SPLIT = range(5)

GUIDE_NONE, GUIDE_ORDERS, GUIDE_ALL = 1, 2, 3
"""Which variables try their value in the best solution first."""

ASCENDING, DESCENDING = 0, -1
"""Any other `LISTING` is where `data` has the variable's values in the order in which to try them."""

TASK, COST = 1, 2
"""Under dom/wdeg, a variable's `ROLE`. One that is the objective comes last, since the others decide it.

The starts of tasks on a shared resource come first, in order of time, until a run meets its first dead end.
That builds a schedule from left to right, which cannot fail while there is time to spare.
"""

EQUAL, AT_MOST, AT_LEAST = range(3)

NOISE = 2.0
"""How far chance may move a value's promise, which is a natural logarithm."""
SCORE_WEIGHT, SCORE_DECAY = 400.0, 0.6
"""Scores rule the first run. Then their whole range is worth this much promise, and less at each restart."""

LABELS = 64
_MOST_SIZE = 1 << 24


def is_free(store: Store, x: int) -> bool:
    """Whether it is still to be branched on. Arc consistency has checked all that have one value."""
    cells = store.cells
    return cells[x + SIZE] > 1 if cells[INFERENCE] == ARC else cells[x + ASSIGNED] == 0


def _random(cells: Cells) -> int:
    """Below 2**24, by a linear congruential generator that never overflows."""
    cells[RANDOM] = (cells[RANDOM] * 1664525 + 1013904223) & 0xFFFFFFFF
    return cells[RANDOM] >> 8


@twins.outlined
def _wins_tie(cells: Cells, tied: int) -> bool:
    """Whether the latest of so many equals is to be chosen."""
    return _random(cells) * tied < 1 << 24


@twins.outlined
def choose_order(store: Store, data: Cells) -> int:
    """The pair of tasks with least freedom for its failures, as where `data` lists it; or 0.

    A pair is its order variable, the starts of the two tasks, and the first's duration less the second's.
    """
    cells, best, least, heaviest, tied = store.cells, 0, 1, 0, 0
    pair = cells[ORDERS]
    while x := data[pair]:
        if cells[x + SIZE] > 1:
            size = cells[data[pair + 1] + SIZE] + cells[data[pair + 2] + SIZE]
            size, weight = size if size < _MOST_SIZE else _MOST_SIZE, cells[x + WEIGHT] + 1
            lead = least * weight - size * heaviest
            if lead >= 0:
                tied = 1 if lead else tied + 1
                if lead or (cells[BY_CHANCE] and _wins_tie(cells, tied)):
                    best, least, heaviest = pair, size, weight
        pair += 4
    store.spend(pair - cells[ORDERS])
    return best


def order_value(store: Store, data: Cells, pair: int, best: Cells) -> int:
    """1 to put the first task first: as in the best solution, or else if that leaves more slack."""
    cells, a, b = store.cells, data[pair + 1], data[pair + 2]
    if cells[GUIDED] >= GUIDE_ORDERS:
        return best[cells[VARIABLES] + ((pair - cells[ORDERS]) >> 2)]
    return 1 if store.max(b) - store.min(a) - data[pair + 3] >= store.max(a) - store.min(b) else 0


@twins.outlined
def choose_variable(store: Store, data: Cells) -> int:
    """The free variable with the least size for its weight, or 0.

    Variables are in *blocks*, so that a large model is not scanned at each node. A block is three cells: its
    choice, or -1 if it has none; and that one's size and weight. Any change in the block resets it to 0.
    """
    cells, best, least, heaviest, tied = store.cells, 0, 1, 0, 0
    block, first, end = cells[BLOCKS], HEADER, HEADER + RECORD * cells[VARIABLES]
    while first < end:
        last = first + RECORD * cells[BLOCK_SIZE]
        if cells[block] == 0:
            _scan(store, data, block, first, last if last < end else end)
        lead = least * cells[block + 2] - cells[block + 1] * heaviest
        if cells[block] > 0 and lead >= 0:
            if cells[VARIABLE_ORDER] == INPUT:
                return cells[block]
            tied = 1 if lead else tied + 1
            if lead or (cells[BY_CHANCE] and _wins_tie(cells, tied)):
                best, least, heaviest = cells[block], cells[block + 1], cells[block + 2]
        block, first = block + 3, last
    store.spend(block - cells[BLOCKS])
    return best


def _scan(store: Store, data: Cells, block: int, x: int, end: int) -> None:
    cells, order = store.cells, store.cells[VARIABLE_ORDER]
    best, least, heaviest, tied = -1, 1, 0, 0
    store.spend((end - x) >> 3)
    while x < end:
        if is_free(store, x):
            size, weight = cells[x + SIZE] if cells[x + SIZE] < _MOST_SIZE else _MOST_SIZE, 1
            if cells[x + ROLE] == COST:
                size = _MOST_SIZE + 1
            elif cells[x + ROLE] == TASK and not cells[FAILURES]:
                size, weight = min(cells[x + MIN] - cells[ORIGIN], _MOST_SIZE), 1 << 36
            elif order == DOM_WDEG:
                weight += 100 * _weighted_degree(store, data, x)
            elif order == MRV_DEGREE:
                size *= cells[VARIABLES]
                if best < 0 or size < least + cells[VARIABLES]:
                    size -= _degree(store, data, x)
            lead = least * weight - size * heaviest
            if lead >= 0:
                tied = 1 if lead else tied + 1
                if lead or (cells[BY_CHANCE] and _wins_tie(cells, tied)):
                    best, least, heaviest = x, size, weight
                if order == INPUT:
                    break
        x += RECORD
    cells[block], cells[block + 1], cells[block + 2] = best, least, heaviest


def _weighted_degree(store: Store, data: Cells, x: int) -> int:
    """Its constraints and their failures. A binary one counts only while its other variable is free.

    `RIVALS` lists, for each binary constraint, the other variable and the cell that counts its failures.
    """
    cells = store.cells
    total, k = cells[x + DEGREE] + cells[x + WEIGHT], cells[x + RIVALS]
    while data[k]:
        total += (cells[data[k + 1]] + 1) * is_free(store, data[k])
        k += 2
    return total


def _degree(store: Store, data: Cells, x: int) -> int:
    """Its free neighbours. `GROUPS` lists where `data` has the variables of each of its constraints."""
    cells, count = store.cells, 0
    cells[x + SEEN] = cells[VISIT] = cells[VISIT] + 1
    group = cells[x + GROUPS]
    while k := data[group]:
        while y := data[k]:
            count += (cells[y + SEEN] != cells[VISIT]) & is_free(store, y)
            cells[y + SEEN], k = cells[VISIT], k + 1
        store.spend(k - data[group])
        group += 1
    return count


class Merit:
    """How good each value of one variable looks, by offset. `worth` starts with room for `LABELS` gains."""

    def __init__(self, store: Store, worth: MutableSequence[float], scores: Sequence[float]) -> None:
        self.store, self.worth, self.scores = store, worth, scores

    def add(self, offset: int, gain: float) -> None:
        self.worth[LABELS + offset] += gain

    def gain(self, survivors: int) -> float:
        """What it is worth that a neighbour keeps so many values."""
        linear = self.store.cells[VALUE_ORDER] == LEAST_CONSTRAINING
        return float(survivors) if linear else math.log(survivors + 1e-9)

    def is_free(self, x: int) -> bool:
        return is_free(self.store, x)

    @twins.outlined
    def best(self, engine: Propagation, x: int) -> int:
        store, cells, data, worth = self.store, self.store.cells, engine.data, self.worth
        noise = (0.5 if cells[VALUE_ORDER] == LEAST_CONSTRAINING else NOISE) / (1 << 24)
        weight = SCORE_WEIGHT * (SCORE_DECAY ** float(cells[RESTARTS]) if cells[RESTARTS] else 1e6)
        scores, listing, watch = cells[x + SCORES], cells[x + LISTING], cells[x + WATCHES]
        for offset in store.offsets(x):
            worth[LABELS + offset] = weight * self.scores[scores + offset] if scores else 0.0
            if cells[BY_CHANCE]:
                worth[LABELS + offset] += noise * _random(cells)
        while data[watch]:
            if data[watch] & RATES and cells[cells[data[watch + 1] + GATE]]:
                store.spend(store.size(x))
                engine.rate(data[watch + 1], data[watch + 2], self)
            watch += 3
        best, most, first = 0, -math.inf, 0
        for offset in store.offsets(x):
            rank = data[listing + offset] if listing > 0 else offset
            if worth[LABELS + offset] > most or (worth[LABELS + offset] == most and rank < first):
                best, most, first = offset, worth[LABELS + offset], rank
        return store.base(x) + best


def first_value(store: Store, data: Cells, x: int) -> int:
    """The first of its values that is left, in the order of its `LISTING`."""
    k = store.cells[x + LISTING]
    if k <= 0:
        return store.min(x) if k == ASCENDING else store.max(x)
    while not store.contains(x, data[k]):
        k += 1
    store.spend(k - store.cells[x + LISTING])
    return data[k]
