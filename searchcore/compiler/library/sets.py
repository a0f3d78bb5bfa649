"""Sets. A frozenset or a small set is a sorted array. A larger set, or one from outside, is hashed."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import index, memory, sorting
from searchcore.compiler.library import intrinsics as op

_SCANNED, _SORTED = 24, 32


def is_set(items: Any) -> bool:
    return op.kind(items) in ("set", "frozenset")


def _is_sorted(items: Any) -> bool:
    return (
        is_set(items)
        and not memory.is_table(items)
        and not (memory.is_mutable(items) and memory.is_indexed(items))
    )


def _is_few(items: Any) -> bool:
    """Whether there are so few items that it is quickest to insert each in its place."""
    return op.kind(items) in ("tuple", "set", "frozenset") and len(items) <= _SORTED


def _searchable(items: Any) -> Any:
    if op.kind(items) == "tuple" and op.is_known(len(items)) and _is_few(items):
        return op.key(items)
    return items if is_set(items) or op.is_dict(items) else set_(items)


def _before(a: Any, b: Any) -> bool:
    return op.before(a, b)


def _frozen(items: Any) -> Any:
    """A new set, which nothing else holds, as a frozenset."""
    if memory.is_indexed(items):
        sorting.merge_sort(items, _before)
    return memory.frozen(items, "frozenset")


def _like(model: Any, items: Any) -> Any:
    return items if op.kind(model) == "set" else _frozen(items)


def set_(items: Any = (), /) -> Any:
    if is_set(items) and not memory.is_table(items):
        result = memory.copy_as(items, "set")
        if not _is_sorted(items):
            index.update(result, 1)
        return result
    result = memory.new("set")
    if op.kind(items) == "tuple" and op.is_known(len(items)) and _is_few(items):
        for item in items:
            _insert(result, item)
    else:
        update(result, items)
    return result


def make_frozen(items: Any) -> Any:
    return _frozen(set_(items))


def frozenset_(items: Any = (), /) -> Any:
    return items if op.kind(items) == "frozenset" and not memory.is_table(items) else make_frozen(items)


def listed(items: Any) -> Any:
    """A set's items, for a use to which their order makes no difference."""
    return memory.copy_as(items, "list")


def each(items: Any) -> Any:
    """The same, without a copy. Sets have no one order among themselves, and nor have NaNs."""
    for item in items:
        if op.holds(item, ("float", "number", "set", "frozenset")):
            op.reorders()
        yield item


def _find(items: Any, wanted: Any) -> Any:
    """The position of an item, or -1."""
    wanted = op.key(wanted, True)
    if memory.is_table(items):
        i = memory.first_in_bucket(items, wanted)
        while i >= 0 and not op.same(memory.peek(items, i), wanted):
            i = memory.next_in_bucket(items, i)
        return i
    if not _is_sorted(items):
        return index.find(items, wanted)
    low, high = 0, len(items)
    while high - low > _SCANNED:
        middle = op.plus(low, high) >> 1
        if op.before(wanted, memory.peek(items, middle)):
            high = middle
        else:
            low = middle
    while low < high:
        if op.same(memory.peek(items, low), wanted):
            return low
        low = op.plus(low, 1)
    return -1


def contains(items: Any, wanted: Any) -> Any:
    return _find(items, wanted) >= 0


def _insert(items: Any, item: Any) -> None:
    """Add an item to a set that is sorted."""
    item = op.key(item)
    memory.admit(items, item)
    i = len(items)
    while i > 0 and op.before(item, memory.peek(items, op.plus(i, -1))):
        i = op.plus(i, -1)
    if i == 0 or not op.same(memory.peek(items, op.plus(i, -1)), item):
        memory.insert_at(items, i, item)


def add(items: Any, item: Any, /) -> None:
    _add(items, item, False)


def _add(items: Any, item: Any, stay_sorted: bool) -> None:
    memory.admit(items, item := op.key(item))
    if not memory.is_indexed(items):
        _insert(items, item)
        if len(items) > _SORTED and not stay_sorted:
            index.update(items, 1)
    elif index.find(items, item) < 0:
        memory.push(items, item)
        index.update(items, 0)


def _remove_at(items: Any, i: int) -> None:
    if memory.is_indexed(items):
        index.remove(items, i)
        return
    memory.remove_at(items, i)
    if i > 0 and len(items) > _SORTED * _SORTED:
        index.update(items, 1)


def discard(items: Any, item: Any, /) -> None:
    memory.writable(items)
    if (i := _find(items, item)) >= 0:
        _remove_at(items, i)


def remove(items: Any, item: Any, /) -> None:
    size = len(items)
    discard(items, item)
    if len(items) == size:
        op.throw(KeyError, "the item is not there")


def pop(items: Any) -> Any:
    memory.writable(items)
    if not items:
        op.throw(KeyError, "the set is empty")
    op.reorders()
    i = len(items) - 1 if memory.is_indexed(items) else 0
    item = memory.peek(items, i)
    _remove_at(items, i)
    return item


def update(items: Any, *others: Any) -> None:
    for other in others:
        for item in other:
            add(items, item)


def difference_update(items: Any, *others: Any) -> None:
    for other in others:
        for item in listed(other) if is_set(other) else tuple(other):
            discard(items, item)


def intersection_update(items: Any, *others: Any) -> None:
    _become(items, intersection(items, *others))


def symmetric_difference_update(items: Any, other: Any, /) -> None:
    for item in set_(other):
        if contains(items, item):
            discard(items, item)
        else:
            add(items, item)


def _become(items: Any, new: Any) -> None:
    index.clear(items)
    update(items, new)


def copy(items: Any) -> Any:
    return items if op.kind(items) == "frozenset" else set_(items)


def union(items: Any, *others: Any) -> Any:
    result = set_(items)
    for other in others:
        few = _is_few(other)
        for item in other:
            _add(result, item, few)
    return _like(items, result)


def _kept(items: Any, keep: Any) -> Any:
    """A new set of those items of a set that pass a test."""
    result = memory.new("set")
    for item in items:
        if keep(item):
            memory.push(result, item)
    if not _is_sorted(items):
        if len(result) > _SORTED:
            index.update(result, 1)
        else:
            sorting.insertion_sort(result, _before, 0, len(result))
    return result


def intersection(items: Any, *others: Any) -> Any:
    if not op.is_known(len(others)) or len(others) != 1:
        result = set_(items)
        for other in others:
            result = intersection(result, other)
        return _like(items, result)
    other = others[0] if is_set(others[0]) else set_(others[0])
    if memory.spelled_apart(items, other):
        op.refuse(
            "these sets hold equal items of different types, and either may be kept; give them one type"
        )
    if memory.is_table(items) or len(items) > _SORTED * len(other):
        return _like(items, _kept(other, lambda item: contains(items, item)))
    return _like(items, _kept(items, lambda item: contains(other, item)))


def difference(items: Any, *others: Any) -> Any:
    if not op.is_known(len(others)) or len(others) != 1:
        result = set_(items)
        difference_update(result, *others)
        return _like(items, result)
    other = _searchable(others[0])
    return _like(items, _kept(items, lambda item: item not in other))


def symmetric_difference(items: Any, other: Any, /) -> Any:
    result = set_(items)
    symmetric_difference_update(result, other)
    return _like(items, result)


def issubset(items: Any, other: Any, /) -> bool:
    other = _searchable(other)
    return len(items) <= len(other) and all(item in other for item in items)


def issuperset(items: Any, other: Any, /) -> bool:
    return all(contains(items, op.key(item)) for item in other)


def isdisjoint(items: Any, other: Any, /) -> bool:
    if is_set(other) and len(other) > _SORTED * len(items):
        return not any(contains(other, item) for item in items)
    return not any(contains(items, op.key(item)) for item in other)


def is_proper_subset(items: Any, other: Any) -> bool:
    return len(items) < len(other) and issubset(items, other)


def equal(items: Any, other: Any) -> bool:
    return len(items) == len(other) and issubset(items, other)


METHODS = {
    f.__name__: f
    for f in (
        *(add, discard, remove, pop, index.clear, copy, issubset, issuperset, isdisjoint),
        *(union, intersection, difference, symmetric_difference),
        *(update, intersection_update, difference_update, symmetric_difference_update),
    )
}
