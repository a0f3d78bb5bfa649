"""The lazy builtins, the rest of `itertools`, and `functools.reduce`."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import intrinsics as op
from searchcore.compiler.library import memory, sequences

MISSING: Any = object()
_INDEXED = ("tuple", "list", "sequence", "str", "char", "bytes", "bytearray", "range", "array")
_UNEQUAL = "the arguments of zip() differ in length"


def enumerate_(iterable: Any, start: int = 0) -> Any:
    return _enumerated(iterable, start if op.is_known(start) and op.kind(start) == "int" else op.whole(start))


def _enumerated(items: Any, start: int) -> Any:
    i = 0
    for item in items:
        yield (i if op.is_known(start) and start == 0 else start + i), item
        i = op.plus(i, 1)


def zip_(*sources: Any, strict: bool = False) -> Any:
    """One source drives the loop: the first that cannot be indexed. Any more such are run ahead of it."""
    if not op.is_known(len(sources)):
        return _transposed(sources, strict)
    if len(sources) == 0:
        return iter_(())
    driver = 0 if not op.is_known(strict) or strict else _first_stream(sources) % len(sources)
    earlier, later = sources[:driver], sources[driver + 1 :]
    if _first_stream(later) == len(later):
        return _zipped(earlier, sources[driver], later, strict)
    collected = op.ahead(lambda: op.each(sequences.indexable, later))
    return (row for rest in collected for row in _zipped(earlier, sources[driver], rest, strict))


def _is_indexed(source: Any) -> bool:
    return op.has_one_type(source) and op.kind(source) in _INDEXED


def _first_stream(sources: Any) -> int:
    return 0 if len(sources) == 0 or not _is_indexed(sources[0]) else 1 + _first_stream(sources[1:])


def _lacks(sources: Any, i: int) -> bool:
    return len(sources) > 0 and (i >= len(sources[0]) or _lacks(sources[1:], i))


def _zipped(earlier: Any, driver: Any, later: Any, strict: bool) -> Any:
    if _lacks(earlier, 0):
        return
    i, heads = 0, op.each(lambda source: source[0], earlier)
    for item in driver:
        if _lacks(later, i):
            if strict:
                op.throw(ValueError, _UNEQUAL)
            return
        yield (*heads, item, *op.each(lambda source: source[i], later))  # noqa: B023
        i = op.plus(i, 1)
        if _lacks(earlier, i):
            return
        heads = op.each(lambda source: source[i], earlier)  # noqa: B023
    if strict and any(op.each(lambda source: len(source) > i, later)):
        op.throw(ValueError, _UNEQUAL)


def _transposed(rows: Any, strict: bool) -> Any:
    """`zip(*rows)`, where the number of rows is known only at run time."""
    rows, i = [_row(row) for row in rows], 0
    while rows and all(i < len(row) for row in rows):
        yield memory.frozen([row[i] for row in rows], "tuple")
        i = op.plus(i, 1)
    if strict and any(len(row) != i for row in rows):
        op.throw(ValueError, _UNEQUAL)


def _row(row: Any) -> Any:
    return row if op.kind(row) in _INDEXED else op.refuse("this compiles for sequences that can be indexed")


def zip_longest_(*sources: Any, fillvalue: Any = None) -> Any:
    rows, i = op.each(_row, sources), 0
    while any(op.each(lambda row: i < len(row), rows)):  # noqa: B023
        yield op.each(lambda row: row[i] if i < len(row) else fillvalue, rows)  # noqa: B023
        i = op.plus(i, 1)


def map_(function: Any, /, *sources: Any) -> Any:
    if op.is_known(len(sources)) and len(sources) == 1:
        return (function(item) for item in sources[0])
    return starmap_(function, zip_(*sources))


def starmap_(function: Any, rows: Any, /) -> Any:
    for row in rows:
        yield function(*row)


def filter_(function: Any, items: Any, /) -> Any:
    for item in items:
        if item if function is None else function(item):
            yield item


def takewhile_(test: Any, items: Any, /) -> Any:
    for item in items:
        if not test(item):
            return
        yield item


def dropwhile_(test: Any, items: Any, /) -> Any:
    dropping = True
    for item in items:
        dropping = dropping and bool(test(item))
        if not dropping:
            yield item


def reversed_(items: Any, /) -> Any:
    if op.is_users(items):
        if (own := op.special(items, "__reversed__")) is not None:
            return own()
        if op.kind(items) != "tuple":
            op.refuse("reversed() compiles for an object with __reversed__ only")
    if op.kind(items) == "tuple" and op.is_known(len(items)) and len(items) <= 4:
        return iter_(items[::-1])
    if op.kind(items) in _INDEXED:
        return _backwards(items, len(items))
    if op.kind(items) in ("set", "frozenset", "generator"):
        op.fault("this cannot be reversed")
    return (item for copy in op.ahead(lambda: list(items)) for item in _backwards(copy, len(copy)))


def _backwards(items: Any, size: int) -> Any:
    for i in range(size - 1, -1, -1):
        if i >= len(items):
            return
        yield items[i]


def iter_(items: Any, /) -> Any:
    return items if op.kind(items) == "generator" else (item for item in items)


def next_(items: Any, default: Any = MISSING, /) -> Any:
    if op.kind(items) != "generator":
        op.fault("next() needs an iterator")
    for item in items:
        return item
    return op.throw(StopIteration, "next() has run out") if default is MISSING else default


def cycle_(items: Any, /) -> Any:
    if op.kind(items) not in ("tuple", "str", "char", "range"):
        op.refuse("cycle() compiles for a tuple, a string or a range")
    while len(items):
        yield from items


def flattened(iterables: Any) -> Any:
    for items in iterables:
        yield from items


def chain_(*iterables: Any) -> Any:
    return flattened(iterables)


def pairwise_(items: Any) -> Any:
    previous, started = op.nothing(), False
    for item in items:
        if started:
            yield previous, item
        previous, started = item, True


def accumulate_(items: Any, func: Any = None, *, initial: Any = None) -> Any:
    total, started = op.nothing() if initial is None else initial, initial is not None
    if started:
        yield total
    for item in items:
        total = item if not started else total + item if func is None else func(total, item)
        started = True
        yield total


def reduce_(function: Any, items: Any, *initial: Any) -> Any:
    total, started = initial[0] if initial else op.nothing(), len(initial) > 0
    for item in items:
        total, started = function(total, item) if started else item, True
    return total if started else op.fault("reduce() of nothing")


def count_(start: Any = 0, step: Any = 1) -> Any:
    if op.kind(start) not in ("int", "float") or op.kind(step) not in ("int", "float"):
        op.refuse("count() compiles for ints and floats")
    while True:
        yield start
        start += step


def repeat_(item: Any, times: Any = None) -> Any:
    for _ in count_() if times is None else range(times):
        yield item


def islice_(items: Any, first: Any, *rest: Any) -> Any:
    start, stop = (first, rest[0]) if rest else (None, first)
    start, stop = 0 if start is None else op.as_int(start), None if stop is None else op.as_int(stop)
    step = 1 if len(rest) < 2 or rest[1] is None else op.as_int(rest[1])
    if start < 0 or step < 1 or (stop is not None and stop < 0):
        op.fault("islice() is out of range")
    if stop != 0 or start > 0:
        for i, item in enumerate(items):
            if i >= start and (i - start) % step == 0 and (stop is None or i < stop):
                yield item
            if stop is not None and i + 1 >= max(start, stop):
                return
