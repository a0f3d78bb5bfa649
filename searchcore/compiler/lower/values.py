"""What an expression stands for while it is being compiled.

Only a `Val` exists at run time. All the others are resolved by the compiler, which is how functions,
generators and objects come to cost nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from attrs import define, field

from searchcore.compiler import types as t
from searchcore.compiler.types import Type, infer

if TYPE_CHECKING:
    from searchcore.compiler.lower.context import Frame
    from searchcore.compiler.lower.source import Function


class Value:
    __slots__ = ()


@define(eq=False)
class Val(Value):
    """A run-time value: one LLVM operand for each leaf of its type."""

    type: Type
    parts: tuple[str, ...]


@define(eq=False)
class Const(Value):
    """A Python object that is known now and cannot have changed when the kernel runs."""

    obj: Any
    type: Type | None = field(default=None, init=False)


@define(eq=False)
class Pack(Value):
    """A tuple or a record whose fields are separate values. With `cls` list, a fixed list of functions."""

    items: tuple[Value, ...]
    cls: Any = None


@define(eq=False)
class Ref(Value):
    """An object outside the kernel, such as the problem. `path` names it in `Inputs`; `obj` is today's."""

    path: str
    obj: Any
    type: Type | None = field(default=None, init=False)


@define(eq=False)
class Closure(Value):
    """A lambda, a nested function or a comprehension, with the frame that it can see."""

    function: Function
    frame: Frame
    defaults: dict[str, Value]


@define(eq=False)
class Method(Value):
    receiver: Value
    function: Value


@define(eq=False)
class Instance(Value):
    """An object made by a kernel. Its fields are variables like any other."""

    cls: Any
    path: int


@define(eq=False)
class Generator(Value):
    """Something to iterate over once. `run` writes its code, calling its argument for each item."""

    run: Callable[[Callable[[Value], None]], None]
    path: int
    keeps_actions: bool = True
    consumer_sets: Sequence[Any] = ()


@define(eq=False)
class Rest(Value):
    """A starred argument whose length is known only at run time: it stands for all the `items` of a tuple."""

    items: Value


@define
class Unstorable:
    """Why a value that only the compiler knows is opaque. Instances of `cls` could live in memory instead."""

    cls: Any = None


NONE, TRUE, FALSE = Const(None), Const(True), Const(False)
UNBOUND = Val(t.UNBOUND, ())
_STATIC = t.Opaque(Unstorable())


def integer(operand: str) -> Val:
    return Val(t.INT, (operand,))


def boolean(operand: str) -> Value:
    return TRUE if operand == "true" else FALSE if operand == "false" else Val(t.BOOL, (operand,))


def type_of(value: Value) -> Type:
    if type(value) is Val:
        return value.type
    if type(value) is Const and value.type is not None:
        return value.type
    match value:
        case Pack() if value.cls is not list:
            return t.Tuple(tuple(map(type_of, value.items)), value.cls)
        case Const(obj):
            if value.type is None:
                small = type(obj) is int and abs(obj) < 2**63
                value.type = t.INT if small else infer.type_of(obj, exact=True)
            return value.type
        case Ref():
            value.type = value.type or infer.type_of(value.obj)
            return value.type
        case Instance(cls) if cls is not None and not cls.__module__.startswith("searchcore."):
            return t.Opaque(Unstorable(cls))
    return _STATIC


def assemble(type_: Type, parts: Sequence[str] | Iterator[str]) -> Value:
    """The value of this type that has these leaves."""
    rest = iter(parts)
    if isinstance(type_, t.Tuple):
        return Pack(tuple(assemble(item, rest) for item in type_.items), type_.cls)
    if type_ in (t.NONE, t.NOT_IMPLEMENTED):
        return NONE if type_ == t.NONE else Const(NotImplemented)
    return Val(type_, tuple(next(rest) for _ in t.leaves(type_)))


def family(value: Value) -> str:
    return t.family_of(type_of(value))


def kind(value: Value) -> str:
    return t.kind_of(type_of(value))


def bit(value: Value) -> str:
    """The operand of a bool."""
    return value.parts[0] if isinstance(value, Val) else "true" if same(value, TRUE) else "false"


def same(a: Value, b: Value) -> bool:
    """Whether two values are certainly one and the same."""
    if a is b:
        return True
    if isinstance(a, Const) and isinstance(b, Const):
        return a.obj is b.obj or (type(a.obj) is type(b.obj) and type(a.obj) in (int, str) and a.obj == b.obj)
    if isinstance(a, Val) and isinstance(b, Val):
        return a.parts == b.parts and a.type == b.type
    return isinstance(a, Ref) and isinstance(b, Ref) and a.path == b.path


def is_numpy(value: Value) -> bool:
    """Whether it may be one of NumPy's numbers."""
    type_ = type_of(value)
    return isinstance(type_, t.Scalar) and bool(type_.dtype)


def are_plain_ints(a: Value, b: Value) -> bool:
    """The commonest operands, which need none of the general rules: ints of 64 bits, not both constant."""
    if type(a) is Val:
        return a.type is t.INT and type_of(b) is t.INT
    return type(b) is Val and b.type is t.INT and type_of(a) is t.INT
