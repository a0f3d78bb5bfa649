"""The propagators, one class a file. Both back ends run each as it is written.

A propagator is a record of `int`, `Ints`, `Bytes` and `Words` fields, which never change. Its file's `post`
function makes it for a constraint. It has one or more of these methods:

- `propagate(store)` runs some time after an event that it watches.
- `react(store, place)` runs at once, for the watched variable at that place, instead.
- `rate(store, place, merit)` says what each value of that variable would leave to the others.

Once all of a constraint's variables are fixed, its propagators must fail unless it holds.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

Ints = Sequence[int]
Bytes = bytes
Words = Sequence[int]
"""Bit sets, in an `array("Q")`."""


class Propagator:
    __slots__ = ()

    slow: ClassVar[bool] = False
    """Whether it waits until the quick ones have nothing more to say."""
    idempotent: ClassVar[bool] = False
    """Whether its own changes give it no reason to run again."""
    propagate: Any = None
    react: Any = None
    rate: Any = None
