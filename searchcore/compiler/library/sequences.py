"""What tuples, lists, strings, bytes and ranges have in common."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import intrinsics as op
from searchcore.compiler.library import maths, memory

_IN_MEMORY = ("tuple", "list", "deque", "sequence", "str", "char", "bytes", "bytearray")


def list_(items: Any = ()) -> Any:
    if op.kind(items) in _IN_MEMORY:
        return memory.copy_as(items, "list")
    result = memory.new("list")
    for item in items:
        memory.push(result, item)
    return result


def tuple_(items: Any = ()) -> Any:
    if op.kind(items) == "tuple":
        return items[:]
    if op.kind(items) in _IN_MEMORY:
        return memory.copy_as(items, "tuple")
    short = op.counted_tuple(items)
    return memory.frozen(list_(items), "tuple") if short is None else short


def byte(item: Any) -> int:
    number = op.as_index(item)
    return number & 255 if 0 <= number < 256 else op.throw(ValueError, "a byte is out of range")


def bytearray_(items: Any = ()) -> Any:
    if op.kind(items) in ("str", "char"):
        op.refuse("encoding a string does not compile; keep to bytes or to strings")
    if op.kind(items) in ("array", "enum") or (op.is_users(items) and op.kind(items) != "tuple"):
        op.refuse("bytes are made of a size, or of ints; make a list of them")
    if op.kind(items) in ("bytes", "bytearray"):
        return memory.copy_as(items, "bytearray")
    is_size = op.kind(items) in ("int", "bool")
    if is_size and items < 0:
        op.fault("a size is negative")
    result = memory.new("bytearray")
    for item in (0 for _ in range(items)) if is_size else items:
        memory.push(result, item)
    return result


def bytes_(items: Any = ()) -> Any:
    if op.kind(items) in ("bytes", "bytearray"):
        return memory.copy_as(items, "bytes")
    return memory.frozen(bytearray_(items), "bytes")


def mapped(function: Any, items: Any) -> Any:
    return memory.frozen([function(item) for item in items], "tuple")


def like(model: Any, items: Any) -> Any:
    """A new list, which nothing else holds, as the same kind of sequence as the model."""
    if op.kind(model) in ("list", "bytearray"):
        return items if op.kind(model) == "list" else bytearray_(items)
    return memory.frozen(items, "str" if op.kind(model) == "char" else op.kind(model))


def indexable(items: Any) -> Any:
    return items if op.kind(items) in (*_IN_MEMORY, "range", "array") else tuple_(items)


def around_star(items: Any, before: int, after: int) -> Any:
    """What `a, *b, c = items` gives to the names before the star, to the star, and to those after it."""
    items = tuple_(items)
    end = len(items) - after
    if end < before:
        op.throw(ValueError, "too few values to unpack")
    return items[:before], list_(items[before:end]), items[end:]


def equal(a: Any, b: Any) -> bool:
    if len(a) != len(b):
        return False
    for i in range(len(a)):  # noqa: SIM110
        if not op.same(memory.peek(a, i), memory.peek(b, i)):
            return False
    return True


def same_object(a: Any, b: Any) -> bool:
    """Equality by a written `__eq__` inside a container, where Python first asks if the two are one."""
    if a == b:
        return True
    return False if a == a else op.fault("an object that is unequal to itself is compared inside a container")


def compared(a: Any, b: Any, by_items: Any, by_lengths: Any) -> Any:
    for i in range(min(len(a), len(b))):
        x, y = memory.peek(a, i), memory.peek(b, i)
        if not op.same(x, y):
            return by_items(x, y)
    return by_lengths(len(a), len(b))


def _check_sought(items: Any, wanted: Any) -> None:
    if op.kind(items) in ("bytes", "bytearray"):
        if op.kind(wanted) != "int":
            op.refuse("searching bytes compiles for an int only; compare slices")
        byte(wanted)
    if op.kind(items) == "array" and not maths.is_real(wanted):
        op.refuse("searching an array compiles for a number only")


def contains(items: Any, wanted: Any) -> bool:
    _check_sought(items, wanted)
    for item in items:  # noqa: SIM110
        if op.same(item, wanted):
            return True
    return False


def _clipped(bound: Any, size: int, low: int, high: int) -> int:
    bound = op.as_index(bound)
    return max(op.plus(bound, size), low) if bound < 0 else min(bound, high)


def span(size: int, start: Any, stop: Any) -> tuple[int, int]:
    """The first position and the length of `[start:stop]`."""
    first = 0 if start is None else _clipped(start, size, 0, size)
    end = size if stop is None else _clipped(stop, size, 0, size)
    return first, max(end - first, 0)


def stepped_span(size: int, start: Any, stop: Any, step: Any) -> tuple[int, int, int]:
    """The first position, the step and the length of `[start:stop:step]`."""
    step = 1 if step is None else op.as_index(step)
    low, high = (-1, size - 1) if step < 0 else (0, size)
    first = (high if step < 0 else low) if start is None else _clipped(start, size, low, high)
    end = (low if step < 0 else high) if stop is None else _clipped(stop, size, low, high)
    return first, step, len(range(first, end, step))


def repeated(items: Any, times: Any) -> Any:
    return like(items, [item for _ in range(op.as_int(times) if len(items) else 0) for item in items])


def range_length(items: range) -> int:
    if items.step > 0:
        return op.as_int(max((items.stop - items.start - 1) // items.step + 1, 0))
    return op.as_int(max((items.start - items.stop - 1) // -items.step + 1, 0))


def range_slice(items: range, start: Any, stop: Any) -> Any:
    first, size = span(len(items), start, stop)
    end = first + size if size else len(items) if stop is None else _clipped(stop, len(items), 0, len(items))
    return op.make_range(items.start + first * items.step, items.start + end * items.step, items.step)


def range_item(items: range, index: int) -> int:
    index = op.as_index(index)
    if not -len(items) <= index < len(items):
        op.throw(IndexError, "index out of range")
    return items.start + items.step * (index + len(items) if index < 0 else index)


def range_contains(items: range, wanted: Any) -> bool:
    if wanted is None:
        return False
    if not maths.is_real(wanted):
        return contains(items, wanted)
    if op.is_numpy(wanted):
        return range_contains(items, maths.item(wanted))
    inside = items.start <= wanted < items.stop if items.step > 0 else items.stop < wanted <= items.start
    return bool(inside and (wanted - items.start) % items.step == 0)


def index(items: Any, wanted: Any, start: Any = None, stop: Any = None) -> int:
    _check_sought(items, wanted)
    if start is None and stop is None:
        for i, item in enumerate(items):
            if op.same(item, wanted):
                return i
        op.throw(ValueError, "the item is not there")
    if op.kind(items) == "range":
        op.fault("a range's index() takes no bounds")
    first, size = span(len(items), start, stop)
    return first + index((items[i] for i in range(first, first + size)), wanted)


def count(items: Any, wanted: Any) -> int:
    _check_sought(items, wanted)
    total = 0
    for item in items:
        total = op.plus(total, op.same(item, wanted))
    return total


def bisect_left_(items: Any, wanted: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> int:
    return _bisect(items, lambda item: (item if key is None else key(item)) < wanted, lo, hi)


def bisect_right_(items: Any, wanted: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> int:
    return _bisect(items, lambda item: not wanted < (item if key is None else key(item)), lo, hi)


def insort_left_(items: Any, item: Any, /) -> None:
    items.insert(bisect_left_(items, item), item)


def insort_right_(items: Any, item: Any, /) -> None:
    items.insert(bisect_right_(items, item), item)


def _bisect(items: Any, is_before: Any, low: int, high: Any) -> int:
    low, end = op.as_index(low), len(items) if high is None else op.as_index(high)
    if low < 0 or end < 0 or op.kind(items) not in (*_IN_MEMORY, "range", "array"):
        op.fault("the arguments do not fit bisect")
    while low < end:
        middle = (low + end) // 2
        if is_before(items[middle]):
            low = middle + 1
        else:
            end = middle
    return low


METHODS = {"index": index, "count": count}
