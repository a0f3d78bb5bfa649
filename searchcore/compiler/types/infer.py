"""The compiled type of Python data. Values are taken a column at a time, which keeps big data quick."""

from __future__ import annotations

import array
import enum
import gc
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain
from operator import attrgetter, itemgetter
from types import MappingProxyType
from typing import Any

from searchcore.compiler import types as t
from searchcore.compiler.types import Type, classes, lattice, records


class States(list[Any]):
    """A kernel argument that holds states. Their lengths are compiled in, unlike those of other data."""


KINDS: dict[Any, str] = {
    tuple: "tuple",
    list: "list",
    deque: "deque",
    str: "str",
    bytes: "bytes",
    bytearray: "bytearray",
    frozenset: "frozenset",
    set: "set",
    States: "list",
}
DICTS = (dict, OrderedDict, defaultdict, Counter, MappingProxyType)
_DTYPES = ("b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8")
_DEEPEST = 8
_FACTORIES = (int, float, bool, str, list, set, tuple, frozenset, dict)
OTHER_FACTORY = "other"
TOO_BIG = "an integer outgrows 64 bits where it must not, as an index or a weight; keep it below 2**63"
TOO_WIDE = f"an integer outgrows {64 * t.WIDTHS[-1]} bits; split it over a tuple"


def type_of(value: Any, exact: bool = False) -> Type:
    """The type of one value. With `exact`, the lengths of tuples and strings are part of it."""
    if type(value) is States:
        return t.Seq("list", _narrowed(_column(value, True, 1), value))
    return _column([value], exact, 0)


def type_of_all(values: Sequence[Any]) -> Type:
    return _column(values, False, 1)


def whole_type(least: int, most: int) -> Type:
    """The narrowest type of int that holds both."""
    bits = max(~least, most).bit_length()
    fitting = (t.INT if words == 1 else t.wide(words) for words in (1, *t.WIDTHS) if bits < 64 * words)
    return next(fitting, t.Opaque(TOO_WIDE))


def field_getters(cls: Any, count: int) -> list[Callable[[Any], Any]]:
    if cls is None or issubclass(cls, tuple):
        return [itemgetter(i) for i in range(count)]
    return [attrgetter(name) for name in records.field_names(cls) or ()]


def scalar_type(cls: Any) -> t.Scalar | None:
    if cls in (int, bool, float, type(None)):
        return {int: t.INT, bool: t.BOOL, float: t.FLOAT}.get(cls, t.NONE)
    numpy = sys.modules.get("numpy")
    if cls is type(NotImplemented):
        return t.NOT_IMPLEMENTED
    if (
        numpy
        and issubclass(cls, numpy.generic)
        and cls.__module__ == "numpy"
        and (dtype := numpy.dtype(cls).str[1:]) in _DTYPES
    ):
        return item_type(dtype)
    return None


def item_type(dtype: str, numpy: bool = True) -> t.Scalar:
    kind = {"b": "bool", "f": "float"}.get(dtype[0], "int")
    return t.Scalar(kind, dtype if numpy else "")


def array_type(value: Any) -> t.Array | None:
    if type(value) in (array.array, memoryview):
        view = memoryview(value)
        code = view.format[-1]
        letter = "f" if code in "fd" else "b" if code == "?" else "i" if code.islower() else "u"
        return t.Array(f"{letter}{view.itemsize}", view.ndim, False) if code in "?bBhHiIlLqQfd" else None
    numpy = sys.modules.get("numpy")
    if numpy and type(value) in (numpy.ndarray, numpy.memmap) and value.dtype.str[1:] in _DTYPES:
        return t.Array(value.dtype.str[1:], value.ndim) if value.ndim else None
    return None


def dict_kind(value: Any) -> tuple[str, Any] | None:
    """The kind of a dict, and its factory; None for a proxy of something that is no plain dict."""
    cls, factory = type(value), getattr(value, "default_factory", None)
    if cls is MappingProxyType and type(gc.get_referents(value)[0]) is not dict:
        return None
    return cls.__name__, factory if factory is None or factory in _FACTORIES else OTHER_FACTORY


def _narrowed(type_: Type, states: Sequence[Any]) -> Type:
    """The type of some states, with a row of bytes for each tuple or string in them whose items fit."""
    if isinstance(type_, t.Tuple) and states:
        fields = zip(type_.items, field_getters(type_.cls, len(type_.items)), strict=True)
        return t.Tuple(tuple(_narrowed(item, list(map(get, states))) for item, get in fields), type_.cls)
    if not isinstance(type_, t.Seq) or type_.kind not in ("tuple", "str", "bytes"):
        return type_
    items = list(chain.from_iterable(states))
    if type_.item not in t.BYTE_ITEMS:
        return t.Seq(type_.kind, _narrowed(type_.item, items), type_.length)
    codes = list(map(ord, items)) if type_.item == t.CHAR else items
    small = codes and min(codes) >= 0 and max(codes) < 256
    return t.Seq(type_.kind, type_.item, type_.length, t.BYTES) if small else type_


def _column(values: Sequence[Any], exact: bool, depth: int) -> Type:
    if depth > _DEEPEST:
        return t.Opaque("this data is nested too deeply; flatten it into tuples of numbers")
    found = list(dict.fromkeys(map(type, values)))
    if len(found) == 1:
        return _uniform(found[0], values, exact, depth)
    types = [_uniform(cls, [v for v in values if type(v) is cls], exact, depth + 1) for cls in found]
    present = [member for type_ in types if type_ != t.NONE for member in lattice.members(type_)]
    whole = lattice.union(present) if present else t.NEVER
    return lattice.join(whole, t.NONE) if t.NONE in types else whole


def _uniform(cls: Any, values: Sequence[Any], exact: bool, depth: int) -> Type:
    if scalar := scalar_type(cls):
        if cls is int:
            return whole_type(min(values), max(values))
        return t.Opaque(TOO_BIG) if scalar.dtype == "u8" and max(values) >= 2**63 else scalar
    if issubclass(cls, enum.Enum) and classes.is_plain_enum(cls):
        return t.Enum(cls)
    if cls in KINDS and (cls is not deque or all(value.maxlen is None for value in values)):
        return _sequence(KINDS[cls], values, exact, depth)
    if cls in DICTS and len(kinds := set(map(dict_kind, values))) == 1 and (kind := kinds.pop()):
        keys = _column(list(chain.from_iterable(values)), False, depth + 1)
        held = _column([v for mapping in values for v in mapping.values()], False, depth + 1)
        return t.Table(kind[0], t.NEVER if keys == t.NEVER else t.Tuple((keys, held)), kind[1])
    if (names := records.field_names(cls)) is not None and not records.hides_class_attributes(cls, values):
        with suppress(AttributeError):  # a simple class may not have set them all
            if depth or records.is_declared(cls):
                return t.Tuple(_fields(cls, len(names), values, exact, depth), cls)
    unknown = t.Opaque(
        f"values of type {cls.__name__} do not compile; use numbers, strings, tuples or records"
    )
    return lattice.join_all(array_type(value) or unknown for value in values)


def _fields(cls: Any, count: int, values: Sequence[Any], exact: bool, depth: int) -> tuple[Type, ...]:
    return tuple(_column(list(map(get, values)), exact, depth + 1) for get in field_getters(cls, count))


def _sequence(kind: str, values: Sequence[Any], exact: bool, depth: int) -> Type:
    lengths = set(map(len, values))
    length = lengths.pop() if len(lengths) == 1 else None
    if kind in ("str", "bytes", "bytearray"):
        if kind == "str" and length == 1:
            return t.CHAR
        unit, dtype = (t.CHAR, "u4") if kind == "str" else (t.INT, "u1")
        return t.Seq(kind, unit, length) if exact and kind != "bytearray" else t.Seq(kind, unit, None, dtype)
    item = _column(list(chain.from_iterable(values)), exact and kind == "tuple", depth + 1)
    if kind in t.SETS and depth == 0 and not exact:
        return t.Table(kind, item)
    if kind == "tuple" and length is not None and length <= 32 and (length or exact):
        fields = t.Tuple(_fields(None, length, values, exact, depth))
        kinds = set(map(t.kind_of, fields.items))
        is_board = length > 6 and kinds <= {"int", "char"}
        mixed = t.find(item, t.Opaque, t.Union) is not None and not is_board
        if exact:
            short = len(t.leaves(fields)) <= 6 or (length <= 4 and len(set(fields.items)) > 1)
        else:
            short = length <= 4 and (depth > 0 or isinstance(item, t.Scalar) or len(kinds) > 1)
        if mixed or short:
            return fields
    return t.Seq(kind, item, length if exact and kind == "tuple" else None)
