"""Calls. Every one is inlined; a generator's body is written around the loop that consumes it."""

from __future__ import annotations

import ast
import builtins as python_builtins
import functools
import importlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from types import FunctionType
from typing import Any, Generic, TypeVar

from searchcore.compiler.lower import attributes, builtins, convert, flow, statements
from searchcore.compiler.lower.context import Context, Dead, Frame, Retry
from searchcore.compiler.lower.source import Function, function_of, is_foreign
from searchcore.compiler.lower.values import (
    NONE,
    TRUE,
    UNBOUND,
    Closure,
    Const,
    Generator,
    Instance,
    Method,
    Pack,
    Ref,
    Val,
    Value,
)
from searchcore.compiler.types import records

R = TypeVar("R")
Keywords = Mapping[str, Value]
CACHED = type(functools.cache(id))


class Intrinsic(Generic[R]):
    """A function that the compiler writes itself: `lower(cx, *values)` gives its result."""

    def __init__(self, lower: Callable[..., Value | None]) -> None:
        self.lower = lower
        self.__doc__ = lower.__doc__

    def __call__(self, *args: Any, **kwargs: Any) -> R:
        raise RuntimeError(f"{self.lower.__name__} exists only in compiled code")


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
    callee = convert.present(cx, callee)
    if isinstance(callee, Method):
        return call(cx, callee.function, [callee.receiver, *args], kwargs)
    if isinstance(callee, Closure):
        closure = callee
        bound = _bind(cx, callee.function, args, kwargs, lambda name, _: closure.defaults.get(name))
        return _invoke(cx, callee.function, callee.frame.owner, callee.frame, bound)
    if isinstance(callee, Const | Ref) and isinstance(callee.obj, Intrinsic):
        return callee.obj.lower(cx, *args, **kwargs) or NONE
    if method := attributes.special(cx, callee, "__call__"):
        return call(cx, method, args, kwargs)
    if not isinstance(callee, Const | Ref):
        cx.fail("this cannot be called")
    obj = callee.obj
    if (result := builtins.call(cx, callee, args, kwargs)) is not None:
        return result
    if isinstance(obj, FunctionType) and not is_foreign(obj):
        return _call_function(cx, callee, args, kwargs)
    if isinstance(callee, Ref) and isinstance(obj, CACHED):
        return call(cx, attributes.get(cx, callee, "__wrapped__"), args, kwargs)
    if isinstance(callee, Ref) and isinstance(obj, functools.partial):
        return _call_partial(cx, callee, args, kwargs)
    cls = getattr(obj, "__origin__", obj)
    if isinstance(cls, type) and records.written_method(cls, "__init__") and records.field_names(cls) is None:
        instance = Instance(cls, cx.path("instance"))
        call(cx, attributes.get(cx, instance, "__init__"), args, kwargs)
        return instance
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
        holder, key = ("__kwdefaults__", name) if from_end is None else ("__defaults__", from_end)
        try:
            value = getattr(obj, holder)[key]
        except (LookupError, TypeError):
            return None
        return _reach(cx, callee, f"{holder}[{key!r}]", value, constant="<locals>" not in obj.__qualname__)

    return _invoke(cx, function, callee, None, _bind(cx, function, args, kwargs, default))


def _reach(cx: Context, function: Value, step: str, obj: Any, constant: bool) -> Value:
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
            return _reach(
                cx, owner, f"__closure__[{i}].cell_contents", function.__closure__[i].cell_contents, False
            )
    elif name in function.__globals__:
        return _reach(cx, owner, f"__globals__[{name!r}]", function.__globals__[name], True)
    elif hasattr(python_builtins, name):
        if isinstance(owner, Ref):
            cx.inputs.require(f"{name!r} not in {cx.inputs.path(f'{owner.path}.__globals__')}")
        return Const(getattr(python_builtins, name))
    cx.fail(f"{name} is not defined")


def missing_positions(callee: Value, given: int) -> int | None:
    """How many more positional arguments a Python function needs; None if that is not one number."""
    if isinstance(callee, Method):
        return missing_positions(callee.function, given + 1)
    if isinstance(callee, Closure):
        arguments = callee.function.node.args
    elif isinstance(callee, Const | Ref) and isinstance(callee.obj, FunctionType):
        arguments = function_of(callee.obj).node.args
    else:
        is_class = isinstance(callee, Const) and isinstance(callee.obj, type)
        names = records.field_names(callee.obj) if isinstance(callee, Const) and is_class else None
        return None if names is None else len(names) - given
    needed = len(arguments.posonlyargs) + len(arguments.args) - len(arguments.defaults)
    return None if arguments.vararg else needed - given


def _bind(
    cx: Context,
    function: Function,
    args: Sequence[Value],
    kwargs: Keywords,
    default: Callable[[str, int | None], Value | None],
) -> dict[str, Value]:
    spec = function.node.args
    names = [a.arg for a in spec.posonlyargs + spec.args]
    named = [a.arg for a in spec.kwonlyargs]
    bound = dict(zip(names, args, strict=False))
    if spec.kwarg:
        cx.refuse(f"**{spec.kwarg.arg} does not compile; name the arguments of {function.name}")
    surplus = len(args) > len(names) and not spec.vararg
    if surplus or any(name in bound or name not in names + named for name in kwargs):
        cx.refuse(f"{function.name.rstrip('_')}() does not compile with these arguments")
    bound.update(kwargs)
    for i, name in enumerate(names + named):
        if name not in bound:
            value = default(name, i - len(names) if i < len(names) else None)
            bound[name] = value or cx.fail(f"{function.name}() needs {name}")
    if spec.vararg:
        bound[spec.vararg.arg] = Pack(tuple(args[len(names) :]))
    return bound


def _invoke(cx: Context, function: Function, owner: Value, outer: Frame | None, bound: Keywords) -> Value:
    caller, node, path = cx.frame, cx.node, cx.path(function)
    first = next(iter(bound.values()), None)
    subject = first.obj if isinstance(first, Ref) else None
    if not function.internal and _depth(caller, function, subject) > 1:
        cx.refuse(f"{function.name} is recursive; write it with a loop and a list as its stack")

    def frame() -> Frame:
        made = Frame(function, path, caller, node)
        made.owner, made.outer, made.subject = owner, outer, subject
        return made

    if not function.is_generator:
        return _inline(cx, frame, bound)

    def run(consume: Callable[[Value], None]) -> None:
        def generator_frame() -> Frame:
            made = frame()
            made.consumer, made.keeps_actions = consume, generator.keeps_actions
            return made

        _inline(cx, generator_frame, bound)

    generator = new_generator(cx, run)
    return generator


def new_generator(cx: Context, run: Callable[[Callable[[Value], None]], None]) -> Generator:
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


def _depth(frame: Frame | None, function: Function, subject: object) -> int:
    """How often the function is already being called on this object. On another, it is not recursion."""
    depth = 0
    while frame is not None:
        depth, frame = depth + (frame.function is function and frame.subject is subject), frame.caller
    return depth


def _inline(cx: Context, new_frame: Callable[[], Frame], bound: Keywords) -> Value:
    back, rollback = (cx.frame, cx.node), cx.checkpoint()
    while True:
        cx.frame = frame = new_frame()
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
    if not frame.captured or (isinstance(result, Val) and frame.function.name != "__init__"):
        for name in frame.function.locals:
            cx.env.pop((frame, name), None)
    return result


def closure(cx: Context, node: ast.AST, defaults: dict[str, Value]) -> Closure:
    cx.frame.captured = True
    return Closure(cx.frame.function.inner(node), cx.frame, defaults)  # type: ignore[arg-type]
