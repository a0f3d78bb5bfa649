"""The types of compiled values, and the machine words (leaves) that hold them.

A type tells a value's exact Python class, or lists the classes that it may have at run time.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

from attrs import field, frozen


class Type:
    __slots__ = ()


@frozen
class Scalar(Type):
    """A number, a character, or a singleton such as None.

    `dtype` names the NumPy type of a number, whose arithmetic may wrap. If `mixed`, the number may be
    Python's own as well. A "wide" int takes so many `words`, the least significant first.
    """

    kind: str
    dtype: str = ""
    mixed: bool = False
    words: int = 1


INT, BOOL, FLOAT, CHAR = Scalar("int"), Scalar("bool"), Scalar("float"), Scalar("char")
NUMBER = Scalar("number")
"""An int or a float, whichever it is at run time: `best = math.inf`, then `best = min(best, n)`."""
NONE, NOT_IMPLEMENTED, UNBOUND = Scalar("None"), Scalar("NotImplemented"), Scalar("unbound")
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
    """Read-only items in memory. A "set" or "frozenset" is kept sorted. A "sequence" is the library's own.

    With a `dtype`, its items are narrower than a word: strings and bytes from Python, and rows of `BYTES`.
    """

    kind: str
    item: Type
    length: int | None = None
    dtype: str = ""


@frozen
class Mutable(Type):
    """A container that compiled code made, at one of the `sites`. A dict's items are pairs.

    `factory` is the class that a defaultdict calls for a missing key, or the number of its lambda. A list may
    be a row of `BYTES`. If its `length` never changes either, it is just those bytes, with no header.
    """

    kind: str
    item: Type
    sites: frozenset[Any]
    factory: Any = None
    dtype: str = ""
    length: int | None = None


@frozen
class Object(Type):
    """The address of an instance of `cls` that compiled code made. `Hints.fields` has its fields' types."""

    cls: Any


@frozen
class Table(Type):
    """A read-only set or dict from Python, with a hash index. A dict's items are pairs."""

    kind: str
    item: Type
    factory: Any = None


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
class Union(Type):
    """One of the `members`: its position as a tag, and then leaves that the members share."""

    members: tuple[Type, ...]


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


BYTES = "u1"
"""The `dtype` of a row of ints or characters that are all from 0 to 255, or of bools."""
BYTE_ITEMS = (INT, CHAR, BOOL)
STR = Seq("str", CHAR)
COMPLEX = Tuple((FLOAT, FLOAT), complex)
WIDTHS = (2, 4, 10)
"""The words that a wide int may take."""
SETS = ("set", "frozenset")
DICTS = ("dict", "defaultdict", "Counter", "OrderedDict", "mappingproxy")

_NUMERIC = ("bool", "int", "wide", "float", "number")
_SCALAR_LEAVES = {
    "int": ("i64",),
    "wide": ("i64",),
    "char": ("i64",),
    "bool": ("i1",),
    "float": ("double",),
    "number": ("double", "i1"),
}
_FAMILIES = {
    **dict.fromkeys(_NUMERIC, "int"),
    **dict.fromkeys(SETS, "set"),
    **dict.fromkeys(DICTS, "dict"),
    "char": "str",
    "bytearray": "bytes",
}


def wide(words: int) -> Scalar:
    return Scalar("wide", words=words)


def leaves(type_: Type) -> tuple[str, ...]:
    """The LLVM types of the words that hold a value. In memory each takes eight bytes."""
    if type(type_) is Scalar:
        return _SCALAR_LEAVES.get(type_.kind, ()) * type_.words
    match type_:
        case Tuple(items):
            return tuple(leaf for item in items for leaf in leaves(item))
        case Seq():
            return ("ptr", "i64") if type_.length is None else ("ptr",)
        case Mutable() | Pointer() | Object():
            return ("ptr",)
        case Enum():
            return ("i64",)
        case Table():
            return ("ptr", "i64", "ptr", "ptr", "i64")  # items, count, links, buckets, hash shift
        case Array():
            return ("ptr",) + ("i64",) * type_.ndim
        case Optional(inner):
            return ("i1", *leaves(inner))
        case Union():
            return _shared(type_)[0]
        case Lanes(bits, count):
            return (f"<{count} x i{bits}>",)
    return ()


def slots(type_: Union, tag: int) -> tuple[int, ...]:
    """Which of a union's leaves hold those of one member."""
    return _shared(type_)[1][tag]


@functools.lru_cache(maxsize=256)
def _shared(type_: Union) -> tuple[tuple[str, ...], list[tuple[int, ...]]]:
    shared, places = ["i64"], []
    for member in type_.members:
        taken: list[int] = []
        for leaf in leaves(member):
            free = (i for i, other in enumerate(shared) if i and other == leaf and i not in taken)
            taken.append(next(free, len(shared)))
            if taken[-1] == len(shared):
                shared.append(leaf)
        places.append(tuple(taken))
    return tuple(shared), places


def kind_of(type_: Type) -> str:
    """A one-word name for a type, as messages and the library know it."""
    if type(type_) is Scalar:
        return type_.kind
    match type_:
        case Seq(kind) | Mutable(kind) | Table(kind):
            return kind
        case Tuple(_, cls) if cls in (range, complex):
            return str(cls.__name__)
        case Tuple(_, cls):
            return "tuple" if cls is None or issubclass(cls, tuple) else "record"
    return type(type_).__name__.lower()


def family_of(type_: Type) -> str:
    """The same name for all the kinds that share their operations, such as "int" for every real number."""
    kind = kind_of(type_)
    return _FAMILIES.get(kind, kind)


def is_number(type_: Type) -> bool:
    return isinstance(type_, Scalar) and type_.kind in _NUMERIC


def parts_of(type_: Type) -> tuple[Type, ...]:
    """The types directly inside a type."""
    match type_:
        case Tuple(items) | Union(items):
            return items
        case Seq(_, item) | Mutable(_, item) | Table(_, item) | Optional(item):
            return (item,)
    return ()


def walk(type_: Type) -> Iterator[Type]:
    """The type, and all those inside it."""
    yield type_
    for part in parts_of(type_):
        yield from walk(part)


def find(type_: Type, *classes: type) -> Any:
    """The first type of one of these classes in or at `type_`, or None."""
    return next((each for each in walk(type_) if isinstance(each, classes)), None)


def has_bytes(type_: Type) -> bool:
    return any(isinstance(each, Seq) and each.dtype == BYTES for each in walk(type_))


def nesting(type_: Type) -> int:
    return 1 + max(map(nesting, parts_of(type_)), default=0)


def sites_in(type_: Type) -> set[Any]:
    """Names for all the changeable memory that a value of this type leads to."""
    return {site for each in walk(type_) if isinstance(each, Mutable) for site in each.sites} | (
        {OBJECTS} if find(type_, Object) else set()
    )


OBJECTS = "the fields of objects"
