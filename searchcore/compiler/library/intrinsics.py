"""The operations that the library builds on, which Python has no way to write."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from searchcore.compiler import types as t
from searchcore.compiler.lower import (
    attributes,
    caching,
    calls,
    compare,
    convert,
    effects,
    formatting,
    hashes,
    instances,
    integers,
    iteration,
    numbers,
    objects,
    sequences,
    unions,
)
from searchcore.compiler.lower.calls import Intrinsic, intrinsic
from searchcore.compiler.lower.context import Context, Dead
from searchcore.compiler.lower.values import (
    Const,
    Generator,
    Instance,
    Pack,
    Ref,
    Val,
    Value,
    bit,
    integer,
    type_of,
)
from searchcore.compiler.types import classes

F = TypeVar("F")
_LONGEST_PACK = 12
untyped: Callable[[Callable[..., Value | None]], Intrinsic[Any]] = Intrinsic


def known(value: Value) -> Any:
    """The object behind an argument that must be a constant."""
    assert isinstance(value, Const), "this argument must be known when compiling"
    return value.obj


def outlined(function: F) -> F:
    """Marks a function of the library that is seldom called, and so is not inlined."""
    return function


@intrinsic(str)
def kind(cx: Context, value: Value) -> Value:
    """The name of a value's type, as in `types.kind_of`, or "generator". Tests on it cost nothing.

    A wide int is an "int". If the value is an argument that has several types, the call is made for each.
    """
    if isinstance(value, Generator):
        return Const("generator")
    type_ = type_of(value)
    if isinstance(value, Val) and (unions.is_union(value) or isinstance(type_, t.Opaque)):
        convert.present(cx, value)
    name = t.kind_of(type_.inner if isinstance(type_, t.Optional) else type_)
    return Const("int" if name == "wide" else name)


@intrinsic(bool)
def is_dict(cx: Context, value: Value) -> Value:
    return Const(known(kind.lower(cx, value) or value) in t.DICTS)


@intrinsic(bool)
def is_users(cx: Context, value: Value) -> Value:
    """Whether it is of a class that is written in Python."""
    cls = attributes.class_of(convert.present(cx, value))
    return Const(cls is not None and classes.is_python(cls) and not attributes.is_internal(cls))


@untyped
def special(cx: Context, value: Value, name: Value) -> Value | None:
    """The special method of this name, if the value's class has one written in Python; else None."""
    return attributes.special(cx, convert.present(cx, value), known(name))


@untyped
def attribute(cx: Context, holder: Value, name: Value, *default: Value) -> Value:
    """`getattr`. Without a default, it is `holder.name`."""
    if not (isinstance(name, Const) and type(name.obj) is str and name.obj.isidentifier()):
        cx.refuse("the name of an attribute must be known when compiling; write it out")
    if default and not known(has_attribute.lower(cx, holder, name) or name):
        return default[0]
    return attributes.get(cx, holder, name.obj)


@intrinsic(bool)
def has_attribute(cx: Context, holder: Value, name: Value) -> Value:
    if (
        not (isinstance(holder, Ref) and isinstance(name, Const))
        or type(classes.lookup(type(holder.obj), name.obj)) is property
    ):
        cx.refuse("asking for an attribute that may be absent compiles for the problem's own objects only")
    found = hasattr(holder.obj, name.obj)
    cx.inputs.require(f"hasattr({holder.path}, {name.obj!r}) is {found}")
    return Const(found)


@intrinsic(bool)
def is_known(cx: Context, value: Value) -> Value:
    """Whether the value is a constant."""
    return Const(isinstance(value, Const))


@intrinsic(bool)
def is_numpy(cx: Context, value: Value) -> Value:
    kind.lower(cx, value)
    return Const(any(isinstance(each, t.Scalar) and each.dtype for each in t.walk(type_of(value))))


@intrinsic(bool)
def holds(cx: Context, value: Value, kinds: Value) -> Value:
    """Whether a part of its type is of one of these kinds, or is "mixed"."""
    type_ = type_of(value)
    names = {t.kind_of(each) for each in t.walk(type_)} | {
        "mixed" for each in t.walk(type_) if getattr(each, "mixed", False)
    }
    return Const(bool(names & {known(kind) for kind in sequences.known_items(cx, kinds) or ()}))


@intrinsic(bool)
def is_float(cx: Context, value: Value) -> Value:
    """For a "number", which is an int or a float, that is known only at run time."""
    if isinstance(value, Val) and t.kind_of(value.type) == "number":
        return compare.negate(cx, Val(t.BOOL, value.parts[1:]))
    return Const(t.kind_of(type_of(value)) == "float")


fault: Intrinsic[NoReturn] = Intrinsic(lambda cx, reason: cx.fail(known(reason)))
"""Leave the kernel: Python repeats the user's call, and raises its own exception or steps aside."""

throw: Intrinsic[NoReturn] = Intrinsic(lambda cx, cls, reason: cx.throw(known(cls), known(reason)))
"""A fault where Python raises exactly this class, which the user's code may catch."""

refuse: Intrinsic[NoReturn] = Intrinsic(lambda cx, cause: cx.refuse(known(cause)))
"""Stop compiling."""


@untyped
def reorders(cx: Context) -> None:
    """Say that this code may take things in another order than Python, and so break a tie differently."""
    cx.same_order = False


nothing: Intrinsic[Any] = Intrinsic(lambda cx: Val(t.NEVER, ()))
"""A placeholder that takes on the type of whatever replaces it."""

length: Intrinsic[int] = Intrinsic(sequences.length)
truth: Intrinsic[bool] = Intrinsic(compare.truth)
is_instance: Intrinsic[bool] = Intrinsic(instances.is_instance)
exact_class: Intrinsic[type] = Intrinsic(instances.exact_class)
same: Intrinsic[bool] = Intrinsic(compare.same_item)
"""Equality as containers test it."""
key: Intrinsic[Any] = Intrinsic(lambda cx, value, sought=None: hashes.check(cx, value, sought is not None))
hash_of: Intrinsic[int] = Intrinsic(lambda cx, value: integer(hashes.hash_of(cx, value)))
unwrapped: Intrinsic[Any] = Intrinsic(lambda cx, value: convert.unwrapped(cx, convert.present(cx, value)))
lastingly: Intrinsic[Any] = Intrinsic(caching.lastingly)
kept: Intrinsic[Any] = Intrinsic(caching.kept)
formatted: Intrinsic[str] = Intrinsic(lambda cx, value, spec: formatting.formatted(cx, value, [spec]))
converted: Intrinsic[str] = Intrinsic(lambda cx, value, how: formatting.converted(cx, value, known(how)))
before: Intrinsic[bool] = Intrinsic(hashes.before)
"""The order in which a set keeps its items."""

as_int: Intrinsic[int] = Intrinsic(
    lambda cx, x: (
        x
        if isinstance(x, Const) and type(x.obj) is int and type_of(x) == t.INT
        else integer(convert.index(cx, x))
    )
)
"""An int of 64 bits."""
whole: Intrinsic[int] = Intrinsic(lambda cx, x: unions.cases(cx, x, lambda one: integers.plain(cx, one)))
"""An int of any width."""
width: Intrinsic[int] = Intrinsic(lambda cx, x: Const(64 * integers.words_of(x)))
magnitude: Intrinsic[int] = Intrinsic(integers.magnitude)
make_complex: Intrinsic[complex] = Intrinsic(
    lambda cx, *parts: Pack(tuple(Val(t.FLOAT, (convert.real(cx, x),)) for x in parts), complex)
)
as_float: Intrinsic[float] = Intrinsic(lambda cx, x: Val(t.FLOAT, (convert.real(cx, x),)))
as_char: Intrinsic[str] = Intrinsic(lambda cx, code: Val(t.CHAR, (convert.index(cx, code),)))
code_of: Intrinsic[int] = Intrinsic(lambda cx, char: integer(convert.parts(cx, char, t.CHAR)[0]))
make_range: Intrinsic[range] = Intrinsic(lambda cx, *bounds: Pack(bounds, range))


@intrinsic(bool)
def has_one_type(cx: Context, value: Value) -> Value:
    return Const(not unions.is_union(value))


@intrinsic(int)
def as_index(cx: Context, value: Value) -> Value:
    """`operator.index`, for 64 bits."""
    if any(getattr(each, "dtype", "") == "b1" for each in t.walk(type_of(value))):
        cx.refuse("a NumPy bool is no integer; use int() on it")
    return as_int.lower(cx, value) or value


@untyped
def as_float64(cx: Context, number: Value, *sources: Value) -> Value:
    if any(getattr(type_of(each), "dtype", "")[1:] not in ("", "8") for each in sources):
        cx.refuse("this does not compile for NumPy's small numbers; use float() on them")
    return Val(t.Scalar("float", "f8"), (convert.real(cx, number),))


as_numpy_bool: Intrinsic[bool] = Intrinsic(lambda cx, flag: Val(t.Scalar("bool", "b1"), (bit(flag),)))
spelled: Intrinsic[Any] = Intrinsic(caching.spelled)


@untyped
def ahead(cx: Context, collect: Value) -> Value:
    """Yields, once, the result of a function that runs generators to their ends: see `effects.ahead`."""

    def items() -> Value:
        place = cx.frame, cx.node
        try:
            return calls.call(cx, collect, [])
        except Dead:
            cx.frame, cx.node = place
            cx.refuse("this generator never ends, and would have to be run ahead of its loop; put it first")

    return calls.new_generator(cx, lambda use: effects.ahead(cx, items, use))


@untyped
def shallow_copy(cx: Context, record: Value) -> Value:
    """`copy.copy` of a record or an object."""
    cls = attributes.class_of(record)
    hooks = ("__copy__", "__deepcopy__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__")
    fields = objects.snapshot(cx, record if isinstance(record, Val) else convert.runtime(cx, record))
    if not isinstance(fields, Pack) or any(classes.written_method(cls, name) for name in hooks):
        cx.refuse(f"copying a {cls.__name__} does not compile; make a new one")
    return objects.from_fields(cx, fields)


@untyped
def each(cx: Context, function: Value, items: Value) -> Value:
    """`tuple(map(function, items))`, where the number of items is known when compiling."""
    known_items = sequences.known_items(cx, items)
    if known_items is None:
        cx.refuse("the number of these arguments must be known when compiling; write a loop")
    return Pack(tuple(calls.call(cx, function, [item]) for item in known_items))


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
        iteration.iterate(cx, items, consume, [(holder, "count")])
        return Pack(tuple(cx.env.pop((holder, str(i))) for i in range(so_far())))
    except _Uncounted:
        rollback()
        cx.hints.uncounted.add(path)
        return Const(None)


@intrinsic(int)
def plus(cx: Context, a: Value, b: Value) -> Value:
    """`a + b` for positions and counts, which cannot overflow."""
    if isinstance(a, Const) and isinstance(b, Const):
        return Const(a.obj + b.obj)
    return integer(cx.ir.int_op("add nsw", convert.index(cx, a), convert.index(cx, b)))


@intrinsic(int)
def bits(cx: Context, name: Value, word: Value) -> Value:
    """ "ctpop", "ctlz" or "cttz" of an int: its set bits, or its leading or trailing zeros."""
    return integers.count_bits(cx, known(name), word)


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
