"""Names: finding the frame that a variable belongs to, reading it and binding it."""

from __future__ import annotations

from searchcore.compiler import types as t
from searchcore.compiler.lower import calls
from searchcore.compiler.lower.context import Context, Frame, Retry, Variable
from searchcore.compiler.lower.values import Val, Value, assemble


def home(frame: Frame | None, name: str) -> Frame | None:
    """The frame, from this one outwards, whose variable the name is."""
    while frame is not None and name not in frame.function.locals:
        frame = None if name in frame.function.globals else frame.outer
    return frame


def find(cx: Context, name: str) -> Variable | None:
    frame = home(cx.frame, name)
    return None if frame is None else (frame, name)


def peek(cx: Context, name: str) -> Value | None:
    """What a local variable holds, if anything."""
    variable = find(cx, name)
    return None if variable is None else cx.env.get(variable)


def load(cx: Context, name: str) -> Value:
    frame = home(cx.frame, name)
    if frame is None:
        return calls.outer_name(cx, name)
    value = cx.env.get((frame, name))
    cx.reads([(frame, name)])
    if value is None:
        # Not every path here assigns it. Compile the function again, keeping track of whether one did.
        tracked = cx.hints.maybe_unbound.setdefault(frame.path, [])
        if name in tracked:
            cx.refuse(f"{name} is read after its function has returned; pass it as an argument")
        tracked.append(name)
        raise Retry(frame.path)
    if isinstance(value, Val):
        if value.type == t.UNBOUND:
            cx.fail(f"{name} is not assigned")
        if isinstance(value.type, t.Optional) and value.type.absent == t.UNBOUND:
            cx.guard(value.parts[0], f"{name} is not assigned")
            return assemble(value.type.inner, value.parts[1:])
    return value


def store(cx: Context, name: str, value: Value) -> None:
    variable = find(cx, name)
    if variable is None:
        cx.refuse(f"compiled code cannot assign {name}, which lives outside it; use a local variable")
    cx.writes([variable])
    cx.env[variable] = value
