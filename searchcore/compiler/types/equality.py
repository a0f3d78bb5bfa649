"""Which values of different types can be equal, as 1, 1.0 and True are, and in what order sets keep them."""

from __future__ import annotations

import functools
from typing import Any

from searchcore.compiler import types as t
from searchcore.compiler.types import classes

_ORDER = ("None", "int", "str", "bytes", "tuple", "set")
NUMBERS, SPARE_RANK = _ORDER.index("int"), len(_ORDER) + 1
_FAMILIES: dict[Any, str] = {
    **dict.fromkeys((int, float, complex), "int"),
    **{type(None): "None", str: "str", bytes: "bytes", tuple: "tuple", frozenset: "set"},
}


def rank(type_: t.Type) -> tuple[int, str]:
    """Values of different ranks are never equal, and a set keeps those of the lower rank first."""
    family = t.family_of(type_)
    if family in _ORDER:
        return _ORDER.index(family), ""
    return rank_of_class(getattr(type_, "cls", object))


def rank_of_class(cls: Any) -> tuple[int, str]:
    family = next((family for base, family in _FAMILIES.items() if issubclass(cls, base)), None)
    if family is None and (classes.is_python(cls) or cls is object):
        return len(_ORDER), f"{cls.__module__}.{cls.__qualname__}"
    return _ORDER.index(family or "int"), ""  # what is left is NumPy's numbers


def is_mixed(type_: t.Type) -> bool:
    """Whether two values of this type can be equal though their classes differ."""
    return any(
        t.kind_of(each) == "number"
        or (isinstance(each, t.Union) and len(set(map(rank, each.members))) < len(each.members))
        for each in t.walk(type_)
    )


@functools.lru_cache(maxsize=1024)
def has_spellings(type_: t.Type) -> bool:
    """Whether two values of this type can be equal, and yet be told apart: 0.0 and -0.0, or 1 and True."""
    return is_mixed(type_) or any(t.kind_of(each) == "float" for each in t.walk(type_))
