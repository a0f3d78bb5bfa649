"""Some variables' values are a row of a table: domain consistency, by the Compact-Table algorithm."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Hashable, Sequence
from itertools import accumulate, compress, count
from typing import Any, ClassVar

import attrs

from searchcore.csp.bit_sets import matrix, words_for
from searchcore.csp.branching import Merit
from searchcore.csp.builder import Builder
from searchcore.csp.constraints import Constraint, Table
from searchcore.csp.pools import Pool
from searchcore.csp.propagators import Ints, Propagator, Words
from searchcore.csp.propagators.supports import (
    MOST_WORDS,
    keep_supported,
    meets,
    post_direction,
    rate_supports,
)
from searchcore.csp.store import REDUCED, Store

__unchecked__ = True

Columns = Sequence[Sequence[int]]


@attrs.define
class CompactTable(Propagator):
    """The hidden variable `live` has the rows that are left. Each value has a bit set of its rows.

    For a variable's offset, that is the one numbered `sets[firsts[place] + offset]`. Set 0 is empty.
    """

    variables: Ints
    live: int
    firsts: Ints
    sets: Ints
    width: int
    words: Words
    sizes: int
    residues: int
    idempotent: ClassVar[bool] = True

    def propagate(self, store: Store) -> None:
        """Strike the rows that have lost a value, and then the values that have lost all their rows."""
        for place in range(len(self.variables)):
            x = self.variables[place]
            if store.get(self.sizes + 2 * place) != store.size(x):
                keep_supported(store, x, self.live, self.sets, self.firsts[place], self.width, self.words)
        for place in range(0 if store.failed() else len(self.variables)):
            x = self.variables[place]
            store.spend(store.size(x))
            for offset in store.offsets(x):
                number = self.sets[self.firsts[place] + offset]
                if not meets(store, self.live, self.words, number * self.width, self.residues + number):
                    store.remove(x, store.base(x) + offset)
            if store.get(self.sizes + 2 * place) != store.size(x):
                store.set(self.sizes + 2 * place, store.size(x))

    def rate(self, store: Store, place: int, merit: Merit) -> None:
        x = self.variables[place]
        rate_supports(store, x, self.live, self.sets, self.firsts[place], self.width, self.words, merit)


def post(builder: Builder, constraint: Table) -> None:
    variables = builder.variables(constraint.variables)
    builder.need_holes(variables)
    pools = tuple(builder.pools[x] for x in variables)
    name = pools, id(constraint)
    post_columns(builder, constraint, builder.once(name, _columns, builder, pools, constraint.rows), name)


def _columns(builder: Builder, pools: Sequence[Pool], rows: Collection[Sequence[Any]]) -> Columns:
    """The offsets of the rows that have only values of the pools."""
    codes: list[list[Any]] = [
        [pool.code(row[place]) for row in builder.watched(rows)]
        for place, pool in enumerate(builder.watched(pools))
    ]
    is_whole = [None not in row for row in builder.watched(zip(*codes, strict=True))]
    return [
        array("q", [code - pool.span.start for code in builder.watched(compress(column, is_whole))])
        for pool, column in zip(pools, codes, strict=True)
    ]


def post_columns(builder: Builder, constraint: Constraint, columns: Columns, name: Hashable) -> None:
    """A relation that is given as a column of offsets for each variable. Those of one `name` are alike."""
    variables = builder.variables(constraint.variables)
    spans, rows = [builder.pools[x].span for x in variables], len(columns[0])
    if len(variables) == 1 or not rows:
        builder.restrict(variables[0], [spans[0][offset] for offset in columns[0]])
    elif len(variables) == 2 and len(spans[0]) * len(spans[1]) <= MOST_WORDS:
        post_pair(builder, variables, columns, name, REDUCED)
    elif made := builder.once(name, _sets, builder, columns, spans):
        firsts, sets, words = made
        live, width = builder.new_variable(0, rows - 1), words_for(rows)
        builder.need_holes([*variables, live])
        sizes, residues = builder.reversible(len(variables)), builder.allocate(len(words) // width)
        builder.post(
            CompactTable(variables, live, firsts, sets, width, words, sizes, residues), variables, REDUCED
        )
    else:
        builder.propagators("hosted").post(builder, constraint)


def post_pair(builder: Builder, variables: Ints, columns: Columns, name: Hashable, events: int) -> None:
    for way in 1, -1:
        (x, y), pairs = variables[::way], zip(*columns[::way], strict=True)
        rows, size = len(builder.pools[x].span), len(builder.pools[y].span)
        words = builder.once((name, way), matrix, builder.watched(pairs), rows, size)
        post_direction(builder, x, y, builder.once(rows, range, rows), words, events)


def _sets(builder: Builder, columns: Columns, spans: Sequence[range]) -> tuple[Ints, Ints, Words] | None:
    distinct, rows = [dict.fromkeys(builder.watched(column)) for column in columns], len(columns[0])
    if sum(map(len, distinct)) * words_for(rows) > MOST_WORDS:
        return None
    firsts, words = [0, *accumulate(map(len, spans))], matrix((), 1, rows)
    sets = array("q", [0]) * firsts[-1]
    for first, column, offsets in zip(firsts, columns, distinct, strict=False):
        builder.look(8 * len(offsets) * words_for(rows))
        numbers = {offset: k for k, offset in enumerate(offsets)}
        for offset, k in builder.watched(numbers.items()):
            sets[first + offset] = len(words) // words_for(rows) + k
        words += matrix(builder.watched(zip(map(numbers.__getitem__, column), count())), len(numbers), rows)
    return firsts, sets, words
