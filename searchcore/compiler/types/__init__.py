"""The types of compiled values, how they combine, and the machine words (leaves) that hold them."""

from __future__ import annotations

from functools import reduce
from typing import Any

from attrs import field, frozen


class Type:
    __slots__ = ()


@frozen
class Scalar(Type):
    """`dtype` names the NumPy type of a number that came out of an array, whose arithmetic may wrap."""

    kind: str
    dtype: str = ""


INT, BOOL, FLOAT, CHAR = Scalar("int"), Scalar("bool"), Scalar("float"), Scalar("char")
NUMBER = Scalar("number")
"""An int or a float, whichever it is at run time: `best = math.inf`, then `best = min(best, n)`."""
NONE, UNBOUND = Scalar("None"), Scalar("unbound")
NEVER = Scalar("never")
"""The type of the items of a container that is always empty."""


@frozen
class Opaque(Type):
    """A value that compiled code may carry around but not look at. `why` is the error if it does."""

    why: Any = field(eq=False)


@frozen
class Enum(Type):
    """A member of `cls`, held as its position."""

    cls: Any


@frozen
class Tuple(Type):
    """A short tuple or a record (`cls`), held field by field."""

    items: tuple[Type, ...]
    cls: Any = None


@frozen
class Seq(Type):
    """Read-only items in memory. A "frozenset" is kept sorted; a "sequence" is one of several kinds.

    Strings and bytes that come from Python have a `dtype`: their items are narrower than a word.
    """

    kind: str
    item: Type
    length: int | None = None
    dtype: str = ""


@frozen
class Mutable(Type):
    """A local "list", "deque", "set" (sorted) or "dict" (of pairs). `sites` are where it may come from."""

    kind: str
    item: Type
    sites: frozenset[Any]


@frozen
class Table(Type):
    """A read-only "set", "dict" or "defaultdict" with a hash index. A dict's items are pairs."""

    kind: str
    item: Type


@frozen
class Array(Type):
    """A C-ordered NumPy array; or, with `numpy` false, a buffer whose items are Python's own numbers."""

    dtype: str
    ndim: int
    numpy: bool = True


@frozen
class Optional(Type):
    """`inner`, or else `absent`: None, or a variable that was never assigned."""

    inner: Type
    absent: Scalar = NONE


@frozen
class Pointer(Type):
    """A kernel's raw memory: items of one type, narrowed to `dtype` if there is one."""

    item: Type
    dtype: str = ""


@frozen
class Lanes(Type):
    """A kernel's vector of `count` unsigned integers of `bits` bits."""

    bits: int
    count: int


STR = Seq("str", CHAR)
_NUMERIC = ("bool", "int", "float", "number")
_SCALAR_LEAVES = {"int": ("i64",), "char": ("i64",), "bool": ("i1",), "float": ("double",)}


def leaves(type_: Type) -> tuple[str, ...]:
    """The LLVM types of the words that hold a value. In memory each takes eight bytes."""
    match type_:
        case Scalar(kind):
            return ("double", "i1") if kind == "number" else _SCALAR_LEAVES.get(kind, ())
        case Tuple(items):
            return tuple(leaf for item in items for leaf in leaves(item))
        case Seq():
            return ("ptr", "i64") if type_.length is None else ("ptr",)
        case Mutable() | Pointer():
            return ("ptr",)
        case Enum():
            return ("i64",)
        case Table():
            return ("ptr", "i64", "ptr", "ptr", "i64")  # items, count, links, buckets, hash shift
        case Array():
            return ("ptr",) + ("i64",) * type_.ndim
        case Optional(inner):
            return ("i1", *leaves(inner))
        case Lanes(bits, count):
            return (f"<{count} x i{bits}>",)
    return ()


def kind_of(type_: Type) -> str:
    """A one-word name for a type, as messages and the library know it."""
    match type_:
        case Scalar(kind) | Seq(kind) | Mutable(kind) | Table(kind):
            return kind
        case Tuple(_, cls):
            return "range" if cls is range else "tuple" if cls is None or issubclass(cls, tuple) else "record"
    return type(type_).__name__.lower()


def is_number(type_: Type) -> bool:
    return isinstance(type_, Scalar) and type_.kind in _NUMERIC


def join_all(types: Any) -> Type:
    narrowest: Type = NEVER
    return reduce(join, types, narrowest)


def join(a: Type, b: Type, hopeful: bool = False) -> Type:
    """The narrowest type that holds both. If `hopeful`, a length that only `a` knows is kept."""
    if a == b or b == NEVER or isinstance(a, Opaque):
        return a
    if a == NEVER or isinstance(b, Opaque):
        return b
    for absent in (UNBOUND, NONE):
        if any(x == absent or (isinstance(x, Optional) and x.absent == absent) for x in (a, b)):
            inner = join(_present(a, absent), _present(b, absent), hopeful)
            return inner if isinstance(inner, Opaque) else Optional(inner, absent)
    if isinstance(a, Scalar) and isinstance(b, Scalar) and is_number(a) and is_number(b):
        return _join_numbers(a, b)
    if isinstance(a, Tuple) and isinstance(b, Tuple) and len(a.items) == len(b.items):
        if a.cls is b.cls or (None in (a.cls, b.cls) and kind_of(a) == kind_of(b)):
            items = tuple(join(x, y, hopeful) for x, y in zip(a.items, b.items, strict=True))
            return Tuple(items, a.cls or b.cls)
    elif isinstance(a, Mutable) and isinstance(b, Mutable) and a.kind == b.kind:
        return Mutable(a.kind, join(a.item, b.item), a.sites | b.sites)
    elif isinstance(a, Table) and isinstance(b, Table) and a.kind == b.kind and NEVER in (a.item, b.item):
        return Table(a.kind, join(a.item, b.item))
    elif isinstance(a, Table) and isinstance(b, Mutable) and b.item == NEVER and b.kind in a.kind:
        return a
    elif isinstance(b, Table) and isinstance(a, Mutable) and a.item == NEVER and a.kind in b.kind:
        return b
    elif hopeful and isinstance(a, Tuple) and a.items and isinstance(b, Seq):
        fits = b.kind == kind_of(a) and b.length in (None, len(a.items))
        if fits:
            return Tuple(tuple(join(item, b.item, True) for item in a.items), a.cls)
    return _join_sequences(a, b, hopeful)


def _present(type_: Type, absent: Scalar) -> Type:
    if isinstance(type_, Optional) and type_.absent == absent:
        return type_.inner
    return NEVER if type_ == absent else type_


def _join_numbers(a: Scalar, b: Scalar) -> Type:
    floats = [x for x in (a, b) if x.kind in ("float", "number")]
    if floats:
        dtype = "f4" if "f4" in (a.dtype, b.dtype) else max(x.dtype for x in floats)
        return Scalar("float" if a.kind == b.kind == "float" else "number", dtype)
    dtype = max(a.dtype, b.dtype, key=lambda name: name[::-1])
    if a.kind == b.kind == "bool":
        return Scalar("bool", dtype)
    return Scalar("int", "" if dtype == "b1" else dtype)


def as_sequence(type_: Type) -> Seq | None:
    """The read-only sequence type that can stand for this type, if any."""
    match type_:
        case Seq():
            return type_
        case Scalar("char"):
            return Seq("str", CHAR, 1)
        case Tuple(items) if kind_of(type_) == "tuple":
            return Seq("tuple", join_all(items), len(items))
        case Table("set", item):
            return Seq("frozenset", item)
        case Mutable("list" | "set" as kind, item) if item == NEVER:
            return Seq("list" if kind == "list" else "frozenset", NEVER)
    return None


def _join_sequences(a: Type, b: Type, hopeful: bool) -> Type:
    x, y = as_sequence(a), as_sequence(b)
    if x is not None and y is not None:
        keep = x.length == y.length or (hopeful and y.length is None and x.length != 0)
        item = join(x.item, y.item, hopeful)
        if x.kind == y.kind:
            return Seq(x.kind, item, x.length if keep else None, x.dtype if x.dtype == y.dtype else "")
        if not {x.kind, y.kind} & {"str", "bytes"}:
            return Seq("sequence", item)
    why = f"this is of type {kind_of(a)} at one time and {kind_of(b)} at another; give it one type"
    return Opaque(why)


def parts_of(type_: Type) -> tuple[Type, ...]:
    """The types directly inside a type."""
    match type_:
        case Tuple(items):
            return items
        case Seq(_, item) | Mutable(_, item) | Table(_, item) | Optional(item):
            return (item,)
    return ()


def find(type_: Type, *classes: type) -> Any:
    """The first type of one of these classes in or at `type_`, or None."""
    if isinstance(type_, classes):
        return type_
    return next((found for part in parts_of(type_) if (found := find(part, *classes)) is not None), None)


def nesting(type_: Type) -> int:
    return 1 + max(map(nesting, parts_of(type_)), default=0)
