"""The Python that binders and kernels call. It is here so that a stored kernel needs no translator."""

from __future__ import annotations

import array
import collections
import functools
import operator
import sys
from collections.abc import Callable
from types import FunctionType, MappingProxyType
from typing import Any


def contents(obj: Any) -> list[Any]:
    return [*obj, *obj.values()] if type(obj) is dict else list(obj)


def still(obj: Any, before: list[Any]) -> bool:
    now = contents(obj)
    return len(now) == len(before) and all(map(operator.is_, now, before))


def function_class() -> type:
    return FunctionType


def frames_left() -> int:
    """About how much deeper Python's own calls could go."""
    return sys.getrecursionlimit() - 100


def _text(codes: tuple[int, ...]) -> str:
    return "".join(map(chr, codes))


def member_at(cls: Any) -> Callable[[int], Any]:
    return list(cls).__getitem__


def _counter(pairs: Any) -> Any:
    return collections.Counter(dict(pairs))


def _proxy(pairs: Any) -> Any:
    return MappingProxyType(dict(pairs))


def defaults_by(factory: Any) -> Callable[[Any], Any]:
    return functools.partial(collections.defaultdict, factory)


def numpy_class(dtype: str) -> Any:
    import numpy as np

    return np.dtype(dtype).type


def wide(words: tuple[int, ...]) -> int:
    return int.from_bytes(array.array("q", words), "little", signed=True)


CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "str": _text,
    "bytes": bytes,
    "frozenset": frozenset,
    "set": set,
    "dict": dict,
    "bytearray": bytearray,
    "deque": collections.deque,
    "Counter": _counter,
    "OrderedDict": collections.OrderedDict,
    "mappingproxy": _proxy,
}
