"""The few operations that CPython and compiled code each do in their own way. `intrinsics` has the latter.

A *word* is 64 bits of a bit set. It is never negative in Python, and has a sign in compiled code, so code
that both run may use `&`, `|`, `^`, `~` and `<<` on one, but may neither compare nor store a complement.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol, TypeVar, cast

from searchcore.compiler.link.intrinsic import Intrinsic, deferred

F = TypeVar("F", bound=Callable[..., Any])


class Cells(Protocol):
    """Whole numbers in memory that both back ends can read and write."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[int]: ...

    def __getitem__(self, index: int, /) -> int: ...

    def __setitem__(self, index: int, item: int, /) -> None: ...


def outlined(function: F) -> F:
    """As `@twins.outlined`, this makes the compiler write one real function and not a copy at each call."""
    return function


def _twin(function: F) -> F:
    both = type(function.__name__, (Intrinsic,), {"__call__": staticmethod(function)})
    return cast(F, both(deferred("searchcore.csp.intrinsics", function.__name__).lower))


bit_count = _twin(int.bit_count)


@_twin
def lowest_bit(word: int) -> int:
    return (word & -word).bit_length() - 1


@_twin
def highest_bit(word: int) -> int:
    return word.bit_length() - 1


@_twin
def window(cells: Any, start: int, length: int) -> Cells:
    """Some of the cells, shared and not copied."""
    return memoryview(cells)[start : start + length]


@_twin
def poll() -> None:
    """Let a limit end the kernel here. CPython looks at the limits as it counts its steps."""


@_twin
def whole(value: int) -> int:
    """`operator.index`."""
    return operator.index(value)


@_twin
def holds_at(constraint: Any, values: Sequence[Sequence[Any] | None] | None, codes: Any) -> bool:
    """Whether a constraint holds for the values with these codes. `None` is for values that are their own."""
    if values is not None:
        codes = [code if pool is None else pool[code] for pool, code in zip(values, codes, strict=True)]
    return bool(constraint.holds(*codes))
