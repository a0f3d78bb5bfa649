"""What a kernel takes from Python, and the checks that keep it from going stale.

Everything outside the kernel is reached by a path from its arguments. Data at the end of a path is passed
in on each call. Whatever was compiled in (code, classes, constants) is checked on each call instead.
"""

from __future__ import annotations

import enum
import operator
from collections.abc import Callable
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

from searchcore.compiler import types as t
from searchcore.compiler.ir import Builder
from searchcore.compiler.link import marshal
from searchcore.compiler.link.binder import Binder, Origin
from searchcore.compiler.lower.values import Const, Method, Pack, Ref, Value, assemble
from searchcore.compiler.types import infer, records

HEADER_WORDS = 5
"""The words before the inputs: the poll function, the first look, the scratch memory, the layouts."""

_SMALL = 32
_NAMED = (type, ModuleType, BuiltinFunctionType)
_ATOMS = (int, bool, float, str, bytes, range, type(None))


def is_constant(obj: Any) -> bool:
    """Whether the object can never change, so that knowing its identity is knowing its contents."""
    cls = type(obj)
    if cls in _ATOMS or isinstance(obj, enum.Enum | FunctionType | BuiltinFunctionType):
        return True
    if isinstance(obj, tuple | frozenset):
        return all(map(is_constant, obj))
    names = records.field_names(cls)
    return names is not None and records.is_frozen(cls) and all(is_constant(getattr(obj, n)) for n in names)


def _contents(obj: Any) -> list[Any]:
    return [*obj, *obj.values()] if type(obj) is dict else list(obj)


def _still(obj: Any, contents: list[Any]) -> bool:
    now = _contents(obj)
    return len(now) == len(contents) and all(map(operator.is_, now, contents))


class Inputs:
    """Builds a `Binder`. A pin is an object that its lines can name."""

    def __init__(self, ir: Builder, count: int) -> None:
        self._ir = ir
        self.arguments = [f"a{i}" for i in range(count)]
        self._objects: dict[str, Any] = {}
        self._pins: dict[int, str] = {}
        self._paths: dict[str, str] = {}
        self._steps: dict[str | Origin, None] = {}
        self._words: list[str] = []
        self._data: dict[tuple[str, t.Type], Value] = {}
        self.size = HEADER_WORDS

    def pin(self, obj: Any) -> str:
        """The path of an object that is already in hand."""
        name = self._pins.setdefault(id(obj), f"c{len(self._objects)}")
        self._objects[name] = obj
        return name

    def found(self, expression: str, obj: Any) -> str:
        """Pin code or a constant that is compiled in, and say where another process finds its own."""
        if id(obj) not in self._pins and not isinstance(obj, _NAMED):
            self._steps[Origin(self.pin(obj), expression, True)] = None
        return self.pin(obj)

    def made(self, function: Callable[..., Any], *args: Any) -> str:
        """Pin `function(*args)`, which another process makes afresh."""
        expression = f"{self.pin(function)}({', '.join(map(self.pin, args))})"
        if expression not in self._paths:
            name = self._paths[expression] = f"c{len(self._objects)}"
            self._objects[name] = obj = function(*args)
            self._pins.setdefault(id(obj), name)
            self._steps[Origin(name, expression, False)] = None
        return self._paths[expression]

    def path(self, expression: str) -> str:
        """The path of a Python expression over other paths."""
        name = self._paths.setdefault(expression, f"p{len(self._paths)}")
        self._steps.setdefault(f"{name} = {expression}")
        return name

    def require(self, condition: str) -> None:
        self._steps.setdefault(f"if not ({condition}): raise Mismatch")

    def data(self, path: str, type_: t.Type) -> Value:
        """The data at a path, as a value of this type that is read on entry."""
        if (path, type_) not in self._data:
            words = f"*{self.made(marshal.converter, type_)}({path}, keep)"
            if type_ == t.INT:  # the commonest inputs are spared a call
                words = f"{path} if type({path}) is int and 0 <= {path} < 2**63 else {words[1:]}[0]"
            elif type_ == t.NONE:
                words = f"*(() if {path} is None else {words[1:]})"
            self._data[path, type_] = assemble(type_, self.words(words, t.leaves(type_)))
        return self._data[path, type_]

    def words(self, expression: str, leaves: tuple[str, ...]) -> list[str]:
        """Pass in the words that a Python expression gives."""
        self._words.append(expression)
        parts = []
        for leaf in leaves:
            address = self._ir.at_entry(f"getelementptr i64, ptr %inputs, i64 {self.size}")
            word = self._ir.at_entry(f"load {'i64' if leaf == 'i1' else leaf}, ptr {address}")
            parts.append(self._ir.at_entry(f"trunc i64 {word} to i1") if leaf == "i1" else word)
            self.size += 1
        return parts

    def address(self, pin: str) -> str:
        """A pinned object as a pointer."""
        return self.words(self.made(id, self._objects[pin]), ("ptr",))[0]

    def reach(self, path: str, obj: Any, constant: bool = False) -> Value:
        """The value of the object at a path. Data that is likely `constant` is compiled in if small."""
        if isinstance(obj, MethodType):
            function = self.reach(self.path(f"{path}.__func__"), obj.__func__)
            return Method(self.reach(self.path(f"{path}.__self__"), obj.__self__), function)
        if isinstance(obj, FunctionType):
            return Ref(path, obj)
        if isinstance(obj, _NAMED) or (constant and is_constant(obj)):
            pin = self.found(path, obj)
            equal = f" or (type({path}) is {type(obj).__name__} and {path} == {pin})"
            self.require(f"{path} is {pin}{equal if type(obj) in (int, str) else ''}")
            return Const(obj)
        small = constant and type(obj) in (list, dict, set) and len(obj) <= _SMALL
        if small and all(map(is_constant, _contents(obj))):
            pin = self.found(path, obj)
            self.require(f"{path} is {pin} and {self.pin(_still)}({path}, {self.made(_contents, obj)})")
            return Const(obj)
        if type(obj) in (tuple, list) and 0 < len(obj) <= _SMALL and any(map(_holds_function, obj)):
            self.require(f"type({path}) is {type(obj).__name__} and len({path}) == {len(obj)}")
            return Pack(tuple(self.reach(self.path(f"{path}[{i}]"), x, constant) for i, x in enumerate(obj)))
        is_object = records.field_names(type(obj)) is not None and not isinstance(obj, tuple | range)
        type_ = t.Opaque("") if is_object else infer.type_of(obj)
        if isinstance(type_, t.Opaque) and type(obj).__module__ not in ("builtins", "numpy"):
            self.require(f"type({path}) is {self.pin(type(obj))}")
            return Ref(path, obj)
        return self.data(path, type_)

    def binder(self) -> Binder:
        return Binder(self.arguments, list(self._steps), self._words, self._objects)


def _holds_function(obj: Any) -> bool:
    return callable(obj) or (type(obj) is tuple and any(map(callable, obj)))
