"""What a kernel takes from Python, and the checks that keep it from going stale.

Everything outside the kernel is reached by a path from its arguments. Data at the end of a path is passed
in on each call. Whatever was compiled in (code, classes, constants) is checked on each call instead.
"""

from __future__ import annotations

import enum
from collections.abc import Callable
from types import BuiltinFunctionType, FunctionType, MethodDescriptorType, MethodType, ModuleType, UnionType
from typing import Any

from searchcore.compiler import types as t
from searchcore.compiler.ir import Builder
from searchcore.compiler.link import converters, support
from searchcore.compiler.link.binder import Binder, Origin
from searchcore.compiler.lower.values import Const, Method, Pack, Ref, Value, assemble
from searchcore.compiler.types import classes, infer, records

HEADER_WORDS = 5
"""The words before the inputs: the poll function, the first look, the scratch memory, the layouts."""

_SMALL = 32
_NAMED = (type, ModuleType, BuiltinFunctionType, MethodDescriptorType)
_ATOMS = (int, bool, float, complex, str, bytes, range, type(None), type(NotImplemented), UnionType)


def is_constant(obj: Any) -> bool:
    """Whether the object can never change, so that knowing its identity is knowing its contents."""
    cls = type(obj)
    if cls in _ATOMS or isinstance(obj, enum.Enum | FunctionType | BuiltinFunctionType):
        return True
    if cls not in (tuple, frozenset) and (
        records.field_names(cls) is None
        or not records.is_frozen(cls)
        or records.hides_class_attributes(cls, [obj])
    ):
        return False
    return all(map(is_constant, _parts(obj)))


def is_inert(obj: Any) -> bool:
    """Whether Python can work on this constant now, with no code of the user's that a guard would miss."""
    if isinstance(obj, type):
        return not classes.is_python(obj) or (issubclass(obj, enum.Enum) and classes.is_inert(obj))
    if isinstance(obj, FunctionType | BuiltinFunctionType | ModuleType):
        return False
    return classes.is_inert(type(obj)) and all(map(is_inert, _parts(obj)))


def _parts(obj: Any) -> list[Any]:
    """The objects directly inside a constant."""
    if type(obj) in (tuple, frozenset, list, set, dict):
        return support.contents(obj)
    return [getattr(obj, name) for name in records.field_names(type(obj)) or ()]


class Inputs:
    """Builds a `Binder`. A pin is an object that its lines can name."""

    def __init__(self, ir: Builder, count: int, inferred: dict[int, tuple[Any, t.Type]]) -> None:
        self._ir, self._inferred = ir, inferred
        self.arguments = [f"a{i}" for i in range(count)]
        self._objects: dict[str, Any] = {}
        self._pins: dict[int, str] = {}
        self._paths: dict[str, str] = {}
        self._steps: dict[str | Origin, None] = {}
        self._words: dict[str, int] = {}
        self._types: dict[t.Type, t.Type] = {}
        self._sites: dict[str, object] = {}
        self._first_paths: dict[int, tuple[str, Any]] = {}
        self._read: dict[str, t.Type] = {}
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

    def watch(self, cls: Any) -> None:
        """Check on each call that a class still has the methods that it has now."""
        if classes.is_python(cls) and not cls.__module__.startswith("searchcore."):
            self.require(f"{self.made(classes.watcher, cls)}()")

    def _watch_inside(self, obj: Any) -> None:
        self.watch(type(obj))
        for part in _parts(obj):
            if type(part) not in _ATOMS:
                self._watch_inside(part)

    def first_path(self, value: Ref) -> str:
        """One path for an object that has several, with a check that they still lead to the same."""
        path = self._first_paths.setdefault(id(value.obj), (value.path, value.obj))[0]
        if path != value.path:
            self.require(f"{path} is {value.path}")
        return path

    def data(self, path: str, type_: t.Type) -> Value:
        """The data at a path, as a value of this type that is read on entry."""
        self._read[path] = type_
        for each in t.walk(type_):
            if isinstance(each, t.Tuple | t.Enum) and each.cls is not None:
                self.watch(each.cls)
        site = self._sites.setdefault(path if type_ not in (t.INT, t.NONE) else "", [path])
        words = (
            f"*{self.made(converters.converter, self._types.setdefault(type_, type_), site)}({path}, keep)"
        )
        if type_ == t.INT:  # the commonest inputs are spared a call
            words = f"{path} if type({path}) is int and 0 <= {path} < 2**63 else {words[1:]}[0]"
        elif type_ == t.NONE:
            words = f"*(() if {path} is None else {words[1:]})"
        return assemble(type_, self.words(words, t.leaves(type_)))

    def words(self, expression: str, leaves: tuple[str, ...]) -> list[str]:
        """Pass in the words that a Python expression gives. Each function reads them on entry."""
        if expression not in self._words:
            self._words[expression] = self.size
            self.size += len(leaves)
        loaded = self._ir.body.loaded
        if expression not in loaded:
            loaded[expression] = [self.word(self._words[expression] + i, x) for i, x in enumerate(leaves)]
        return loaded[expression]

    def name_memory(self) -> None:
        """Name the start and the end of scratch memory, and the half of it that caches may keep."""
        start, end = (self._ir.at_entry(f"ptrtoint ptr {self.word(i, 'ptr')} to i64") for i in (2, 3))
        half = self._ir.at_entry(f"lshr i64 {self._ir.at_entry(f'sub i64 {end}, {start}')}, 1")
        for name, word, offset in ("%scratch", 2, 0), ("%end", 3, 0), ("%lasting", 2, half):
            self._ir.body.entry.lines.append(
                f"{name} = getelementptr i8, ptr {self.word(word, 'ptr')}, i64 {offset}"
            )

    def word(self, position: int, leaf: str) -> str:
        address = self._ir.at_entry(f"getelementptr i64, ptr %inputs, i64 {position}")
        word = self._ir.at_entry(f"load {'i64' if leaf == 'i1' else leaf}, ptr {address}")
        return self._ir.at_entry(f"trunc i64 {word} to i1") if leaf == "i1" else word

    def address(self, pin: str) -> str:
        """A pinned object as a pointer."""
        return self.words(self.made(id, self._objects[pin]), ("ptr",))[0]

    def reach(self, path: str, obj: Any, constant: bool = False) -> Value:
        """The value of the object at a path. Data that is likely `constant` is compiled in if small."""
        if isinstance(obj, MethodType):
            function = self.reach(self.path(f"{path}.__func__"), obj.__func__)
            return Method(self.reach(self.path(f"{path}.__self__"), obj.__self__), function)
        if isinstance(obj, FunctionType):
            self.require(f"type({path}) is {self.made(support.function_class)}")
            return Ref(path, obj)
        if isinstance(obj, BuiltinFunctionType) and not isinstance(obj.__self__, ModuleType | type | None):
            return self.data(
                path, t.Opaque(f"{obj.__qualname__}() does not compile; work it out before the search")
            )
        if isinstance(obj, _NAMED) or (constant and is_constant(obj)):
            pin = self.found(path, obj)
            equal = f" or (type({path}) is {type(obj).__name__} and {path} == {pin})"
            self.require(f"{path} is {pin}{equal if type(obj) in (int, str) else ''}")
            if not isinstance(obj, _NAMED):
                self._watch_inside(obj)
            return Const(obj)
        small = constant and type(obj) in (list, dict, set) and len(obj) <= _SMALL
        if small and all(map(is_constant, support.contents(obj))):
            pin = self.found(path, obj)
            self.require(
                f"{path} is {pin} and {self.pin(support.still)}({path}, {self.made(support.contents, obj)})"
            )
            self._watch_inside(obj)
            return Const(obj)
        if type(obj) in (tuple, list) and 0 < len(obj) <= _SMALL and any(map(_holds_function, obj)):
            self.require(f"type({path}) is {type(obj).__name__} and len({path}) == {len(obj)}")
            items = (self.reach(self.path(f"{path}[{i}]"), x, constant) for i, x in enumerate(obj))
            return Pack(tuple(items), list if type(obj) is list else None)
        is_object = records.field_names(type(obj)) is not None and not isinstance(
            obj, tuple | range | complex
        )
        type_ = t.Opaque("") if is_object else self._type_of(obj)
        if isinstance(type_, t.Opaque) and (
            callable(obj) or type(obj).__module__ not in ("builtins", "numpy")
        ):
            self.require(f"type({path}) is {self.pin(type(obj))}")
            return Ref(path, obj)
        return self.data(path, type_)

    def _type_of(self, obj: Any) -> t.Type:
        """Large data is looked through once, however often it is read and the code is written."""
        if id(obj) not in self._inferred:
            self._inferred[id(obj)] = obj, infer.type_of(obj)
        return self._inferred[id(obj)][1]

    def strict_binder(self) -> Binder:
        """One that gives no words, and accepts only data of the very types that were met."""
        for path, type_ in self._read.items():
            self.require(f"{self.pin(infer.type_of)}({path}) == {self.pin(type_)}")
        return Binder(self.arguments, list(self._steps), [], self._objects)

    def binder(self) -> Binder:
        return Binder(self.arguments, list(self._steps), list(self._words), self._objects)


def _holds_function(obj: Any) -> bool:
    return callable(obj) or (type(obj) is tuple and any(map(callable, obj)))
