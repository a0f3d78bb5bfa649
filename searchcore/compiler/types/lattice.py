"""The join of two types: the narrowest that holds both. It forgets nothing that a program could observe."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

from searchcore.compiler import types as t
from searchcore.compiler.types import Type

_MOST_MEMBERS = 8


def join(a: Type, b: Type, hopeful: bool = False) -> Type:
    """The narrowest type that holds both. If `hopeful`, a length that only `a` knows is kept."""
    if a == b or b == t.NEVER or isinstance(a, t.Opaque):
        return a
    if a == t.NEVER or isinstance(b, t.Opaque):
        return b
    for absent in (t.UNBOUND, t.NONE):
        if any(x == absent or (isinstance(x, t.Optional) and x.absent == absent) for x in (a, b)):
            inner = join(_present(a, absent), _present(b, absent), hopeful)
            return inner if isinstance(inner, t.Opaque) else t.Optional(inner, absent)
    return union([*members(a), *members(b)], hopeful)


def join_all(types: Iterable[Type]) -> Type:
    narrowest: Type = t.NEVER
    return reduce(join, types, narrowest)


def members(type_: Type) -> tuple[Type, ...]:
    return type_.members if isinstance(type_, t.Union) else (type_,)


def union(types: Iterable[Type], hopeful: bool = False) -> Type:
    """The join of some types, none of which is optional. An opaque one is a member like any other."""
    found: list[Type] = []
    for type_ in types:
        for i, member in enumerate(found):
            if (both := _merged(member, type_, hopeful)) is not None:
                found[i] = both
                break
        else:
            found.append(type_)
    if len(found) > _MOST_MEMBERS:
        return t.Opaque(f"this is of more than {_MOST_MEMBERS} types at different times; give it fewer")
    return found[0] if len(found) == 1 else t.Union(tuple(sorted(found, key=_name)))


def tag_for(union_: t.Union, type_: Type) -> int | None:
    """Which member of a union holds values of this type."""
    if type_ in union_.members:
        return union_.members.index(type_)
    for hopeful in (False, True):
        for tag, member in enumerate(union_.members):
            if _merged(member, type_, hopeful) == member:
                return tag
    return None


def as_sequence(type_: Type) -> t.Seq | None:
    """The read-only sequence type that can stand for this type, if any."""
    match type_:
        case t.Seq():
            return type_
        case t.Scalar("char"):
            return t.Seq("str", t.CHAR, 1)
        case t.Tuple(items, None):
            return t.Seq("tuple", join_all(items), len(items))
        case t.Table("set" | "frozenset" as kind, item):
            return t.Seq(kind, item)
        case t.Mutable("list" | "set" as kind, t.NEVER):  # nothing ever adds to it
            return t.Seq(kind, t.NEVER)
    return None


def _name(type_: Type) -> tuple[str, ...]:
    """Puts members in an order that does not depend on which was seen first."""
    cls = getattr(type_, "cls", None)
    owner = "" if cls is None else f"{cls.__module__}.{cls.__qualname__}"
    return t.kind_of(type_), owner, type(type_).__name__, getattr(type_, "dtype", "")


def _present(type_: Type, absent: t.Scalar) -> Type:
    if isinstance(type_, t.Optional) and type_.absent == absent:
        return type_.inner
    return t.NEVER if type_ == absent else type_


def _merged(a: Type, b: Type, hopeful: bool) -> Type | None:
    """One type for both that needs no tag, if there is one."""
    if a == b:
        return a
    match a, b:
        case t.Scalar(), t.Scalar() if t.is_number(a) and t.is_number(b):
            return _merged_numbers(a, b)
        case t.Tuple(), t.Tuple() if a.cls is b.cls and len(a.items) == len(b.items):
            return t.Tuple(tuple(join(x, y, hopeful) for x, y in zip(a.items, b.items, strict=True)), a.cls)
        case t.Mutable(), t.Mutable():
            return _merged_containers(a, b) if (a.kind, a.factory) == (b.kind, b.factory) else None
        case t.Table(), t.Table() if (a.kind, a.factory) == (b.kind, b.factory) and t.NEVER in (
            a.item,
            b.item,
        ):
            return t.Table(a.kind, join(a.item, b.item), a.factory)
        case t.Table(kind), t.Mutable(other, t.NEVER, _, None) if kind == other and a.factory is None:
            return a
        case t.Mutable(kind, t.NEVER, _, None), t.Table(other) if kind == other and b.factory is None:
            return b
        case t.Tuple(items, None), t.Seq("tuple") if hopeful and items and b.length in (None, len(items)):
            return t.Tuple(tuple(join(item, b.item, True) for item in items))
    x, y = as_sequence(a), as_sequence(b)
    if x is None or y is None or x.kind != y.kind:
        return None
    keep = x.length == y.length or (hopeful and y.length is None and x.length != 0)
    return t.Seq(x.kind, join(x.item, y.item, hopeful), x.length if keep else None, _shared_dtype(x, y))


def _shared_dtype(a: t.Seq | t.Mutable, b: t.Seq | t.Mutable) -> str:
    return a.dtype if (a.dtype, a.item) == (b.dtype, b.item) else ""


def _merged_containers(a: t.Mutable, b: t.Mutable) -> t.Mutable:
    dtype = _shared_dtype(a, b)
    length = a.length if dtype and a.length == b.length else None
    return t.Mutable(a.kind, join(a.item, b.item), a.sites | b.sites, a.factory, dtype, length)


def _merged_numbers(a: t.Scalar, b: t.Scalar) -> Type | None:
    """Python's int shares a type with one of NumPy's, as its float does with float64: see `Scalar.mixed`."""
    kinds, dtypes = {a.kind, b.kind}, {a.dtype, b.dtype} - {""}
    if "wide" in kinds:
        return t.wide(max(a.words, b.words)) if kinds <= {"int", "wide"} and not dtypes else None
    if len(kinds) == 1 and len(dtypes) == 1 and dtypes != {"f4"}:
        return t.Scalar(a.kind, dtypes.pop(), True)
    if "bool" in kinds or kinds == {"int"} or not dtypes <= {"i8", "f8"}:
        return None
    return t.Scalar("number", "f8", True) if dtypes else t.NUMBER
