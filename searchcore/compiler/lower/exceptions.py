"""`try` and `raise`. The class of every exception is known when compiling, so catching one is a jump.

Only a fault that names its class can be caught. Any other, such as an overflow, leaves the kernel.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from searchcore.compiler import types as t
from searchcore.compiler.lower import expressions, flow, scopes, sequences, statements, variables
from searchcore.compiler.lower.context import Context, Edge, Handler
from searchcore.compiler.lower.values import UNBOUND, Const, Val, Value, family
from searchcore.compiler.types import classes

_RAISES = "this raises an exception"
_CAUGHT = Val(t.Opaque("the exception itself does not compile; catch it without `as`"), ())


def raise_(cx: Context, node: ast.Raise) -> NoReturn:
    made = node.exc
    if not cx.frame.handlers or (made is None and cx.frame.handling is None):
        cx.fail(_RAISES)
    if made is None:
        cx.throw(cx.frame.handling or Exception, _RAISES)
    call = made if isinstance(made, ast.Call) else None
    cls: Any = getattr(expressions.evaluate(cx, call.func if call else made), "obj", None)
    if not _is_exception(cls) or cx.handler_for(cls) is None or (call and call.keywords):
        cx.fail(_RAISES)
    cx.inputs.watch(cls)
    simple = all(not classes.is_python(classes.owner_of(cls, name)) for name in ("__init__", "__new__"))
    if not simple or issubclass(cls, OSError | UnicodeError | SyntaxError | BaseExceptionGroup):
        cx.fail(f"making a {cls.__name__} runs code that does not compile; give it no __init__")
    for argument in call.args if call else ():
        expressions.evaluate(cx, argument)
    if not isinstance(node.cause, ast.Name | ast.Constant | None):
        cx.fail(_RAISES)
    cx.throw(cls, _RAISES)


def try_(cx: Context, node: ast.Try) -> None:
    if node.finalbody:
        _finally(cx, node, partial(_except, cx, node))
    else:
        _except(cx, node)


def _is_exception(cls: Any) -> bool:
    return type(cls) is type and issubclass(cls, BaseException)


def _caught(cx: Context, node: ast.expr | None) -> tuple[type, ...]:
    value: Value = expressions.evaluate(cx, node) if node else Const(BaseException)
    options = sequences.known_items(cx, value) if family(value) == "tuple" else (value,)
    found: list[Any] = [getattr(option, "obj", None) for option in options or ()]
    if options is None or not all(map(_is_exception, found)):
        cx.refuse("except needs classes that are named outright")
    return tuple(found)


def _guarded(cx: Context, handlers: list[Handler], step: Callable[[], None]) -> list[Edge]:
    frame = cx.frame
    outer, frame.handlers = frame.handlers, (*handlers, *frame.handlers)
    try:
        return flow.follow(cx, [cx.leave()], step)
    finally:
        frame.handlers = outer


def _except(cx: Context, node: ast.Try) -> None:
    handlers = [Handler(_caught(cx, clause.type)) for clause in node.handlers]
    finished = _guarded(cx, handlers, partial(statements.block, cx, node.body))
    done = flow.follow(cx, finished, partial(statements.block, cx, node.orelse))
    for clause, handler in zip(node.handlers, handlers, strict=True):
        groups: list[tuple[type | None, list[Edge]]] = list(handler.edges.items())
        if not any(isinstance(n, ast.Raise) and n.exc is None for n in scopes.walk(clause.body)):
            groups = [(None, [edge for _, edges in groups for edge in edges])]
        for cls, edges in groups:
            done += flow.follow(cx, edges, partial(_handle, cx, clause, cls))
    flow.merge(cx, done)


def _handle(cx: Context, clause: ast.ExceptHandler, cls: type | None) -> None:
    frame = cx.frame
    outer, frame.handling = frame.handling, cls
    try:
        if clause.name:
            variables.store(cx, clause.name, _CAUGHT)
        statements.block(cx, clause.body)
        if clause.name:
            variables.store(cx, clause.name, UNBOUND)
    finally:
        frame.handling = outer


def _finally(cx: Context, node: ast.Try, body: Callable[[], None]) -> None:
    """The final block is written once for each way out: on, return, break, continue and each exception."""
    if any(isinstance(n, ast.Yield | ast.YieldFrom) for n in scopes.walk([node])):
        cx.refuse("yield does not compile inside try with finally; yield after it")
    if any(isinstance(n, ast.Raise) and n.exc is None for n in scopes.walk(node.finalbody)):
        cx.refuse("a bare raise does not compile inside finally; leave it out")
    frame, raised = cx.frame, Handler((BaseException,))
    jumps: list[list[Edge]] = [[], [], []]
    returns, loops = frame.returns, frame.loops
    frame.returns, frame.loops = jumps[0], [(jumps[1], jumps[2])]
    try:
        finished = _guarded(cx, [raised], body)
    finally:
        frame.returns, frame.loops = returns, loops

    def after(edges: list[Edge], then: Callable[[], object] = lambda: None) -> list[Edge]:
        carried = [edge for edge in edges if edge.live]
        for edge in carried:
            edge.env[frame, "<returned>"] = edge.value

        def step() -> Value:
            value = cx.env.pop((frame, "<returned>"))
            statements.block(cx, node.finalbody)
            then()
            return value

        return flow.follow(cx, carried, step)

    for edges, target in zip(jumps, [returns, *(loops[-1] if loops else ())], strict=False):
        target += after(edges)
    for cls, edges in raised.edges.items():
        after(edges, partial(cx.throw, cls, _RAISES))
    flow.merge(cx, after(finished))
