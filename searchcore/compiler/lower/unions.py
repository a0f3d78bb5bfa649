"""Values whose type is known only at run time. An operation on one is written once for each member."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar, cast

from searchcore.compiler import types as t
from searchcore.compiler.lower import flow
from searchcore.compiler.lower.context import Context, Edge, Frame
from searchcore.compiler.lower.values import NONE, Val, Value, assemble, boolean
from searchcore.core.errors import NotCompilable

F = TypeVar("F", bound=Callable[..., Any])
Step = Callable[[Value], Value | None]


class Ambiguous(Exception):
    """A function of the library needs the type of this argument. Its call is written again, by cases."""

    def __init__(self, value: Value) -> None:
        self.value = value


def is_union(value: object) -> bool:
    if type(value) is not Val:
        return False
    type_ = value.type
    return type(type_.inner if type(type_) is t.Optional else type_) is t.Union


def member(value: Val, tag: int) -> Value:
    """A union's value, given that it has this tag."""
    assert isinstance(value.type, t.Union)
    return assemble(value.type.members[tag], [value.parts[slot] for slot in t.slots(value.type, tag)])


def cases(cx: Context, value: Value, step: Step) -> Value:
    """`step(value)` for each type that the value may have, None included.

    A case that does not compile steps aside only when it is met, unless no case compiles.
    """
    if not (isinstance(value, Val) and isinstance(value.type, t.Union | t.Optional)):
        return step(value) or NONE
    if isinstance(value.type, t.Optional):
        inner = assemble(value.type.inner, value.parts[1:])
        options = [(value.parts[0], inner), ("true", NONE)]
    else:
        last = len(value.type.members) - 1
        tests = [cx.ir.int_op("icmp eq", value.parts[0], tag) for tag in range(last)]
        options = [(test, member(value, tag)) for tag, test in enumerate([*tests, "true"])]
    refusals: list[NotCompilable] = []

    def attempt(option: Value) -> Value:
        rollback = cx.checkpoint()
        try:
            return cases(cx, option, step)
        except NotCompilable as error:
            rollback()
            refusals.append(error)
            cx.fail(error.cause)

    done: list[Edge] = []
    untried = [cx.leave()]
    for test, option in options:
        flow.merge(cx, untried)
        yes, untried = flow.split(cx, boolean(test))
        done += flow.follow(cx, yes, functools.partial(attempt, option))
    if len(refusals) == len(options) or (refusals and isinstance(value.type, t.Optional)):
        raise refusals[0]
    return flow.merge(cx, done)


def by_cases(operation: F) -> F:
    """Makes `operation(cx, ...)` take unions, by calling it on each of their members."""

    @functools.wraps(operation)
    def dispatch(cx: Context, *args: Any, **options: Any) -> Any:
        for i, arg in enumerate(args):
            if is_union(arg):
                return cases(cx, arg, lambda one: dispatch(cx, *args[:i], one, *args[i + 1 :], **options))  # noqa: B023
        return operation(cx, *args, **options)

    return cast(F, dispatch)


def ambiguous(cx: Context, value: Val) -> NoReturn:
    """Give up on a union where one type is needed."""
    frame: Frame | None = cx.frame
    while frame is not None and frame.function.internal:
        if any(argument is value for argument in frame.arguments):
            raise Ambiguous(value)
        frame = frame.caller
    union = t.find(value.type, t.Union)
    first, second = map(t.kind_of, union.members[:2])
    cx.refuse(f"this is of type {first} at one time and {second} at another; give it one type")
