"""What sets and dicts need of their keys: that they are hashable, their hashes, and their order."""

from __future__ import annotations

from functools import reduce

from searchcore.compiler import ir
from searchcore.compiler import types as t
from searchcore.compiler.link import hashing
from searchcore.compiler.lower import (
    calls,
    compare,
    containers,
    convert,
    flow,
    narrow,
    numbers,
    objects,
    unions,
)
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import (
    FALSE,
    NONE,
    Const,
    Instance,
    Pack,
    Val,
    Value,
    family,
    integer,
    kind,
    same,
    type_of,
)
from searchcore.compiler.types import classes, equality, records

_HASHABLE = {"None", "never", "int", "complex", "str", "tuple", "enum", "record", "optional", "union"}


def why_not(type_: t.Type) -> str | None:
    """Why values of this type cannot be states or keys, if they cannot. Opaque parts are not looked at."""
    for each in t.walk(type_):
        name, cls = t.kind_of(each), getattr(each, "cls", None)
        if t.family_of(each) not in _HASHABLE and name not in ("frozenset", "bytes", "opaque"):
            return f"this {name} is not hashable; use a tuple or a frozenset"
        if isinstance(each, t.Enum):
            if any(classes.written_method(cls, method) for method in ("__eq__", "__hash__")):
                return f"{each.cls.__name__} has its own __eq__ or __hash__; remove it"
        elif cls is not None and not records.compares_by_fields(cls):
            return f"{cls.__name__} does not compare by all its fields; make it a plain frozen record"
        elif cls is not None and not records.hashes_by_value(cls):
            return f"{cls.__name__} is not hashable by its fields; make it frozen"
        if isinstance(each, t.Union) and (clash := _clash(each)):
            return f"{clash} is mixed with a class that it may equal; keep to one class"
    return None


def _clash(union: t.Union) -> str | None:
    owners = [(x.cls, equality.rank(x)) for x in union.members if isinstance(x, t.Tuple | t.Enum) and x.cls]
    for cls, rank in owners:
        if classes.written_method(cls, "__eq__") or (
            rank[1] and sum(rank == other for _, other in owners) > 1
        ):
            return str(cls.__name__)
    return None


def check(cx: Context, key: Value, sought: bool = False) -> Value:
    """The key as a set or a dict will hold it. A set may be `sought` in a set, as a frozenset would be."""
    key = objects.as_values(cx, key)
    if isinstance(key, Val) and isinstance(key.type, t.Optional | t.Union) and why_not(key.type):
        return unions.cases(cx, key, lambda one: check(cx, one, sought))
    if opaque := t.find(type_of(key), t.Opaque):
        cx.refuse(opaque.why)
    if not (sought and kind(key) == "set") and (why := why_not(type_of(key))):
        cx.refuse(why)
    return key


def _mixed(cx: Context, hashed: str, position: object) -> str:
    """One item's share of the hash of a sequence."""
    step = cx.ir.int_op("mul", cx.ir.int_op("add", position, 1), hashing.STEP)
    product = cx.ir.int_op("mul", cx.ir.int_op("add", hashed, step), hashing.MULTIPLIER)
    return cx.ir.int_op("xor", product, cx.ir.int_op("lshr", product, 32))


def _sum(cx: Context, words: list[str]) -> str:
    return reduce(lambda p, q: cx.ir.int_op("add", p, q), words, "0")


def hash_of(cx: Context, value: Value) -> str:
    """The hash that `link.hashing` gives the same value."""
    if same(value, NONE):
        return str(hashing.NONE_HASH)
    value = convert.unwrapped(cx, value)
    if isinstance(value, Val) and isinstance(value.type, t.Optional | t.Union):
        return convert.index(cx, unions.cases(cx, value, lambda one: integer(hash_of(cx, one))))
    value = objects.snapshot(cx, convert.runtime(cx, value))
    name = kind(value)
    if isinstance(value, Pack):
        each = [hash_of(cx, item) for item in value.items]
        if name == "complex":
            return _sum(cx, [each[0], cx.ir.int_op("mul", each[1], hashing.STEP)])
        return _sum(cx, [_mixed(cx, hashed, i) for i, hashed in enumerate(each)])
    assert isinstance(value, Val)
    if name in ("float", "number"):
        return _hash_of_float(cx, value.parts[0])
    if name in ("char", "enum"):
        return _mixed(cx, value.parts[0], 0) if name == "char" else value.parts[0]
    if name == "wide":
        signs = ["0", *(cx.ir.int_op("ashr", word, 63) for word in value.parts[:-1])]
        words = (cx.ir.int_op("xor", word, sign) for word, sign in zip(value.parts, signs, strict=True))
        return _sum(
            cx, [cx.ir.int_op("mul", word, pow(hashing.STEP, i, 2**64)) for i, word in enumerate(words)]
        )
    if family(value) == "int":
        return convert.index(cx, value)
    items, total = containers.view(cx, value, in_order=False), (Instance(None, cx.path("hash")), "total")

    def add(i: str) -> None:
        item = items.get(cx, i)
        each = item.parts[0] if name == "str" and isinstance(item, Val) else hash_of(cx, item)
        share = _mixed(cx, each, 0 if name in t.SETS else i)
        cx.env[total] = integer(cx.ir.int_op("add", convert.index(cx, cx.env[total]), share))

    cx.env[total] = Const(0)
    flow.count(cx, lambda: items.length, add, [total])
    return convert.index(cx, cx.env.pop(total))


def hash_in_type(cx: Context, value: Value) -> str:
    """A hash that equal values share only if they are held in one type. It takes eight bytes at a time."""
    if isinstance(value, Pack) and value.items and all(kind(item) in ("int", "bool") for item in value.items):
        weighed = (
            cx.ir.int_op("mul", _folded(cx, convert.index(cx, item)), pow(hashing.MULTIPLIER, i, 2**64))
            for i, item in enumerate(value.items)
        )
        return _sum(cx, list(weighed))
    if isinstance(value, Pack) and t.has_bytes(type_of(value)):
        words = [hash_in_type(cx, item) for item in value.items]
    elif (
        isinstance(value, Val)
        and isinstance(value.type, t.Seq)
        and narrow.vector_size(row := containers.view(cx, value))
    ):
        words = [
            narrow.read_chunk(cx, row, at, min(8, int(row.length) - at))
            for at in range(0, int(row.length), 8)
        ]
    else:
        return hash_of(cx, value)
    return reduce(lambda hashed, word: cx.ir.int_op("add", _mixed(cx, hashed, -1), word), words)


def _folded(cx: Context, word: str) -> str:
    """A product moves bits only upwards, so the high half of a bitboard is first copied down."""
    return cx.ir.int_op("xor", word, cx.ir.int_op("lshr", word, 32))


def _hash_of_float(cx: Context, number: str) -> str:
    """A whole float hashes as the int that it equals, and any other by its bits."""
    size = numbers.magnitude(cx, number)
    small = cx.ir.op(f"fcmp olt double {size}, {ir.double(2.0**63)}")
    infinite = cx.ir.op(f"fcmp oeq double {size}, {ir.double(float('inf'))}")
    cx.guard(cx.ir.op(f"or i1 {small}, {infinite}"), "a key holds a NaN, or a float of 2**63 or more")
    whole = cx.ir.op(f"fptosi double {cx.ir.select(small, 'double', number, '0.0')} to i64")
    exact = cx.ir.op(f"fcmp oeq double {cx.ir.op(f'sitofp i64 {whole} to double')}, {number}")
    bits = cx.ir.op(f"bitcast double {number} to i64")
    return cx.ir.select(exact, "i64", whole, cx.ir.int_op("xor", bits, cx.ir.int_op("lshr", bits, 32)))


def before(cx: Context, a: Value, b: Value) -> Value:
    """The order in which a set keeps its items, as `marshal` does. It is Python's `<` where that is total."""
    a, b = convert.unwrapped(cx, a), convert.unwrapped(cx, b)
    if isinstance(a, Val) and isinstance(a.type, t.Optional | t.Union):
        return unions.cases(cx, a, lambda one: before(cx, one, b))
    if isinstance(b, Val) and isinstance(b.type, t.Optional | t.Union):
        return unions.cases(cx, b, lambda one: before(cx, a, one))
    a, b = (x if same(x, NONE) else objects.snapshot(cx, convert.runtime(cx, x)) for x in (a, b))
    x, y = equality.rank(type_of(a)), equality.rank(type_of(b))
    if x != y or same(a, NONE):
        return Const(x < y)
    if "complex" in (kind(a), kind(b)):
        a, b = (Pack(v.items if isinstance(v, Pack) else (v, Const(0))) for v in (a, b))
    if family(a) == "int":
        for each in (v for v in (a, b) if kind(v) in ("float", "number") and isinstance(v, Val)):
            cx.guard(cx.ir.op(f"fcmp ord double {each.parts[0]}, 0.0"), "a set holds a NaN")
        return compare.truth(cx, numbers.relation(cx, "<", a, b))
    if isinstance(a, Val) and isinstance(b, Val) and (kind(a) == "enum" or a.type == b.type == t.CHAR):
        return (
            numbers.relation(cx, "<", integer(a.parts[0]), integer(b.parts[0])) if a.type == b.type else FALSE
        )
    if family(a) == "set":
        a, b = (calls.library(cx, "sets.frozenset_", each) for each in (a, b))
    return compare.lexicographic(cx, "<", a, b, before)
