"""The store as a user's propagator sees it. Unlike the store itself, it checks what it is given."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from searchcore.csp.twins import whole

if TYPE_CHECKING:
    from searchcore.csp.store import Store

_FAR = 1 << 62


class LocalStore:
    """The domains of one constraint's variables, each named by its place in `variables`.

    A change that would leave a variable no value fails the search's node, and leaves the domain as it was.
    """

    def __init__(self, store: Store, variables: Sequence[int], ints: int, count: int) -> None:
        self._store, self._variables, self._ints, self._count = store, variables, ints, count

    def __len__(self) -> int:
        return len(self._variables)

    def min(self, place: int) -> int:
        """The least value left to the variable at this place."""
        return self._store.min(self._variables[place])

    def max(self, place: int) -> int:
        """Its greatest value."""
        return self._store.max(self._variables[place])

    def size(self, place: int) -> int:
        """How many values it has left."""
        return self._store.size(self._variables[place])

    def contains(self, place: int, value: int) -> bool:
        """Whether it still has this value."""
        return self._store.contains(self._variables[place], _clipped(value))

    def values(self, place: int) -> list[int]:
        """A new list of its values, in ascending order."""
        x, values = self._variables[place], []
        value = self._store.min(x)
        while value <= self._store.max(x):
            self._store.spend(1)
            values.append(value)
            value = self._store.after(x, value)
        return values

    def remove(self, place: int, value: int) -> None:
        """Take this value away from it.

        A range of over 65,536 values is held as its two bounds, so a value between them cannot be removed.
        """
        self._store.remove(self._variables[place], _clipped(value))

    def remove_below(self, place: int, low: int) -> None:
        """Take away its values that are less than `low`."""
        self._store.remove_below(self._variables[place], _clipped(low))

    def remove_above(self, place: int, high: int) -> None:
        """Take away its values that are more than `high`."""
        self._store.remove_above(self._variables[place], _clipped(high))

    def fix(self, place: int, value: int) -> None:
        """Take away all its values but this one."""
        self._store.fix(self._variables[place], _clipped(value))

    def fail(self) -> None:
        """Report that the constraint cannot be met, so that the search backtracks."""
        self._store.fail()

    def failed(self) -> bool:
        """Whether `fail`, or a change that would have left no value, has ended this node."""
        return self._store.failed()

    def get(self, number: int) -> int:
        """The reversible int with this number. It starts as 0, and backtracking restores it."""
        return self._store.get(self._cell(number))

    def set(self, number: int, value: int) -> None:
        """Change the reversible int with this number."""
        if _clipped(value) != value:
            raise OverflowError("a reversible int must lie within 2**62 of 0")
        self._store.set(self._cell(number), _clipped(value))

    def _cell(self, number: int) -> int:
        if not 0 <= number < self._count:
            raise IndexError("there is no such reversible int; the constraint's `reversibles` says how many")
        return self._ints + 2 * whole(number)


def _clipped(value: int) -> int:
    return max(-_FAR, min(whole(value), _FAR))
