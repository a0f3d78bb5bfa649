"""Containers in memory: scratch allocation, views of items, and the headers of local lists, sets and dicts.

Scratch memory is taken by moving a pointer, and given back all at once when the kernel rewinds it.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from searchcore.compiler import types as t
from searchcore.compiler.ir import ranges
from searchcore.compiler.link.calling import SCRATCH_FULL
from searchcore.compiler.lower import calls, convert, flow, narrow
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.revising import loosen, widen
from searchcore.compiler.lower.values import Const, Pack, Val, Value, assemble, type_of
from searchcore.compiler.types import Type, infer, lattice

ITEMS, LENGTH, CAPACITY, CHANGES, SPARE, INDEX = range(6)
"""The words of a container's header. A list has the first three only.

CHANGES counts insertions and removals, which a loop must not meet. SPARE is the room before a deque's items,
or the holes among a dict's. INDEX is the hash index of a large set or dict, or null.
"""
HEADER_BYTES = 48

_FIRST_CAPACITY = 24
_LISTS = ("list", "bytearray")
_BLIND_TO_ORDER = ("searchcore.compiler.library.sets", "searchcore.compiler.library.sorting")


class View(NamedTuple):
    """Items in a row. `length` is an int when it is known now; `dtype` is set for narrow numbers."""

    start: str
    length: str | int
    item: Type
    dtype: str = ""
    region: str = "items"

    @property
    def size(self) -> int:
        """The bytes of one item."""
        if isinstance(self.item, t.Lanes):
            return self.item.bits * self.item.count // 8
        return int(self.dtype[1]) if self.dtype else 8 * len(t.leaves(self.item))

    def address(self, cx: Context, index: object) -> str:
        return cx.ir.offset(self.start, index, self.size)

    def get(self, cx: Context, index: object) -> Value:
        """The item at an index, unchecked."""
        if self.item == t.NEVER:
            cx.fail("the container is empty")
        address = self.address(cx, index)
        if self.dtype:
            if size := narrow.vector_size(self):
                cx.ir.byte_rows[self.start] = size
                cx.ir.byte_reads += 1
            return Val(self.item, (self._load_narrow(cx, address),))
        if self.start[0] == "@" and self.item in (t.INT, t.CHAR):
            word = cx.ir.load("i64", address, self.region)
            return Val(self.item, (cx.ir.ranged(word, cx.ir.range_at(self.start)),))
        leaves = enumerate(t.leaves(self.item))
        return assemble(self.item, [cx.ir.load(x, cx.ir.offset(address, i), self.region) for i, x in leaves])

    def put(self, cx: Context, index: object, value: Value) -> None:
        parts, address = convert.parts(cx, value, self.item), self.address(cx, index)
        for i, (leaf, part) in enumerate(zip(t.leaves(self.item), parts, strict=True)):
            if self.dtype and (narrow := self._narrow_leaf()) != leaf:
                cast = {"i1": "zext", "double": "fptrunc"}.get(leaf, "trunc")
                leaf, part = narrow, cx.ir.op(f"{cast} {leaf} {part} to {narrow}")
            cx.ir.store(leaf, part, cx.ir.offset(address, i), self.region)

    def _narrow_leaf(self) -> str:
        return {"f4": "float", "f8": "double"}.get(self.dtype, f"i{8 * self.size}")

    def _load_narrow(self, cx: Context, address: str) -> str:
        leaf = self._narrow_leaf()
        word = cx.ir.load(leaf, address, self.region)
        if self.dtype == "b1":
            return cx.ir.op(f"icmp ne i8 {word}, 0")
        if self.dtype == "u8" and cx.checked:
            cx.guard(cx.ir.int_op("icmp sge", word, 0), infer.TOO_BIG)
        if self.size == 8:
            return word
        cast = {"f": "fpext", "i": "sext", "u": "zext"}[self.dtype[0]]
        word, bits = (
            cx.ir.op(f"{cast} {leaf} {word} to {'double' if cast == 'fpext' else 'i64'}"),
            8 * self.size,
        )
        if self.item == t.BOOL:
            return cx.ir.int_op("icmp ne", word, 0)
        if cast == "fpext":
            return word
        return cx.ir.ranged(word, ranges.signed(bits) if cast == "sext" else (0, 2**bits - 1))

    def frozen(self, kind: str) -> Val:
        """These items as a read-only sequence."""
        if isinstance(self.length, int) and kind not in t.SETS:
            return Val(t.Seq(kind, self.item, self.length, self.dtype), (self.start,))
        return Val(t.Seq(kind, self.item, None, self.dtype), (self.start, str(self.length)))


def scratch(cx: Context, size: object) -> str:
    top, limit = cx.arena
    start = cx.ir.op(f"load ptr, ptr {top}")
    end = cx.ir.offset(start, size, 1)
    cx.guard(cx.ir.op(f"icmp ule ptr {end}, {limit}"), SCRATCH_FULL)
    cx.ir.do(f"store ptr {end}, ptr {top}")
    return start


def allocate(cx: Context, item: Type, length: str | int, dtype: str = "") -> View:
    """Room for so many items, each of a word or more unless the `dtype` is that of bytes."""
    if dtype:
        build = cx.ir
        padded = (
            length + 7 & -8
            if isinstance(length, int)
            else build.int_op("and", build.int_op("add", length, 7), -8)
        )
        return View(scratch(cx, padded), length, item, dtype)
    size = 8 * len(t.leaves(item))
    total = length * size if isinstance(length, int) else cx.ir.int_op("mul", length, size)
    return View(scratch(cx, total), length, item)


def transfer(cx: Context, source: View, target: View) -> None:
    """Copy all of `source` to the start of `target`."""
    if source.item == t.NEVER:
        return
    alike = (source.item, source.dtype) == (target.item, target.dtype)
    if alike and (size := narrow.vector_size(source)):
        cx.ir.store_bytes(size, cx.ir.load_bytes(size, source.start), target.start)
    elif alike:
        cx.ir.copy(target.start, source.start, cx.ir.int_op("mul", source.length, source.size))
    else:
        flow.count(cx, lambda: source.length, lambda i: target.put(cx, i, source.get(cx, i)))


def view(cx: Context, value: Value, item: Type | None = None, in_order: bool = True) -> View:
    """The items of any container as they are now. A `Pack` is written to memory, as `item`s if given.

    A set's items are not in Python's order. That is noted, unless `in_order` is false: the use hides it.
    """
    value = convert.present(cx, value)
    if isinstance(value, Val) and isinstance(value.type, t.Mutable) and value.type.kind in t.DICTS:
        calls.library(cx, "dicts.close_holes", value)
    return raw_view(cx, value, item, in_order and cx.frame.function.module not in _BLIND_TO_ORDER)


def raw_view(cx: Context, value: Value, item: Type | None = None, in_order: bool = False) -> View:
    """The same, with the holes that removals leave among the items of a large dict."""
    value = convert.runtime(cx, convert.unwrapped(cx, value)) if not _is_constant_tuple(value) else value
    type_ = type_of(value)
    if isinstance(value, Const):
        sequence = lattice.as_sequence(type_)
        if sequence is None:
            return view(cx, convert.spread(cx, value), item, in_order)
        return view(cx, convert.to(cx, value, sequence), None, in_order)
    if isinstance(value, Pack) or type_ == t.CHAR:
        if t.kind_of(type_) not in ("tuple", "char"):
            cx.refuse(f"a {t.kind_of(type_)} cannot be used as a sequence here; make a tuple of it")
        items = value.items if isinstance(value, Pack) else (value,)
        target = allocate(cx, item or lattice.join_all(map(type_of, items)), len(items))
        for i, each in enumerate(items):
            target.put(cx, i, each)
        return target
    assert isinstance(value, Val)
    parts = value.parts
    if in_order and t.kind_of(type_) in t.SETS and not isinstance(type_, t.Table):
        cx.same_order = False
    match type_:
        case t.Seq(_, held, length, dtype):
            return View(parts[0], parts[1] if length is None else length, held, dtype)
        case t.Table(_, held):
            cx.inspected.add(type_)
            return View(parts[0], parts[1], held)
        case t.Mutable(_, held, sites, _, dtype, length):
            cx.reads(sites)
            if length is not None:
                return View(parts[0], length, held, dtype)
            return View(header(cx, value, ITEMS), header(cx, value, LENGTH), held, dtype)
        case t.Array(dtype, 1, numpy):
            return View(parts[0], parts[1], infer.item_type(dtype, numpy and cx.checked), dtype, "array")
        case t.Pointer(held, dtype):
            return View(parts[0], 0, held, dtype, f"i{dtype[1]}" if dtype[1:] in ("1", "2", "4") else "words")
        case t.Array():
            cx.refuse("whole-array operations do not compile; loop over the rows and items")
    cx.fail(f"a container is needed here, not {t.kind_of(type_)}")


def _is_constant_tuple(value: Value) -> bool:
    return isinstance(value, Const) and type(value.obj) is tuple


def header(cx: Context, container: Val, field: int) -> str:
    leaf = "ptr" if field in (ITEMS, INDEX) else "i64"
    return cx.ir.load(leaf, cx.ir.offset(container.parts[0], field), "header")


def set_header(cx: Context, container: Val, field: int, value: object) -> None:
    leaf = "ptr" if field in (ITEMS, INDEX) else "i64"
    cx.ir.store(leaf, value, cx.ir.offset(container.parts[0], field), "header")


def add_to_header(cx: Context, container: Val, field: int, amount: object) -> None:
    set_header(cx, container, field, cx.ir.int_op("add", header(cx, container, field), amount))


def new(
    cx: Context,
    kind: str,
    item: Type = t.NEVER,
    length: str | int | None = None,
    factory: Any = None,
    small: bool = False,
) -> Val:
    """A new mutable container: empty, or of `length` items for the caller to fill, with bytes if `small`."""
    site = (cx.frame.path, cx.path(kind))
    for effects in cx.recorders:
        effects.made.add(site)
    hints, sites = cx.hints, frozenset([site])
    item = hints.items[site] = lattice.join(hints.items.get(site, t.NEVER), item)
    is_narrow = hints.narrow.get(site, False) if length is None else small and hints.narrow.get(site, True)
    dtype = t.BYTES if is_narrow and kind in _LISTS and item in t.BYTE_ITEMS else ""
    if dtype and isinstance(length, int) and length and site not in hints.resized:
        return Val(
            t.Mutable(kind, item, sites, None, dtype, length), (allocate(cx, item, length, dtype).start,)
        )
    rest = () if kind in _LISTS else (0, 0, "null")
    container = Val(t.Mutable(kind, item, sites, factory, dtype), (scratch(cx, 24 + 8 * len(rest)),))
    capacity = _FIRST_CAPACITY if length is None else cx.ir.int_op("add", length, 2)
    for field, value in enumerate((allocate(cx, item, capacity, dtype).start, length or 0, capacity, *rest)):
        set_header(cx, container, field, value)
    return container


def mutable(cx: Context, value: Value, resized: bool = False) -> tuple[Val, t.Mutable]:
    """A container that is about to be changed, and perhaps `resized`."""
    value = convert.runtime(cx, value)
    if not (isinstance(value, Val) and isinstance(value.type, t.Mutable)):
        cx.refuse("only a list, set or dict made in this call can be changed; change a copy")
    if resized:
        loosen(cx, value.type, value.type.dtype, None)
    cx.writes(value.type.sites)
    if not cx.sealing:
        cx.changed.update(dict.fromkeys(value.type.sites, cx.place()))
    return value, value.type


def _admitted(cx: Context, type_: t.Mutable, value: Value) -> Value:
    """The value as the container will hold it."""
    if type_.kind == "bytearray":
        value = calls.library(cx, "sequences.byte", value)
    if type_.item == t.NEVER and narrow.fits(cx, value) and narrow.is_among_bytes(cx):
        cx.hints.narrow.update({site: cx.hints.narrow.get(site, True) for site in type_.sites})
    widen(cx, type_, type_of(value))
    if type_.dtype:
        if not narrow.fits(cx, value, betting=type_.length is not None):
            loosen(cx, type_, "", None)
        narrow.check(cx, value)
    return value


def note_change(cx: Context, container: Val) -> None:
    if t.kind_of(container.type) not in _LISTS:
        add_to_header(cx, container, CHANGES, 1)


def put(cx: Context, container: Value, index: str, value: Value) -> None:
    """Replace an item, unchecked."""
    target, type_ = mutable(cx, container)
    value = _admitted(cx, type_, value)
    if narrow.vector_size(row := raw_view(cx, target)):
        narrow.put(cx, row, index, value)
    else:
        row.put(cx, index, value)


def insert(cx: Context, container: Value, index: str | None, value: Value) -> None:
    """Insert an item at an unchecked index, or at the end."""
    target, type_ = mutable(cx, container, resized=True)
    value = _admitted(cx, type_, value)
    before = raw_view(cx, target)
    fits = cx.ir.int_op("icmp slt", before.length, header(cx, target, CAPACITY))
    roomy, full = flow.split(cx, Val(t.BOOL, (fits,)), likely=True)

    def grow() -> None:
        if type_.kind == "deque":
            calls.library(cx, "deques.make_room", target)
        else:
            move(cx, target, "0", cx.ir.int_op("add", cx.ir.int_op("shl", before.length, 1), 4), fresh=True)

    flow.merge(cx, roomy + flow.follow(cx, full, grow))
    items = before._replace(start=header(cx, target, ITEMS))
    if index is not None:
        _shift(cx, items, index, cx.ir.int_op("add", index, 1))
    items.put(cx, before.length if index is None else index, value)
    set_header(cx, target, LENGTH, cx.ir.int_op("add", before.length, 1))
    note_change(cx, target)


def move(cx: Context, target: Val, spare: str, capacity: str, fresh: bool) -> None:
    """Put the items `spare` places into a `fresh` block, or into a deque's own, with this capacity."""
    items, is_deque = raw_view(cx, target), t.kind_of(target.type) == "deque"
    if fresh:
        block = allocate(cx, items.item, cx.ir.int_op("add", spare, capacity), items.dtype).start
    else:
        block = items.address(cx, cx.ir.int_op("sub", 0, header(cx, target, SPARE)))
    start = cx.ir.offset(block, spare, items.size)
    cx.ir.copy(start, items.start, cx.ir.int_op("mul", items.length, items.size), overlap=not fresh)
    set_header(cx, target, ITEMS, start)
    set_header(cx, target, CAPACITY, capacity)
    if is_deque:
        set_header(cx, target, SPARE, spare)


def advance(cx: Context, target: Val, steps: int) -> None:
    """Move the front of a container on by one item, or back by one into a deque's spare room."""
    set_header(cx, target, ITEMS, raw_view(cx, target).address(cx, steps))
    add_to_header(cx, target, CAPACITY, -steps)
    add_to_header(cx, target, LENGTH, -steps)
    if t.kind_of(target.type) == "deque":
        add_to_header(cx, target, SPARE, steps)


def remove(cx: Context, container: Value, index: str) -> None:
    """Remove the item at an unchecked index."""
    target, _ = mutable(cx, container, resized=True)
    items = raw_view(cx, target)

    def close_up() -> None:
        _shift(cx, items, cx.ir.int_op("add", index, 1), index)
        add_to_header(cx, target, LENGTH, -1)

    at_front = Val(t.BOOL, (cx.ir.int_op("icmp eq", index, 0),))
    flow.choose(cx, at_front, lambda: advance(cx, target, 1), close_up)
    note_change(cx, target)


def _shift(cx: Context, items: View, source: str, target: str) -> None:
    """Move the items from `source` on, if there are any, to start at `target`."""
    size = cx.ir.int_op("mul", cx.ir.int_op("sub", items.length, source), items.size)
    some = Val(t.BOOL, (cx.ir.int_op("icmp ne", size, 0),))
    flow.choose(
        cx, some, lambda: cx.ir.copy(items.address(cx, target), items.address(cx, source), size, True)
    )
