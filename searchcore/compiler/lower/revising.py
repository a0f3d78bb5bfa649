"""Changing how a container is held, once the code that makes it has been written with too narrow a guess."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

from attrs import evolve

from searchcore.compiler import types as t
from searchcore.compiler.lower.context import Context, Retry
from searchcore.compiler.types import Type, lattice

Change = Callable[[t.Mutable], t.Mutable]


def widen(cx: Context, type_: t.Mutable, item: Type) -> None:
    """Make sure that the container can hold `item`s. If not, its creation is compiled again."""
    wider = lattice.join(type_.item, item)
    if wider == type_.item:
        return
    if t.nesting(wider) > 12:
        cx.refuse("this container is nested in itself; use a flat one")
    for site in type_.sites:
        cx.hints.items[site] = lattice.join(cx.hints.items[site], wider)

    def change(old: t.Mutable) -> t.Mutable:
        held = lattice.join(old.item, wider)
        if held == old.item:
            return old
        narrow = held in t.BYTE_ITEMS and all(map(cx.hints.narrow.get, old.sites))
        return evolve(old, item=held, dtype=t.BYTES if narrow else "", length=None)

    _retry(cx, type_, change)


def loosen(cx: Context, type_: t.Mutable, dtype: str, length: int | None) -> None:
    """Make sure that a list has this `dtype` and `length`. If not, its creation is compiled again."""
    if (type_.dtype, type_.length) != (dtype, length):
        if not dtype:
            cx.hints.narrow.update(dict.fromkeys(type_.sites, False))
        cx.hints.resized |= type_.sites
        _retry(cx, type_, lambda old: evolve(old, dtype=old.dtype and dtype, length=None))


def _retry(cx: Context, type_: t.Mutable, change: Change) -> NoReturn:
    """Correct each hint that speaks of the container, which code might otherwise meet before its creation."""
    hints, paths = cx.hints, [path for path, _ in type_.sites]

    def correct(types: dict[Any, Type], path_of: Callable[[Any], int]) -> None:
        for key, old in types.items():
            if (new := _changed(old, type_.sites, change)) != old:
                types[key] = new
                paths.append(path_of(key))

    correct(hints.items, lambda site: int(site[0]))
    for path, carried in hints.loops.items():
        correct(carried, lambda _: hints.parents[path])  # noqa: B023
    for fields in hints.fields.values():
        correct(fields, lambda _: 0)
    raise Retry(*paths)


def _changed(type_: Type, sites: frozenset[Any], change: Change) -> Type:
    match type_:
        case t.Mutable() if type_.sites & sites:
            return change(type_)
        case t.Mutable() | t.Seq():
            return evolve(type_, item=_changed(type_.item, sites, change))
        case t.Tuple(items, cls):
            return t.Tuple(tuple(_changed(item, sites, change) for item in items), cls)
        case t.Union(members):
            return t.Union(tuple(_changed(member, sites, change) for member in members))
        case t.Optional(inner, absent):
            return t.Optional(_changed(inner, sites, change), absent)
    return type_
