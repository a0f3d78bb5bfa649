"""From a model to the arrays that the constraint kernel reads."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate, product
from typing import Any, NamedTuple

import numpy as np

from searchcore.csp.constraints import Agree, AllDifferent, Constraint, Linear, Predicate, Table, exact
from searchcore.csp.model import Model, Pool
from searchcore.native.drivers.csp.bits import Array, Heap, bit_set, by_code, packed, words_for
from searchcore.native.kernels.csp import network as kinds
from searchcore.native.kernels.csp.network import UNBOUNDED, Network

MOST_TABULATED = 250_000
"""A rule in Python with no more combinations than this becomes a table; a larger one is called as needed."""
MOST_SUPPORT_WORDS = 1 << 24


class Lowered(NamedTuple):
    net: Network
    start: Array
    """The words of every domain, less the values that a constraint on its own rules out."""
    sources: list[Constraint]
    impossible: bool


class _Member(NamedTuple):
    variable: int
    code_start: int = -1
    support_start: int = 0
    residue_start: int = 0
    factor: int = 0


def lowered(model: Model, look: Callable[[], None]) -> Lowered:
    """The model's arrays. They are kept, unless making them ran a user's function, which might change."""
    if "network" in model.lowered:
        return model.lowered["network"]  # type: ignore[no-any-return]
    lowering = _Lowering(model)
    for constraint, scope in zip(model.constraints, model.scopes, strict=True):
        look()
        lowering.add(constraint, scope)
    result = lowering.finish()
    if not lowering.ran_user_code:
        model.lowered["network"] = result
    return result


class _Lowering:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.lengths = [len(pool.values) for pool in model.pools]
        full = {length: packed(np.ones(length, bool)) for length in set(self.lengths)}
        self.start = [full[length] for length in self.lengths]
        self.sources: list[Constraint] = []
        self.records: list[tuple[int, int, int, int]] = []
        """Each constraint's kind, extra, low and high."""
        self.members: list[Sequence[_Member]] = []
        self.key_spaces: dict[int, Hashable] = {}
        """For each all-different within a word, what its keys stand for."""
        self.codes, self.supports, self.numbers = Heap(np.int32), Heap(np.int64), Heap(np.int64)
        self.residues = 0
        self.labels: dict[Hashable, int] = {}
        self.impossible = self.ran_user_code = False
        self._made: dict[Hashable, Any] = {}

    def once(self, key: Hashable, make: Callable[[], Any]) -> Any:
        """What many variables and constraints have in common is made one time."""
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]

    def emit(
        self,
        source: Constraint,
        kind: int,
        members: Sequence[_Member],
        extra: int = 0,
        low: int = 0,
        high: int = 0,
    ) -> bool:
        self.sources.append(source)
        self.records.append((kind, extra, low, high))
        self.members.append(members)
        return True

    def allow(self, variable: int, flags: Array) -> None:
        self.start[variable] = self.start[variable] & packed(flags)

    def new_residues(self, count: int) -> int:
        self.residues += count
        return self.residues - count

    def add(self, constraint: Any, scope: Sequence[int]) -> None:
        pools, kind = [self.model.pools[v] for v in scope], type(constraint)
        built_in = {AllDifferent: self.different, Agree: self.agree, Table: self.table, Linear: self.linear}
        if not scope:
            self.ran_user_code = True
            self.impossible |= not constraint.holds()
        elif not all(len(pool.values) for pool in pools):
            self.impossible = True
        elif not built_in.get(kind, self.rule)(constraint, scope, pools):
            self.emit(constraint, kinds.HOSTED, list(map(_Member, scope)))

    # Each of these gives False to leave the constraint to Python.

    def different(self, source: AllDifferent, scope: Sequence[int], pools: list[Pool]) -> bool:
        if len(scope) == 1:
            return True
        offsets = source.offsets or [0] * len(scope)
        lows = [self.once(("run", pool), lambda pool=pool: _start_of_run(pool.values)) for pool in pools]  # type: ignore[misc]
        if None not in lows:
            firsts = [low + offset for low, offset in zip(lows, offsets, strict=True)]
            lowest = min(firsts)
            members = [_Member(v, factor=first - lowest) for v, first in zip(scope, firsts, strict=True)]
            keys = max(member.factor + self.lengths[member.variable] for member in members)
            space: Hashable = None if source.offsets else lowest
        elif len(set(pools)) == 1 and not source.offsets:
            members, keys, space = list(map(_Member, scope)), len(pools[0].values), pools[0]
        else:
            keys = UNBOUNDED
        if keys >= UNBOUNDED:
            members, keys = self.mapped_keys(source, scope, pools)
        if len(scope) == 2 or keys >= 2 * len(scope) - (1 if source.offsets else -8):
            return self.emit(source, kinds.DIFFERENT, members, keys)
        if keys > 64 or members[0].code_start >= 0:
            return self.emit(source, kinds.DIFFERENT_WIDE, members, keys)
        if space is not None and len(scope) <= 64:
            self.key_spaces[len(self.records)] = space
        return self.emit(source, kinds.DIFFERENT_WORD, members, keys)

    def mapped_keys(
        self, source: AllDifferent, scope: Sequence[int], pools: list[Pool]
    ) -> tuple[list[_Member], int]:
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
            starts[side] = self.codes.add(forward), self.codes.add(backward)
        return [_Member(v, *starts[side]) for v, side in zip(scope, sides, strict=True)], len(numbers)

    def agree(self, source: Agree, scope: Sequence[int], pools: list[Pool]) -> bool:
        self.ran_user_code |= any(map(callable, source.features))
        names = [
            (pool, f if isinstance(f, int) else (id(f),))
            for pool, f in zip(pools, source.features, strict=True)
        ]
        sides = [self.once(names[p], lambda p=p: self.feature(source, p, pools[p])) for p in (0, 1)]  # type: ignore[misc]
        for v, (codes, _) in zip(scope, sides, strict=True):
            if codes.min() < 0:
                self.allow(v, codes >= 0)
        used = sides[0][1] | sides[1][1]
        if max(used, default=0) >= 64:
            return self.agree_widely(source, scope, [codes for codes, _ in sides])
        members = []
        for v, name, (codes, _) in zip(scope, names, sides, strict=True):
            rows = max(used, default=0) + 1
            code_start = self.once(("codes", name), lambda codes=codes: self.codes.add(codes))  # type: ignore[misc]
            support_start = self.once(
                ("supports", name, rows), lambda c=codes, n=rows: self.supports.add(by_code(c, n))
            )  # type: ignore[misc]
            members.append(_Member(v, code_start, support_start, self.new_residues(rows)))
        return self.emit(source, kinds.AGREE, members, _signed(sum(1 << label for label in used)))

    def feature(self, source: Agree, place: int, pool: Pool) -> tuple[Array, set[int]]:
        """The code of each value's label, or -1, and the codes that occur."""
        index, labels = source.features[place], self.labels
        letters = self.once(("letters", pool), lambda: self.letters(pool.values))
        if letters is not None and isinstance(index, int) and -letters.shape[1] <= index < letters.shape[1]:
            codes = np.ascontiguousarray(letters[:, index])
        else:
            found = source.labels(place, pool.values)
            codes = np.array(
                [labels.setdefault(found[v], len(labels)) if v in found else -1 for v in pool.values]
            )
        return codes, set(np.bincount(codes[codes >= 0]).nonzero()[0].tolist())

    def letters(self, values: Sequence[Any]) -> Array | None:
        """A row of label codes for each value, if all are strings of one length."""
        if set(map(type, values)) != {str} or len(set(map(len, values))) != 1 or not values[0]:
            return None
        points = np.frombuffer("".join(values).encode("utf-32-le", "surrogatepass"), "<u4")
        table = np.bincount(points)
        for point in table.nonzero()[0].tolist():
            table[point] = self.labels.setdefault(chr(point), len(self.labels))
        return table.astype(np.int32)[points].reshape(len(values), -1)

    def agree_widely(self, source: Agree, scope: Sequence[int], sides: list[Array]) -> bool:
        """Too many labels for a word: a binary relation with a row for each label."""
        labels = np.unique(np.concatenate(sides).clip(0))
        if len(labels) * sum(words_for(len(side)) for side in sides) > MOST_SUPPORT_WORDS:
            return False
        sides = [np.searchsorted(labels, side) for side in sides]
        members = [
            _Member(v, self.codes.add(mine), self.supports.add(by_code(theirs, len(labels))))
            for v, mine, theirs in zip(scope, sides, sides[::-1], strict=True)
        ]
        return self.emit(source, kinds.BINARY, members)

    def rule(self, source: Constraint, scope: Sequence[int], pools: list[Pool]) -> bool:
        """Tabulate a rule that has no propagator of its own."""
        shape = [len(pool.values) for pool in pools]
        if type(source).prune is not Constraint.prune or math.prod(shape) > MOST_TABULATED:
            return False
        test = source.function if type(source) is Predicate else source.holds
        self.ran_user_code = True

        def tabulate() -> Array:
            verdicts = (bool(test(*row)) for row in product(*(pool.values for pool in pools)))
            return np.flatnonzero(np.fromiter(verdicts, bool))

        name = id(test if type(source) is Predicate else source), *pools
        try:
            allowed = self.once(name, tabulate)
        except Exception:
            return False  # the search may never ask about the values that it fails on
        strides = [math.prod(shape[place + 1 :]) for place in range(len(shape))]
        return self.rows(source, scope, [allowed // s % n for s, n in zip(strides, shape, strict=True)], name)

    def table(self, source: Table, scope: Sequence[int], pools: list[Pool]) -> bool:
        columns = np.array(
            [[pool.position.get(row[place], -1) for row in source.rows] for place, pool in enumerate(pools)],
            np.int64,
        )
        return self.rows(source, scope, list(columns[:, (columns >= 0).all(axis=0)]), (id(source), *pools))

    def rows(self, source: Constraint, scope: Sequence[int], columns: list[Array], name: Hashable) -> bool:
        """A relation, given as a column of value numbers for each variable."""
        lengths = [self.lengths[v] for v in scope]
        for v, column in zip(scope, columns, strict=True):
            self.start[v] = self.start[v] & bit_set(column, self.lengths[v])
        if len(scope) == 1 or not len(columns[0]):
            return True

        def matrix(place: int) -> tuple[int, int]:
            flags = np.zeros((lengths[place], lengths[1 - place]), bool)
            flags[columns[place], columns[1 - place]] = True
            return self.codes.add(np.arange(lengths[place])), self.supports.add(packed(flags))

        if len(scope) == 2 and math.prod(lengths) <= MOST_SUPPORT_WORDS:
            starts = self.once(("matrix", name), lambda: (matrix(0), matrix(1)))
            return self.emit(source, kinds.BINARY, [_Member(v, *starts[p]) for p, v in enumerate(scope)])
        distinct = [np.unique(column, return_inverse=True) for column in columns]
        if sum(len(values) for values, _ in distinct) * words_for(len(columns[0])) > MOST_SUPPORT_WORDS:
            return False
        members = []
        for v, (values, codes) in zip(scope, distinct, strict=True):
            code_start = self.codes.add(np.searchsorted(values, np.arange(self.lengths[v])))
            support_start = self.supports.add(by_code(codes, len(values)))
            members.append(_Member(v, code_start, support_start, self.new_residues(len(values))))
        self.lengths.append(len(columns[0]))
        self.start.append(packed(np.ones(len(columns[0]), bool)))
        return self.emit(source, kinds.TABLE, members, len(self.lengths) - 1)

    def linear(self, source: Linear, scope: Sequence[int], pools: list[Pool]) -> bool:
        """Scale the sum to whole numbers, if it then fits in a word."""
        sides = [self.once(("numbers", pool), lambda pool=pool: self.whole_numbers(pool)) for pool in pools]  # type: ignore[misc]
        if None in sides:
            return False
        pairs = list(zip(source.weights, sides, strict=True))
        scale = math.lcm(source.total.denominator, *(weight.denominator * side[0] for weight, side in pairs))
        factors = [int(weight * scale) // side[0] for weight, side in pairs]
        if sum(abs(factor) * side[1] for factor, side in zip(factors, sides, strict=True)) >= UNBOUNDED // 2:
            return False
        members = [_Member(v, s[2], s[3], factor=f) for v, s, f in zip(scope, sides, factors, strict=True)]
        total, relation = max(-UNBOUNDED, min(UNBOUNDED, int(source.total * scale))), source.relation
        low = -UNBOUNDED if "<" in relation else total + (relation == ">")
        high = UNBOUNDED if ">" in relation else total - (relation == "<")
        return self.emit(source, kinds.UNEQUAL if relation == "!=" else kinds.LINEAR, members, 0, low, high)

    def whole_numbers(self, pool: Pool) -> tuple[int, int, int, bool] | None:
        """The values times a scale: that scale, the largest size, where they start, and whether sorted."""
        values, scale = pool.values, 1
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
        return scale, largest, self.numbers.add(numbers), bool((steps > 0).all() or (steps < 0).all())

    def overlaps(self) -> list[list[tuple[int, int, int]]]:
        """For each all-different within a word, those that share two variables or more with it."""
        places = {c: {m.variable: p for p, m in enumerate(self.members[c])} for c in self.key_spaces}
        groups: dict[Hashable, list[int]] = {}
        for c, scope in places.items():
            for v in scope:
                groups.setdefault((v, self.key_spaces[c]), []).append(c)
        found: list[list[tuple[int, int, int]]] = [[] for _ in self.records]
        for c, scope in places.items():
            for other, count in Counter(o for v in scope for o in groups[v, self.key_spaces[c]][:64]).items():
                if 1 < count < len(places[other]) and other != c:
                    shared = scope.keys() & places[other].keys()
                    here, there = (_signed(sum(1 << places[g][v] for v in shared)) for g in (c, other))
                    found[c].append((other, here, there))
        return found

    def finish(self) -> Lowered:
        model, objective = self.model, -1
        if (goal := model.objective) is not None and not self.impossible and all(self.lengths):
            scope = model.scope(goal)
            objective = (
                len(self.records) - 1 if self.linear(goal, scope, [model.pools[v] for v in scope]) else -1
            )
        flat = [(c, *member) for c, members in enumerate(self.members) for member in members]
        constraint, variable, code_start, support_start, residue_start, factor = _columns(flat, 6)
        kind, extra, low, high = _columns(self.records, 4)
        watched = np.bincount(variable, minlength=len(self.lengths))
        cost = np.full(len(self.lengths), -1, np.int64)
        cost[variable[constraint == objective]] = np.flatnonzero(constraint == objective)
        scores, overlaps = Heap(np.float64), self.overlaps()
        rated = {pool: scores.add(_spread(pool.scores)) for pool in dict.fromkeys(model.pools) if pool.scores}
        net = Network(
            len(model.pools),
            objective,
            _starts(map(len, self.start)),
            np.array(self.lengths, np.int64),
            _starts(watched.tolist()),
            np.array([rated.get(pool, -1) for pool in model.pools], np.int64),
            cost,
            np.argsort(variable, kind="stable").astype(np.int64),
            kind,
            _starts(map(len, self.members)),
            extra,
            low,
            high,
            _starts(map(len, overlaps)),
            constraint,
            variable,
            code_start,
            support_start,
            residue_start,
            factor,
            *_columns([overlap for each in overlaps for overlap in each], 3),
            codes=self.codes.whole(),
            supports=self.supports.whole(),
            numbers=self.numbers.whole(),
            scores=scores.whole(),
            residues=self.residues,
        )  # type: ignore[misc]
        start = np.concatenate([np.zeros(0, np.int64), *self.start])
        return Lowered(net, start, self.sources, self.impossible or not all(self.lengths))


def _start_of_run(values: Sequence[Any]) -> int | None:
    """The first value, if they are consecutive ints."""
    if isinstance(values, range):
        return values[0] if values.step == 1 else None
    if set(map(type, values)) != {int}:
        return None
    return values[0] if values == tuple(range(values[0], values[0] + len(values))) else None


def _signed(word: int) -> int:
    return word - (word >> 63 << 64)


def _starts(lengths: Any) -> Array:
    return np.array([0, *accumulate(lengths)], np.int64)


def _columns(rows: Sequence[Sequence[int]], width: int) -> list[Array]:
    return list(np.ascontiguousarray(np.array(rows, np.int64).reshape(-1, width).T))


def _spread(scores: Sequence[float]) -> Array:
    """Scores from 0 to 1."""
    above = np.array(scores, np.float64) - min(scores)
    return above / (above.max() or 1.0)  # type: ignore[no-any-return]
