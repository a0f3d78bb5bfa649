"""What a translation tells its caller, and what a kernel gives back."""

from __future__ import annotations

from typing import Any, NamedTuple

from searchcore.compiler.link.binder import Binder
from searchcore.compiler.types import WIDTHS, Type
from searchcore.core.errors import NotCompilable

OUTGROWN, SCRATCH_FULL, OUT_OF_MEMORY, PYTHON_ERROR = -1, -2, -3, -4
"""The ways out of a kernel other than a return or a fault. Faults are numbered from 0."""


class Guesses(NamedTuple):
    """The bets that a translation makes. A kernel that loses one stops, and is translated with others."""

    hopeful: bool = True
    """Whether states keep the lengths that they start with."""
    wide: tuple[str, ...] = ()
    """The operators whose results outgrow 64 bits, as `integers.site` names them."""
    words: int = WIDTHS[0]
    """How wide those results are."""
    small: bool = True
    """Whether the ints that are put into a state's row of bytes will fit, where ranges cannot tell."""

    def covers(self, other: Guesses) -> bool:
        """Whether it has given up every bet that the other has."""
        wider = EVERYWHERE in self.wide or set(self.wide) >= set(other.wide)
        bets = self.hopeful <= other.hopeful and self.small <= other.small
        return bets and wider and self.words >= other.words


EVERYWHERE = "everywhere"


class Fault(NamedTuple):
    """What a kernel returns in place of its result. `hook` and `state` are the user's call under way."""

    reason: int
    field: int
    number: int
    hook: int
    state: Any


class Program(NamedTuple):
    """All that is needed to call a kernel, besides its code. `faults` are arguments for `NotCompilable`."""

    binder: Binder
    words: int
    layouts: list[Type]
    faults: list[tuple[str, str | None, int | None, str]]
    hooks: list[str]
    remedies: dict[int, Guesses]
    same_order: bool


class Refused(Exception):
    """A translation has failed. It would fail again for any arguments that all the binders accept."""

    def __init__(self, error: NotCompilable, binders: list[Binder]) -> None:
        self.error, self.binders = error, binders


class Callback:
    """A kernel argument that wraps a Python function for `call_back`. Another function needs no compile."""

    def __init__(self, function: Any) -> None:
        self.function = function
