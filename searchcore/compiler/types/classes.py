"""What the compiler may assume of a class. Whatever is not recognised here steps aside."""

from __future__ import annotations

import abc
import enum
from collections.abc import Callable
from types import FunctionType
from typing import Any

ABSENT: Any = object()
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8
_MIXINS = (int, str, float, bytes, tuple)
_ADDED_ON_FIRST_USE = {"__slotnames__", "__annotations__", "__annotations_cache__"}
_NEVER_CALLED = {
    "__init__",
    "__new__",
    "__post_init__",
    "__attrs_post_init__",
    "__repr__",
    "__annotate_func__",
}


def owner_of(cls: Any, name: str) -> Any:
    """The class that `cls` has an attribute from, or None."""
    return next((base for base in cls.__mro__ if name in vars(base)), None)


def lookup(cls: Any, name: str) -> Any:
    """An attribute as the class holds it, or `ABSENT`. Unlike `getattr`, this ignores the metaclass."""
    owner = owner_of(cls, name)
    return ABSENT if owner is None else vars(owner)[name]


def is_python(cls: Any) -> bool:
    """Whether a class was written in Python, and so may change."""
    return bool(cls.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) == _HEAP_TYPE)


def is_generated(function: Any) -> bool:
    """Whether dataclasses, attrs or namedtuple made this method."""
    function = getattr(function, "__func__", function)
    if not isinstance(function, FunctionType):
        return False
    code, module = function.__code__, function.__globals__.get("__name__") or ""
    return (
        code.co_qualname.startswith(("__create_fn__.", "namedtuple.<locals>."))
        or code.co_filename.startswith("<attrs generated")
        or module in ("attr._make", "dataclasses", "reprlib")
        or module.startswith("namedtuple_")
    )


def written_method(cls: Any, name: str) -> FunctionType | None:
    """The method, if a person wrote it: not one of Python's own, or one that a class decorator made."""
    method = lookup(cls, name)
    if not isinstance(method, FunctionType) or is_generated(method):
        return None
    return None if method.__globals__ is vars(enum) else method


def is_standard(cls: Any, name: str) -> bool:
    """Whether the class lacks a special method, or has one that the compiler models."""
    owner = owner_of(cls, name)
    if owner in (None, object) or is_generated(vars(owner)[name]):
        return True
    if issubclass(cls, enum.Enum):
        from_enum = getattr(vars(owner)[name], "__module__", None) == "enum" or owner in _MIXINS
        return from_enum and is_plain_enum(cls)
    return owner in (range, complex) or (owner is tuple and is_named_tuple(cls))


def is_plain(cls: Any, *bases: type) -> bool:
    """Whether instances are made, and their attributes read, in the ordinary way."""
    return (
        type(cls).__call__ is type.__call__
        and all(is_python(base) or base in (object, *bases) or _is_generic(base) for base in cls.__mro__)
        and owner_of(cls, "__getattribute__") in (object, *bases)
        and all(owner_of(cls, name) in (None, object) for name in ("__getattr__", "__del__", "__class__"))
    )


def _is_generic(cls: Any) -> bool:
    return bool(cls.__module__ == "typing" and cls.__name__ == "Generic")


def is_named_tuple(cls: Any) -> bool:
    """Whether it comes from `namedtuple`, and is still a tuple in how it is measured and read."""
    maker = owner_of(cls, "_fields")
    as_tuple = ("__len__", "__iter__", "__getitem__", "__contains__")
    return (
        maker is not None
        and is_generated(vars(maker).get("_make"))
        and is_plain(cls, tuple)
        and all(owner_of(cls, name) is tuple for name in as_tuple)
        and all(type(lookup(cls, name)).__name__ == "_tuplegetter" for name in cls._fields)
    )


def mixin(cls: Any) -> type | None:
    """The class, such as int, that the members of an enum are also instances of."""
    return next((base for base in _MIXINS if issubclass(cls, base)), None)


def unwrapped(obj: Any) -> Any:
    """The plain int, string or the like that a member of an enum is; any other object as it is."""
    base = mixin(type(obj)) if isinstance(obj, enum.Enum) else None
    return obj if base is None else base.__getnewargs__(obj)[0]  # type: ignore[attr-defined]


def position(member: Any) -> int:
    """Where a member stands in its enum, whatever its `__eq__` says."""
    return int(type(member)._member_names_.index(member._name_))


def is_plain_enum(cls: Any) -> bool:
    """Whether its members are a fixed list, and equal only themselves or the plain value that they are."""
    if type(cls) is not enum.EnumType or enum.Flag in cls.__mro__:
        return False
    base = mixin(cls)
    if lookup(cls, "_member_type_") is not (base or object) or owner_of(cls, "__getattribute__") not in (
        base,
        object,
    ):
        return False
    if base is None:
        return True
    as_base = ("__hash__", "__len__", "__iter__", "__getitem__", "__contains__")
    if any(owner_of(cls, name) not in (base, None) for name in as_base):
        return False
    try:
        return len(set(map(unwrapped, cls))) == len(cls)
    except TypeError:
        return False


def is_inert(cls: Any) -> bool:
    """Whether no operator on an instance runs code that the user wrote."""
    return not any(
        _is_special(name) and name not in _NEVER_CALLED and _is_users(member)
        for base in cls.__mro__
        if is_python(base) and base.__module__ != "enum"
        for name, member in vars(base).items()
    )


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def _is_users(member: Any) -> bool:
    if not isinstance(member, FunctionType | staticmethod | classmethod | property) and not callable(member):
        return False
    own = isinstance(member, type) or hasattr(member, "__objclass__") or is_generated(member)
    return not own and getattr(member, "__module__", None) not in ("enum", "typing")


def has_plain_instance_check(cls: Any) -> bool:
    return isinstance(cls, type) and owner_of(type(cls), "__instancecheck__") in (type, abc.ABCMeta)


def watcher(cls: Any) -> Callable[[], bool]:
    """A quick test that the class still has the methods and descriptors that it has now."""
    bases = [
        base for base in cls.__mro__ if is_python(base) and base.__module__ not in ("enum", "abc", "typing")
    ]
    live, order = [vars(base) for base in bases], cls.__mro__
    saved = [dict(each) for each in live]

    def unchanged() -> bool:
        nonlocal saved
        if live != saved:
            if list(map(_behaviour, live)) != list(map(_behaviour, saved)):
                return False
            saved = [dict(each) for each in live]
        return cls.__mro__ is order

    return unchanged


def _behaviour(members: Any) -> dict[str, int | None]:
    """Plain data counts by its name alone: what was compiled in of it has a guard of its own."""
    return {
        name: id(member) if _is_special(name) or callable(member) or hasattr(member, "__get__") else None
        for name, member in members.items()
        if name not in _ADDED_ON_FIRST_USE
    }
