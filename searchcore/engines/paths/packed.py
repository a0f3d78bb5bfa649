"""The distances that a native `explore` found. They stay packed, and small kernels read them."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from searchcore.compiler.link import converters, marshal
from searchcore.parts.native import saved
from searchcore.parts.native.replay import replay
from searchcore.parts.protocols import Route
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import Run

_UNPACK, _INDEX, _LOOK_UP = Kernel(saved.unpack), Kernel(saved.index), Kernel(saved.look_up)
_CHUNK = 4096


class Packed:
    """The twin of `parts.python.survey.Settled`."""

    def __init__(self, problem: Any, starts: Sequence[Any], tree: Any, states: Any, keys: Any) -> None:
        settled, parents, costs, kind = tree
        self._problem, self._starts = problem, starts
        self._nodes, self._parents = memoryview(settled).cast("i"), memoryview(parents).cast("i")
        self._costs: Any = memoryview(costs).cast("q") if kind == "int" else memoryview(costs).cast("d")
        self._states = _Column(self._nodes, *states)
        self._keys = _Column(self._nodes, *keys) if keys else self._states

    def __len__(self) -> int:
        return len(self._nodes)

    def cost(self, name: Any) -> Any:
        return self._costs[self._node(name)]

    def route(self, name: Any) -> Route:
        nodes, node = array("i"), self._node(name)
        while node >= 0:
            nodes.append(node)
            node = self._parents[node]
        nodes.reverse()
        pairs = zip(self._states.read(nodes), map(self._costs.__getitem__, nodes), strict=True)
        return replay(self._problem.successors, self._starts, list(pairs))

    def states(self) -> Iterator[Any]:
        return iter(self._states)

    def costs(self) -> Iterator[Any]:
        return map(self._costs.__getitem__, self._nodes)

    def last(self) -> tuple[Any, Any]:
        return self._states.read(self._nodes[-1:])[0], self._costs[self._nodes[-1]]

    def _node(self, name: Any) -> int:
        if (node := self._keys.row_of(name)) < 0:
            raise KeyError(name)
        return node


class _Holder:
    def __init__(self, value: Any) -> None:
        self.value = value


class _Column:
    """Packed values of one type, of which those in `rows` count."""

    def __init__(self, rows: Any, type_: Any, table: bytes, widths: Any, words: bytes) -> None:
        self._rows, self._type, self._widths = rows, type_, widths
        self._table, self._words = memoryview(table).cast("q"), memoryview(words).cast("q")
        self._run, self._convert = Run(None, None, None), converters.converter(type_)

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
        _INDEX(self._run, self._words, self._widths, self._rows, slots)
        return slots
