"""Matching the arguments of a call with a function's parameters, `*` and `**` included."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from searchcore.compiler.lower import calls, compare, convert, expressions, flow, sequences, slicing
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.source import Function
from searchcore.compiler.lower.values import NONE, Const, Pack, Ref, Rest, Value, family

Keywords = Mapping[str, Value]
MORE = "**"
"""The keyword of a dict of further keywords, which are known only at run time."""

_WRONG = "the arguments do not fit the function"


class Spec(NamedTuple):
    """A function's parameters. The first so many `unnamed` are positional only."""

    name: str
    positional: Sequence[str]
    keyword_only: Sequence[str]
    rest: str | None = None
    more: str | None = None
    unnamed: int = 0
    internal: bool = False

    @staticmethod
    def of(function: Function) -> Spec:
        spec = function.node.args
        positional = [a.arg for a in spec.posonlyargs + spec.args]
        rest, more = (each.arg if each else None for each in (spec.vararg, spec.kwarg))
        name = function.name.rstrip("_") if function.internal else function.name
        return Spec(
            name,
            positional,
            [a.arg for a in spec.kwonlyargs],
            rest,
            more,
            len(spec.posonlyargs),
            function.module.startswith("searchcore.compiler."),
        )


def evaluate(cx: Context, node: ast.Call) -> tuple[list[Value], dict[str, Value]]:
    """The arguments of a call. All from a starred one of unknown length on are a single `Rest`."""
    pieces = expressions.pieces(cx, node.args)
    args: list[Value] = []
    for i, piece in enumerate(pieces):
        items = sequences.known_items(cx, piece)
        if items is None or len(items) > sequences.UNROLLED:
            args.append(Rest(slicing.concatenate(cx, pieces[i:]) if pieces[i + 1 :] else piece))
            break
        args += items
    kwargs: dict[str, Value] = {}
    for keyword in node.keywords:
        given = (
            {keyword.arg: expressions.evaluate(cx, keyword.value)}
            if keyword.arg
            else _spread(cx, keyword.value)
        )
        if given.keys() & kwargs.keys():
            cx.refuse("these keywords may overlap; merge them into one dict first")
        kwargs |= given
    return args, kwargs


def _spread(cx: Context, node: ast.expr) -> dict[str, Value]:
    """The keywords of `**node`."""
    value = convert.present(cx, expressions.evaluate(cx, node))
    if family(value) != "dict":
        cx.refuse("** compiles for a dict only")
    if isinstance(value, Const) and all(type(key) is str for key in value.obj):
        return {key: convert.constant(cx, item) for key, item in value.obj.items()}
    return {MORE: value}


def bind(
    cx: Context,
    spec: Spec,
    args: Sequence[Value],
    kwargs: Keywords,
    default: Callable[[str, int | None], Value | None],
) -> dict[str, Value]:
    """Each parameter's value. `default(name, position from the end)` gives that of one that is left out."""
    names = [*spec.positional, *spec.keyword_only]

    def default_of(name: str) -> Value | None:
        i = names.index(name)
        return default(name, i - len(spec.positional) if i < len(spec.positional) else None)

    bound, rest = _positional(cx, spec, args, kwargs, default_of)
    free = [name for name in names[spec.unnamed :] if name not in bound]
    surplus = {name: value for name, value in kwargs.items() if name not in (*free, MORE)}
    if surplus and (spec.more is None or surplus.keys() & set(names[spec.unnamed :])):
        cx.refuse(f"{spec.name}() does not compile with these arguments")
    if spec.more and spec.internal and MORE not in kwargs:  # the library takes pairs, which cost nothing
        bound[spec.more] = Pack(tuple(Pack((Const(name), value)) for name, value in surplus.items()))
    elif spec.more:
        pairs = Pack(tuple(Pack((Const(name), value)) for name, value in surplus.items()))
        taken = Const(tuple(name for name in free if name not in kwargs))
        banned = Const(tuple(name for name in (*names[spec.unnamed :], *surplus) if name not in taken.obj))
        first = Const(next(iter(kwargs), None) == MORE)
        bound[spec.more] = calls.library(
            cx, "dicts.keywords", pairs, kwargs.get(MORE, NONE), taken, banned, first
        )
    known = {name: value for name, value in kwargs.items() if name not in surplus}
    bound |= named(cx, known, free, default_of, exhaustive=spec.more is None)
    for name in names:
        if name not in bound:
            bound[name] = default_of(name) or cx.fail(f"{spec.name}() needs {name}")
    return {name: bound[name] for name in names} | bound | ({spec.rest: rest} if spec.rest else {})


def _positional(
    cx: Context, spec: Spec, args: Sequence[Value], kwargs: Keywords, default: Callable[[str], Value | None]
) -> tuple[dict[str, Value], Value]:
    """The parameters that are given by position, and the tuple of the arguments that are left over."""
    last = args[-1] if args else None
    fixed = args[:-1] if isinstance(last, Rest) else args
    bound, left = dict(zip(spec.positional, fixed, strict=False)), Pack(tuple(fixed[len(spec.positional) :]))
    if left.items and spec.rest is None:
        cx.refuse(f"{spec.name}() does not compile with these arguments")
    if not isinstance(last, Rest):
        return bound, left
    waiting = spec.positional[len(fixed) :]
    waiting = waiting[: next((i for i, name in enumerate(waiting) if name in kwargs), len(waiting))]
    size = sequences.length(cx, last.items)
    for i, name in enumerate(waiting):
        bound[name] = flow.choose(
            cx,
            compare.less(cx, "<", Const(i), size),
            lambda: sequences.get_item(cx, last.items, Const(i)),  # noqa: B023
            lambda: default(name) or cx.fail(_WRONG),  # noqa: B023
        )
    if spec.rest is None or len(fixed) + len(waiting) < len(spec.positional):
        flow.choose(cx, compare.less(cx, "<", Const(len(waiting)), size), lambda: cx.fail(_WRONG))
        return bound, left
    others = slicing.get_slice(cx, last.items, [Const(len(waiting)), NONE, NONE])
    return bound, slicing.concatenate(cx, [left, others]) if left.items else others


def named(
    cx: Context,
    kwargs: Keywords,
    names: Iterable[str],
    default: Callable[[str], Value | None],
    exhaustive: bool = True,
) -> dict[str, Value]:
    """The keywords, with a value for each of these names in place of a dict that is read at run time."""
    found = dict(kwargs)
    more = found.pop(MORE, None)
    if more is not None:
        wanted = tuple(name for name in names if name not in found)
        if exhaustive:
            calls.library(cx, "dicts.check_keywords", more, Const(wanted))
        for name in wanted:
            found[name] = flow.choose(
                cx,
                compare.contains(cx, more, Const(name)),
                lambda: sequences.get_item(cx, more, Const(name)),  # noqa: B023
                lambda: default(name) or cx.fail(_WRONG),  # noqa: B023
            )
    return found


def default(
    cx: Context, function: Const | Ref, name: str, from_end: int | None, constant: bool
) -> Value | None:
    """The default value of a parameter of a function from outside, if it has one."""
    holder, key = ("__kwdefaults__", name) if from_end is None else ("__defaults__", from_end)
    try:
        value: Any = getattr(function.obj, holder)[key]
    except (LookupError, TypeError):
        return None
    return calls.held(cx, function, f"{holder}[{key!r}]", value, constant)
