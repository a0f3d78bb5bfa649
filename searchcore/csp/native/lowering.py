"""From a model to the arrays that the constraint kernel reads.

The function for each kind of constraint gives False if it must leave that constraint to Python.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from searchcore.csp.constraints import Agree, AllDifferent, Constraint, Linear, Predicate, Table, exact
from searchcore.csp.kernel import network as kinds
from searchcore.csp.kernel.network import UNBOUNDED, Network
from searchcore.csp.model import Model, Pool
from searchcore.csp.native.bits import Array, bit_set, by_code, packed, words_for
from searchcore.csp.native.builder import Builder, Member, Record, word_of

MOST_TABULATED = 250_000
"""A rule in Python with no more combinations than this becomes a table; a larger one is called as needed."""
MOST_SUPPORT_WORDS = 1 << 24

Scope = Sequence[int]


class Lowered(NamedTuple):
    net: Network
    start: Array
    """The words of every domain, less the values that one constraint alone rules out."""
    sources: list[Constraint]


def lowered(model: Model, look: Callable[[], None]) -> Lowered | None:
    """The model's arrays, or `None` if it plainly has no solution. `look` is called now and then.

    They are kept for the next search, unless making them ran a user's function, whose answers might change.
    """
    if "network" in model.lowered:
        return model.lowered["network"]  # type: ignore[no-any-return]
    built = Builder(model)
    if not all(built.lengths):
        return None
    for constraint, scope in zip(model.constraints, model.scopes, strict=True):
        look()
        if not scope:
            built.ran_user_code = True
            if not constraint.holds():
                return None
        elif not _LOWERINGS.get(type(constraint), _rule)(built, constraint, scope, _pools(built, scope)):
            built.emit(Record(constraint, kinds.HOSTED, list(map(Member, scope))))
    objective = -1
    if model.objective is not None:
        scope = model.scope(model.objective)
        if _linear(built, model.objective, scope, _pools(built, scope)):
            objective = len(built.records) - 1
    start = np.concatenate([np.zeros(0, np.int64), *built.start])
    result = Lowered(built.network(objective), start, [record.source for record in built.records])
    if not built.ran_user_code:
        model.lowered["network"] = result
    return result


def _pools(built: Builder, scope: Scope) -> list[Pool]:
    return [built.model.pools[v] for v in scope]


def _different(built: Builder, source: AllDifferent, scope: Scope, pools: list[Pool]) -> bool:
    if len(scope) == 1:
        return True
    space: Hashable = None
    runs = [built.once(pool, _start_of_run, pool.values) for pool in pools]
    offsets = source.offsets or [0] * len(scope)
    firsts = [run + offset for run, offset in zip(runs, offsets, strict=True) if run is not None]
    if len(firsts) == len(scope) and max(firsts) - (lowest := min(firsts)) < UNBOUNDED:
        members = [Member(v, factor=first - lowest) for v, first in zip(scope, firsts, strict=True)]
        keys = max(member.factor + built.lengths[member.variable] for member in members)
        space = None if source.offsets else lowest
    elif len(set(pools)) == 1 and not source.offsets:
        members, keys, space = list(map(Member, scope)), len(pools[0].values), pools[0]
    else:
        members, keys = _mapped_keys(built, source, scope, pools)
    # With this many keys to spare, counting them would hardly ever find one that is needed.
    if len(scope) == 2 or keys >= 2 * len(scope) + (-1 if source.offsets else 8):
        return built.emit(Record(source, kinds.DIFFERENT, members, keys))
    if max(keys, len(scope)) > 64 or members[0].code_start >= 0:
        return built.emit(Record(source, kinds.DIFFERENT_WIDE, members, keys))
    return built.emit(Record(source, kinds.DIFFERENT_WORD, members, keys, key_space=space))


def _start_of_run(values: Sequence[Any]) -> int | None:
    """The first value, if they are consecutive ints."""
    if isinstance(values, range):
        return values[0] if values.step == 1 else None
    if type(values[0]) is not int or set(map(type, values)) != {int}:
        return None
    return values[0] if values == tuple(range(values[0], values[0] + len(values))) else None


def _mapped_keys(
    built: Builder, source: AllDifferent, scope: Scope, pools: list[Pool]
) -> tuple[list[Member], int]:
    numbers: dict[Hashable, int] = {}
    sides = list(zip(pools, source.offsets or [0] * len(scope), strict=True))
    keys = {
        side: [numbers.setdefault(source.key(place, value), len(numbers)) for value in side[0].values]
        for side, place in dict(zip(sides, range(len(sides)), strict=True)).items()
    }
    starts = {}
    for side, forward in keys.items():
        backward = np.full(len(numbers), -1)
        backward[forward] = np.arange(len(forward))
        starts[side] = built.codes.add(forward), built.codes.add(backward)
    return [Member(v, *starts[side]) for v, side in zip(scope, sides, strict=True)], len(numbers)


def _agree(built: Builder, source: Agree, scope: Scope, pools: list[Pool]) -> bool:
    built.ran_user_code |= any(map(callable, source.features))
    features = [feature if isinstance(feature, int) else (id(feature),) for feature in source.features]
    names = list(zip(pools, features, strict=True))
    sides = [built.once(names[place], _feature, built, source, place, pools[place]) for place in (0, 1)]
    for v, (_, _, labelled) in zip(scope, sides, strict=True):
        built.allow(v, labelled)
    used = sides[0][1] | sides[1][1]
    rows = max(used, default=0) + 1
    if rows > 64:
        return _agree_widely(built, source, scope, [side[0] for side in sides])
    members = [
        Member(v, *built.once((name, rows), _label_supports, built, side[0], rows), built.new_residues(rows))
        for v, name, side in zip(scope, names, sides, strict=True)
    ]
    return built.emit(Record(source, kinds.AGREE, members, word_of(used)))


def _feature(built: Builder, source: Agree, place: int, pool: Pool) -> tuple[Array, set[int], Array]:
    """The code of each value's label, or -1; the codes that occur; the bit set of values that have one."""
    index, labels = source.features[place], built.labels
    letters = built.once(pool, _letters, built, pool.values)
    if letters is not None and isinstance(index, int) and -len(letters) <= index < len(letters):
        codes = letters[index]
    else:
        found = source.labels(place, pool.values)
        codes = np.array(
            [labels.setdefault(found[v], len(labels)) if v in found else -1 for v in pool.values]
        )
    return codes, set(np.bincount(codes + 1)[1:].nonzero()[0].tolist()), packed(codes >= 0)


def _letters(built: Builder, values: Sequence[Any]) -> Array | None:
    """For each index, the code of each value's letter there, if all are strings of one length."""
    if set(map(type, values)) != {str} or len(set(map(len, values))) != 1 or not values[0]:
        return None
    points = np.frombuffer("".join(values).encode("utf-32-le", "surrogatepass"), "<u4")
    table = np.bincount(points).astype(np.int32)
    for point in table.nonzero()[0].tolist():
        table[point] = built.labels.setdefault(chr(point), len(built.labels))
    return np.ascontiguousarray(table[points].reshape(len(values), -1).T)


def _label_supports(built: Builder, codes: Array, rows: int) -> tuple[int, int]:
    supports = packed(codes.astype(np.int8) == np.arange(rows, dtype=np.int8)[:, None])
    return built.codes.add(codes), built.supports.add(supports)


def _agree_widely(built: Builder, source: Agree, scope: Scope, sides: list[Array]) -> bool:
    """Too many labels for a word: a binary relation with a row for each label."""
    labels = np.unique(np.concatenate(sides))
    if len(labels) * sum(words_for(len(side)) for side in sides) > MOST_SUPPORT_WORDS:
        return False
    sides = [np.searchsorted(labels, side) for side in sides]
    members = [
        Member(v, built.codes.add(mine), built.supports.add(by_code(theirs, len(labels))))
        for v, mine, theirs in zip(scope, sides, sides[::-1], strict=True)
    ]
    return built.emit(Record(source, kinds.BINARY, members))


def _rule(built: Builder, source: Constraint, scope: Scope, pools: list[Pool]) -> bool:
    """Tabulate a rule that has no propagator of its own."""
    shape = [len(pool.values) for pool in pools]
    if type(source).prune is not Constraint.prune or math.prod(shape) > MOST_TABULATED:
        return False
    built.ran_user_code = True
    test = source.function if type(source) is Predicate else source.holds
    name = id(test if type(source) is Predicate else source), *pools
    try:
        allowed = built.once(name, _tabulated, test, pools)
    except Exception:
        return False  # the search may never ask about the values that it fails on
    columns = [allowed // math.prod(shape[place + 1 :]) % length for place, length in enumerate(shape)]
    return _relation(built, source, scope, columns, name)


def _tabulated(test: Callable[..., object], pools: list[Pool]) -> Array:
    verdicts = [bool(test(*row)) for row in product(*(pool.values for pool in pools))]
    return np.flatnonzero(verdicts)


def _table(built: Builder, source: Table, scope: Scope, pools: list[Pool]) -> bool:
    numbers = [[pool.position.get(row[place], -1) for row in source.rows] for place, pool in enumerate(pools)]
    columns = np.array(numbers, np.int64)
    return _relation(built, source, scope, list(columns[:, (columns >= 0).all(axis=0)]), id(source))


def _relation(built: Builder, source: Constraint, scope: Scope, columns: list[Array], name: Hashable) -> bool:
    """A relation that is given as a column of value numbers for each variable."""
    lengths, rows = [built.lengths[v] for v in scope], len(columns[0])
    for v, column, length in zip(scope, columns, lengths, strict=True):
        built.allow(v, bit_set(column, length))
    if len(scope) == 1 or not rows:
        return True
    if len(scope) == 2 and math.prod(lengths) <= MOST_SUPPORT_WORDS:
        starts = built.once((name, *lengths), _matrices, built, columns, lengths)
        members = [Member(v, *pair) for v, pair in zip(scope, starts, strict=True)]
        return built.emit(Record(source, kinds.BINARY, members))
    distinct = [np.unique(column, return_inverse=True) for column in columns]
    if sum(len(values) for values, _ in distinct) * words_for(rows) > MOST_SUPPORT_WORDS:
        return False
    members = []
    for v, length, (values, codes) in zip(scope, lengths, distinct, strict=True):
        code_start = built.codes.add(np.searchsorted(values, np.arange(length)))
        support_start = built.supports.add(by_code(codes, len(values)))
        members.append(Member(v, code_start, support_start, built.new_residues(len(values))))
    return built.emit(Record(source, kinds.TABLE, members, built.new_variable(rows)))


def _matrices(built: Builder, columns: list[Array], lengths: list[int]) -> list[tuple[int, int]]:
    flags = np.zeros(lengths, bool)
    flags[columns[0], columns[1]] = True
    return [
        (built.codes.add(np.arange(len(way))), built.supports.add(packed(way))) for way in (flags, flags.T)
    ]


class _Numbers(NamedTuple):
    """A pool's values, times `scale` to make them whole."""

    scale: int
    largest: int
    start: int
    is_sorted: bool


def _linear(built: Builder, source: Linear, scope: Scope, pools: list[Pool]) -> bool:
    """Scale the sum to whole numbers, if it then fits in a word."""
    sides = [side for pool in pools if (side := built.once(pool, _whole_numbers, built, pool.values))]
    if len(sides) < len(scope):
        return False
    pairs = list(zip(source.weights, sides, strict=True))
    scale = math.lcm(source.total.denominator, *(weight.denominator * side.scale for weight, side in pairs))
    terms = [(int(weight * scale) // side.scale, side) for weight, side in pairs]
    if sum(abs(factor) * side.largest for factor, side in terms) >= UNBOUNDED // 2:
        return False
    members = [Member(v, s.start, s.is_sorted, factor=f) for v, (f, s) in zip(scope, terms, strict=True)]
    total, relation = max(-UNBOUNDED, min(UNBOUNDED, int(source.total * scale))), source.relation
    low = -UNBOUNDED if "<" in relation else total + (relation == ">")
    high = UNBOUNDED if ">" in relation else total - (relation == "<")
    return built.emit(
        Record(source, kinds.UNEQUAL if relation == "!=" else kinds.LINEAR, members, 0, low, high)
    )


def _whole_numbers(built: Builder, values: Sequence[Any]) -> _Numbers | None:
    scale = 1
    if not isinstance(values, range):
        ratios = list(map(exact, values))
        scale = math.lcm(*(ratio.denominator for ratio in ratios))
        values = [int(ratio * scale) for ratio in ratios]
    ends = (values[0], values[-1]) if isinstance(values, range) else values
    if (largest := max(1, *map(abs, ends))) >= UNBOUNDED // 2:
        return None
    if isinstance(values, range) and len(values) > 1:
        numbers = values[0] + values.step * np.arange(len(values), dtype=np.int64)
    else:
        numbers = np.array(values, np.int64)
    steps = np.diff(numbers)
    return _Numbers(scale, largest, built.numbers.add(numbers), bool((steps > 0).all() or (steps < 0).all()))


_LOWERINGS: dict[type, Callable[..., bool]] = {
    AllDifferent: _different,
    Agree: _agree,
    Table: _table,
    Linear: _linear,
}
