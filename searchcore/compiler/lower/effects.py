"""Running a generator to its end before its items are used, where no program could tell."""

from __future__ import annotations

from collections.abc import Callable

from searchcore.compiler import types as t
from searchcore.compiler.lower.context import Context, Dead
from searchcore.compiler.lower.values import Value, type_of

_NOTICED = "this generator has to be run ahead of its loop, which would notice; make a list of it first"


def ahead(cx: Context, collect: Callable[[], Value], use: Callable[[Value], None]) -> None:
    """`use(collect())`, where Python would take the items of that list one at a time."""
    variables, handlers, place = set(cx.env), cx.frame.handlers, (cx.frame, cx.node)
    cx.frame.handlers = ()  # an exception would come too early, so it is left to Python
    try:
        with cx.recording() as early:
            items = collect()
    finally:
        place[0].handlers = handlers
    sites = {each for each in early.writes if each in cx.hints.items or each == t.OBJECTS}
    shared = {site for part in t.parts_of(type_of(items)) for site in t.sites_in(part)}
    if early.writes & variables or sites - early.made or sites & shared:
        cx.refuse(_NOTICED)
    with cx.recording() as late:
        try:
            use(items)
        except Dead:
            _check(cx, early.reads, late.writes, place)
            raise
    _check(cx, early.reads, late.writes, place)


def _check(cx: Context, reads: set[object], writes: set[object], place: tuple[object, object]) -> None:
    if reads & writes:
        cx.frame, cx.node = place  # type: ignore[assignment]
        cx.refuse(_NOTICED)
