"""What kernels can do and users' code cannot: raw memory, calls into Python, settling types."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, NoReturn

from searchcore.compiler import ir
from searchcore.compiler import types as t
from searchcore.compiler.library import intrinsics
from searchcore.compiler.library.intrinsics import known, untyped
from searchcore.compiler.link.calling import OUT_OF_MEMORY, OUTGROWN, PYTHON_ERROR
from searchcore.compiler.link.layout import all_fields, fields, varies_in_length
from searchcore.compiler.lower import (
    boxing,
    calls,
    compare,
    containers,
    convert,
    hashes,
    narrow,
    numbers,
    objects,
    packing,
    slicing,
)
from searchcore.compiler.lower.calls import Intrinsic, intrinsic
from searchcore.compiler.lower.context import Context, Dead, Retry
from searchcore.compiler.lower.values import Const, Generator, Pack, Ref, Val, Value, integer, type_of
from searchcore.compiler.types import equality, lattice

_ADDRESS = t.Pointer(t.NONE)

fault, refuse, bits, libm = intrinsics.fault, intrinsics.refuse, intrinsics.bits, intrinsics.libm
reorders = intrinsics.reorders
kind: Intrinsic[str] = Intrinsic(lambda cx, value: Const(t.kind_of(type_of(value))))
"""The name of a value's type, such as "int", "float", "tuple" or "optional". Tests on it cost nothing."""
out_of_memory: Intrinsic[NoReturn] = Intrinsic(lambda cx: cx.fail(OUT_OF_MEMORY))
hash_of: Intrinsic[int] = Intrinsic(lambda cx, value: integer(hashes.hash_of(cx, value)))
hash_in_type: Intrinsic[int] = Intrinsic(lambda cx, value: integer(hashes.hash_in_type(cx, value)))
"""A quicker hash, for a table whose keys are all of one type."""
add: Intrinsic[Any] = Intrinsic(lambda cx, a, b: numbers.binary(cx, "+", a, b, checked=True))
"""`a + b`, stepping aside on overflow as a user's code does."""
multiply: Intrinsic[Any] = Intrinsic(lambda cx, a, b: numbers.binary(cx, "*", a, b, checked=True))


@intrinsic(int)
def shift_right(cx: Context, word: Value, count: Value) -> Value:
    """`word >> count` with zeros coming in, for a count from 0 to 63."""
    return integer(
        cx.ir.int_op("lshr", convert.index(cx, word), cx.ir.int_op("and", convert.index(cx, count), 63))
    )


@intrinsic(bool)
def is_below(cx: Context, index: Value, size: Value) -> Value:
    """`0 <= index < size`, in one comparison."""
    return Val(t.BOOL, (cx.ir.int_op("icmp ult", convert.index(cx, index), convert.index(cx, size)),))


@intrinsic(bool)
def unlikely(cx: Context, condition: Value) -> Value:
    """The condition, with a hint that it is seldom true."""
    holds = convert.parts(cx, compare.truth(cx, condition), t.BOOL)[0]
    return Val(t.BOOL, (cx.ir.call("i1", "llvm.expect.i1", f"i1 {holds}", "i1 false"),))


# Generators and settled types


@intrinsic(int)
def yield_count(cx: Context, generator: Value) -> Value:
    """How many times a loop over the generator would be written out. The generator does not run."""
    assert isinstance(generator, Generator)
    items: list[Value] = []
    rollback = cx.checkpoint()
    with suppress(Dead):
        generator.run(items.append)
    rollback()
    return Const(len(items))


def _settled(cx: Context, name: str, type_: t.Type) -> t.Type:
    old = cx.hints.settled.get(name)
    new = cx.hints.settled[name] = (
        type_ if old is None else lattice.join(old, type_, cx.hints.guesses.hopeful)
    )
    packing.check_storable(cx, new)
    if t.nesting(new) > 10:
        cx.refuse(f"the {name} is nested deeper at each step; use a flat tuple")
    if old is not None and new != old:
        if t.has_bytes(old):
            cx.hints.narrow = {site: False for site, is_narrow in cx.hints.narrow.items() if not is_narrow}
        raise Retry(0)
    return new


@untyped
def settle(cx: Context, name: Value, value: Value) -> Value:
    """The value in the one type that everything settled under this name has, such as "state" or "key"."""
    value = narrow.like(cx, objects.as_values(cx, value), cx.hints.settled.get(known(name)))
    return convert.to(cx, value, _settled(cx, known(name), _hashable(type_of(value))))


def _hashable(type_: t.Type) -> t.Type:
    """The type with the problem's own sets, which have an index, turned into plain ones."""
    if isinstance(type_, t.Tuple):
        return t.Tuple(tuple(map(_hashable, type_.items)), type_.cls)
    if isinstance(type_, t.Optional):
        return t.Optional(_hashable(type_.inner))
    if isinstance(type_, t.Union):
        return lattice.union(map(_hashable, type_.members))
    if isinstance(type_, t.Seq):
        return t.Seq(type_.kind, _hashable(type_.item), type_.length, t.BYTES * (type_.dtype == t.BYTES))
    is_set = isinstance(type_, t.Table) and type_.kind == "frozenset"
    return t.Seq("frozenset", _hashable(t.parts_of(type_)[0])) if is_set else type_


@untyped
def blank(cx: Context, name: Value) -> Value:
    """A value to take the type from, and nothing else, of whatever is settled under this name."""
    type_ = cx.hints.settled.setdefault(known(name), t.NEVER)
    return convert.to(cx, Val(t.NEVER, ()), type_)


@untyped
def amount(cx: Context, name: Value, value: Value) -> Value:
    """Like `settle`, for a number such as "cost": an int if all of that name are, and else a float.

    `amount(name, 0)` is the zero of that type.
    """
    value = convert.amount(cx, value)
    own = {"float": t.FLOAT, "number": t.NUMBER}.get(t.kind_of(type_of(value)), t.INT)
    old = cx.hints.settled.get(known(name), t.NEVER)
    new = old if isinstance(value, Const) and value.obj == 0 else lattice.join(old, own)
    cx.hints.settled[known(name)] = new
    if new != old and new != t.INT:
        cx.hints.loops.clear()  # variables that were carried as ints would now be taken for mixed
        raise Retry(0)
    if new in (t.NEVER, t.INT):
        return integer(convert.index(cx, value) if own == t.INT else "0")
    return Val(t.FLOAT, (convert.real(cx, value, exact=True),))


@untyped
def exact(cx: Context, name: Value, total: Value) -> Value:
    """A total of amounts, after checking that, where ints and floats mix, it has not been rounded."""
    if cx.hints.settled.get(known(name)) == t.NUMBER:
        size = numbers.magnitude(cx, convert.real(cx, total))
        small, infinite = (
            cx.ir.op(f"fcmp {test} double {size}, {ir.double(x)}")
            for test, x in (("olt", 2.0**53), ("oeq", float("inf")))
        )
        cx.guard(cx.ir.op(f"or i1 {small}, {infinite}"), convert.INEXACT)
    return total


# Calls into Python


def call_python(cx: Context, function: str, args: tuple[Value, ...]) -> Value:
    """Call the Python function at this address for an int."""
    cx.ir.do("call void @take_gil(ptr %thread)")
    result = cx.ir.op(f"call i64 @call_python(ptr %thread, ptr {function}, ptr {boxing.box(cx, Pack(args))})")
    cx.guard(cx.ir.op(f"icmp ne ptr {cx.ir.op('load ptr, ptr %thread')}, null"), PYTHON_ERROR)
    return integer(result)


@intrinsic(int)
def call_back(cx: Context, callback: Value, *args: Value) -> Value:
    """Call a `Callback` with these values; it must return an int. Its exceptions end the kernel."""
    assert isinstance(callback, Ref)
    return call_python(cx, cx.inputs.words(f"id({callback.path}.function)", ("ptr",))[0], args)


# Memory


@untyped
def scratch_mark(cx: Context) -> Value:
    """How much scratch memory is in use: tuples, strings, lists and sets are built there."""
    return Val(_ADDRESS, (cx.ir.op("load ptr, ptr %top"),))


@untyped
def scratch_rewind(cx: Context, mark: Value) -> None:
    """Give back the scratch memory taken since the mark. Values built there must not be used again."""
    cx.ir.do('fence syncscope("singlethread") seq_cst')
    cx.ir.do(f"store ptr {convert.parts(cx, mark, _ADDRESS)[0]}, ptr %top")


@intrinsic(int)
def claim_block(cx: Context) -> Value:
    """The number of a new block of memory, which is freed when the kernel ends."""
    cx.blocks_owned += 1
    return Const(cx.blocks_owned - 1)


@untyped
def no_items(cx: Context, like: Value, dtype: Value) -> Value:
    """A null pointer to items of the same type as `like`. It is indexed like a list, unchecked."""
    return Val(t.Pointer(type_of(like), known(dtype)), ("null",))


@untyped
def resize_block(cx: Context, block: Value, items: Value, count: Value, sparse: Value) -> Value:
    """A pointer like `items` to the block, grown to hold `count` of them."""
    size = cx.ir.int_op(
        "add", cx.ir.int_op("mul", convert.index(cx, count), containers.view(cx, items).size), 64
    )
    slot = cx.ir.offset("%blocks", convert.index(cx, block), 16)
    start = cx.ir.op(f"call ptr @resize(ptr {slot}, i64 {size}, i1 {int(known(sparse))})")
    cx.guard(cx.ir.op(f"icmp ne ptr {start}, null"), OUT_OF_MEMORY)
    return Val(type_of(items), (start,))


@untyped
def prefetch(cx: Context, items: Value, index: Value) -> None:
    address = containers.view(cx, items).address(cx, convert.index(cx, index))
    cx.ir.call("void", "llvm.prefetch.p0", f"ptr {address}", "i32 0", "i32 3", "i32 1")


@untyped
def zero_fill(cx: Context, items: Value, start: Value, count: Value) -> None:
    row = containers.view(cx, items)
    size = cx.ir.int_op("mul", convert.index(cx, count), row.size)
    address = row.address(cx, convert.index(cx, start))
    cx.ir.call("void", "llvm.memset.p0.i64", f"ptr {address}", "i8 0", f"i64 {size}", "i1 false")


@untyped
def as_list(cx: Context, items: Value, count: Value) -> Value:
    """The first items behind a pointer, as something that a kernel can return as a Python list."""
    row = containers.view(cx, items)._replace(length=convert.index(cx, count))
    return slicing.copied(cx, "list", [row]) if row.dtype else row.frozen("list")


@untyped
def as_bytes(cx: Context, items: Value, count: Value) -> Value:
    """The same, returned as raw `bytes`."""
    row = containers.view(cx, items)
    return Val(boxing.BLOB, (row.start, cx.ir.int_op("mul", convert.index(cx, count), row.size)))


# Packing states


@untyped
def layout_of(cx: Context, like: Value) -> Value:
    """The number of the `Layout` for values of this type, and its table."""
    number = cx.layouts.setdefault(type_of(like), len(cx.layouts))
    table = cx.ir.at_entry(
        f"load ptr, ptr {cx.ir.at_entry(f'getelementptr ptr, ptr %layouts, i64 {number}')}"
    )
    return Pack((Const(number), Val(t.Array("i8", 1), (table, "0"))))


@untyped
def whole_words(cx: Context, table: Value, like: Value) -> Value:
    """The second part of a layout's table, in which each field takes a word."""
    assert isinstance(table, Val)
    return Val(table.type, (cx.ir.offset(table.parts[0], 3 * len(all_fields(type_of(like)))), "0"))


@untyped
def outgrown(cx: Context, layout: Value, field: Value, number: Value) -> None:
    """End the kernel, to be started again with a layout that has room for this number."""
    cx.ir.do(f"store volatile i64 {known(layout) * 2**32 + known(field) + 1}, ptr %detail0")
    cx.ir.do(f"store volatile i64 {convert.index(cx, number)}, ptr %detail1")
    cx.fail(OUTGROWN)


@untyped
def scalars(cx: Context, value: Value, like: Value, tokens: Value) -> Value:
    """Yields `(field, int)` for each scalar in the value, or for each of its `packing.tokens`."""

    def run(consume: Any) -> None:
        def emit(field: int, word: str) -> None:
            consume(Pack((Const(field), integer(word))))

        if known(tokens):
            packing.tokens(cx, value, len(fields(type_of(like))), emit)
        else:
            packing.take_apart(cx, value, type_of(like), 0, emit)

    return calls.new_generator(cx, run)


@untyped
def from_scalars(cx: Context, like: Value, read: Value) -> Value:
    """The value of the same type as `like` whose scalars `read(field)` gives in turn."""
    return packing.put_together(
        cx, type_of(like), 0, lambda field: convert.index(cx, calls.call(cx, read, [Const(field)]))
    )


lanes_of: Intrinsic[int] = Intrinsic(
    lambda cx, like, field: Const(all_fields(type_of(like))[known(field)].lanes)
)
"""How many items of a row of bytes make up a scalar of this field."""
field_count: Intrinsic[int] = Intrinsic(lambda cx, like: Const(len(all_fields(type_of(like)))))
varies: Intrinsic[bool] = Intrinsic(lambda cx, like: Const(varies_in_length(type_of(like))))
has_spellings: Intrinsic[bool] = Intrinsic(lambda cx, like: Const(equality.has_spellings(type_of(like))))
"""Whether equal values of this type can differ, as 1 and 1.0 do."""
