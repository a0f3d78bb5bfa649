"""The intrinsics that know of search: a problem's hooks, blame for faults, and looks at the limits."""

from __future__ import annotations

from types import MethodType

from searchcore.compiler import types as t
from searchcore.compiler.library.intrinsics import known, untyped
from searchcore.compiler.link import scratch
from searchcore.compiler.lower import convert
from searchcore.compiler.lower.calls import Intrinsic, intrinsic
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import (
    Const,
    Generator,
    Ref,
    Val,
    Value,
    assemble,
    boolean,
    integer,
    type_of,
)
from searchcore.compiler.primitives import call_python
from searchcore.core.problem import Problem, hook

first_look: Intrinsic[int] = Intrinsic(lambda cx: integer("%first_look"))
look: Intrinsic[int] = Intrinsic(lambda cx, expanded, wanted: call_python(cx, "%poll", (expanded, wanted)))
"""A call of the `Lookout`."""
keep_long: Intrinsic[int] = Intrinsic(lambda cx, *values: call_python(cx, "%poll", values))
"""`Lookout.keep_long`."""


@untyped
def words_at(cx: Context, like: Value, address: Value) -> Value:
    """An address as a pointer of the same type as `like`."""
    return Val(type_of(like), (cx.ir.op(f"inttoptr i64 {convert.index(cx, address)} to ptr"),))


@intrinsic(int)
def float_bits(cx: Context, number: Value) -> Value:
    """Floats from 0.0 up are in the same order as their bits."""
    return integer(cx.ir.op(f"bitcast double {convert.real(cx, number)} to i64"))


@intrinsic(float)
def float_of(cx: Context, bits: Value) -> Value:
    return Val(t.FLOAT, (cx.ir.op(f"bitcast i64 {convert.index(cx, bits)} to double"),))


@intrinsic(bool)
def timer_rang(cx: Context) -> Value:
    flag = cx.ir.op(f"load volatile i64, ptr {cx.ir.offset('%scratch', scratch.NODE_FLAG)}")
    return boolean(cx.ir.int_op("icmp ne", flag, 0))


@intrinsic(bool)
def defines(cx: Context, problem: Value, name: Value) -> Value:
    """Whether the problem has its own version of a hook. This is decided when compiling."""
    assert isinstance(problem, Ref)
    found = hook(problem.obj, known(name)) is not None
    default = getattr(Problem, known(name), None)
    if default is not None and isinstance(getattr(problem.obj, known(name), None), MethodType):
        function = (
            f"{problem.path}.{known(name)}.__func__"  # the usual case, which the binder can test itself
        )
        cx.inputs.require(f"{function} is {'not ' * found}{cx.inputs.pin(default)}")
    else:
        cx.inputs.require(f"{cx.inputs.pin(hook)}({problem.path}, {known(name)!r}) is {'not ' * found}None")
    return Const(found)


@untyped
def blame(cx: Context, name: Value, state: Value) -> None:
    """Note that the hook `name` is about to run on a state, for Python to repeat after a fault."""
    type_ = cx.hints.settled["state"]
    if cx.blamed is None:
        cx.blamed = type_, [cx.ir.at_entry("alloca i64") for _ in t.leaves(type_)]
    if known(name) not in cx.hooks:
        cx.hooks.append(known(name))
    for leaf, part, slot in zip(t.leaves(type_), convert.parts(cx, state, type_), cx.blamed[1], strict=True):
        cx.ir.do(f"{cx.blame_store} {leaf} {part}, ptr {slot}")
    cx.ir.do(f"{cx.blame_store} i64 {cx.hooks.index(known(name)) + 1}, ptr %hook")


@untyped
def blame_in_registers(cx: Context) -> None:
    """Before any `blame`: let its stores be put off until a fault. That pays in a small loop only."""
    cx.blame_store = "store"


@untyped
def without_actions(cx: Context, steps: Value) -> Value:
    """The same steps, with a promise not to look at their actions."""
    if isinstance(steps, Generator):
        steps.keeps_actions = False
    return steps


@untyped
def compiled_type(cx: Context, value: Value) -> Value:
    """The value's type, for a later kernel to take as a constant."""
    return Const(type_of(value))


@untyped
def blank_of(cx: Context, type_: Value) -> Value:
    return assemble(known(type_), convert.zeros(known(type_)))


@untyped
def content_as(cx: Context, holder: Value, type_: Value) -> Value:
    """The `value` of a Python object, read in this type rather than in the one that it suggests."""
    assert isinstance(holder, Ref)
    return cx.inputs.data(cx.inputs.path(f"{holder.path}.value"), known(type_))
