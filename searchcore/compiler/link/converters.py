"""The functions that a binder calls for a kernel's data. They convert it again only if it has changed."""

from __future__ import annotations

import ctypes
import struct
from array import array
from collections.abc import Callable, Sequence
from typing import Any

from searchcore.compiler import types as t
from searchcore.compiler.link.marshal import Heap, Mismatch, array_words, laid_out
from searchcore.compiler.link.snapshot import Snapshot
from searchcore.compiler.types import Type, infer

Converter = Callable[[Any, list[Any]], Sequence[int]]

_SHORT = 32
_LISTS, _INTEGERS = (list, infer.States), {int}
_LEAST, _MOST = -(2**63), 2**63 - 1
_ARRAY_DATA = object.__basicsize__  # a NumPy array's data pointer follows the object header


def converter(type_: Type, site: object = None) -> Converter:
    """A function from one value to its words, which adds what must stay alive to a list.

    It remembers the last value, so each `site` where data is read needs one of its own. The arguments that
    are new on most calls, such as numbers and start states, take shorter ways.
    """
    general = _remembering(type_)
    if isinstance(type_, t.Array):
        return _of_ndarray(type_) if type_.numpy else _of_array(type_)
    if type_ in (t.INT, t.FLOAT):
        return _of_number(int if type_ == t.INT else float, general)
    if isinstance(type_, t.Tuple) and _is_point(type_):
        return _of_point(len(type_.items), general)
    if type_ == t.Seq("list", t.INT):
        return _of_ints(general)
    if isinstance(type_, t.Seq) and isinstance(item := type_.item, t.Tuple) and _is_point(item):
        return _of_points(len(item.items), general) if type_ == t.Seq("list", item) else general
    return general


def _remembering(type_: Type) -> Converter:
    last: tuple[Any, Sequence[int], Heap, Snapshot | None] = object(), (), Heap(), None

    def convert(value: Any, keep: list[Any]) -> Sequence[int]:
        nonlocal last
        known, words, heap, snapshot = last
        if value is not known or not (snapshot is None or snapshot.holds()):
            snapshot = None if type(value) is infer.States else Snapshot()
            words, heap = laid_out(value, type_, snapshot)
            if snapshot is not None and not heap.has_arrays:
                last = value, words, heap, None if heap.immutable else snapshot
        keep.append(heap)
        return words

    return convert


def _of_number(cls: type, general: Converter) -> Converter:
    def integer(value: Any, keep: list[Any]) -> Sequence[int]:
        return (value,) if type(value) is int and _LEAST <= value <= _MOST else general(value, keep)

    def real(value: Any, keep: list[Any]) -> Sequence[int]:
        return struct.unpack("q", struct.pack("d", value)) if type(value) is float else general(value, keep)

    return integer if cls is int else real


def _is_point(type_: t.Tuple) -> bool:
    """Whether it is a plain tuple of ints."""
    return type_.cls is None and set(type_.items) == {t.INT}


def _of_point(length: int, general: Converter) -> Converter:
    def convert(value: Any, keep: list[Any]) -> Sequence[int]:
        return value if _is_point_of(value, length) else general(value, keep)

    return convert


def _of_ints(general: Converter) -> Converter:
    def convert(value: Any, keep: list[Any]) -> Sequence[int]:
        if type(value) not in _LISTS or len(value) > _SHORT or not _INTEGERS.issuperset(map(type, value)):
            return general(value, keep)
        try:
            keep.append(block := array("q", value))
        except OverflowError:
            raise Mismatch from None
        return block.buffer_info()

    return convert


def _of_points(length: int, general: Converter) -> Converter:
    def convert(value: Any, keep: list[Any]) -> Sequence[int]:
        if type(value) in _LISTS and len(value) == 1 and _is_point_of(value[0], length):
            keep.append(block := array("q", value[0]))
            return block.buffer_info()[0], 1
        return general(value, keep)

    return convert


def _is_point_of(value: Any, length: int) -> bool:
    is_ints = type(value) is tuple and len(value) == length and _INTEGERS.issuperset(map(type, value))
    return is_ints and min(value) >= _LEAST and max(value) <= _MOST


def _of_array(type_: t.Array) -> Converter:
    codes = {code for code in "bBhHiIlLqQfd" if infer.array_type(array(code)) == type_}

    def convert(value: Any, keep: list[Any]) -> Sequence[int]:
        keep.append(value)
        if type(value) is array and value.typecode in codes:
            return value.buffer_info()
        return array_words(value, type_, keep)

    return convert


def _of_ndarray(type_: t.Array) -> Converter:
    import numpy as np

    dtype, pointer_at = np.dtype(type_.dtype), ctypes.c_int64.from_address

    def convert(value: Any, keep: list[Any]) -> Sequence[int]:
        if type(value) is np.ndarray and value.dtype is dtype and value.ndim == type_.ndim:  # noqa: SIM102
            if value.flags.c_contiguous:
                keep.append(value)
                return (pointer_at(id(value) + _ARRAY_DATA).value, *value.shape)
        return array_words(value, type_, keep)

    return convert
