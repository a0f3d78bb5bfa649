"""`value.name`: fields, properties and methods of every kind of value."""

from __future__ import annotations

import enum
import functools
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

from searchcore.compiler import types as t
from searchcore.compiler.lower import builtins, calls, convert, objects, sequences, unions
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import (
    NONE,
    Const,
    Instance,
    Method,
    Pack,
    Ref,
    Unstorable,
    Val,
    Value,
    integer,
    type_of,
)
from searchcore.compiler.types import classes, records

_ABSENT = classes.ABSENT


def class_of(value: Value) -> Any:
    """The class of a record, an enum member or an object; None for Python's other types."""
    match value:
        case Pack() | Instance():
            return None if value.cls is list else value.cls
        case Val(t.Enum(cls) | t.Object(cls)):
            return cls
        case Ref(_, obj):
            return type(obj)
        case Const(obj) if isinstance(obj, enum.Enum) or records.field_names(type(obj)) is not None:
            return type(obj)
    return None


def special(cx: Context, value: Value, name: str) -> Value | None:
    """A method such as `__len__`, bound, if the value's class has one written in Python.

    None means that it has no such method, or one that the compiler models. Any other steps aside.
    """
    cls = class_of(value)
    if cls is None:
        return None
    cx.inputs.watch(cls)
    if classes.written_method(cls, name) is not None:
        return _from_class(cx, value, cls, name)
    if not classes.is_standard(cls, name):
        cx.refuse(f"values of type {cls.__name__} do not compile; use numbers, strings, tuples or records")
    return None


def get(cx: Context, value: Value, name: str) -> Value:
    if type(value) is Instance and (found := cx.env.get((value, name))):
        cx.reads([(value, name)])
        return found
    if unions.is_union(value):
        return _from_union(cx, value, name)
    value = convert.present(cx, value)
    if isinstance(value, Ref):
        return _from_object(cx, value, name)
    if isinstance(value, Const) and isinstance(value.obj, ModuleType | type | enum.Enum):
        return _from_namespace(cx, value, name)
    cls = class_of(value)
    if isinstance(value, Instance):
        return _from_class(cx, value, cls, name)
    if isinstance(value, Val) and isinstance(value.type, t.Object):
        return objects.field(cx, value, name, lambda: _from_class(cx, value, cls, name)) or NONE
    if isinstance(value, Val) and cls is not None:
        return _from_member(cx, value, cls, name)
    if cls is not None:
        record = convert.spread(cx, value)
        names = records.field_names(cls) or ()
        if name in names and isinstance(record, Pack):
            return record.items[names.index(name)]
        if name == "_replace" and classes.is_generated(classes.lookup(cls, name)):
            return Method(record, Const(calls.Intrinsic(builtins.replace)))
        if classes.is_python(classes.owner_of(cls, name) or cls) or name == "__class__":
            return _from_class(cx, record, cls, name)
    if isinstance(value, Val) and isinstance(value.type, t.Array) and name in ("shape", "ndim", "size"):
        shape = Pack(tuple(map(integer, value.parts[1:])))
        size = name == "size" and calls.library(cx, "maths.prod_", shape)
        return size or (shape if name == "shape" else Const(len(shape.items)))
    if name in ("real", "imag") and type_of(value) in (t.INT, t.FLOAT):
        return value if name == "real" else Const(0 if type_of(value) == t.INT else 0.0)
    return Method(value, builtins.method(cx, value, name))


def _from_union(cx: Context, value: Value, name: str) -> Value:
    """Data is read by cases now. A method is looked up when it is called."""
    rollback, methods = cx.checkpoint(), []

    def read(one: Value) -> Value:
        found = get(cx, one, name)
        if isinstance(found, Method):
            methods.append(found)
        return found

    data = unions.cases(cx, value, read)
    if not methods:
        return data
    rollback()

    def call(cx: Context, receiver: Value, /, *args: Value, **kwargs: Value) -> Value:
        return unions.cases(cx, receiver, lambda one: calls.call(cx, get(cx, one, name), args, kwargs))

    return Method(value, Const(calls.Intrinsic(call)))


def is_internal(obj: Any) -> bool:
    name = obj.__name__ if isinstance(obj, ModuleType) else getattr(obj, "__module__", "")
    return bool(name.startswith("searchcore."))


def _from_namespace(cx: Context, holder: Const, name: str) -> Value:
    if isinstance(holder.obj, enum.Enum) and (found := _method_of_member(cx, holder, type(holder.obj), name)):
        return found
    obj = getattr(holder.obj, name, _ABSENT)
    if obj is _ABSENT:
        cx.fail(f"there is no attribute {name}")
    if is_internal(holder.obj) or (isinstance(holder.obj, type) and not classes.is_python(holder.obj)):
        return Const(obj)
    return cx.inputs.reach(cx.inputs.path(f"{cx.inputs.pin(holder.obj)}.{name}"), obj, constant=True)


def _from_object(cx: Context, holder: Ref, name: str) -> Value:
    cls = type(holder.obj)
    if name == "__class__":
        return Const(cls)
    found = classes.lookup(cls, name)
    if type(found) is property:
        if classes.written_method(cls, "__getattribute__"):
            cx.refuse(f"{cls.__name__} has its own __getattribute__, which does not compile; remove it")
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
    found = classes.lookup(cls, name)
    if name == "__class__":
        return Const(cls)
    if found is _ABSENT or isinstance(found, MemberDescriptorType):
        if isinstance(receiver, Val) and name in cx.hints.fields.get(cls, ()):
            cx.fail(f"{cls.__name__}.{name} is not set")
        if isinstance(receiver, Instance) and not is_internal(cls):
            cx.refuse(Unstorable(cls))  # it may be set on some paths only
        cx.refuse(f"{cls.__name__}.{name} is not set here; make it a field")
    cx.inputs.watch(cls)
    if isinstance(found, functools.cached_property):
        if isinstance(receiver, Instance) or cls in cx.hints.fields:
            cx.refuse("cached_property does not compile on an object that may change; use property")
        return calls.call(cx, accessor(cx, cls, name, "func"), [receiver])
    if type(found) is property:
        return calls.call(cx, accessor(cx, cls, name, "fget"), [receiver])
    binds = isinstance(found, (FunctionType, calls.CACHED))
    if hasattr(type(found), "__get__") and not (binds or isinstance(found, staticmethod | classmethod)):
        cx.refuse(f"{cls.__name__}.{name} does not compile; make it a plain method or property")
    if isinstance(found, classmethod):
        function = cx.inputs.path(f"{cx.inputs.pin(cls)}.{name}.__func__")
        return Method(Const(class_of(receiver)), cx.inputs.reach(function, found.__func__))
    value = _from_namespace(cx, Const(cls), name)
    return Method(receiver, value) if binds else value


def accessor(cx: Context, cls: Any, name: str, role: str) -> Value:
    """The function that a property of a class holds in this role, such as "fget"."""
    function = getattr(classes.lookup(cls, name), role)
    if is_internal(cls):
        return Const(function)
    return cx.inputs.reach(cx.inputs.path(f"{cx.inputs.pin(cls)}.{name}.{role}"), function)


def from_parent(cx: Context, cls: Any, receiver: Value, name: str) -> Value:
    """`super().name` in a method of `cls`."""
    order = class_of(receiver).__mro__
    owner = next((base for base in order[order.index(cls) + 1 :] if name in vars(base)), None)
    if owner is None:
        cx.fail(f"no parent class has {name}")
    cx.inputs.watch(order[0])
    if owner is object and name == "__init__":
        return Const(
            calls.Intrinsic(lambda cx, *args: cx.fail("object takes no arguments") if args else None)
        )
    return _from_class(cx, receiver, owner, name)


def _method_of_member(cx: Context, member: Value, cls: Any, name: str) -> Value | None:
    """A method or a property of an enum member, from its class or from the plain value that it is."""
    owner = classes.owner_of(cls, name)
    if owner is not None and owner is classes.mixin(cls):
        return get(cx, convert.unwrapped(cx, member), name)
    found = classes.lookup(cls, name)
    is_code = isinstance(found, FunctionType | staticmethod | classmethod) or type(found) is property
    return _from_class(cx, member, cls, name) if is_code or name == "__class__" else None


def _from_member(cx: Context, member: Val, cls: Any, name: str) -> Value:
    """An attribute of an enum member that is known only at run time: a look-up in a table of them all."""
    if found := _method_of_member(cx, member, cls, name):
        return found
    if not all(hasattr(each, name) and not callable(getattr(each, name)) for each in cls):
        cx.refuse(f"{cls.__name__}.{name} does not compile; use the member's value")
    members = cx.inputs.made(tuple, cls)
    table = Pack(
        tuple(
            cx.inputs.reach(cx.inputs.path(f"{members}[{i}].{name}"), getattr(each, name), constant=True)
            for i, each in enumerate(cls)
        )
    )
    known = [item.obj for item in table.items if isinstance(item, Const)]
    return sequences.get_item(
        cx, Const(tuple(known)) if len(known) == len(cls) else table, integer(member.parts[0])
    )
