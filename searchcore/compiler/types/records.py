"""Named tuples, attrs classes, dataclasses and simple classes, seen as plain rows of fields."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Iterable
from types import FunctionType, MemberDescriptorType
from typing import Any

import attrs

from searchcore.compiler.types import classes, simple

_BUILTIN = {range: ("start", "stop", "step"), complex: ("real", "imag")}


def field_names(cls: Any) -> tuple[str, ...] | None:
    """The fields of a record class, in order; None if it is not one, or reads them in a way of its own."""
    if not classes.is_python(cls):
        return _BUILTIN.get(cls)
    if issubclass(cls, tuple):
        return cls._fields if classes.is_named_tuple(cls) else None
    fields = _fields(cls)
    names = simple.field_names(cls) if fields is None else tuple(field.name for field in fields)
    if names is None or not classes.is_plain(cls):
        return None
    held = [classes.lookup(cls, name) for name in names]
    plain = all(isinstance(x, MemberDescriptorType) or not hasattr(type(x), "__set__") for x in held)
    return names if plain else None


def _fields(cls: Any) -> tuple[Any, ...] | None:
    if attrs.has(cls):
        return None if dataclasses.is_dataclass(cls) else tuple(attrs.fields(cls))
    return dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else None


def is_simple(cls: Any) -> bool:
    return classes.is_python(cls) and not issubclass(cls, tuple) and _fields(cls) is None


def is_declared(cls: Any) -> bool:
    """Whether it is a record by declaration or by its `__eq__`, and not just a class with attributes."""
    return field_names(cls) is not None and (not is_simple(cls) or compares_by_fields(cls))


def is_frozen(cls: Any) -> bool:
    if cls in _BUILTIN or issubclass(cls, tuple):
        return True
    owner = classes.owner_of(cls, "__setattr__")
    if dataclasses.is_dataclass(owner):
        return classes.is_generated(cls.__setattr__)
    return getattr(cls.__setattr__, "__name__", "") == "_frozen_setattrs"


def hides_class_attributes(cls: Any, instances: Iterable[Any]) -> bool:
    """Whether an instance has an attribute that is no field, and hides one of the class's."""
    if not cls.__dictoffset__:
        return False
    extra = set[str]().union(*map(vars, instances)).difference(field_names(cls) or ())
    found = (classes.lookup(cls, name) for name in extra)
    return any(x is not classes.ABSENT and not isinstance(x, functools.cached_property) for x in found)


def _covers_all_fields(cls: Any, method: str, option: str) -> bool:
    """Whether a comparison was generated from exactly the fields of this class, each taken as it is."""
    owner = classes.owner_of(cls, method)
    if owner in (tuple, complex):
        return True
    if not classes.is_generated(vars(owner)[method]) or field_names(owner) != field_names(cls):
        return False
    if attrs.has(owner):
        return all(getattr(f, option) and getattr(f, f"{option}_key") is None for f in attrs.fields(owner))
    return all(field.compare for field in dataclasses.fields(owner))


def compares_by_fields(cls: Any) -> bool:
    """Whether two instances are equal exactly when all their fields are."""
    names = field_names(cls)
    if names is not None and (written := classes.written_method(cls, "__eq__")):
        return simple.compared_fields(written.__code__) == set(names)
    return names is not None and _covers_all_fields(cls, "__eq__", "eq")


def orders_by_fields(cls: Any, method: str) -> bool:
    """Whether `method`, such as `__lt__`, compares the fields as a tuple would."""
    return _covers_all_fields(cls, method, "order")


def hashes_by_value(cls: Any) -> bool:
    """Whether equal instances hash alike."""
    method = classes.lookup(cls, "__hash__")
    if isinstance(method, FunctionType) and not classes.is_generated(method):
        return not {"id", "object", "super"} & set(method.__code__.co_names)
    if classes.is_generated(method):
        return not any(f.hash and not getattr(f, "eq", True) for f in _fields(cls) or ())
    return classes.owner_of(cls, "__hash__") in (tuple, complex) and method is not None


def constructor(cls: Any) -> tuple[str, dict[str, Any]] | None:
    """The name of the generated method that makes an instance, and for each field in order, the name of its
    argument and its factory, if any. None if making an instance does more than store the arguments."""
    if issubclass(cls, tuple):
        plain = classes.is_generated(cls.__new__) and classes.owner_of(cls, "__init__") in (object, tuple)
        return ("__new__", dict.fromkeys(cls._fields)) if plain else None
    init, fields = classes.lookup(cls, "__init__"), _fields(cls) or ()
    if not classes.is_generated(init) or field_names(classes.owner_of(cls, "__init__")) != field_names(cls):
        return None
    if classes.owner_of(cls, "__new__") is not object or classes.owner_of(cls, "__attrs_pre_init__"):
        return None
    if not classes.is_standard(cls, "__setattr__") or getattr(cls, "__abstractmethods__", None):
        return None
    if attrs.has(cls):
        if any(f.converter or f.validator or getattr(f.default, "takes_self", False) for f in fields):
            return None
        made = {f.alias: f.default.factory if type(f.default) is attrs.Factory else None for f in fields}
    else:
        made = {
            f.name: None if f.default_factory is dataclasses.MISSING else f.default_factory for f in fields
        }
    code = init.__code__
    taken = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]
    return ("__init__", made) if set(taken) == set(made) else None


def post_init(cls: Any) -> str | None:
    """The name of the method that the generated `__init__` ends by calling."""
    init = classes.lookup(cls, "__init__")
    called = init.__code__.co_names if isinstance(init, FunctionType) else ()
    return next((name for name in ("__post_init__", "__attrs_post_init__") if name in called), None)


def builder(cls: Any) -> Callable[[tuple[Any, ...]], Any]:
    """A function from field values to an instance, which runs none of the class's own code."""
    if cls in _BUILTIN:
        return lambda values: cls(*values)
    if issubclass(cls, tuple):
        return lambda values: tuple.__new__(cls, values)
    names = field_names(cls) or ()
    if "_attrs_cached_hash" in getattr(cls.__hash__, "__code__", builder.__code__).co_names:
        names = (*names, "_attrs_cached_hash")

    def build(values: tuple[Any, ...]) -> Any:
        instance = object.__new__(cls)
        for name, value in zip(names, (*values, None), strict=False):
            object.__setattr__(instance, name, value)
        return instance

    return build
