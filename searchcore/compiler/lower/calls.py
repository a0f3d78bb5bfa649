"""Calls. Most are inlined; a generator's body is written around the loop that consumes it."""

from __future__ import annotations

import ast
import builtins as python_builtins
import functools
import importlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from types import FunctionType
from typing import Any, TypeVar

from searchcore.compiler import types as t
from searchcore.compiler.link.intrinsic import Intrinsic as Intrinsic
from searchcore.compiler.lower import (
    arguments,
    attributes,
    builtins,
    caching,
    convert,
    effects,
    flow,
    iteration,
    objects,
    statements,
    subroutines,
    unions,
)
from searchcore.compiler.lower.context import GENERATOR_EDGE, Context, Dead, Frame, Retry
from searchcore.compiler.lower.source import Function, function_of, is_foreign
from searchcore.compiler.lower.values import (
    NONE,
    TRUE,
    UNBOUND,
    Closure,
    Const,
    Generator,
    Method,
    Pack,
    Ref,
    Val,
    Value,
)
from searchcore.compiler.types import classes

R = TypeVar("R")
Keywords = Mapping[str, Value]
CACHED = type(functools.cache(id))
_LARGE, _MOST_INLINED = 200, 30_000
"""A function of over `_LARGE` instructions becomes a subroutine once its copies pass `_MOST_INLINED`."""


def intrinsic(returns: type[R] | None = None) -> Callable[[Callable[..., Value | None]], Intrinsic[R]]:
    """Makes a lowering callable from the library and from kernels. `returns` is for type checkers."""
    return Intrinsic


@functools.cache
def library_function(name: str) -> Const:
    module, _, function = name.partition(".")
    return Const(getattr(importlib.import_module(f"searchcore.compiler.library.{module}"), function))


def library(cx: Context, name: str, *args: Value) -> Value:
    """Call "module.function" of `searchcore.compiler.library`."""
    return call(cx, library_function(name), args)


def call(cx: Context, callee: Value, args: Sequence[Value], kwargs: Keywords | None = None) -> Value:
    kwargs = kwargs or {}
    if unions.is_union(callee):
        return unions.cases(cx, callee, lambda one: call(cx, one, args, kwargs))
    callee = convert.present(cx, callee)
    if isinstance(callee, Method):
        return call(cx, callee.function, [callee.receiver, *args], kwargs)
    if isinstance(callee, Closure):
        closure = callee
        spec = arguments.Spec.of(callee.function)
        bound = arguments.bind(cx, spec, args, kwargs, lambda name, _: closure.defaults.get(name))
        return _invoke(cx, callee.function, callee, bound)
    if isinstance(callee, Const | Ref) and isinstance(callee.obj, Intrinsic):
        return callee.obj.lower(cx, *args, **kwargs) or NONE
    if (cls := attributes.class_of(callee)) and classes.written_method(cls, "__call__"):
        return call(cx, attributes.special(cx, callee, "__call__") or NONE, args, kwargs)
    if not isinstance(callee, Const | Ref):
        cx.fail("this cannot be called")
    obj = callee.obj
    if (result := builtins.call(cx, callee, args, kwargs)) is not None:
        return result
    if isinstance(obj, FunctionType) and not is_foreign(obj):
        return _call_function(cx, callee, args, kwargs)
    if isinstance(callee, Ref) and isinstance(obj, CACHED):
        return caching.call(cx, callee, args, kwargs)
    if isinstance(callee, Ref) and type(obj) is functools.partial:
        return _call_partial(cx, callee, args, kwargs)
    cls = getattr(obj, "__origin__", obj)
    if isinstance(cls, type) and classes.is_python(cls) and not is_foreign(cls):
        return objects.construct(cx, cls, args, kwargs)
    name = getattr(obj, "__name__", type(obj).__name__)
    cx.refuse(f"{name}() does not compile; work it out before the search, or write it as a plain function")


def _call_partial(cx: Context, callee: Ref, args: Sequence[Value], kwargs: Keywords) -> Value:
    inputs, path, obj = cx.inputs, callee.path, callee.obj
    inputs.require(f"len({path}.args) == {len(obj.args)} and list({path}.keywords) == {list(obj.keywords)}")
    first = [inputs.reach(inputs.path(f"{path}.args[{i}]"), x) for i, x in enumerate(obj.args)]
    named = {k: inputs.reach(inputs.path(f"{path}.keywords[{k!r}]"), x) for k, x in obj.keywords.items()}
    return call(cx, attributes.get(cx, callee, "func"), [*first, *args], {**named, **kwargs})


def _call_function(cx: Context, callee: Const | Ref, args: Sequence[Value], kwargs: Keywords) -> Value:
    obj = callee.obj
    if isinstance(callee, Const):
        callee = convert.constant(cx, obj)  # type: ignore[assignment]
    if isinstance(callee, Ref):
        code = f"{callee.path}.__code__"
        cx.inputs.require(f"{code} is {cx.inputs.found(code, obj.__code__)}")
    function = function_of(obj)

    def default(name: str, from_end: int | None) -> Value | None:
        return arguments.default(cx, callee, name, from_end, constant="<locals>" not in obj.__qualname__)

    return _invoke(
        cx, function, callee, arguments.bind(cx, arguments.Spec.of(function), args, kwargs, default)
    )


def held(cx: Context, function: Value, step: str, obj: Any, constant: bool) -> Value:
    """Something that a function holds. The compiler's own functions hold only constants."""
    if isinstance(function, Ref):
        return cx.inputs.reach(cx.inputs.path(f"{function.path}.{step}"), obj, constant)
    return Const(obj)


def outer_name(cx: Context, name: str) -> Value:
    """A name that no open frame has: a closure's cell, a global or a builtin."""
    owner = cx.frame.owner
    assert isinstance(owner, Const | Ref)
    function = owner.obj
    if name in function.__code__.co_freevars:
        i = function.__code__.co_freevars.index(name)
        with suppress(ValueError):
            return held(
                cx, owner, f"__closure__[{i}].cell_contents", function.__closure__[i].cell_contents, False
            )
    elif name in function.__globals__:
        return held(cx, owner, f"__globals__[{name!r}]", function.__globals__[name], True)
    elif hasattr(python_builtins, name):
        if isinstance(owner, Ref):
            cx.inputs.require(f"{name!r} not in {cx.inputs.path(f'{owner.path}.__globals__')}")
        return Const(getattr(python_builtins, name))
    cx.fail(f"{name} is not defined")


def _invoke(cx: Context, function: Function, callee: Value, bound: Keywords) -> Value:
    """Call a function from outside, or a `Closure`, with a value for each parameter."""
    caller, node = cx.frame, cx.node
    path = cx.path((function, *map(_outline, bound.values())) if function.internal else function)
    first = next(iter(bound.values()), None)
    subject = first.obj if isinstance(first, Ref) else None
    if not function.internal and function not in cx.hints.recursive:
        _look_for_recursion(cx, function, subject)

    def inline(values: Sequence[Value], generator: Generator | None = None, consume: Any = None) -> Value:
        def frame() -> Frame:
            made = Frame(function, path, caller, node)
            closure = values[0] if isinstance(values[0], Closure) else None
            made.owner, made.outer = (closure.frame.owner, closure.frame) if closure else (values[0], None)
            made.subject, made.handlers = subject, cx.frame.handlers
            if generator is not None:
                made.consumer, made.keeps_actions = consume, generator.keeps_actions
                made.consumer_sets = generator.consumer_sets
                made.handlers = (GENERATOR_EDGE, *made.handlers) if made.handlers else ()
            return made

        return _inline(cx, frame, dict(zip(bound, values[1:], strict=True)))

    def lazily(values: Sequence[Value]) -> Value:
        generator: Generator = new_generator(cx, lambda consume: inline(values, generator, consume))
        return generator

    values = [callee, *bound.values()]
    if function.is_generator and function in cx.hints.recursive:
        return _recursive_generator(cx, function, values, lazily)
    if function.is_generator:
        return lazily(values)
    if function in cx.hints.recursive or function.outlined or _is_large(cx, function, values):
        return subroutines.call(cx, function, values, inline)
    mark = cx.ir.mark()
    result = inline(values)
    if not function.internal and (size := cx.ir.size_since(mark)) > _LARGE:
        cx.inlined[function] = (
            -(2**62) if subroutines.is_static(result) else cx.inlined.get(function, 0) + size
        )
    return result


def _outline(value: Value) -> Any:
    """Enough of a value's type to keep apart the library's calls on unlike things at one place."""
    if not isinstance(value, Val):
        return len(value.items) if isinstance(value, Pack) else None
    inner = value.type.item if isinstance(value.type, t.Seq | t.Table) else value.type
    return t.kind_of(value.type), t.kind_of(inner)


def _is_large(cx: Context, function: Function, values: Sequence[Value]) -> bool:
    return cx.inlined.get(function, 0) > _MOST_INLINED and not any(isinstance(x, Generator) for x in values)


def _look_for_recursion(cx: Context, function: Function, subject: object) -> None:
    """If the function is already being called on this object, write that call again, as a subroutine."""
    frame: Frame | None = cx.frame
    while frame is not None:
        if frame.function is function and frame.subject is subject and frame.caller is not None:
            cx.hints.recursive.add(function)
            raise Retry(frame.caller.path)
        frame = frame.caller


def _recursive_generator(
    cx: Context, function: Function, values: Sequence[Value], lazily: subroutines.Run
) -> Generator:
    """A subroutine cannot be suspended, so it gives all the items at once."""

    def collect() -> Value:
        return subroutines.call(cx, function, values, lambda own: library(cx, "sequences.list_", lazily(own)))

    return new_generator(
        cx, lambda consume: effects.ahead(cx, collect, lambda items: iteration.iterate(cx, items, consume))
    )


def new_generator(cx: Context, run: Callable[[Callable[[Value], None]], object]) -> Generator:
    """A generator whose consumer is compiled in its own frame, wherever `run` hands it an item."""

    def run_for(consume: Callable[[Value], None]) -> None:
        frame, node = cx.frame, cx.node

        def in_consumer(item: Value) -> None:
            back = cx.frame, cx.node
            cx.frame, cx.node = frame, node
            consume(item)
            cx.frame, cx.node = back

        run(in_consumer)

    generator = Generator(run_for, cx.path("generator"))
    cx.env[generator, "fresh"] = TRUE
    return generator


def _inline(cx: Context, new_frame: Callable[[], Frame], bound: Keywords) -> Value:
    back, rollback = (cx.frame, cx.node), cx.checkpoint()
    while True:
        cx.frame = frame = new_frame()
        frame.arguments = list(bound.values())
        cx.env.update(((frame, name), UNBOUND) for name in cx.hints.maybe_unbound.get(frame.path, ()))
        cx.env.update(((frame, name), value) for name, value in bound.items())
        try:
            with suppress(Dead):
                statements.block(cx, frame.function.body)
                frame.returns.append(cx.leave())
            cx.frame, cx.node = back
            result = flow.merge(cx, frame.returns)
            break
        except Retry as retry:
            if not all(cx.hints.within(path, frame.path) for path in retry.paths):
                raise
            rollback()
        except unions.Ambiguous as unsure:
            if not any(value is unsure.value for value in frame.arguments):
                raise
            rollback()
            return _inline_by_cases(cx, new_frame, bound, unsure.value)
    if not frame.captured or (isinstance(result, Val) and frame.function.name != "__init__"):
        for name in frame.function.locals:
            cx.env.pop((frame, name), None)
    return result


def _inline_by_cases(cx: Context, new_frame: Callable[[], Frame], bound: Keywords, union: Value) -> Value:
    def given(one: Value) -> Value:
        return _inline(
            cx, new_frame, {name: one if value is union else value for name, value in bound.items()}
        )

    return unions.cases(cx, union, given)


def closure(cx: Context, node: ast.AST, defaults: dict[str, Value]) -> Closure:
    cx.frame.captured = True
    return Closure(cx.frame.function.inner(node), cx.frame, defaults)  # type: ignore[arg-type]
