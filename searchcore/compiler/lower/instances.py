"""The exact Python class of a compiled value: `isinstance`, `type`, and which methods it has."""

from __future__ import annotations

import array
import collections
import sys
from types import FunctionType, MappingProxyType, UnionType
from typing import Any, get_args

from searchcore.compiler import types as t
from searchcore.compiler.lower import attributes, compare, convert, sequences, unions
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import Closure, Const, Method, Val, Value, boolean, family, type_of
from searchcore.compiler.types import classes

_CONTAINERS = (str, bytes, bytearray, tuple, list, set, frozenset, dict, MappingProxyType)
_COLLECTIONS = (collections.deque, collections.defaultdict, collections.Counter, collections.OrderedDict)
_CLASSES: dict[str, tuple[type, ...]] = {
    **{cls.__name__: (cls,) for cls in (int, bool, float, *_CONTAINERS, *_COLLECTIONS)},
    "wide": (int,),
    "number": (int, float),
    "char": (str,),
    "None": (type(None),),
}


def classes_of(value: Value) -> tuple[Any, ...]:
    """Every class that the value may be of; none if that is not known."""
    if isinstance(value, Const):
        return (type(value.obj),)
    if isinstance(value, Closure | Method):
        return (FunctionType,) if isinstance(value, Closure) else ()
    if cls := attributes.class_of(value):
        return () if cls.__module__.startswith("searchcore.compiler.") else (cls,)
    type_ = type_of(value)
    own = _CLASSES.get(t.kind_of(type_), ())
    if isinstance(type_, t.Array):
        numpy = sys.modules.get("numpy")
        return (numpy.ndarray, numpy.memmap) if numpy and type_.numpy else (array.array, memoryview)
    if isinstance(type_, t.Scalar) and type_.dtype:
        dtypes = ("i8", "f8") if type_.kind == "number" else (type_.dtype,)
        return (*(sys.modules["numpy"].dtype(dtype).type for dtype in dtypes), *own * type_.mixed)
    return own


def is_instance(cx: Context, value: Value, named: Value) -> Value:
    wanted = _named(cx, named)

    def test(one: Value) -> Value:
        if isinstance(one, Val):
            convert.present(cx, one)
        answers = [_is_subclass(cx, cls, wanted) for cls in classes_of(one)]
        if len(set(answers)) == 1:
            return Const(answers[0])
        if isinstance(one, Val) and one.type == t.NUMBER:
            return boolean(one.parts[1]) if answers[0] else compare.negate(cx, boolean(one.parts[1]))
        cx.refuse(f"isinstance of a {t.kind_of(type_of(one))} does not compile; test its value")

    return unions.cases(cx, value, test)


def exact_class(cx: Context, value: Value) -> Value:
    """`type(value)`."""
    found = classes_of(value if isinstance(value, Const) else convert.present(cx, value))
    if len(found) != 1:
        cx.refuse("the type of this is known only at run time; use isinstance")
    return Const(found[0])


def _named(cx: Context, named: Value) -> tuple[type, ...]:
    if isinstance(named, Const) and isinstance(named.obj, UnionType):
        named = Const(get_args(named.obj))
    if family(named) == "tuple" and (options := sequences.known_items(cx, named)) is not None:
        return tuple(cls for option in options for cls in _named(cx, option))
    if not (isinstance(named, Const) and classes.has_plain_instance_check(named.obj)):
        cx.refuse("isinstance needs plain classes that are named outright")
    return (named.obj,)


def _is_subclass(cx: Context, cls: type, wanted: tuple[type, ...]) -> bool:
    answers = [issubclass(cls, each) for each in wanted]
    for each, answer in zip(wanted, answers, strict=True):
        if type(each) is not type and classes.is_python(
            cls
        ):  # an abstract class can adopt another at any time
            cx.inputs.require(f"issubclass({cx.inputs.pin(cls)}, {cx.inputs.pin(each)}) is {answer}")
    return any(answers)
