"""Functions that exist only in compiled code. A kernel's source names them without loading the compiler."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any, Generic, TypeVar

R = TypeVar("R")


class Intrinsic(Generic[R]):
    """A function that the compiler writes itself: `lower(cx, *values)` gives its result."""

    def __init__(self, lower: Callable[..., Any]) -> None:
        self.lower = lower
        self.__doc__ = lower.__doc__

    def __call__(self, *args: Any, **kwargs: Any) -> R:
        raise RuntimeError(f"{self.lower.__name__} exists only in compiled code")


def deferred(module: str, name: str) -> Intrinsic[Any]:
    """An intrinsic whose module is imported only when a translation comes to it."""
    return Intrinsic(lambda cx, *values: getattr(import_module(module), name).lower(cx, *values))
