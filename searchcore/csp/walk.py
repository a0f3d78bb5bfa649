"""The one search loop for models: propagate, branch, and on a dead end refute the last decision.

All its state is in the store's cells and on the trail. So it can return at any time and be called again, on
either back end, and both visit the same nodes.
"""

from __future__ import annotations

from collections.abc import Iterator

from searchcore.csp import branching, twins
from searchcore.csp.branching import (
    ARC,
    AT_LEAST,
    AT_MOST,
    BRANCHING_CELLS,
    BY_CHANCE,
    DESCENDING,
    EQUAL,
    FAILURES,
    GUIDE_ALL,
    GUIDED,
    HEADER,
    INFERENCE,
    INPUT,
    ORDERS,
    RANDOM,
    RESTARTS,
    SPLIT,
    VALUE_ORDER,
    VARIABLES,
    Merit,
)
from searchcore.csp.propagation import Propagation, forget
from searchcore.csp.store import ASSIGNED, BLOCK, FAILED, LEVEL, LISTING, RECORD, TOP, Store
from searchcore.csp.twins import Cells

__unchecked__ = True

EXHAUSTED, FOUND, GAVE_UP, STOPPED, FULL = range(5)
"""Why the loop returned. `FULL` asks for a longer trail."""

EXPANDED, GENERATED, STORED, PRUNED, COUNT = range(BRANCHING_CELLS, BRANCHING_CELLS + 5)
MOST_NODES, MOST_PRUNED, WANTED, ENOUGH_NODES = range(COUNT + 1, COUNT + 5)
"""When to return. Past `ENOUGH_NODES`, that is as soon as any solution has been written down."""
MARK, FLOOR, ROOM, PATIENCE, FIRST_PATIENCE, SEED = range(ENOUGH_NODES + 1, ENOUGH_NODES + 7)
"""Where the trail has the last decision; the level not to go back past; and the most that a level saves."""
OBJECTIVE, LIMIT, BOUND, GUIDE = range(SEED + 1, SEED + 5)
"""The variable to minimise, or 0; the most that it may be; its least at the root; and what `GUIDED` becomes
after a solution, which is 0 unless each must beat the last."""
OUT, OUT_END, STRIDE, ROW, ROWS, PHASE, TALLIES = range(GUIDE + 1, GUIDE + 8)
"""Where in `out` to write a solution; the rows of givens; and where `data` lists the counts of failures."""

UNDER_WAY, FRESH, GIVING = range(3)
SOLVED = 2
"""As `FAILED`: the node is closed, but not as a dead end."""
NEVER = 1 << 62
FREE = -NEVER
"""Among givens, a variable that has none."""
PATIENCE_UNIT = 1 << 10
DECISION = 4
"""The trail has each decision as the `MARK` before it, a variable, a relation and a value."""


def solve(walk: Walk) -> int:
    """Search on from where it left off; in a batch, through each row of givens."""
    while True:
        walk.begin()
        outcome = _backtracking(walk)
        if outcome > FOUND or not walk.next_row():
            return outcome


def _backtracking(walk: Walk) -> int:
    cells = walk.store.cells
    while walk.engine.propagate():
        if not cells[FAILED]:
            if cells[TOP] + cells[ROOM] > len(walk.store.trail):
                return FULL
            if cells[EXPANDED] >= cells[ENOUGH_NODES] and cells[OUT]:
                return FOUND
            if walk.take_givens():
                continue
            x, pair = walk.choose()
            if x:
                if cells[EXPANDED] >= cells[MOST_NODES]:
                    return STOPPED
                walk.branch(x, pair)
                continue
            walk.accept()
            if cells[COUNT] >= cells[WANTED]:
                return FOUND
        if not walk.retreat():
            return EXHAUSTED
        if cells[PRUNED] >= cells[MOST_PRUNED]:
            return GAVE_UP
    return STOPPED


class Walk:
    """`out` gets solutions, and a row of `givens` is like one: the declared variables, then the orders."""

    def __init__(self, engine: Propagation, merit: Merit, out: Cells, givens: Cells) -> None:
        self.engine, self.store, self.merit, self.out, self.givens = engine, engine.store, merit, out, givens

    def choose(self) -> tuple[int, int]:
        """The variable to branch on, or 0 at a solution; and its pair of tasks, if it is their order."""
        store, data = self.store, self.engine.data
        pair = branching.choose_order(store, data) if data[store.cells[ORDERS]] else 0
        return data[pair] if pair else branching.choose_variable(store, data), pair

    def branch(self, x: int, pair: int) -> None:
        store, cells, data = self.store, self.store.cells, self.engine.data
        relation, order, guide = EQUAL, cells[VALUE_ORDER], FREE
        if cells[GUIDED] == GUIDE_ALL and not pair:
            guide = self.out[(x - HEADER) // RECORD]
        if pair:
            value = branching.order_value(store, data, pair, self.out)
        elif store.contains(x, guide):
            value = guide
            if not store.has_holes(x) and store.min(x) < guide < store.max(x):
                relation = AT_MOST
        elif order == SPLIT and store.size(x) > 2:
            relation = AT_LEAST if cells[x + LISTING] == DESCENDING else AT_MOST
            value = ((store.min(x) + store.max(x)) >> 1) + (relation == AT_LEAST)
        elif order in (INPUT, SPLIT) or not store.has_holes(x):
            value = branching.first_value(store, data, x)
        else:
            value = self.merit.best(self.engine, x)
        cells[EXPANDED] += 1
        self.decide(x, relation, value)
        depth = cells[LEVEL] - cells[FLOOR]
        cells[STORED] = depth if depth > cells[STORED] else cells[STORED]

    def decide(self, x: int, relation: int, value: int) -> None:
        store, cells = self.store, self.store.cells
        _push(store, x, relation, value)
        cells[GENERATED] += 1
        store.keep_between(
            x, FREE if relation == AT_MOST else value, NEVER if relation == AT_LEAST else value
        )
        if relation == EQUAL and cells[INFERENCE] != ARC:
            self.assign(x)

    def assign(self, x: int) -> None:
        """Short of arc consistency, a declared variable is followed only now."""
        self.store.set(x + ASSIGNED, 1)
        self.store.cells[self.store.cells[x + BLOCK]] = 0
        self.store.wake(x)

    def accept(self) -> None:
        store, cells = self.store, self.store.cells
        cells[COUNT] += 1
        cells[FAILED] = SOLVED
        if cells[OUT] < cells[OUT_END]:
            k = cells[OUT]
            for x in self._shown():
                self.out[k], k = store.min(x), k + 1
            cells[OUT] += cells[STRIDE]
        if cells[GUIDE]:
            cells[LIMIT], cells[GUIDED] = store.min(cells[OBJECTIVE]) - 1, cells[GUIDE]
        else:
            cells[PATIENCE] = NEVER  # a restart would find this solution again

    def retreat(self) -> bool:
        """Leave a closed node for the next one, if there is any."""
        store, cells = self.store, self.store.cells
        if cells[FAILED] != SOLVED:
            cells[PRUNED] += 1
            cells[FAILURES] += PATIENCE_UNIT
        if cells[LEVEL] == cells[FLOOR]:
            return False
        if cells[FAILURES] > cells[PATIENCE] and cells[LEVEL] > cells[FLOOR] + 1:
            self.rewind(cells[FLOOR])
            cells[FAILURES], cells[BY_CHANCE] = 0, 1
            cells[PATIENCE] += cells[PATIENCE] // 10
            cells[RESTARTS] += 1
        else:
            self.rewind(cells[LEVEL] - 1)
            self.refute(store.trail[cells[TOP] + 1], store.trail[cells[TOP] + 2], store.trail[cells[TOP] + 3])
        self.demand_better()
        return True

    def rewind(self, level: int) -> None:
        rewind(self.store, level)

    def refute(self, x: int, relation: int, value: int) -> None:
        store = self.store
        store.cells[GENERATED] += 1
        if relation == EQUAL:
            store.remove(x, value)
        else:
            store.keep_between(
                x, value + 1 if relation == AT_MOST else FREE, NEVER if relation == AT_MOST else value - 1
            )

    def demand_better(self) -> None:
        if self.store.cells[OBJECTIVE]:
            self.store.remove_above(self.store.cells[OBJECTIVE], self.store.cells[LIMIT])

    # Givens are fixed at level 1, so that the root is propagated once for any number of them.

    def begin(self) -> None:
        cells = self.store.cells
        if cells[PHASE] == FRESH:
            if cells[LEVEL]:
                rewind(self.store, 0)
            cells[PHASE], cells[FLOOR], cells[FAILURES], cells[PATIENCE] = GIVING, 0, 0, cells[FIRST_PATIENCE]

    def take_givens(self) -> bool:
        store, cells = self.store, self.store.cells
        if cells[LEVEL]:
            return False
        if cells[OBJECTIVE]:
            cells[BOUND] = store.min(cells[OBJECTIVE])
        if cells[PHASE] != GIVING:
            return False
        _push(store, 0, EQUAL, 0)
        cells[PHASE], cells[FLOOR], k = UNDER_WAY, 1, cells[ROW] * cells[STRIDE]
        for x in self._shown():
            if self.givens[k] != FREE:
                store.fix(x, self.givens[k])
            k += 1
        self.demand_better()
        return True

    def next_row(self) -> bool:
        """In a batch, a row of `out` ends with its count and its nodes. The next starts as the first did."""
        cells, data = self.store.cells, self.engine.data
        if not cells[ROWS]:
            return False
        cells[ROW] += 1
        end = cells[ROW] * cells[STRIDE]
        self.out[end - 2], self.out[end - 1] = cells[COUNT], cells[EXPANDED]
        cells[OUT], cells[OUT_END], cells[PHASE] = end, end + 1, FRESH
        cells[COUNT] = cells[EXPANDED] = cells[GENERATED] = cells[STORED] = cells[PRUNED] = cells[
            RESTARTS
        ] = 0
        cells[RANDOM], cells[BY_CHANCE], k = cells[SEED], 1 if cells[SEED] else 0, cells[TALLIES]
        while data[k]:
            cells[data[k]], k = 0, k + 1
        return cells[ROW] < cells[ROWS]

    def _shown(self) -> Iterator[int]:
        cells, data = self.store.cells, self.engine.data
        x, end, pair = HEADER, HEADER + RECORD * cells[VARIABLES], cells[ORDERS]
        self.store.spend(cells[VARIABLES])
        while x < end or data[pair]:
            yield x if x < end else data[pair]
            x, pair = x + RECORD, pair if x < end else pair + 4


def _push(store: Store, x: int, relation: int, value: int) -> None:
    cells, trail, top = store.cells, store.trail, store.cells[TOP]
    trail[top], trail[top + 1], trail[top + 2], trail[top + 3] = cells[MARK], x, relation, value
    cells[MARK] = cells[TOP] = top + DECISION
    cells[LEVEL] += 1


@twins.outlined
def rewind(store: Store, level: int) -> None:
    """Go back to a level. The decision that left it is then just past the top of the trail."""
    cells = store.cells
    forget(store)
    while cells[LEVEL] > level:
        store.undo(cells[MARK])
        cells[TOP] -= DECISION
        cells[MARK] = store.trail[cells[TOP]]
        cells[LEVEL] -= 1
