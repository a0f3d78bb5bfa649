"""Named tuples, attrs classes, dataclasses and enums, seen as plain rows of fields."""

from __future__ import annotations

import dataclasses
import enum
from collections.abc import Callable
from types import FunctionType
from typing import Any

import attrs


def field_names(cls: Any) -> tuple[str, ...] | None:
    """The fields of a record class, in order; None if it is not one."""
    if cls is range:
        return ("start", "stop", "step")
    if issubclass(cls, tuple):
        return getattr(cls, "_fields", None)
    if attrs.has(cls):
        return tuple(field.name for field in attrs.fields(cls))
    if dataclasses.is_dataclass(cls):
        return tuple(field.name for field in dataclasses.fields(cls))
    return None


def is_frozen(cls: Any) -> bool:
    if dataclasses.is_dataclass(cls):
        return bool(cls.__dataclass_params__.frozen)  # type: ignore[union-attr]
    return cls is range or issubclass(cls, tuple) or "frozen" in cls.__setattr__.__name__


def written_method(cls: Any, name: str) -> FunctionType | None:
    """The method, if a person wrote it: not one of Python's own, or one that a class decorator made."""
    method = getattr(cls, name, None)
    if not isinstance(method, FunctionType):
        return None
    file = getattr(method, "__wrapped__", method).__code__.co_filename
    made = file in ("<string>", enum.__file__) or file.startswith("<attrs")
    return None if made or method.__code__.co_filename.endswith("_make.py") else method


def compares_by_fields(cls: Any) -> bool:
    """Whether two instances are equal exactly when all their fields are."""
    if cls is range or cls.__eq__ is object.__eq__ or written_method(cls, "__eq__"):
        return False
    if attrs.has(cls):
        return all(field.eq and field.eq_key is None for field in attrs.fields(cls))
    return issubclass(cls, tuple) or all(field.compare for field in dataclasses.fields(cls))


def is_ordered(cls: Any) -> bool:
    return any("__lt__" in vars(base) for base in cls.__mro__[:-1])


def parameters(cls: Any) -> dict[str, Any] | None:
    """Each argument of the class with its default (`attrs.NOTHING` if none), in field order.

    None if making an instance does more than store them.
    """
    hooks = ("__init__", "__post_init__", "__attrs_post_init__", "__attrs_pre_init__")
    if any(written_method(cls, name) for name in hooks):
        return None
    if issubclass(cls, tuple):
        if written_method(cls, "__new__"):
            return None
        return {name: cls._field_defaults.get(name, attrs.NOTHING) for name in cls._fields}
    found = {}
    if attrs.has(cls):
        for a in attrs.fields(cls):
            if a.converter or a.validator or not a.init:
                return None
            found[a.alias] = a.default
    else:
        for d in dataclasses.fields(cls):
            if not d.init:
                return None
            made = (
                attrs.NOTHING
                if d.default_factory is dataclasses.MISSING
                else attrs.Factory(d.default_factory)
            )
            found[d.name] = made if d.default is dataclasses.MISSING else d.default
    return found


def builder(cls: Any) -> Callable[[tuple[Any, ...]], Any]:
    """A function from field values to an instance, which runs none of the class's own code."""
    if cls is range:
        return lambda values: range(*values)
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
