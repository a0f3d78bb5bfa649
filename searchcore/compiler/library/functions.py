"""Python's builtin functions, and those of `operator`."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import intrinsics as op
from searchcore.compiler.library import lists, maths, sequences, strings

MISSING: Any = object()
# From Python 3.12, sum() carries rounding errors along once its total is a plain float. Later, of ints too.
_SUM_MENDS_FLOATS, _SUM_MENDS_INTS = (sum([2.0**53, one, -(2.0**53)]) == 1 for one in (1.0, 1))


def len_(items: Any) -> int:
    return op.length(items)


def bool_(value: Any = False) -> bool:
    return op.truth(value)


def isinstance_(value: Any, classes: Any) -> bool:
    return op.is_instance(value, classes)


def cast_(_type: Any, value: Any) -> Any:
    return value


def int_(value: Any = 0, base: int = 10) -> int:
    if op.kind(value) in ("str", "char"):
        return strings.parse_int(value, base)
    return op.whole_part(value) if op.kind(value) in ("float", "number") else op.as_int(value)


def float_(value: Any = 0.0) -> float:
    if op.kind(value) in ("str", "char"):
        op.refuse("float() of a string does not compile; convert it before the search")
    return op.as_float(value)


def abs_(value: Any) -> Any:
    if op.kind(value) == "float" and not op.is_numpy(value):
        return op.libm("fabs", value)
    if op.kind(value) == "int" and not op.is_numpy(value):
        negated = -value  # checked before the choice, which then needs no branch
        return negated if value < 0 else value
    return -value if value < 0 else value + 0


def divmod_(a: Any, b: Any) -> Any:
    return a // b, a % b


def pow_(base: Any, exponent: Any, mod: Any = None) -> Any:
    return base**exponent if mod is None else maths.modular_power(base, exponent, mod)


def round_(number: Any, ndigits: Any = None) -> Any:
    if ndigits is not None:
        return maths.round_to(number, ndigits)
    return (
        op.whole_part(op.libm("rint", number))
        if op.kind(number) in ("float", "number")
        else op.as_int(number)
    )


def range_(first: Any, stop: Any = None, step: Any = 1) -> range:
    if step == 0:
        op.fault("a range's step is zero")
    if stop is None:
        return op.make_range(0, op.as_int(first), 1)
    return op.make_range(op.as_int(first), op.as_int(stop), op.as_int(step))


def all_(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def any_(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def _is_real(value: Any) -> bool:
    return op.kind(value) in ("float", "number") and not op.is_numpy(value)


def sum_(items: Any, start: Any = 0) -> Any:
    total, lost = start, 0.0
    for item in items:
        new = total + item
        if _SUM_MENDS_FLOATS and _is_real(new) and op.is_float(total):  # noqa: SIM102
            if _SUM_MENDS_INTS or op.is_float(item):
                part = float(item)
                lost += (total - new) + part if abs(total) >= abs(part) else (part - new) + total
        total = new
    if _SUM_MENDS_FLOATS and _is_real(total) and lost and maths.isfinite_(lost):
        return total + lost
    return total


def _extreme(args: Any, key: Any, default: Any, largest: bool) -> Any:
    best, best_rank, found = op.nothing(), op.nothing(), False
    for item in args[0] if len(args) == 1 else args:
        rank = item if key is None else key(item)
        if not found or (rank > best_rank if largest else rank < best_rank):
            best, best_rank = item, rank
        found = True
    if found:
        return best
    return op.fault("min() or max() of nothing") if default is MISSING else default


def min_(*args: Any, key: Any = None, default: Any = MISSING) -> Any:
    return _extreme(args, key, default, False)


def max_(*args: Any, key: Any = None, default: Any = MISSING) -> Any:
    return _extreme(args, key, default, True)


def enumerate_(items: Any, start: int = 0) -> Any:
    i = 0
    for item in items:
        yield (i if op.is_known(start) and start == 0 else start + i), item
        i = op.plus(i, 1)


def zip_(first: Any, *others: Any, strict: bool = False) -> Any:
    rest, i = op.each(sequences.indexable, others), 0
    for item in first:
        for other in rest:
            if i >= len(other):
                if strict:
                    op.fault("the arguments of zip() differ in length")
                return
        yield (item, *op.each(lambda other: other[i], rest))  # noqa: B023
        i = op.plus(i, 1)
    for other in rest:
        if strict and i != len(other):
            op.fault("the arguments of zip() differ in length")


def map_(function: Any, first: Any, *others: Any) -> Any:
    for args in zip_(first, *others):
        yield function(*args)


def filter_(function: Any, items: Any) -> Any:
    for item in items:
        if item if function is None else function(item):
            yield item


def reversed_(items: Any) -> Any:
    items = sequences.indexable(items)
    if op.is_known(len(items)) and op.kind(items) == "tuple" and len(items) <= 4:
        yield from items[::-1]
    else:
        for i in range(len(items) - 1, -1, -1):
            yield items[i]


def sorted_(items: Any, *, key: Any = None, reverse: bool = False) -> Any:
    result = sequences.list_(items)
    lists.sort(result, key=key, reverse=reverse)
    return result


def iter_(items: Any) -> Any:
    yield from items


def next_(items: Any, default: Any = MISSING) -> Any:
    if op.kind(items) != "generator":
        op.fault("next() needs an iterator")
    for item in items:
        return item
    return op.fault("next() has run out") if default is MISSING else default


def member_with_value(cls: Any, value: Any) -> Any:
    for member in cls:
        if member.value == value:
            return member
    op.fault("no member has this value")


def itemgetter_(index: Any) -> Any:
    return lambda items: items[index]


def add_(a: Any, b: Any) -> Any:
    return a + b


def sub_(a: Any, b: Any) -> Any:
    return a - b


def mul_(a: Any, b: Any) -> Any:
    return a * b


def floordiv_(a: Any, b: Any) -> Any:
    return a // b


def mod_(a: Any, b: Any) -> Any:
    return a % b


def and_(a: Any, b: Any) -> Any:
    return a & b


def or_(a: Any, b: Any) -> Any:
    return a | b


def xor_(a: Any, b: Any) -> Any:
    return a ^ b


def eq_(a: Any, b: Any) -> Any:
    return a == b


def ne_(a: Any, b: Any) -> Any:
    return a != b


def lt_(a: Any, b: Any) -> Any:
    return a < b


def le_(a: Any, b: Any) -> Any:
    return a <= b


def gt_(a: Any, b: Any) -> Any:
    return a > b


def ge_(a: Any, b: Any) -> Any:
    return a >= b


def neg_(a: Any) -> Any:
    return -a
