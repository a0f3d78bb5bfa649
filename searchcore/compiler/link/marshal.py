"""Python data as the machine words that a kernel reads, laid out as `types.leaves` says."""

from __future__ import annotations

import ctypes
import enum
import sys
from array import array
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate, chain
from typing import Any

from searchcore.compiler import types as t
from searchcore.compiler.link.snapshot import Snapshot
from searchcore.compiler.types import Type, classes, equality, infer, lattice, records

Column = Sequence[int]
_IMMUTABLE = {tuple, str, bytes, frozenset}
_UTF32 = "utf-32-le" if sys.byteorder == "little" else "utf-32-be"


class Mismatch(Exception):
    """The data does not have the type that the kernel was compiled for."""


def _require(condition: object) -> None:
    if not condition:
        raise Mismatch


class Heap:
    """The memory behind some converted data. It must outlive the kernel call.

    A `snapshot` is told of all that is read and could change, but for arrays, which are shared.
    """

    def __init__(self, snapshot: Snapshot | None = None) -> None:
        self.blocks: list[Any] = []
        self.immutable, self.has_arrays, self._snapshot = True, False, snapshot

    def _watch(self, tell: Callable[..., None], *args: Any) -> None:
        self.immutable = False
        if self._snapshot is not None:
            tell(self._snapshot, *args)

    def keep(self, block: array[int]) -> int:
        self.blocks.append(block)
        return block.buffer_info()[0]

    def rows(self, values: Sequence[Any], type_: Type) -> array[int]:
        """The values, one after another."""
        return _interleaved(self.columns(values, type_), len(values))

    def columns(self, values: Sequence[Any], type_: Type) -> list[Column]:
        """For each leaf of the type, its word in each of the values."""
        if not values or isinstance(type_, t.Opaque):
            return [() for _ in t.leaves(type_)]
        found = set(map(type, values))
        match type_:
            case t.Scalar():
                return _scalars(values, found, type_)
            case t.Enum(cls):
                _require(found == {cls})
                return [
                    list(map({id(member): i for i, member in enumerate(cls)}.__getitem__, map(id, values)))
                ]
            case t.Tuple(items, cls):
                _require(found == {cls or tuple})
                if cls is None or issubclass(cls, tuple):
                    _require(set(map(len, values)) == {len(items)})
                _require(cls is None or not records.hides_class_attributes(cls, values))
                if cls is not None and not records.is_frozen(cls):
                    self._watch(Snapshot.of_records, values, cls, len(items))
                fields = zip(infer.field_getters(cls, len(items)), items, strict=True)
                return [
                    column for get, item in fields for column in self.columns(list(map(get, values)), item)
                ]
            case t.Optional(inner):
                present = [value is not None for value in values]
                dense = self.columns([value for value in values if value is not None], inner)
                return [
                    present,
                    *([next(it) if there else 0 for there in present] for it in map(iter, dense)),
                ]
            case t.Union():
                return self._unions(values, type_)
            case t.Seq():
                return self._sequences(values, found, type_)
            case t.Table():
                return self._tables(values, found, type_)
            case t.Array():
                self.has_arrays = True
                return list(zip(*(array_words(value, type_, self.blocks) for value in values), strict=True))
        raise Mismatch

    def _unions(self, values: Sequence[Any], type_: t.Union) -> list[Column]:
        columns = [[0] * len(values) for _ in t.leaves(type_)]
        groups: dict[Any, list[int]] = {}
        for i, value in enumerate(values):
            groups.setdefault((type(value), infer.array_type(value)), []).append(i)
        for rows in groups.values():
            tag, held = self._member([values[i] for i in rows], type_)
            for slot, column in zip((0, *t.slots(type_, tag)), ([tag] * len(rows), *held), strict=True):
                for i, word in zip(rows, column, strict=True):
                    columns[slot][i] = word
        return list(columns)

    def _member(self, values: Sequence[Any], type_: t.Union) -> tuple[int, list[Column]]:
        """The tag of the member that holds these values, and their columns. An opaque one comes last."""
        for tag, member in sorted(enumerate(type_.members), key=lambda pair: isinstance(pair[1], t.Opaque)):
            with suppress(Mismatch):
                return tag, self.columns(values, member)
        raise Mismatch

    def _sequences(self, values: Sequence[Any], found: set[Any], type_: t.Seq) -> list[Column]:
        _require(set(map(infer.KINDS.get, found)) == {type_.kind})
        _require(deque not in found or all(value.maxlen is None for value in values))
        if not found <= _IMMUTABLE:
            self._watch(Snapshot.of_containers, values, type_.kind)
        lengths = list(map(len, values))
        _require(type_.length is None or set(lengths) == {type_.length})
        if type_.dtype:
            self.blocks.append(data := _narrow(values, type_))
            address = ctypes.cast(data, ctypes.c_void_p).value or 0  # type: ignore[arg-type]
            starts = _starts(address, lengths, int(type_.dtype[1]))
        elif type_.kind == "str":
            starts = _starts(self.keep(array("q", map(ord, "".join(values)))), lengths, 8)
        else:
            ordered = [_sorted(value) for value in values] if type_.kind in t.SETS else values
            block = self.rows(list(chain.from_iterable(ordered)), type_.item)
            starts = _starts(self.keep(block), lengths, 8 * len(t.leaves(type_.item)))
        return [starts, lengths] if type_.length is None else [starts]

    def _tables(self, values: Sequence[Any], found: set[Any], type_: t.Table) -> list[Column]:
        from searchcore.compiler.link import hashing

        if type_.kind in t.SETS:
            _require(set(map(infer.KINDS.get, found)) == {type_.kind})
            if found != {frozenset}:
                self._watch(Snapshot.of_containers, values, type_.kind)
            key_type, columns = type_.item, []
        else:
            _require(found <= set(infer.DICTS))
            _require(set(map(infer.dict_kind, values)) == {(type_.kind, type_.factory)})
            self._watch(Snapshot.of_dicts, values, type_.kind)
            key_type, value_type = type_.item.items if isinstance(type_.item, t.Tuple) else (t.NEVER, t.NEVER)
            columns = self.columns([value for mapping in values for value in mapping.values()], value_type)
        keys, lengths = list(chain.from_iterable(values)), list(map(len, values))
        block = _interleaved(self.columns(keys, key_type) + columns, len(keys))
        starts = _starts(self.keep(block), lengths, 8 * len(t.leaves(type_.item)))
        try:
            links, buckets, bits = hashing.index(keys, key_type, lengths)
        except OverflowError:
            raise Mismatch from None
        return [
            starts,
            lengths,
            _starts(self.keep(links), lengths, 8),
            _starts(self.keep(buckets), [1 << n for n in bits], 8),
            [64 - n for n in bits],
        ]


def _narrow(values: Sequence[Any], type_: t.Seq) -> bytes:
    """The items of these strings, bytes or tuples, each in less than a word."""
    try:
        if type_.kind == "tuple":
            assert isinstance(type_.item, t.Scalar)
            items = list(chain.from_iterable(values))
            return bytes(iter(_scalars(items, set(map(type, items)), type_.item)[0])) if items else b""
        if type_.kind == "str":
            return "".join(values).encode("latin-1" if type_.dtype == t.BYTES else _UTF32, "surrogatepass")
        return b"".join(values)
    except ValueError:
        raise Mismatch from None


def _interleaved(columns: list[Column], rows: int) -> array[int]:
    if len(columns) == 1:
        return columns[0] if isinstance(columns[0], array) else array("q", columns[0])
    block = array("q", bytes(8 * rows * len(columns)))
    for i, column in enumerate(columns):
        block[i :: len(columns)] = array("q", column)
    return block


def _starts(address: int, lengths: Sequence[int], size: int) -> list[int]:
    return list(accumulate(map(size.__mul__, lengths[:-1]), initial=address))


def _sorted(items: Any) -> list[Any]:
    """A set's items in the order that compiled code keeps them."""
    found = set(map(type, items))
    try:
        return sorted(items) if found in ({int}, {str}) else sorted(items, key=_rank)
    except TypeError:  # they are opaque, so their order cannot be seen
        return list(items)


def _rank(value: Any) -> Any:
    value = classes.unwrapped(value)
    rank, names = equality.rank_of_class(type(value)), records.field_names(type(value))
    if isinstance(value, enum.Enum):
        return rank, classes.position(value)
    if isinstance(value, frozenset | tuple):
        return rank, (sorted if isinstance(value, frozenset) else list)(map(_rank, value))
    if hasattr(value, "imag") and not classes.is_python(type(value)):
        _require(value == value)
        return rank, (value.real, value.imag)
    return rank, value if names is None else [_rank(getattr(value, name)) for name in names]


def _scalars(values: Sequence[Any], found: set[Any], type_: t.Scalar) -> list[Column]:
    if type_ == t.CHAR:
        _require(found == {str} and set(map(len, values)) == {1})
        return [array("q", map(ord, values))]
    for cls in found:
        own = infer.scalar_type(cls)
        _require(own is not None and lattice.join(type_, own) == type_)
    if not t.leaves(type_):
        return []
    try:
        if type_.kind == "wide":
            size = 8 * type_.words
            words = array("q", b"".join(value.to_bytes(size, "little", signed=True) for value in values))
            return [words[i :: type_.words] for i in range(type_.words)]
        if type_.kind in ("int", "bool"):
            return [array("q", map(int, values) if type_.dtype else values)]
        floats = array("d", values)
    except OverflowError:
        raise Mismatch from None
    bits = array("q", floats.tobytes())
    if type_.kind == "float":
        return [bits]
    whole = [hasattr(value, "__index__") for value in values]
    _require(all(abs(x) < 2**53 for x, is_int in zip(floats, whole, strict=True) if is_int))
    return [bits, whole]


def array_words(value: Any, type_: t.Array, keep: list[Any]) -> tuple[int, ...]:
    _require(infer.array_type(value) == type_)
    if isinstance(value, array):
        return value.buffer_info()
    import numpy as np

    value = np.ascontiguousarray(value, type_.dtype)
    keep.append(value)
    return (value.ctypes.data, *value.shape)


def laid_out(value: Any, type_: Type, snapshot: Snapshot | None = None) -> tuple[Sequence[int], Heap]:
    """The words of one value, and the memory that they point to."""
    heap = Heap(snapshot)
    return [column[0] for column in heap.columns([value], type_)], heap
