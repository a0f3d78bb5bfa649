"""A model made ready for searching: the store as it is at the start, and the lists that never change."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import chain
from operator import or_
from typing import Any

from searchcore.csp import branching as b
from searchcore.csp import propagation as p
from searchcore.csp import store as s
from searchcore.csp import walk as w
from searchcore.csp.bit_sets import bit_set, full, words_for, zeros
from searchcore.csp.builder import MOST_WORTH_BITS, Builder
from searchcore.csp.constraints import Constraint, Domain
from searchcore.csp.looks import Look, watched
from searchcore.csp.model import INFERENCES, VALUE_ORDERS, VARIABLE_ORDERS, Model, Settings
from searchcore.csp.objective import Objective, post_objective
from searchcore.csp.pools import MOST_VALUES, Pool, Span, domain_of, ends_of

_ONE_BLOCK = 256
_KEPT = 16


def network_of(
    model: Model,
    settings: Settings,
    narrowed: Mapping[int, Domain],
    sense: int,
    look: Look,
    may_tabulate: bool = True,
) -> Network:
    """`sense` is 1 to minimise the objective, -1 to maximise it, and 0 to leave it out."""
    given = watched(narrowed.items(), look)
    holed = frozenset([v for v, left in given if len(left) > 1 and _needs_holes(model.pools[v], left)])
    key = settings.inference, settings.variable_order, settings.value_order, sense, holed, may_tabulate
    if (network := model.lowered.get(key)) is None:
        builder = Builder(model, settings, narrowed, look)
        builder.may_tabulate = may_tabulate
        builder.holed.update(b.HEADER + s.RECORD * v for v in watched(holed, look))
        network = Network(builder, sense)
        if not builder.ran_user_code and len(model.lowered) < _KEPT:
            model.lowered[key] = network
    return network


def _needs_holes(pool: Pool, domain: Domain) -> bool:
    if isinstance(domain, Span) or not _may_be_bounds(pool):
        return False
    return abs(pool.position[max(domain)] - pool.position[min(domain)]) >= len(domain)


def _may_be_bounds(pool: Pool) -> bool:
    return isinstance(pool.values, range) and len(pool.values) > 64 and len(pool.span) == len(pool.values)


class Network:
    """Searches share one, and each copies its `cells`."""

    def __init__(self, builder: Builder, sense: int) -> None:
        model, settings = builder.model, builder.settings
        self.declared = range(b.HEADER, builder.size, s.RECORD)
        self.objective: Objective | None = None
        self._rated = settings.value_order not in ("input", "split")
        _post_all(builder, self._rated)
        if sense and model.objective is not None and all(pool.values for pool in model.pools):
            self.objective = post_objective(builder, model.objective, sense)
        self.pools, self.orders, self._viewed = builder.pools, builder.orders, builder.viewed
        self.shown = [*self.declared, *(order[0] for order in self.orders)]
        """The variables of a solution as it is written down."""
        self.propagators: dict[int, Any] = {
            each.record: each.propagator for each in builder.watched(builder.posted)
        }
        self.sources = {each.record: each.source for each in builder.watched(builder.posted)}
        self.data, self.scores = array("q", [0]), array("d", [0.0])
        self.packed: dict[Any, Any] = {}
        """The propagators as each kernel reads them."""

        self.cells = zeros("q", builder.size)
        for start, contents in builder.watched(builder.contents):
            items = array("q", contents)
            self.cells[start : start + len(items)] = items
        self._lay_out_variables(builder)
        self._lay_out_propagators(builder)
        self._lay_out_search(builder)

    def _listed(self, items: Iterable[int]) -> int:
        """Add a list to `data`, with a 0 after it. Gives where it starts."""
        start = len(self.data)
        self.data.extend(items)
        self.data.append(0)
        return start

    def _allocate(self, count: int) -> int:
        self.cells.frombytes(bytes(8 * count))
        return len(self.cells) - count

    def _lay_out_variables(self, builder: Builder) -> None:
        cells, self.widest = self.cells, 1
        for queue in (s.CHANGED, p.QUICK, p.SLOW):
            cells[queue + 1] = queue
        store, is_arc, small = s.Store(cells, cells, cells), builder.is_arc, dict[Pool, "array[int]"]()
        for x, pool in builder.watched(self.pools.items()):
            width, record = 1, small.get(pool)
            if record is None:
                plain = _may_be_bounds(pool) and x not in builder.holed
                if plain and self._rated and x in self.declared:
                    plain = len(pool.span) > (MOST_VALUES if pool.scoring else MOST_WORTH_BITS)
                width = 0 if plain else words_for(len(pool.span) or 1)
                if width > 1:
                    builder.look(48 * width)
                record, words = builder.once((pool, width), _fresh, pool, width, builder.look)
                if width == 1:
                    small[pool] = record
            cells[x : x + s.RECORD] = record
            cells[x + s.FIRST] = x + s.WORD
            if width > 1:
                cells[x + s.FIRST], self.widest = len(cells), max(self.widest, width)
                cells.frombytes(words)
                builder.room += width * s.ROOM_OF_A_CELL
            if watches := builder.watches.get(x):
                cells[x + s.WATCHES] = self._listed(watches)
                if is_arc or x not in self.declared:
                    cells[x + s.LISTENS] = reduce(or_, watches[::3])
                    store.wake(x)

    def _lay_out_propagators(self, builder: Builder) -> None:
        """Failures are counted for each variable of a constraint, but in one cell for a binary one."""
        cells, order = self.cells, builder.settings.variable_order
        store, posted = s.Store(cells, cells, cells), builder.watched(builder.posted)
        blames: dict[int, int] = {}
        lists: dict[int, list[int]] = {}
        tallies = [x + s.WEIGHT for x in self.shown] * (order == "dom_wdeg")
        for number, (record, propagator, gate, source, scope, own) in enumerate(posted):
            if id(source) not in blames:
                blames[id(source)] = self._weigh(builder, scope, lists, tallies)
            queue = p.SLOW if propagator.slow else p.QUICK
            blame = blames[id(source)] if own is None else self._listed([own + s.WEIGHT])
            cells[record + p.NUMBER : record + p.PROPAGATOR_RECORD] = array(
                "q", (number, gate, queue, record * propagator.idempotent, blame)
            )
            at_once = builder.is_arc or len(source.variables) < 2 or source is builder.model.objective
            if propagator.propagate and gate == s.OPEN and at_once:
                cells[record + p.QUEUED] = 1
                store.append(queue, record)
        for x, items in builder.watched(lists.items()):
            cells[x + (s.RIVALS if order == "dom_wdeg" else s.GROUPS)] = self._listed(items)
        cells[w.TALLIES] = self._listed(tallies)

    def _weigh(
        self, builder: Builder, scope: list[int], lists: dict[int, list[int]], tallies: list[int]
    ) -> int:
        order = builder.settings.variable_order
        if order == "mrv_degree":
            group = self._listed(scope)
            for x in builder.watched(scope):
                lists.setdefault(x, []).append(group)
        if order != "dom_wdeg" or len(scope) < 2:
            return 0
        if len(scope) == 2:
            tallies.append(cell := self._allocate(1))
            for x, y in scope, scope[::-1]:
                lists.setdefault(x, []).extend((y, cell))
            return self._listed([cell])
        for x in builder.watched(scope):
            self.cells[x + s.DEGREE] += 1
        return self._listed([x + s.WEIGHT for x in scope])

    def _lay_out_search(self, builder: Builder) -> None:
        cells, settings, count = self.cells, builder.settings, len(self.declared)
        size = _ONE_BLOCK if count <= _ONE_BLOCK else max(16, round(count**0.5 / 3))
        cells[s.OPEN], cells[p.SCAN], cells[b.VARIABLES], cells[b.BLOCK_SIZE] = 1, builder.scan, count, size
        cells[s.MASK] = self._allocate(self.widest)
        cells[s.SCRATCH] = self._allocate(builder.scratch)
        cells[b.BLOCKS] = self._allocate(3 * (count // size + 1))
        cells[b.ORDERS] = self._listed(chain.from_iterable(self.orders))
        cells[b.INFERENCE] = INFERENCES.index(settings.inference)
        cells[b.VARIABLE_ORDER] = VARIABLE_ORDERS.index(settings.variable_order)
        cells[b.VALUE_ORDER] = VALUE_ORDERS.index(settings.value_order)
        cells[w.ROOM] = (
            builder.room + len(self.pools) * (s.ROOM_OF_A_VARIABLE + s.ROOM_OF_A_CELL) + w.DECISION
        )
        cells[w.OBJECTIVE] = self.objective.x if self.objective else 0
        signs = self.objective.signs if self.objective and not self._rated else {}
        for number, x in enumerate(builder.watched(self.declared)):
            pool, sign = self.pools[x], signs.get(x, 0)
            cells[x + s.BLOCK] = cells[b.BLOCKS] + 3 * (number // size)
            cells[x + s.LISTING] = builder.once((pool, sign), self._listing, pool, sign)
            if settings.value_order == "score" and cells[x + s.WIDTH]:
                cells[x + s.SCORES] = builder.once(pool, self._scores, pool, builder.look)
        if settings.variable_order == "dom_wdeg":
            cells[b.ORIGIN] = min((cells[x + s.MIN] for x in builder.watched(builder.tasks)), default=0)
            for x in builder.watched(builder.tasks):
                cells[x + s.ROLE] = b.TASK
            if self.objective:
                cells[self.objective.x + s.ROLE] = b.COST
        self.longest = 64 * self.widest * self._rated

    def _listing(self, pool: Pool, sign: int) -> int:
        """Under an objective, the better values come first. `Merit` wants each offset's position instead."""
        codes = pool.codes
        if sign and not pool.own_range and not isinstance(pool.values, range):
            codes = sorted(codes, key=pool.values.__getitem__, reverse=sign < 0)
        elif sign:
            falling = not pool.own_range and pool.values[0] > pool.values[-1]
            return b.DESCENDING if (sign < 0) != falling else b.ASCENDING
        if codes is pool.span:
            return b.ASCENDING
        if isinstance(codes, range) and (not self._rated or len(codes) > MOST_WORTH_BITS):
            return b.ASCENDING if codes.step > 0 else b.DESCENDING
        return self._listed(pool.spread(range(len(codes)), 0) if self._rated else codes)

    def _scores(self, pool: Pool, look: Look) -> int:
        """Scores from 0 to 1."""
        if not (scores := pool.scores(look)):
            return 0
        start, least = len(self.scores), min(scores)
        spread = max(scores) - least or 1
        self.scores.extend((score - least) / spread for score in watched(pool.spread(scores, least), look))
        return start

    # Between the store and sets of values

    def number(self, x: int) -> int:
        """The number of the declared variable that this one is, or stands for."""
        return self.declared.index(self._viewed.get(x, x))

    def give(self, store: s.Store, x: int, domain: Domain) -> None:
        """`narrow`, on a new store. There every variable is awake already, and nothing need be saved."""
        cells, pool = store.cells, self.pools[x]
        if len(domain) != 1 or cells[x + s.WIDTH] != 1:
            self.narrow(store, x, domain)
            return
        (value,) = domain
        code = value if pool.own_range else pool.position[value]
        cells[x + s.MIN], cells[x + s.MAX], cells[x + s.SIZE] = code, code, 1
        store.bits[x + s.WORD] = 1 << (code - cells[x + s.BASE])

    def narrow(self, store: s.Store, x: int, domain: Domain) -> None:
        """Leave a variable only these of its values."""
        pool = self.pools[x]
        values = ends_of(domain)
        codes = list(values if pool.own_range else map(pool.position.__getitem__, values))
        if not codes:
            store.fail()
        elif len(codes) == 1 or isinstance(domain, Span) or not store.has_holes(x):
            store.keep_between(x, min(codes), max(codes))
        else:
            base = pool.span.start
            words = bit_set([code - base for code in codes] if base else codes, len(pool.span))
            store.bits[store.mask() : store.mask() + len(words)] = words  # type: ignore[index,assignment]
            store.narrow(x)

    def domain(self, store: s.Store, x: int) -> Domain:
        pool = self.pools[x]
        low, high = store.min(x) - pool.span.start, store.max(x) - pool.span.start
        if store.size(x) == len(pool.values):
            return pool.everything
        if store.size(x) == high - low + 1:
            return domain_of(pool.by_offset[low : high + 1])
        return frozenset(map(pool.by_offset.__getitem__, store.offsets(x)))

    def values(self, codes: Sequence[int]) -> list[Any]:
        """A solution's value for each declared variable."""
        pairs = zip(self.pools.values(), codes[: len(self.declared)], strict=False)
        return [code if pool.own_range else pool.values[code] for pool, code in pairs]


def _post_all(builder: Builder, rated: bool) -> None:
    model = builder.model
    if not all(pool.values for pool in model.pools):
        builder.begin(_Impossible(()), ())
        builder.fail()
        return
    for constraint, scope in zip(model.constraints, model.scopes, strict=True):
        builder.look()
        builder.begin(constraint, scope)
        if builder.settings.inference == "none" and len(constraint.variables) > 1:
            builder.propagators("gate").post_check(builder, constraint)
        else:
            builder.add(constraint)
        if rated and len(constraint.variables) == 2:
            builder.propagators("rule").post_rating(builder, constraint)


class _Impossible(Constraint):
    """It stands for a variable that has no values."""

    def holds(self, *values: Any) -> bool:
        return False


def _fresh(pool: Pool, width: int, look: Look) -> tuple[array[int], bytes]:
    """The record of a variable that has all its values; and a wide one's words, live list and stamps."""
    record, span = zeros("q", s.RECORD), pool.span or range(1)
    record[s.MIN], record[s.MAX], record[s.SIZE] = span[0], span[-1], len(pool.values) or 1
    record[s.BASE], record[s.WIDTH], record[s.WORD] = span[0], width, width
    if not width:
        return record, b""
    gapless = len(span) == record[s.SIZE]
    offsets = (code - span.start for code in watched(pool.codes, look))
    words = full(len(span)) if gapless else bit_set(offsets, len(span))
    if width == 1:
        record[s.WORD] = array("q", words.tobytes())[0]
    return record, words.tobytes() + array("q", range(width)).tobytes() + bytes(8 * width)
