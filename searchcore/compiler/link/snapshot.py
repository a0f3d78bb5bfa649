"""A quick test that mutable data is just as it was, so that it need not be converted again.

A container is unchanged if it holds the very same objects in the same order. Equality would not do, since
`1`, `1.0` and `True` are equal. The test compares their addresses, and holds the objects so that no other
can take an address over.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from functools import partial, reduce
from operator import iadd, methodcaller
from typing import Any

from searchcore.compiler.types import infer, records

_WORD = ctypes.sizeof(ctypes.c_void_p)
_ITEMS = object.__basicsize__ + _WORD  # a list's pointer to its items follows the header and the length
_BYTES_AT: Callable[[int, int], bytes] = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.c_ssize_t
)(("PyBytes_FromStringAndSize", ctypes.pythonapi))


class Snapshot:
    """Tell it of each group of mutable objects before reading them."""

    def __init__(self) -> None:
        self._objects: list[tuple[Callable[[], list[Any]], list[Any], bytes]] = []
        self._values: list[tuple[Callable[[], Any], Any]] = []

    def holds(self) -> bool:
        return all(read() == value for read, value in self._values) and all(
            _addresses(read()) == addresses for read, _, addresses in self._objects
        )

    def of_containers(self, containers: Sequence[Any], kind: str) -> None:
        self._value(lambda: list(map(len, containers)))
        if kind == "bytearray":
            self._value(partial(b"".join, containers))
        else:
            self._identities(lambda: reduce(iadd, containers, []))

    def of_dicts(self, dicts: Sequence[Any], kind: str) -> None:
        self.of_containers(dicts, kind)
        self._identities(lambda: reduce(iadd, map(methodcaller("values"), dicts), []))
        if kind == "defaultdict":
            self._identities(lambda: [each.default_factory for each in dicts])

    def of_records(self, values: Sequence[Any], cls: Any, count: int) -> None:
        fields = [type, *infer.field_getters(cls, count)]
        self._identities(lambda: reduce(iadd, (map(get, values) for get in fields), []))
        self._value(partial(records.hides_class_attributes, cls, values))

    def _value(self, read: Callable[[], Any]) -> None:
        self._values.append((read, read()))

    def _identities(self, read: Callable[[], list[Any]]) -> None:
        objects = read()
        self._objects.append((read, objects, _addresses(objects)))


def _addresses(objects: list[Any]) -> bytes:
    """Of the items of a list that no other code can reach."""
    start = ctypes.c_void_p.from_address(id(objects) + _ITEMS).value
    return _BYTES_AT(start, _WORD * len(objects)) if start else b""
