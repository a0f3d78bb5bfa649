"""`value.name`: fields, properties and methods of every kind of value."""

from __future__ import annotations

import enum
import functools
import inspect
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

from searchcore.compiler import types as t
from searchcore.compiler.lower import builtins, calls, compare, convert, sequences
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import Const, Instance, Method, Pack, Ref, Val, Value, integer
from searchcore.compiler.types import records

_ABSENT = object()


def class_of(value: Value) -> Any:
    """The user's (or a kernel's) class of a value; None for Python's own types."""
    match value:
        case Pack() | Instance():
            return value.cls
        case Val(t.Enum(cls)):
            return cls
        case Ref(_, obj):
            return type(obj)
        case Const(obj) if isinstance(obj, enum.Enum) or records.field_names(type(obj)) is not None:
            return type(obj)
    return None


def special(cx: Context, value: Value, name: str) -> Value | None:
    """A method such as `__len__`, bound, if the value's class has one written in Python."""
    cls = class_of(value)
    if cls is None or records.written_method(cls, name) is None:
        return None
    return _from_class(cx, value, cls, name)


def get(cx: Context, value: Value, name: str) -> Value:
    value = convert.present(cx, value)
    if isinstance(value, Ref):
        return _from_object(cx, value, name)
    if isinstance(value, Const) and isinstance(value.obj, ModuleType | type | enum.Enum):
        return _from_namespace(cx, value, name)
    if isinstance(value, Instance):
        return cx.env.get((value, name)) or _from_class(cx, value, value.cls, name)
    cls = class_of(value)
    if isinstance(value, Val) and cls is not None:
        return _from_member(cx, value, cls, name)
    if cls is not None:
        value = convert.spread(cx, value)
        names = records.field_names(cls) or ()
        if name in names and isinstance(value, Pack):
            return value.items[names.index(name)]
        if name == "_replace" and issubclass(cls, tuple):
            return Method(value, builtins.evolve())
        if not issubclass(cls, tuple | range) or name not in ("index", "count"):
            return _from_class(cx, value, cls, name)
    if isinstance(value, Val) and isinstance(value.type, t.Array) and name in ("shape", "ndim", "size"):
        shape = Pack(tuple(map(integer, value.parts[1:])))
        size = name == "size" and calls.library(cx, "maths.prod_", shape)
        return size or (shape if name == "shape" else Const(len(shape.items)))
    return Method(value, builtins.method(cx, value, name))


def _is_internal(obj: Any) -> bool:
    name = obj.__name__ if isinstance(obj, ModuleType) else obj.__module__
    return bool(name.startswith("searchcore."))


def _from_namespace(cx: Context, holder: Const, name: str) -> Value:
    if isinstance(holder.obj, enum.Enum) and isinstance(getattr(type(holder.obj), name, None), FunctionType):
        return _from_class(cx, holder, type(holder.obj), name)
    obj = getattr(holder.obj, name, _ABSENT)
    if obj is _ABSENT:
        cx.fail(f"there is no attribute {name}")
    if _is_internal(holder.obj) or (isinstance(holder.obj, type) and inspect.isbuiltin(obj)):
        return Const(obj)
    return cx.inputs.reach(cx.inputs.path(f"{cx.inputs.pin(holder.obj)}.{name}"), obj, constant=True)


def _from_object(cx: Context, holder: Ref, name: str) -> Value:
    cls = type(holder.obj)
    if name == "__class__":
        return Const(cls)
    found = inspect.getattr_static(cls, name, _ABSENT)
    if isinstance(found, property):
        return _from_class(cx, holder, cls, name)
    try:
        obj = getattr(holder.obj, name)
    except AttributeError:
        cx.inputs.require(f"not hasattr({holder.path}, {name!r})")
        cx.fail(f"there is no attribute {name}")
    path = cx.inputs.path(f"{holder.path}.{name}")
    if isinstance(obj, MethodType) and obj.__self__ is holder.obj:
        # With one path to the object, the data that several of its methods read is converted once.
        cx.inputs.require(f"{path}.__self__ is {holder.path}")
        return Method(holder, cx.inputs.reach(cx.inputs.path(f"{path}.__func__"), obj.__func__))
    shared = obj is found and name not in getattr(holder.obj, "__dict__", ())
    return cx.inputs.reach(path, obj, constant=shared)


def _from_class(cx: Context, receiver: Value, cls: Any, name: str) -> Value:
    found = inspect.getattr_static(cls, name, _ABSENT)
    if name == "__class__":
        return Const(cls)
    if found is _ABSENT or isinstance(found, MemberDescriptorType):
        cx.refuse(f"{cls.__name__}.{name} is not set here; make it a field")
    if isinstance(found, property | functools.cached_property):
        getter = "fget" if isinstance(found, property) else "func"
        function: Value = Const(getattr(found, getter))
        if not _is_internal(cls):
            function = cx.inputs.reach(
                cx.inputs.path(f"{cx.inputs.pin(cls)}.{name}.{getter}"), getattr(found, getter)
            )
        return calls.call(cx, function, [receiver])
    value = _from_namespace(cx, Const(cls), name)
    binds = isinstance(found, (FunctionType, calls.CACHED))
    return Method(receiver, value) if binds else value


def from_parent(cx: Context, cls: Any, receiver: Value, name: str) -> Value:
    """`super().name` in a method of `cls`."""
    order = class_of(receiver).__mro__
    owner = next((base for base in order[order.index(cls) + 1 :] if name in vars(base)), None)
    if owner is None:
        cx.fail(f"no parent class has {name}")
    return _from_class(cx, receiver, owner, name)


def _from_member(cx: Context, member: Val, cls: Any, name: str) -> Value:
    """An attribute of an enum member that is known only at run time: a look-up in a constant table."""
    if isinstance(inspect.getattr_static(cls, name, None), FunctionType | property):
        return _from_class(cx, member, cls, name)
    if not all(hasattr(each, name) for each in cls) or callable(getattr(next(iter(cls)), name)):
        cx.refuse(f"{cls.__name__}.{name} does not compile; use the member's value")
    table = tuple(getattr(each, name) for each in cls)
    cx.inputs.found(f"tuple(getattr(each, {name!r}) for each in {cx.inputs.pin(cls)})", table)
    return sequences.get_item(cx, Const(table), integer(member.parts[0]))


def put(cx: Context, holder: Value, name: str, value: Value) -> None:
    if not isinstance(holder, Instance):
        what = "the problem" if isinstance(holder, Ref) else f"a {compare.family(holder)}"
        cx.refuse(f"compiled code cannot change {what}; use a local variable, or carry it in the state")
    cx.env[holder, name] = value
