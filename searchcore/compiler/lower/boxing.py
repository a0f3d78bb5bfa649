"""Compiled values as Python objects. The GIL must be held; a null stands for a pending exception."""

from __future__ import annotations

from collections.abc import Callable

from searchcore.compiler import types as t
from searchcore.compiler.link import support
from searchcore.compiler.lower import containers, convert, flow, objects, unions
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import (
    NONE,
    Const,
    Pack,
    Val,
    Value,
    assemble,
    boolean,
    integer,
    type_of,
)
from searchcore.compiler.types import records

BLOB = t.Seq("blob", t.NONE)
"""Raw memory, counted in bytes, that is boxed as `bytes`."""

_POINTER = t.Pointer(t.NONE)


def _converted(cx: Context, function: str, boxed: str) -> str:
    """The result of calling a pinned function on an object."""
    return cx.ir.op(f"call ptr @convert(ptr {cx.inputs.address(function)}, ptr {boxed})")


def _whole(cx: Context, word: str) -> str:
    return cx.ir.call("ptr", "PyLong_FromLongLong", f"i64 {word}")


def _either(cx: Context, flag: str, yes: Callable[[], str], no: Callable[[], str]) -> str:
    chosen = flow.choose(cx, boolean(flag), lambda: Val(_POINTER, (yes(),)), lambda: Val(_POINTER, (no(),)))
    return convert.parts(cx, chosen, _POINTER)[0]


def box(cx: Context, value: Value) -> str:
    """A new reference to the Python object that equals the value."""
    if isinstance(value, Const):
        address = cx.inputs.address(cx.inputs.pin(value.obj))
        cx.ir.call("void", "Py_IncRef", f"ptr {address}")
        return address
    if unions.is_union(value):
        return convert.parts(
            cx, unions.cases(cx, value, lambda one: Val(_POINTER, (box(cx, one),))), _POINTER
        )[0]
    value = objects.snapshot(cx, value)
    if isinstance(value, Pack):
        if value.cls is list or (
            value.cls is not None and value.cls.__module__.startswith("searchcore.compiler.library")
        ):
            cx.refuse("this cannot be handed back to Python; make a tuple of it")
        boxed = cx.ir.call("ptr", "PyTuple_New", f"i64 {len(value.items)}")
        for i, item in enumerate(value.items):
            cx.ir.do(f"call void @put(ptr {boxed}, i64 {i}, ptr {box(cx, item)}, i1 false)")
        return (
            boxed if value.cls is None else _converted(cx, cx.inputs.made(records.builder, value.cls), boxed)
        )
    if type_of(value) == t.NEVER:
        return box(cx, NONE)
    if isinstance(value, Val) and isinstance(value.type, t.Optional):
        inner = assemble(value.type.inner, value.parts[1:])
        return _either(cx, value.parts[0], lambda: box(cx, inner), lambda: box(cx, NONE))
    value = convert.runtime(cx, value)
    return box(cx, value) if isinstance(value, Pack) else _box_value(cx, value)


def _box_value(cx: Context, value: Val) -> str:
    kind, first = t.kind_of(value.type), value.parts[0]
    if isinstance(value.type, t.Scalar) and value.type.dtype and not value.type.mixed:
        plain = box(cx, Val(t.Scalar(kind), value.parts))
        return _converted(cx, cx.inputs.made(support.numpy_class, value.type.dtype), plain)
    if kind == "int":
        return _whole(cx, first)
    if kind == "wide":
        return _converted(cx, cx.inputs.pin(support.wide), box(cx, Pack(tuple(map(integer, value.parts)))))
    if kind == "float":
        return cx.ir.call("ptr", "PyFloat_FromDouble", f"double {first}")
    if kind == "bool":
        return _either(cx, first, lambda: box(cx, Const(True)), lambda: box(cx, Const(False)))
    if kind == "number":
        whole = cx.ir.op(f"fptosi double {first} to i64")
        return _either(cx, value.parts[1], lambda: _whole(cx, whole), lambda: box(cx, Val(t.FLOAT, (first,))))
    if kind == "char":
        return _converted(cx, cx.inputs.pin(chr), _whole(cx, first))
    if isinstance(value.type, t.Enum):
        return _converted(cx, cx.inputs.made(support.member_at, value.type.cls), _whole(cx, first))
    if kind == "blob":
        return cx.ir.call("ptr", "PyBytes_FromStringAndSize", f"ptr {first}", f"i64 {value.parts[1]}")
    items, is_list = containers.view(cx, value, in_order=False), kind in ("list", "array")
    items = items._replace(item=t.INT) if kind == "str" else items
    boxed = cx.ir.call("ptr", "PyList_New" if is_list else "PyTuple_New", f"i64 {items.length}")

    def put(i: str) -> None:
        item = box(cx, items.get(cx, i))
        cx.ir.do(f"call void @put(ptr {boxed}, i64 {i}, ptr {item}, i1 {str(is_list).lower()})")

    if items.item != t.NEVER:
        flow.count(cx, lambda: items.length, put)
    if kind == "defaultdict":
        factory = getattr(value.type, "factory", None)
        if isinstance(factory, int | str):
            cx.refuse("a defaultdict with a lambda cannot be handed back to Python; use dict() on it")
        return _converted(cx, cx.inputs.made(support.defaults_by, factory), boxed)
    return (
        _converted(cx, cx.inputs.pin(support.CONVERTERS[kind]), boxed)
        if kind in support.CONVERTERS
        else boxed
    )
