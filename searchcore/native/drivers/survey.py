"""The drivers of `explore` and `all_shortest`."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

from searchcore.compiler.link import marshal
from searchcore.compiler.types.infer import States
from searchcore.core.functional import of
from searchcore.core.problem import A, Problem, S, hook
from searchcore.engines import all_shortest as shortest
from searchcore.engines import paths
from searchcore.engines.explore import Distances, Settled, finished
from searchcore.native.drivers.paths import kernel_cap, key_range
from searchcore.native.drivers.replay import replay
from searchcore.parts.native import survey as kernels
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import Run

_EXPLORE = Kernel(kernels.explore)
_UNPACK = Kernel(kernels.unpack)
_INDEX = Kernel(kernels.index)
_LOOK_UP = Kernel(kernels.look_up)
_ALL_SHORTEST = Kernel(kernels.all_shortest)

_CHUNK = 4096
_NO_PROBLEM: Problem[None, None] = of(None, lambda _: (), bool)
"""Stands in for the problem in kernels that only read packed states, so that all classes share them."""


def explore(problem: Problem[S, A], run: Run, cap: Any) -> Distances[S, A]:
    if not (starts := States(problem.initial_states())):
        return Settled(run, (), {})
    run.answer_is_a_copy = True
    stopped, counts, tree, states, keys = _EXPLORE(run, problem, starts, key_range(problem), kernel_cap(cap))
    return finished(run, counts, _Packed(run, counts, starts, tree, states, keys), stopped)


class _Holder:
    def __init__(self, value: Any) -> None:
        self.value = value


class _Column:
    """Packed values of one type, of which those in `rows` count."""

    def __init__(self, rows: Any, type_: Any, table: bytes, width: int, words: bytes) -> None:
        self._rows, self._type, self._width = rows, type_, width
        self._table, self._words = memoryview(table).cast("q"), memoryview(words).cast("q")
        self._run, self._convert = Run(_NO_PROBLEM, None, None), marshal.converter(type_)

    def read(self, rows: Any) -> list[Any]:
        values: list[Any] = _UNPACK(self._run, self._table, self._words, rows, type_=self._type)
        return values

    def __iter__(self) -> Iterator[Any]:
        for start in range(0, len(self._rows), _CHUNK):
            yield from self.read(self._rows[start : start + _CHUNK])

    def row_of(self, value: Any) -> int:
        """-1 if it is absent."""
        hash(value)  # what is unhashable is an error, as in a dict
        try:
            self._convert(value, [])
        except marshal.Mismatch:  # of another type, it may still be equal to one, as 1.0 is to 1
            return next((row for row, held in zip(self._rows, self, strict=True) if held == value), -1)
        row: int = _LOOK_UP(
            self._run, self._table, self._words, self._slots, _Holder(value), type_=self._type
        )
        return row

    @cached_property
    def _slots(self) -> array[int]:
        slots = array("i", [0]) * (1 << (len(self._rows) * 3 // 2).bit_length())
        _INDEX(self._run, self._words, self._width, self._rows, slots)
        return slots


class _Packed(Distances[S, A]):
    def __init__(
        self, run: Run, counts: Sequence[int], starts: Sequence[S], tree: Any, states: Any, keys: Any
    ) -> None:
        super().__init__(run, counts)
        settled, parents, costs, kind = tree
        self._starts, self._key = starts, hook(run.problem, "key")
        self._settled, self._parents = memoryview(settled).cast("i"), memoryview(parents).cast("i")
        self._distances: Any = memoryview(costs).cast("q") if kind == "int" else memoryview(costs).cast("d")
        self._states = _Column(self._settled, *states)
        self._keys = _Column(self._settled, *keys) if keys else self._states

    def __getitem__(self, state: S) -> Any:
        return self._distances[self._node(state)]

    def __iter__(self) -> Iterator[S]:
        return iter(self._states)

    def __len__(self) -> int:
        return len(self._settled)

    def _node(self, state: S) -> int:
        node = self._keys.row_of(self._key(state) if self._key else state)
        if node < 0:
            raise KeyError(state)
        return node

    def _path(self, state: S) -> paths.Path:
        nodes, node = array("i"), self._node(state)
        while node >= 0:
            nodes.append(node)
            node = self._parents[node]
        nodes.reverse()
        pairs = zip(self._states.read(nodes), map(self._distances.__getitem__, nodes), strict=True)
        return replay(self._problem.successors, self._starts, list(pairs))

    def _last(self) -> tuple[S, Any]:
        return self._states.read(self._settled[-1:])[0], self._distances[self._settled[-1]]

    def _costs(self) -> Iterator[Any]:
        return map(self._distances.__getitem__, self._settled)


def all_shortest(problem: Problem[S, A], run: Run, cap: Any) -> shortest.ShortestPaths[S, A]:
    if not (starts := States(problem.initial_states())):
        return shortest.summary(run, (0,), (), (), 0, ())
    dense = None if hook(problem, "key") else key_range(problem)
    stopped, counts, bound, graph = _ALL_SHORTEST(run, problem, starts, dense, kernel_cap(shortest.tied(cap)))
    if stopped:
        shortest.stop(run, counts, bound)
    states, costs, goals, sources, offsets = graph
    return shortest.summary(
        run, counts, states, costs, goals, [sources[a:b] for a, b in pairwise([0, *offsets])]
    )
