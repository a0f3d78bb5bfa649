"""Sets. One that comes from outside has a hash index; one made by compiled code is a sorted array."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import intrinsics as op

_SCANNED = 24


def _is_sorted(items: Any) -> bool:
    return op.kind(items) in ("set", "frozenset") and not op.is_table(items)


def _searchable(items: Any) -> Any:
    return items if op.kind(items) in ("set", "frozenset", "dict", "tuple", "list", "range") else tuple(items)


def _like(model: Any, items: Any) -> Any:
    return items if op.is_mutable(model) else op.frozen(items, "frozenset")


def none_first(a: Any, b: Any) -> bool:
    return b is not None and (a is None or op.before(a, b))


def set_(items: Any = ()) -> Any:
    if _is_sorted(items):
        return op.copy_as(items, "set")
    result = op.new("set")
    update(result, items)
    return result


def make_frozen(items: Any) -> Any:
    return op.frozen(set_(items), "frozenset")


def frozenset_(items: Any = ()) -> Any:
    return items if _is_sorted(items) and not op.is_mutable(items) else make_frozen(items)


def contains(items: Any, wanted: Any) -> bool:
    if op.is_table(items):
        i = op.first_in_bucket(items, wanted)
        while i >= 0 and op.peek(items, i) != wanted:
            i = op.next_in_bucket(items, i)
        return i >= 0
    low, high = 0, len(items)
    while high - low > _SCANNED:
        middle = op.plus(low, high) >> 1
        if op.before(wanted, op.peek(items, middle)):
            high = middle
        else:
            low = middle
    while low < high:
        if op.peek(items, low) == wanted:
            return True
        low = op.plus(low, 1)
    return False


def add(items: Any, item: Any) -> None:
    if op.is_mutable(item):
        op.fault("this is not hashable")
    i = len(items)
    while i > 0 and op.before(item, op.peek(items, op.plus(i, -1))):
        i = op.plus(i, -1)
    if i == 0 or op.peek(items, op.plus(i, -1)) != item:
        op.insert_at(items, i, item)


def discard(items: Any, item: Any) -> None:
    for i in range(len(items)):
        if op.peek(items, i) == item:
            op.remove_at(items, i)
            return


def remove(items: Any, item: Any) -> None:
    size = len(items)
    discard(items, item)
    if len(items) == size:
        op.fault("the item is not there")


def pop(items: Any) -> Any:
    if not items:
        op.fault("the set is empty")
    item = op.peek(items, 0)
    op.remove_at(items, 0)
    return item


def clear(items: Any) -> None:
    op.truncate(items, 0)


def update(items: Any, *others: Any) -> None:
    for other in others:
        for item in other:
            add(items, item)


def become(items: Any, new: Any) -> None:
    clear(items)
    for item in new:
        op.push(items, item)


def copy(items: Any) -> Any:
    return items if op.kind(items) == "frozenset" else set_(items)


def union(items: Any, *others: Any) -> Any:
    result = set_(items)
    update(result, *others)
    return _like(items, result)


def _kept(items: Any, keep: Any) -> Any:
    result = op.new("set")
    for item in items:
        if keep(item):
            if _is_sorted(items):
                op.push(result, item)
            else:
                add(result, item)
    return result


def intersection(items: Any, other: Any) -> Any:
    if op.is_table(items):
        return _like(items, _kept(other, lambda item: item in items))
    other = _searchable(other)
    return _like(items, _kept(items, lambda item: item in other))


def difference(items: Any, other: Any) -> Any:
    other = _searchable(other)
    return _like(items, _kept(items, lambda item: item not in other))


def symmetric_difference(items: Any, other: Any) -> Any:
    result = set_(items)
    for item in frozenset_(other):
        if item in items:
            discard(result, item)
        else:
            add(result, item)
    return _like(items, result)


def issubset(items: Any, other: Any) -> bool:
    other = _searchable(other)
    return len(items) <= len(other) and all(item in other for item in items)


def issuperset(items: Any, other: Any) -> bool:
    return all(item in items for item in other)


def isdisjoint(items: Any, other: Any) -> bool:
    return not any(item in items for item in other)


def is_proper_subset(items: Any, other: Any) -> bool:
    return len(items) < len(other) and issubset(items, other)


def equal(items: Any, other: Any) -> bool:
    return len(items) == len(other) and issubset(items, other)


METHODS = {
    f.__name__: f
    for f in (
        add,
        discard,
        remove,
        pop,
        clear,
        update,
        copy,
        union,
        intersection,
        difference,
        symmetric_difference,
        issubset,
        issuperset,
        isdisjoint,
    )
}
