"""A `Network` under construction."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

import numpy as np

from searchcore.csp.constraints import Constraint
from searchcore.csp.kernel.network import Network
from searchcore.csp.model import Model
from searchcore.csp.native.bits import Array, Heap, packed

T = TypeVar("T")

_MOST_OVERLAPS_OF_A_VARIABLE = 16


class Member(NamedTuple):
    variable: int
    code_start: int = -1
    support_start: int = 0
    residue_start: int = 0
    factor: int = 0


class Record(NamedTuple):
    source: Constraint
    kind: int
    members: Sequence[Member]
    extra: int = 0
    low: int = 0
    high: int = 0
    key_space: Hashable = None
    """For an all-different within a word, what its keys stand for. Groups that share this may overlap."""


class Builder:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.lengths = [len(pool.values) for pool in model.pools]
        full = {length: packed(np.ones(length, bool)) for length in set(self.lengths)}
        self.start = [full[length] for length in self.lengths]
        self.records: list[Record] = []
        self.codes, self.supports, self.numbers = Heap(np.int32), Heap(np.int64), Heap(np.int64)
        self.labels: dict[Hashable, int] = {}
        """The code of each label that a feature has given."""
        self.ran_user_code = False
        self._residues = 0
        self._made: dict[Hashable, Any] = {}

    def once(self, name: Hashable, make: Callable[..., T], *args: Any) -> T:
        """What many variables or constraints have in common is made one time."""
        if (make, name) not in self._made:
            self._made[make, name] = make(*args)
        made: T = self._made[make, name]
        return made

    def emit(self, record: Record) -> bool:
        self.records.append(record)
        return True

    def allow(self, variable: int, words: Array) -> None:
        self.start[variable] = self.start[variable] & words

    def new_variable(self, length: int) -> int:
        self.lengths.append(length)
        self.start.append(packed(np.ones(length, bool)))
        return len(self.lengths) - 1

    def new_residues(self, count: int) -> int:
        self._residues += count
        return self._residues - count

    def network(self, objective: int) -> Network:
        records, pools, overlaps = self.records, self.model.pools, self._overlaps()
        flat = [(c, *member) for c, record in enumerate(records) for member in record.members]
        constraint, variable, code_start, support_start, residue_start, factor = _columns(flat, 6)
        kind, extra, low, high = _columns([(r.kind, r.extra, r.low, r.high) for r in records], 4)
        other, here, there = _columns([overlap for each in overlaps for overlap in each], 3)
        cost = np.full(len(self.lengths), -1, np.int64)
        cost[variable[constraint == objective]] = np.flatnonzero(constraint == objective)
        scores = Heap(np.float64)
        rated = {pool: scores.add(_spread(pool.scores)) for pool in dict.fromkeys(pools) if pool.scores}
        return Network(
            variables=len(pools),
            objective=objective,
            word_start=starts(map(len, self.start)),
            length=np.array(self.lengths, np.int64),
            watch_start=starts(np.bincount(variable, minlength=len(self.lengths)).tolist()),
            score_start=np.array([rated.get(pool, -1) for pool in pools], np.int64),
            cost=cost,
            watch=np.argsort(variable, kind="stable").astype(np.int64),
            kind=kind,
            member_start=starts(len(record.members) for record in records),
            extra=extra,
            low=low,
            high=high,
            overlap_start=starts(map(len, overlaps)),
            constraint=constraint,
            variable=variable,
            code_start=code_start,
            support_start=support_start,
            residue_start=residue_start,
            factor=factor,
            overlap_other=other,
            overlap_here=here,
            overlap_there=there,
            codes=self.codes.whole(),
            supports=self.supports.whole(),
            numbers=self.numbers.whole(),
            scores=scores.whole(),
            residues=self._residues,
        )

    def _overlaps(self) -> list[list[tuple[int, int, int]]]:
        """For each all-different within a word, those that share two variables or more with it."""
        spaces = {
            c: record.key_space for c, record in enumerate(self.records) if record.key_space is not None
        }
        places = {c: {m.variable: place for place, m in enumerate(self.records[c].members)} for c in spaces}
        groups: dict[Hashable, list[int]] = {}
        for c, scope in places.items():
            for v in scope:
                groups.setdefault((v, spaces[c]), []).append(c)
        found: list[list[tuple[int, int, int]]] = [[] for _ in self.records]
        for c, scope in places.items():
            met = Counter(o for v in scope for o in groups[v, spaces[c]][:_MOST_OVERLAPS_OF_A_VARIABLE])
            for other, count in met.items():
                if 1 < count < len(places[other]) and other != c:
                    shared = scope.keys() & places[other].keys()
                    here, there = (word_of(places[group][v] for v in shared) for group in (c, other))
                    found[c].append((other, here, there))
        return found


def word_of(bits: Iterable[int]) -> int:
    """The signed word that has these bits."""
    word = sum(1 << bit for bit in bits)
    return word - (word >> 63 << 64)


def starts(lengths: Iterable[int]) -> Array:
    return np.array([0, *accumulate(lengths)], np.int64)


def _columns(rows: Sequence[Sequence[int]], width: int) -> list[Array]:
    return list(np.ascontiguousarray(np.array(rows, np.int64).reshape(-1, width).T))


def _spread(scores: Sequence[float]) -> Array:
    """Scores from 0 to 1."""
    above = np.array(scores, np.float64) - min(scores)
    return above / (float(above.max()) or 1.0)
