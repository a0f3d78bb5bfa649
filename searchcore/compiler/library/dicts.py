"""Dicts: pairs in the order that they came. A small one made here is scanned, and any other is hashed."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import index, memory, views
from searchcore.compiler.library import intrinsics as op
from searchcore.compiler.lower.containers import LENGTH, SPARE

_SCANNED = 8


def find(pairs: Any, key: Any) -> Any:
    key = op.key(key)
    if memory.is_table(pairs):
        i = memory.first_in_bucket(pairs, key)
        while i >= 0 and not op.same(memory.peek(pairs, i)[0], key):
            i = memory.next_in_bucket(pairs, i)
        return i
    if memory.is_indexed(pairs):
        return index.find(pairs, key)
    for i in range(len(pairs)):
        if op.same(memory.peek(pairs, i)[0], key):
            return i
    return -1


def append(pairs: Any, key: Any, value: Any) -> None:
    """Add a key that is not there."""
    memory.push(pairs, (op.key(key), value))
    if memory.is_indexed(pairs) or len(pairs) > _SCANNED:
        index.update(pairs, 0)


def _remove_at(pairs: Any, i: int) -> None:
    if memory.is_mutable(pairs) and memory.is_indexed(pairs):
        index.remove(pairs, i)
    else:
        memory.remove_at(pairs, i)


def close_holes(pairs: Any) -> None:
    if memory.header(pairs, SPARE):
        index.update(pairs, 1)


def copy_as(pairs: Any, kind: str) -> Any:
    result = memory.copy_as(pairs, kind)
    if len(result) > _SCANNED:
        index.update(result, 1)
    return result


def dict_(source: Any = (), /, **more: Any) -> Any:
    if op.is_dict(source):
        result = copy_as(source, "dict")
    else:
        result = memory.new("dict")
        update(result, source)
    update(result, more)
    return result


def defaultdict_(factory: Any = None, source: Any = (), /) -> Any:
    result = memory.new_defaultdict(factory)
    update(result, source)
    return result


def from_keys(keys: Any, value: Any = None, /) -> Any:
    return dict_((key, value) for key in keys)


def contains(pairs: Any, key: Any) -> Any:
    return find(pairs, key) >= 0


def get_item(pairs: Any, key: Any) -> Any:
    i = find(pairs, key)
    if i >= 0:
        return memory.peek(pairs, i)[1]
    if op.kind(pairs) == "Counter":
        return 0
    if memory.has_factory(pairs):
        op.fault("this adds a key to a defaultdict of the problem's; use get()")
    return op.throw(KeyError, "the key is not there")


def get_or_add(pairs: Any, key: Any, factory: Any) -> Any:
    i = find(pairs, key)
    if i >= 0:
        return memory.peek(pairs, i)[1]
    set_item(pairs, key, value := factory())
    return value


def set_item(pairs: Any, key: Any, value: Any) -> None:
    memory.admit(pairs, (op.key(key), value))
    i = find(pairs, key)
    if i >= 0:
        memory.poke(pairs, i, (memory.peek(pairs, i)[0], value))
    else:
        append(pairs, key, value)


def get(pairs: Any, key: Any, default: Any = None, /) -> Any:
    i = find(pairs, key)
    return memory.peek(pairs, i)[1] if i >= 0 else default


def setdefault(pairs: Any, key: Any, default: Any = None, /) -> Any:
    i = find(pairs, key)
    if i >= 0:
        return memory.peek(pairs, i)[1]
    if not memory.is_mutable(pairs):
        op.fault("this adds a key to a dict of the problem's; use get()")
    append(pairs, key, default)
    return default


def pop(pairs: Any, key: Any, /, *default: Any) -> Any:
    memory.writable(pairs)
    i = find(pairs, key)
    if i < 0:
        return default[0] if default else op.throw(KeyError, "the key is not there")
    value = memory.peek(pairs, i)[1]
    _remove_at(pairs, i)
    return value


def popitem(pairs: Any) -> Any:
    memory.writable(pairs)
    if not pairs:
        op.throw(KeyError, "the dict is empty")
    last = memory.header(pairs, LENGTH) - 1
    pair = memory.peek(pairs, last)
    _remove_at(pairs, last)
    return pair


def update(pairs: Any, source: Any = (), /) -> None:
    if op.is_users(source) and op.kind(source) != "tuple":
        op.refuse("a dict is filled from a dict, or from pairs; make a list of them")
    for key, value in memory.pairs(source) if op.is_dict(source) else source:
        set_item(pairs, key, value)


def spread(pairs: Any, source: Any) -> None:
    """`**source` in a display."""
    if not op.is_dict(source):
        op.refuse("** compiles for a dict only")
    update(pairs, source)


def merged(a: Any, b: Any) -> Any:
    result = copy(a)
    update(result, b)
    return result


def copy(pairs: Any) -> Any:
    return copy_as(pairs, op.kind(pairs))


def equal(a: Any, b: Any) -> bool:
    if op.kind(a) == op.kind(b) and op.kind(a) in ("Counter", "OrderedDict"):
        if op.kind(a) == "OrderedDict":
            op.refuse("comparing OrderedDicts does not compile; compare lists of their items")
        return all(a[key] == b[key] for key in a) and all(a[key] == b[key] for key in b)
    return len(a) == len(b) and all(has_pair(b, key, value) for key, value in memory.pairs(a))


def has_pair(pairs: Any, key: Any, value: Any) -> Any:
    i = find(pairs, key)
    return i >= 0 and op.same(memory.peek(pairs, i)[1], value)


def keywords(given: Any, more: Any, taken: Any, banned: Any, more_first: bool) -> Any:
    """A function's `**` parameter: the keywords written out, and those in a dict that are not `taken`."""
    result = memory.new("dict")
    if not more_first:
        update(result, given)
    for name, value in () if more is None else memory.pairs(more):
        if name in banned or not isinstance(name, str):
            op.fault("the keywords do not fit the function")
        if name not in taken:
            result[name] = value
    if more_first:
        update(result, given)
    return result


def check_keywords(more: Any, wanted: Any) -> None:
    if not all(name in wanted for name in more):
        op.fault("the keywords do not fit the function")


METHODS: dict[str, Any] = {f.__name__: f for f in (get, setdefault, pop, popitem, update, copy, index.clear)}
METHODS |= {"keys": views.keys, "values": views.values, "items": views.items}
