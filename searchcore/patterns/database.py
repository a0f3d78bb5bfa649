"""The `PatternDatabase` class, and sums and maxima of them."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, Protocol

from searchcore.core.errors import InputError, ProblemError
from searchcore.core.limits import Limits
from searchcore.core.problem import Problem
from searchcore.core.result import Backend
from searchcore.patterns import building, stored
from searchcore.patterns.fingerprint import fingerprint

MAX_KEYS = 1 << 36


class Distances(Protocol):
    """A database, or a combination of them."""

    def distance(self, state: Any) -> int:
        """A lower bound on the weight from this state to a goal."""


class PatternDatabase:
    """The distance to the goal from every state of an abstraction, which is a `Problem` with:

    - `goals()` and `predecessors(state)`, whose weights are whole numbers, 0 or more;
    - `key_range()`, and `key(state)` unless its states are themselves in that range;
    - optionally `project(state)`, which turns a state of the real puzzle into one of its own.

    The table is built by a backward search on first use, kept in the cache folder and mapped from there. It
    is built again if the file is damaged, or the abstraction's code or data changes.

    Args:
        drop_bits: Keys that differ only in so many low bits share an entry: the least of their distances.
        patterns: How many states the abstraction has, if known. It scales the progress bar.
        store: Whether to use the cache folder.
        limits: For the build, which raises `SearchStopped` when it meets one.

    Attributes:
        table: A read-only NumPy array, indexed by `key >> drop_bits`. Where no goal can be reached, it holds
            the largest value of its type, which is `unreachable`.
    """

    def __init__(
        self,
        abstraction: Problem[Any, Any],
        *,
        drop_bits: int = 0,
        patterns: int | None = None,
        store: bool = True,
        backend: Backend = "auto",
        limits: Limits | None = None,
    ) -> None:
        keys = _checked_range(abstraction)
        if not hasattr(drop_bits, "__index__") or not 0 <= drop_bits < 63:
            raise InputError(f"drop_bits must be a whole number from 0 to 62, not {drop_bits!r}")
        self.abstraction: Any = abstraction
        self.drop_bits = int(drop_bits)
        self._projection: Any = abstraction if callable(getattr(abstraction, "project", None)) else _Itself()
        self._name = fingerprint(abstraction, self.drop_bits) if store else None
        table = None if self._name is None else stored.load(self._name)
        if table is None:
            table = building.build(abstraction, keys, self.drop_bits, patterns, backend, limits)
            table.flags.writeable = False
            if self._name is not None:
                table = stored.save(self._name, table)
        self.table = table
        self.unreachable = 256**table.itemsize - 1

    @staticmethod
    def remembered(
        make: Callable[..., Problem[Any, Any]], *arguments: Any, **options: Any
    ) -> PatternDatabase:
        """`PatternDatabase(make(*arguments), **options)`, made once for these hashable arguments.

        A puzzle can ask for its tables for every instance: the latest 32 are not even loaded again.
        """
        if not (kept := _kept(make, arguments, options.get("drop_bits", 0))):
            kept.append(PatternDatabase(make(*arguments), **options))
        return kept[0]

    def distance(self, state: Any) -> int:
        """The table's entry for a state: one of the real puzzle, if the abstraction has `project`."""
        key = self.abstraction.key(self._projection.project(state))
        entry: int = self.table.item(key >> self.drop_bits)
        return entry

    @staticmethod
    def sum(*databases: Distances) -> Distances:
        """The sum of the distances. It is a lower bound only if no move has a weight in two of them."""
        return _paired(databases, _Sum)

    @staticmethod
    def max(*databases: Distances) -> Distances:
        """The largest of the distances, which is always a lower bound."""
        return _paired(databases, _Max)

    def __reduce_ex__(self, protocol: Any) -> Any:
        """A worker maps the table from its own cache, rather than being sent a copy."""
        if self._name is None:
            return super().__reduce_ex__(protocol)
        return partial(PatternDatabase, drop_bits=self.drop_bits), (self.abstraction,)

    def __repr__(self) -> str:
        return f"<PatternDatabase of {type(self.abstraction).__name__}: {len(self.table):,} entries>"


@lru_cache(maxsize=32)
def _kept(*key: Any) -> list[PatternDatabase]:
    """Where a database is kept once it is built."""
    return []


def _checked_range(abstraction: Problem[Any, Any]) -> int:
    if not isinstance(abstraction, Problem):
        raise ProblemError(f"an abstraction must be an instance of a Problem, not {abstraction!r:.80}")
    name = type(abstraction).__name__
    if not all(callable(getattr(abstraction, method, None)) for method in ("goals", "predecessors")):
        raise ProblemError(f"a pattern database needs {name} to define goals() and predecessors(state)")
    keys = abstraction.key_range()
    if keys is None or not hasattr(keys, "__index__") or keys < 1:
        raise ProblemError(f"a pattern database needs {name}.key_range() to give its size, not {keys!r}")
    if keys > MAX_KEYS:
        raise ProblemError(f"{name}.key_range() is {keys:,}, past the limit of {MAX_KEYS:,}")
    return int(keys)


class _Itself:
    def project(self, state: Any) -> Any:
        return state


class _Pair:
    """Combinations are trees of pairs, since a loop over objects of differing types cannot be compiled."""

    def __init__(self, first: Distances, second: Distances) -> None:
        self.first, self.second = first, second


class _Sum(_Pair):
    def distance(self, state: Any) -> int:
        return self.first.distance(state) + self.second.distance(state)


class _Max(_Pair):
    def distance(self, state: Any) -> int:
        return max(self.first.distance(state), self.second.distance(state))


def _paired(parts: tuple[Distances, ...], pair: type[_Sum | _Max]) -> Distances:
    if not parts or not all(callable(getattr(part, "distance", None)) for part in parts):
        raise InputError("expected one or more pattern databases, each as an argument of its own")
    half = len(parts) // 2
    return pair(_paired(parts[:half], pair), _paired(parts[half:], pair)) if half else parts[0]
