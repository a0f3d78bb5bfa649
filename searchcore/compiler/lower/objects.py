"""Making records and instances of the user's classes, and their fields.

An instance is a set of variables, and a record a `Pack`, until one has to be stored while it may still
change. Then the translation starts again, with that class's instances in scratch memory.
"""

from __future__ import annotations

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

from searchcore.compiler import types as t
from searchcore.compiler.lower import arguments, attributes, calls, containers, convert, flow, unions
from searchcore.compiler.lower.context import Context, Retry
from searchcore.compiler.lower.values import (
    Const,
    Instance,
    Pack,
    Ref,
    Unstorable,
    Val,
    Value,
    boolean,
    family,
    type_of,
)
from searchcore.compiler.types import classes, lattice, records

Keywords = Mapping[str, Value]


def construct(cx: Context, cls: Any, args: Sequence[Value], kwargs: Keywords) -> Value:
    """`cls(*args, **kwargs)`."""
    cx.inputs.watch(cls)
    if records.field_names(cls) is not None and (
        issubclass(cls, tuple) or not classes.written_method(cls, "__init__")
    ):
        return _record(cx, cls, args, kwargs)
    abstract = getattr(cls, "__abstractmethods__", None)
    if not classes.is_plain(cls) or classes.owner_of(cls, "__new__") is not object or abstract:
        cx.refuse(f"{cls.__name__}() does not compile; work it out before the search, or use a plain class")
    instance = allocate(cx, cls) if cls in cx.hints.fields else Instance(cls, cx.path("instance"))
    if init := attributes.special(cx, instance, "__init__"):
        calls.call(cx, init, args, kwargs)
    elif args or kwargs or classes.owner_of(cls, "__init__") is not object:
        cx.refuse(f"{cls.__name__}() does not compile with these arguments")
    if isinstance(instance, Instance) and records.field_names(cls) and records.compares_by_fields(cls):
        names = records.field_names(cls) or ()
        if {name for holder, name in cx.env if holder is instance} == set(names):
            return Pack(tuple(cx.env.pop((instance, name)) for name in names), cls)
    return instance


def _constructor(cx: Context, cls: Any) -> tuple[str, dict[str, Any]]:
    found = records.constructor(cls)
    if found is None:
        cx.refuse(
            f"making a {cls.__name__} runs validators, converters or its own init; make it a plain record"
        )
    return found


def _record(cx: Context, cls: Any, args: Sequence[Value], kwargs: Keywords) -> Value:
    method, factories = _constructor(cx, cls)
    function = getattr(cls, method)
    parameters = list(inspect.signature(function).parameters.values())[1:]
    positional = [p.name for p in parameters if p.kind is not p.KEYWORD_ONLY]
    path = f"{cx.inputs.pin(cls)}.{method}"

    def default(name: str, from_end: int | None) -> Value | None:
        if factories[name] is not None:
            return calls.call(cx, convert.constant(cx, factories[name]), [])
        holder = Const(function) if attributes.is_internal(cls) else Ref(path, function)
        return arguments.default(cx, holder, name, from_end, constant=True)

    spec = arguments.Spec(cls.__name__, positional, [p.name for p in parameters[len(positional) :]])
    given = arguments.bind(cx, spec, args, kwargs, default)
    record = from_fields(cx, Pack(tuple(given[name] for name in factories), cls))
    if hook := records.post_init(cls):
        calls.call(cx, attributes.get(cx, record, hook), [])
    return record


def from_fields(cx: Context, fields: Pack) -> Value:
    """A new record with these fields, which is in memory if its class's are."""
    if fields.cls not in cx.hints.fields:
        return fields
    record = allocate(cx, fields.cls)
    for name, value in zip(records.field_names(fields.cls) or (), fields.items, strict=True):
        _store(cx, record, name, value)
    return record


def evolve(cx: Context, record: Value, changes: Keywords) -> Value:
    """A copy of a record with some fields changed."""
    record = snapshot(cx, convert.runtime(cx, record))
    if not isinstance(record, Pack) or record.cls is None or not classes.is_python(record.cls):
        cx.fail("this is not a record")
    current = dict(zip(_constructor(cx, record.cls)[1], record.items, strict=True))
    return _record(cx, record.cls, [], current | arguments.named(cx, changes, current, current.get))


def snapshot(cx: Context, value: Value) -> Any:
    """A record that lives in memory as the `Pack` of its fields as they are now; any other value as it is."""
    if isinstance(value, Val) and isinstance(value.type, t.Object):
        cls = value.type.cls
        names = records.field_names(cls)
        if names is not None:
            if not set(cx.hints.fields[cls]) <= set(names):
                cx.refuse(
                    f"a {cls.__name__} has attributes that are not its fields; set them all in __init__"
                )
            return Pack(tuple(attributes.get(cx, value, name) for name in names), cls)
    return value


def as_values(cx: Context, value: Value) -> Value:
    """The value with a `snapshot` in place of each record in it that lives in memory."""
    if isinstance(value, Pack):
        return Pack(tuple(as_values(cx, item) for item in value.items), value.cls)
    if isinstance(value, Instance):
        cx.refuse(Unstorable(value.cls))
    if not isinstance(value, Val) or not t.find(value.type, t.Object):
        return value
    if isinstance(value.type, t.Optional | t.Union):
        return unions.cases(cx, value, lambda one: as_values(cx, one))
    if t.kind_of(value.type) == "tuple":
        return calls.library(cx, "sequences.mapped", Const(calls.Intrinsic(as_values)), value)
    fields: Value = snapshot(cx, value)
    return value if fields is value or _is_linked(fields) else as_values(cx, fields)


def _is_linked(record: Value) -> bool:
    """Whether a record leads to others of its own class."""
    own = t.Object(attributes.class_of(record))
    return own in t.walk(type_of(record))


def field(cx: Context, holder: Val, name: str, otherwise: flow.Step) -> Value | None:
    """An attribute of an object itself, or else the result of `otherwise`."""
    assert isinstance(holder.type, t.Object)
    cx.reads([t.OBJECTS])
    if name not in cx.hints.fields[holder.type.cls]:
        return otherwise()
    flag, cell = cells(cx, holder, name)
    is_set = boolean(cx.ir.load("i1", flag, "items"))
    return flow.choose(cx, is_set, lambda: cell.get(cx, 0), otherwise)


def set_field(cx: Context, holder: Value, name: str, value: Value) -> None:
    """`holder.name = value`."""
    if (
        type(holder) is Instance and (holder, name) in cx.env
    ):  # it passed the tests below when it was first set
        cx.writes([(holder, name)])
        cx.env[holder, name] = value
        return
    cls = attributes.class_of(holder)
    if (
        cls is None
        or isinstance(holder, Ref | Const)
        or records.is_frozen(cls)
        or isinstance(type_of(holder), t.Enum)
    ):
        what = "the problem" if isinstance(holder, Ref) else f"a {family(holder)}"
        cx.refuse(f"compiled code cannot change {what}; use a local variable, or carry it in the state")
    found = classes.lookup(cls, name)
    if isinstance(found, property) and found.fset is not None:
        calls.call(cx, attributes.accessor(cx, cls, name, "fset"), [holder, value])
        return
    is_slot = inspect.ismemberdescriptor(found)
    if classes.owner_of(cls, "__setattr__") is not object or (
        not is_slot and hasattr(type(found), "__set__")
    ):
        cx.refuse(f"setting {cls.__name__}.{name} runs code that does not compile; make it a plain attribute")
    if not is_slot and not cls.__dictoffset__:
        cx.fail(f"there is no attribute {name}")
    if isinstance(holder, Val):
        _store(cx, holder, name, value)
        return
    if isinstance(holder, Pack) and cls in cx.hints.fields:
        cx.refuse(f"only a {cls.__name__} made in this call can be changed; change a copy")
    # Where only some paths set a variable it is dropped, and the class's own attribute would show through.
    shadows = found is not classes.ABSENT and not is_slot and (holder, name) not in cx.env
    if not isinstance(holder, Instance) or (shadows and not cls.__module__.startswith("searchcore.")):
        cx.refuse(Unstorable(cls))
    cx.writes([(holder, name)])
    cx.env[holder, name] = value


def allocate(cx: Context, cls: Any) -> Val:
    """An object with no field set. Each field is a flag that says so, and then its leaves."""
    words = sum(1 + len(t.leaves(type_)) for type_ in cx.hints.fields[cls].values())
    made = Val(t.Object(cls), (containers.scratch(cx, 8 * max(words, 1)),))
    for name in cx.hints.fields[cls]:
        cx.ir.store("i64", 0, cells(cx, made, name)[0], "items")
    return made


def cells(cx: Context, holder: Val, name: str) -> tuple[str, containers.View]:
    assert isinstance(holder.type, t.Object)
    fields = cx.hints.fields[holder.type.cls]
    before = list(fields.values())[: list(fields).index(name)]
    flag = cx.ir.offset(holder.parts[0], sum(1 + len(t.leaves(type_)) for type_ in before))
    return flag, containers.View(cx.ir.offset(flag, 1), 1, fields[name])


def _store(cx: Context, holder: Val, name: str, value: Value) -> None:
    assert isinstance(holder.type, t.Object)
    fields = cx.hints.fields[holder.type.cls]
    wider = lattice.join(fields.get(name, t.NEVER), type_of(value))
    if t.nesting(wider) > 12:
        cx.refuse("this value is nested deeper each time; use a flat tuple")
    if wider != fields.get(name):
        fields[name] = wider
        raise Retry(0)
    cx.writes([t.OBJECTS])
    flag, cell = cells(cx, holder, name)
    cell.put(cx, 0, value)
    cx.ir.store("i64", 1, flag, "items")
