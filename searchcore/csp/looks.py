"""Heeding the limits while a model is prepared, which takes seconds for a large one.

A *look* is a function that raises `Halted` if a limit has come. Every loop whose length grows with the model
either calls one or runs over `watched` items.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from operator import length_hint
from typing import TypeVar

from searchcore.runtime.run import Halted

T = TypeVar("T")
Look = Callable[..., None]
"""It may be told how many bytes are about to be taken."""

_STRIDE = 1000


def look_for(is_stopped: Callable[[], bool]) -> Look:
    def look(wanted: int = 0) -> None:
        if is_stopped():
            raise Halted

    return look


def no_look(wanted: int = 0) -> None:
    """For work that is under no limits."""


def watched(items: Iterable[T], look: Look) -> Iterable[T]:
    """The same items, with a look after every thousand."""
    return items if length_hint(items, _STRIDE) < _STRIDE else _in_strides(iter(items), look)


def _in_strides(waiting: Iterator[T], look: Look) -> Iterator[T]:
    for first in waiting:
        yield first
        yield from islice(waiting, _STRIDE)
        look()
