"""What tuples, lists, strings, bytes and ranges have in common."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import intrinsics as op

_IN_MEMORY = ("tuple", "list", "deque", "sequence", "str", "char", "bytes")


def list_(items: Any = ()) -> Any:
    if op.kind(items) in _IN_MEMORY:
        return op.copy_as(items, "list")
    result = op.new("list")
    for item in items:
        op.push(result, item)
    return result


def tuple_(items: Any = ()) -> Any:
    if op.kind(items) == "tuple":
        return items[:]
    if op.kind(items) in _IN_MEMORY:
        return op.copy_as(items, "tuple")
    short = op.counted_tuple(items)
    return op.frozen(list_(items), "tuple") if short is None else short


def _byte(item: Any) -> int:
    return op.as_int(item) if 0 <= item < 256 else op.fault("a byte is out of range")


def bytearray_(items: Any = ()) -> Any:
    if op.kind(items) in ("str", "char"):
        op.refuse("encoding a string does not compile; keep to bytes or to strings")
    result = op.new("bytearray")
    for item in (0 for _ in range(items)) if op.kind(items) == "int" else items:
        op.push(result, _byte(item))
    return result


def bytes_(items: Any = ()) -> Any:
    if op.kind(items) in ("bytes", "bytearray"):
        for item in items:
            _byte(item)
        return op.copy_as(items, "bytes")
    return op.frozen(bytearray_(items), "bytes")


def like(model: Any, items: Any) -> Any:
    """A new list, which nothing else holds, as the same kind of sequence as the model."""
    if op.kind(model) in ("list", "bytearray"):
        return items if op.kind(model) == "list" else bytearray_(items)
    return op.frozen(items, "str" if op.kind(model) == "char" else op.kind(model))


def indexable(items: Any) -> Any:
    return items if op.kind(items) in (*_IN_MEMORY, "range", "array", "bytearray") else tuple_(items)


def around_star(items: Any, before: int, after: int) -> Any:
    """What `a, *b, c = items` gives to the names before the star, to the star, and to those after it."""
    items = tuple_(items)
    end = len(items) - after
    if end < before:
        op.fault("too few values to unpack")
    return items[:before], list_(items[before:end]), items[end:]


def equal(a: Any, b: Any) -> bool:
    if len(a) != len(b):
        return False
    for i in range(len(a)):  # noqa: SIM110
        if op.peek(a, i) != op.peek(b, i):
            return False
    return True


def less(a: Any, b: Any, or_equal: bool, total: bool) -> bool:
    for i in range(min(len(a), len(b))):
        x, y = op.peek(a, i), op.peek(b, i)
        if x != y:
            return op.before(x, y) if total else bool(x < y)
    return len(a) <= len(b) if or_equal else len(a) < len(b)


def contains(items: Any, wanted: Any) -> bool:
    if op.kind(items) == "bytes" and op.kind(wanted) != "int":
        op.refuse("searching bytes for bytes does not compile; compare slices")
    for item in items:  # noqa: SIM110
        if item == wanted:
            return True
    return False


def _clipped(bound: Any, size: int, low: int, high: int) -> int:
    bound = op.as_int(bound)
    return max(op.plus(bound, size), low) if bound < 0 else min(bound, high)


def span(size: int, start: Any, stop: Any) -> tuple[int, int]:
    """The first position and the length of `[start:stop]`."""
    first = 0 if start is None else _clipped(start, size, 0, size)
    end = size if stop is None else _clipped(stop, size, 0, size)
    return first, max(end - first, 0)


def stepped(items: Any, start: Any, stop: Any, step: Any) -> Any:
    size = len(items)
    low, high = (-1, size - 1) if step < 0 else (0, size)
    first = (high if step < 0 else low) if start is None else _clipped(start, size, low, high)
    end = (low if step < 0 else high) if stop is None else _clipped(stop, size, low, high)
    return like(items, [items[i] for i in range(first, end, step)])


def repeated(items: Any, times: Any) -> Any:
    return like(items, [item for _ in range(times) for item in items])


def range_length(items: range) -> int:
    if items.step > 0:
        return max((items.stop - items.start - 1) // items.step + 1, 0)
    return max((items.start - items.stop - 1) // -items.step + 1, 0)


def range_item(items: range, index: int) -> int:
    if not -len(items) <= index < len(items):
        op.fault("index out of range")
    return items.start + items.step * (index + len(items) if index < 0 else index)


def range_contains(items: range, wanted: Any) -> bool:
    if wanted is None:
        return False
    inside = items.start <= wanted < items.stop if items.step > 0 else items.stop < wanted <= items.start
    return bool(inside and (wanted - items.start) % items.step == 0)


def index(items: Any, wanted: Any, start: Any = None, stop: Any = None) -> int:
    if start is None and stop is None:
        for i, item in enumerate(items):
            if item == wanted:
                return i
        op.fault("the item is not there")
    first, _ = span(len(items), start, stop)
    return first + index(items[start:stop], wanted)


def count(items: Any, wanted: Any) -> int:
    if op.kind(items) == "bytes" and op.kind(wanted) != "int":
        op.refuse("counting bytes in bytes does not compile; count an int")
    total = 0
    for item in items:
        total = op.plus(total, item == wanted)
    return total


def bisect_left_(items: Any, wanted: Any, lo: int = 0, hi: Any = None) -> int:
    return _bisect(items, lambda item: item < wanted, lo, hi)


def bisect_right_(items: Any, wanted: Any, lo: int = 0, hi: Any = None) -> int:
    return _bisect(items, lambda item: not wanted < item, lo, hi)


def _bisect(items: Any, is_before: Any, low: int, high: Any) -> int:
    end = len(items) if high is None else high
    while low < end:
        middle = (low + end) // 2
        if is_before(items[middle]):
            low = middle + 1
        else:
            end = middle
    return low


METHODS = {"index": index, "count": count}
