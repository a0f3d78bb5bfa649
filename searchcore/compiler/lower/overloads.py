"""A user's own operators: whose method Python tries first, and what `NotImplemented` leads to."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from searchcore.compiler import types as t
from searchcore.compiler.lower import attributes, calls, compare, convert, instances, unions
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import Const, Value, family, is_numpy, type_of
from searchcore.compiler.types import classes

Plain = Callable[[], Value]
Attempt = Callable[[], Value] | None


def arithmetic(cx: Context, name: str, a: Value, b: Value, plain: Plain) -> Value:
    """`a.__name__(b)`, then `b.__rname__(a)`; or `plain()` if no class of the user's has a say."""
    first, second = _attempt(cx, a, f"__{name}__", b), _attempt(cx, b, f"__r{name}__", a)
    if attributes.class_of(a) is attributes.class_of(b):
        second = None
    return _resolve(cx, a, b, first, second, plain, lambda: cx.fail("the operands do not go together"), name)


def in_place(cx: Context, name: str, a: Value, b: Value, plain: Plain) -> Value:
    return _in_turn(cx, [_attempt(cx, a, f"__i{name}__", b)], plain)


def order(cx: Context, name: str, reflected: str, a: Value, b: Value, plain: Plain) -> Value:
    first, second = _attempt(cx, a, f"__{name}__", b), _attempt(cx, b, f"__{reflected}__", a)
    return _resolve(cx, a, b, first, second, plain, lambda: cx.fail("these cannot be ordered"))


def equality(cx: Context, a: Value, b: Value, negated: bool, plain: Plain) -> Value:
    def unrelated() -> Value:
        if _akin(cx, a, b) or "opaque" in (family(a), family(b)):
            cx.fail("__eq__ gave NotImplemented for two objects that may be the same")
        return Const(negated)

    first, second = (
        _inequality(cx, x, y) if negated else _attempt(cx, x, "__eq__", y) for x, y in ((a, b), (b, a))
    )
    return _resolve(cx, a, b, first, second, plain, unrelated)


def _attempt(cx: Context, receiver: Value, name: str, other: Value) -> Attempt:
    method = attributes.special(cx, receiver, name)
    return None if method is None else lambda: calls.call(cx, method, [other])


def _inequality(cx: Context, receiver: Value, other: Value) -> Attempt:
    """`__ne__` is the opposite of `__eq__` only where it comes from `object`: a tuple has its own."""
    cls = attributes.class_of(receiver)
    if own := _attempt(cx, receiver, "__ne__", other):
        return own
    equality = _attempt(cx, receiver, "__eq__", other)
    if equality is None or not (
        classes.owner_of(cls, "__ne__") is object or classes.is_generated(cls.__ne__)
    ):
        return None

    def opposite(answer: Value) -> Value:
        return (
            answer if type_of(answer) == t.NOT_IMPLEMENTED else compare.negate(cx, compare.truth(cx, answer))
        )

    return lambda: unions.cases(cx, equality(), opposite)


def _akin(cx: Context, a: Value, b: Value) -> bool:
    """Whether a built-in or generated method of one might accept the other."""
    x, y = (family(convert.unwrapped(cx, each)) for each in (a, b))
    if {x, y} <= {"record", "object", "opaque", "enum"}:
        return attributes.class_of(a) is attributes.class_of(b)
    return x == y or {x, y} <= {"int", "complex"}


def _resolve(
    cx: Context,
    a: Value,
    b: Value,
    first: Attempt,
    second: Attempt,
    plain: Plain,
    neither: Plain,
    name: str = "",
) -> Value:
    if first is None and second is None:
        return plain()
    left: tuple[Any, ...] = instances.classes_of(a)
    right = attributes.class_of(b)
    if second is not None and right not in left and any(issubclass(right, cls) for cls in left):
        overrides = not name or classes.lookup(right, f"__r{name}__") is not classes.lookup(
            left[0], f"__r{name}__"
        )
        if overrides:  # a subclass goes first
            return _in_turn(cx, [second, first], neither if first else plain)
    if first is None and (is_numpy(a) or _answers_first(cx, a, b, name)):
        cx.refuse("only one of these classes has its own method for this operator; give both the same")
    return _in_turn(cx, [first, second], neither)


def _answers_first(cx: Context, a: Value, b: Value, name: str) -> bool:
    """Whether the left operand's built-in method might answer before the right one's is asked."""
    left = family(convert.unwrapped(cx, a))
    if not name:
        return _akin(cx, a, b)
    return (left == "str" and name == "mod") or (left in ("int", "complex") and _akin(cx, a, b))


def _in_turn(cx: Context, attempts: list[Attempt], otherwise: Plain) -> Value:
    waiting = [attempt for attempt in attempts if attempt]
    if not waiting:
        return otherwise()
    answer = waiting[0]()
    if t.NOT_IMPLEMENTED not in t.walk(type_of(answer)):
        return answer
    rest: list[Attempt] = list(waiting[1:])
    return unions.cases(
        cx, answer, lambda one: _in_turn(cx, rest, otherwise) if type_of(one) == t.NOT_IMPLEMENTED else one
    )
