"""What the compiler can know of an object, in a form that another process can compare."""

from __future__ import annotations

import enum
import hashlib
import sys
from functools import reduce
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

from searchcore.compiler.types import classes, records

_ATOMS = (bool, float, complex, str, bytes, range, type(None), type(...), type(NotImplemented))
_CODE_PARTS = (
    *("argcount", "posonlyargcount", "kwonlyargcount", "flags", "code", "consts", "names", "varnames"),
    *("freevars", "cellvars", "exceptiontable", "filename", "qualname", "firstlineno", "linetable"),
)
_ADDED_ON_FIRST_USE = {"__slotnames__", "__annotations__", "__annotations_cache__"}


class Nameless(Exception):
    """Another process could not tell whether it has the same object."""


def digest(obj: Any) -> bytes:
    return hashlib.sha256(ascii(_description(obj)).encode()).digest()


def named(module: str, qualname: str) -> Any:
    """The object of this name among the modules that are already imported, or None."""
    steps = qualname.split(".") if qualname else []
    return reduce(lambda holder, step: getattr(holder, step, None), steps, sys.modules.get(module))


def name_of(obj: Any) -> tuple[str, str]:
    name = (obj.__name__, "") if isinstance(obj, ModuleType) else (obj.__module__, obj.__qualname__)
    if named(*name) is not obj:
        raise Nameless
    return name


def _description(obj: Any) -> Any:
    cls = type(obj)
    if cls is int or cls in _ATOMS:
        return hex(obj) if cls is int else repr(obj)
    if cls is CodeType:
        parts = (getattr(obj, f"co_{part}") for part in _CODE_PARTS)
        return [tuple(map(_code_constant, part)) if type(part) is tuple else part for part in parts]
    if isinstance(obj, type):
        return _class(obj)
    if isinstance(obj, ModuleType | FunctionType | BuiltinFunctionType):
        return name_of(obj)
    if cls in (tuple, list, set, frozenset, dict):
        return cls.__name__, list(map(_description, obj.items() if cls is dict else obj))
    names = records.field_names(cls)
    if not (isinstance(obj, enum.Enum) or names is not None) or not classes.is_inert(cls):
        raise Nameless
    return _class(cls), [_description(getattr(obj, name)) for name in names or ("_name_",)]


def _code_constant(obj: Any) -> Any:
    """The compiler reads a set display from the source, so its order in the code does not count."""
    if type(obj) is slice:  # from Python 3.14
        return "slice", _description((obj.start, obj.stop, obj.step))
    return sorted(map(ascii, map(_description, obj))) if type(obj) is frozenset else _description(obj)


def _class(cls: Any) -> Any:
    """All that the compiler reads from a class itself. It reaches methods and constants by guarded paths."""
    members = [
        (name, type(member).__name__, classes.written_method(base, name) is None)
        for base in cls.__mro__
        if base.__module__ != "builtins"
        for name, member in vars(base).items()
        if name not in _ADDED_ON_FIRST_USE
    ]
    facts: list[Any] = [name_of(cls), [base.__qualname__ for base in cls.__mro__], members]
    if issubclass(cls, enum.Enum):
        facts.append(
            [
                (
                    member.name,
                    _description(member.value),
                    _description(classes.unwrapped(member) if classes.mixin(cls) else None),
                )
                for member in cls
            ]
        )
    elif classes.is_python(cls) and (names := records.field_names(cls)) is not None:
        orders = [records.orders_by_fields(cls, f"__{name}__") for name in ("lt", "le", "gt", "ge")]
        facts += [names, records.is_frozen(cls), records.compares_by_fields(cls), orders]
        facts += [records.hashes_by_value(cls), getattr(cls, "__match_args__", None), _constructor(cls)]
    return facts


def _constructor(cls: Any) -> Any:
    if (found := records.constructor(cls)) is None:
        return None
    code = getattr(cls, found[0]).__code__
    factories = [(name, _description(factory)) for name, factory in found[1].items()]
    return factories, code.co_varnames, code.co_argcount, records.post_init(cls)
