"""The operations that the library builds on, which Python has no way to write."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

from searchcore.compiler import types as t
from searchcore.compiler.link import hashing
from searchcore.compiler.lower import builtins, calls, compare, containers, convert, numbers, sequences
from searchcore.compiler.lower.calls import Intrinsic, intrinsic
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import Const, Generator, Instance, Pack, Val, Value, integer, type_of

_LONGEST_PACK = 12
untyped: Callable[[Callable[..., Value | None]], Intrinsic[Any]] = Intrinsic


def known(value: Value) -> Any:
    """The object behind an argument that must be a constant."""
    assert isinstance(value, Const), "this argument must be known when compiling"
    return value.obj


@intrinsic(str)
def kind(cx: Context, value: Value) -> Value:
    """The name of a value's type, as in `types.kind_of`, or "generator". Tests on it cost nothing."""
    if isinstance(value, Generator):
        return Const("generator")
    type_ = type_of(value)
    if isinstance(type_, t.Opaque) and isinstance(value, Val):
        cx.refuse(type_.why)
    return Const(t.kind_of(type_.inner if isinstance(type_, t.Optional) else type_))


@intrinsic(bool)
def is_table(cx: Context, value: Value) -> Value:
    """Whether a set or dict has a hash index."""
    return Const(isinstance(type_of(convert.runtime(cx, value)), t.Table))


@intrinsic(bool)
def is_mutable(cx: Context, value: Value) -> Value:
    type_ = type_of(value)
    return Const(isinstance(type_.inner if isinstance(type_, t.Optional) else type_, t.Mutable))


@intrinsic(bool)
def is_known(cx: Context, value: Value) -> Value:
    """Whether the value is a constant."""
    return Const(isinstance(value, Const))


@intrinsic(bool)
def is_numpy(cx: Context, value: Value) -> Value:
    return Const(bool(getattr(type_of(value), "dtype", "")))


@intrinsic(bool)
def is_float(cx: Context, value: Value) -> Value:
    """For a "number", which is an int or a float, that is known only at run time."""
    if isinstance(value, Val) and t.kind_of(value.type) == "number":
        return compare.negate(cx, Val(t.BOOL, value.parts[1:]))
    return Const(t.kind_of(type_of(value)) == "float")


fault: Intrinsic[NoReturn] = Intrinsic(lambda cx, reason: cx.fail(known(reason)))
"""Leave the kernel: Python repeats the user's call, and raises its own exception or steps aside."""

refuse: Intrinsic[NoReturn] = Intrinsic(lambda cx, cause: cx.refuse(known(cause)))
"""Stop compiling."""

nothing: Intrinsic[Any] = Intrinsic(lambda cx: Val(t.NEVER, ()))
"""A placeholder that takes on the type of whatever replaces it."""

length: Intrinsic[int] = Intrinsic(sequences.length)
truth: Intrinsic[bool] = Intrinsic(compare.truth)
is_instance: Intrinsic[bool] = Intrinsic(builtins.is_instance)
before: Intrinsic[bool] = Intrinsic(lambda cx, a, b: compare.less(cx, "<", a, b, total=True))
"""The order in which a set keeps its items."""

as_int: Intrinsic[int] = Intrinsic(lambda cx, x: x if isinstance(x, Const) else integer(convert.index(cx, x)))
as_float: Intrinsic[float] = Intrinsic(lambda cx, x: Val(t.FLOAT, (convert.real(cx, x),)))
as_char: Intrinsic[str] = Intrinsic(lambda cx, code: Val(t.CHAR, (convert.index(cx, code),)))
code_of: Intrinsic[int] = Intrinsic(lambda cx, char: integer(convert.parts(cx, char, t.CHAR)[0]))
make_range: Intrinsic[range] = Intrinsic(lambda cx, *bounds: Pack(bounds, range))
new: Intrinsic[Any] = Intrinsic(lambda cx, name: containers.new(cx, known(name)))
"""An empty "list", "deque", "set" or "dict"."""

peek: Intrinsic[Any] = Intrinsic(
    lambda cx, items, i: containers.view(cx, items).get(cx, convert.index(cx, i))
)
"""The item at a position in any container (a pair, in a dict), unchecked."""

poke: Intrinsic[None] = Intrinsic(lambda cx, items, i, x: containers.put(cx, items, convert.index(cx, i), x))
push: Intrinsic[None] = Intrinsic(lambda cx, items, x: containers.insert(cx, items, None, x))
insert_at: Intrinsic[None] = Intrinsic(
    lambda cx, items, i, x: containers.insert(cx, items, convert.index(cx, i), x)
)
remove_at: Intrinsic[None] = Intrinsic(
    lambda cx, items, i: containers.remove(cx, items, convert.index(cx, i))
)


@untyped
def truncate(cx: Context, items: Value, size: Value) -> None:
    containers.set_header(cx, containers.mutable(cx, items)[0], 1, convert.index(cx, size))


@untyped
def frozen(cx: Context, items: Value, name: Value) -> Value:
    """The items as a read-only sequence of this kind, without copying: nothing may change them later."""
    row = containers.view(cx, items)
    return row._replace(item=t.CHAR if known(name) == "str" else row.item).frozen(known(name))


@untyped
def copy_as(cx: Context, items: Value, name: Value) -> Value:
    """A new container of this kind with the same items in the same order."""
    items = convert.present(cx, items)
    return sequences.copied(
        cx, known(name), [items if isinstance(items, Pack) else containers.view(cx, items)]
    )


@untyped
def zero_like(cx: Context, table: Value) -> Value:
    """The zero or empty value that a defaultdict gives for a missing key."""
    pair = containers.view(cx, table).item
    held = pair.items[1] if isinstance(pair, t.Tuple) else t.NEVER
    if not (t.is_number(held) or (isinstance(held, t.Seq) and held.length is None)):
        cx.fail("a defaultdict lacks this key; use a plain dict")
    return convert.to(cx, Const(0), held) if t.is_number(held) else Val(held, convert.zeros(held))


@untyped
def each(cx: Context, function: Value, items: Value) -> Value:
    """`tuple(map(function, items))`, where the number of items is known when compiling."""
    return Pack(tuple(calls.call(cx, function, [item]) for item in sequences.known_items(cx, items) or ()))


class _Uncounted(Exception):
    pass


@untyped
def counted_tuple(cx: Context, items: Value) -> Value:
    """`tuple(items)` held in registers, if there are few and always as many; else None, with nothing done."""
    path = cx.path("counted")
    if path in cx.hints.uncounted:
        return Const(None)
    rollback, holder = cx.checkpoint(), Instance(None, path)

    def so_far() -> int:
        count = cx.env[holder, "count"]
        if not isinstance(count, Const) or count.obj > _LONGEST_PACK:
            raise _Uncounted
        return int(count.obj)

    def consume(item: Value) -> None:
        cx.env[holder, str(so_far())] = item
        cx.env[holder, "count"] = Const(so_far() + 1)

    cx.env[holder, "count"] = Const(0)
    try:
        sequences.iterate(cx, items, consume, [(holder, "count")])
        return Pack(tuple(cx.env.pop((holder, str(i))) for i in range(so_far())))
    except _Uncounted:
        rollback()
        cx.hints.uncounted.add(path)
        return Const(None)


@intrinsic(int)
def first_in_bucket(cx: Context, table: Value, key: Value) -> Value:
    """The position of the first item that hashes like the key, or -1."""
    _, _, _, buckets, shift = convert.parts(cx, table := convert.runtime(cx, table), type_of(table))
    bucket = cx.ir.int_op("lshr", cx.ir.int_op("mul", compare.hash_of(cx, key), hashing.MULTIPLIER), shift)
    return integer(cx.ir.load("i64", cx.ir.offset(buckets, bucket), "array"))


@intrinsic(int)
def next_in_bucket(cx: Context, table: Value, position: Value) -> Value:
    links = convert.parts(cx, table := convert.runtime(cx, table), type_of(table))[2]
    return integer(cx.ir.load("i64", cx.ir.offset(links, convert.index(cx, position)), "array"))


@intrinsic(int)
def plus(cx: Context, a: Value, b: Value) -> Value:
    """`a + b` for positions and counts, which cannot overflow."""
    if isinstance(a, Const) and isinstance(b, Const):
        return Const(a.obj + b.obj)
    return integer(cx.ir.int_op("add nsw", convert.index(cx, a), convert.index(cx, b)))


@intrinsic(int)
def bits(cx: Context, name: Value, word: Value) -> Value:
    """ "ctpop", "ctlz" or "cttz" of a 64-bit word: its set bits, or its leading or trailing zeros."""
    flag = [] if known(name) == "ctpop" else ["i1 false"]
    return integer(cx.ir.call("i64", f"llvm.{known(name)}.i64", f"i64 {convert.index(cx, word)}", *flag))


@intrinsic(float)
def libm(cx: Context, name: Value, *args: Value) -> Value:
    """A function of C's maths library, the one that Python calls too."""
    exact = known(name) in ("sqrt", "floor", "ceil", "trunc", "rint", "fabs", "copysign", "fma")
    function, notes = (
        (f"llvm.{known(name)}.f64", "") if exact else (known(name), "nobuiltin nounwind memory(none)")
    )
    operands = [f"double {convert.real(cx, arg)}" for arg in args]
    return Val(t.FLOAT, (cx.ir.call("double", function, *operands, attributes=notes),))


@intrinsic(int)
def whole_part(cx: Context, number: Value) -> Value:
    """`int(number)` of a float."""
    real = convert.real(cx, number)
    fits = cx.ir.op(f"fcmp olt double {numbers.magnitude(cx, real)}, 0x43E0000000000000")  # 2.0**63
    cx.guard(fits, "this float does not fit a 64-bit integer")
    return integer(cx.ir.op(f"fptosi double {real} to i64"))
