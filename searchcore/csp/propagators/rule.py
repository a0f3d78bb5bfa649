"""A constraint that has only `holds`. Its combinations are tried, unless they are few enough for a table."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from itertools import compress, islice, product
from operator import itemgetter
from time import perf_counter
from typing import Any, ClassVar

import attrs

from searchcore.csp import twins
from searchcore.csp.arguments import capped_product
from searchcore.csp.builder import Builder
from searchcore.csp.constraints import Constraint, Predicate
from searchcore.csp.pools import Pool
from searchcore.csp.propagators import Ints, Propagator, table
from searchcore.csp.store import REDUCED, Store

__unchecked__ = True

MOST_TABULATED = 250_000
_MOST_TRIED, _MOST_PAIRS_TRIED = 1_000, 250_000
_MOST_SHAVED = 100_000


@attrs.define
class Rule(Propagator):
    variables: Ints
    constraint: Any
    values: Any
    slow: ClassVar[bool] = True

    def propagate(self, store: Store) -> None:
        variables, unfixed, combinations = self.variables, 0, 1
        for x in variables:
            unfixed += store.size(x) > 1
            combinations = min(combinations * min(store.size(x), 1 << 30), 1 << 30)
        if unfixed > 1 and combinations > (_MOST_PAIRS_TRIED if unfixed == 2 else _MOST_TRIED):
            return
        for place in range(len(variables)):
            x = variables[place]
            if store.size(x) == 1 and (unfixed or place):
                continue
            code, shaved = store.min(x), 0
            while code <= store.max(x) and shaved < _MOST_SHAVED and not store.failed():
                if not self._is_supported(store, place, code):
                    store.remove(x, code)
                    shaved += not store.has_holes(x)
                elif not store.has_holes(x):
                    break  # it could lose no value beyond this one
                code = store.after(x, code)

    def _is_supported(self, store: Store, place: int, code: int) -> bool:
        variables = self.variables
        row = store.scratch(0, len(variables))
        for i in range(len(variables)):
            row[i] = code if i == place else store.min(variables[i])
        while not twins.holds_at(self.constraint, self.values, row):
            store.toil(len(variables))
            i = 0
            while i < len(variables) and (i == place or row[i] == store.max(variables[i])):
                row[i] = code if i == place else store.min(variables[i])
                i += 1
            if i == len(variables):
                return False
            row[i] = store.after(variables[i], row[i])
        store.spend(len(variables))
        return True


def post(builder: Builder, constraint: Constraint) -> None:
    variables = builder.variables(constraint.variables)
    builder.prefer_holes(variables)
    if builder.may_tabulate:
        builder.ran_user_code = True
        name, columns = _tabulated(builder, constraint, variables)
        if columns is not None:
            table.post_columns(builder, constraint, columns, name)
            return
    builder.need_scratch(len(variables))
    builder.post(Rule(variables, constraint, builder.values_by_code(variables)), variables, REDUCED)


def post_rating(builder: Builder, constraint: Constraint) -> None:
    """Let a binary constraint whose propagators cannot rate values have its say in the value order."""
    if constraint._posted_by not in ("agree", "distinct", "table", "rule") and builder.may_tabulate:
        variables = builder.variables(constraint.variables)
        name, columns = _tabulated(builder, constraint, variables)
        if columns is not None:
            builder.ran_user_code = True
            table.post_pair(builder, variables, columns, name, 0)


def _tabulated(
    builder: Builder, constraint: Constraint, variables: Ints
) -> tuple[Hashable, table.Columns | None]:
    sides = tuple((builder.pools[x], builder.narrowed.get(x)) for x in builder.watched(variables))
    sizes = [len(pool.values if domain is None else domain) for pool, domain in sides]
    if max(capped_product(sizes, MOST_TABULATED), *[len(pool.span) for pool, _ in sides]) > MOST_TABULATED:
        return None, None
    test = constraint.function if type(constraint) is Predicate else constraint.holds
    name = id(test if type(constraint) is Predicate else constraint), sides
    return name, builder.once(name, _allowed, builder, test, sides)


def _allowed(
    builder: Builder, test: Callable[..., object], sides: Sequence[tuple[Pool, Any]]
) -> table.Columns | None:
    values = [pool.values if kept is None else pool.ordered(kept) for pool, kept in sides]
    offsets = [
        [pool.codes[pool.position[value]] - pool.span.start for value in builder.watched(own)]
        for (pool, _), own in zip(sides, values, strict=True)
    ]
    rows, verdicts, chunk = product(*values), list[bool](), 16
    while True:
        builder.look()
        started = perf_counter()
        try:
            more = [bool(test(*row)) for row in islice(rows, chunk)]
        except Exception:
            return None  # the search may never ask about the values that it fails on
        if not more:
            allowed = list(builder.watched(compress(product(*offsets), verdicts)))
            return [list(map(itemgetter(place), allowed)) for place in builder.watched(range(len(sides)))]
        verdicts += more
        chunk = min(2 * chunk, 4096) if perf_counter() - started < 0.005 else max(chunk // 2, 1)
