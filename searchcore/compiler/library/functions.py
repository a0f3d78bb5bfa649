"""Python's builtin functions, and those of `operator`."""

from __future__ import annotations

import struct
from typing import Any

from searchcore.compiler.library import (
    complexes,
    dicts,
    lists,
    maths,
    memory,
    sequences,
    sets,
    sorting,
    strings,
)
from searchcore.compiler.library import intrinsics as op

MISSING: Any = object()
# From Python 3.12, sum() carries rounding errors along once its total is a plain float. Later, of ints too.
_SUM_MENDS_FLOATS, _SUM_MENDS_INTS = (sum([2.0**53, one, -(2.0**53)]) == 1 for one in (1.0, 1))
_LONG_BITS = 8 * struct.calcsize("l")
_LONG = 1 << _LONG_BITS - 1
_CHANGEABLE = (
    "list",
    "deque",
    "bytearray",
    "set",
    "dict",
    "defaultdict",
    "Counter",
    "OrderedDict",
    "array",
    "record",
    "object",
    "opaque",
)


def size(length: Any) -> int:
    """What a `__len__` gave."""
    return op.as_int(length) if length >= 0 else op.fault("a length is negative")


def type_(value: Any, /) -> Any:
    return op.exact_class(value)


def getattr_(holder: Any, name: Any, /, *default: Any) -> Any:
    return op.attribute(holder, name, *default)


def hasattr_(holder: Any, name: Any, /) -> bool:
    return op.has_attribute(holder, name)


def len_(items: Any) -> int:
    return op.length(items)


def bool_(value: Any = False) -> bool:
    return op.truth(value)


def isinstance_(value: Any, classes: Any) -> bool:
    return op.is_instance(value, classes)


def cast_(_type: Any, value: Any) -> Any:
    return value


def int_(value: Any = 0, /, base: Any = None) -> Any:
    if (own := op.special(value, "__int__")) is not None:
        return op.whole(own())
    if op.kind(value) == "enum" and op.kind(plain := op.unwrapped(value)) != "enum":
        return int_(plain, base)
    if op.kind(value) in ("str", "char"):
        return strings.parse_int(value, 10 if base is None else op.as_int(base))
    if base is not None:
        op.fault("only a string has a base")
    return op.whole_part(value) if op.kind(value) in ("float", "number") else op.whole(value)


def float_(value: Any = 0.0) -> float:
    if op.kind(value) in ("str", "char"):
        op.refuse("float() of a string does not compile; convert it before the search")
    return op.as_float(value)


def abs_(value: Any) -> Any:
    if (own := op.special(value, "__abs__")) is not None:
        return own()
    if op.kind(value) == "enum" and op.kind(plain := op.unwrapped(value)) != "enum":
        return abs_(plain)
    if op.kind(value) == "complex":
        return complexes.magnitude(value)
    if op.kind(value) == "bool" and op.is_numpy(value):
        return value
    if not maths.is_real(value):
        op.fault("abs() needs a number")
    if op.kind(value) == "float" and not op.is_numpy(value):
        return op.libm("fabs", value)
    if op.kind(value) == "int" and not op.is_numpy(value):
        negated = -value  # checked before the choice, which then needs no branch
        return op.magnitude(value) if op.width(negated) == 64 else negated if value < 0 else value
    return -value if value < 0 else value + 0


def divmod_(a: Any, b: Any) -> Any:
    if not (maths.is_real(a) and maths.is_real(b)):
        op.refuse("divmod() compiles for plain numbers; use // and %")
    return a // b, a % b


def pow_(base: Any, exponent: Any, mod: Any = None) -> Any:
    return base**exponent if mod is None else maths.modular_power(base, exponent, mod)


def round_(number: Any, ndigits: Any = None) -> Any:
    if not maths.is_real(number) or (op.kind(number) == "bool" and op.is_numpy(number)):
        op.refuse("round() compiles for plain numbers")
    if ndigits is not None:
        return maths.round_to(number, op.as_int(ndigits))
    return (
        op.whole_part(op.libm("rint", number)) if op.kind(number) in ("float", "number") else op.whole(number)
    )


def range_(first: Any, stop: Any = MISSING, step: Any = 1, /) -> range:
    if stop is MISSING:
        return op.make_range(0, op.as_index(first), 1)
    span = op.make_range(op.as_index(first), op.as_index(stop), op.as_index(step))
    return span if span.step else op.throw(ValueError, "a range's step is zero")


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


def _is_float(value: Any) -> bool:
    return _is_real(value) and op.is_float(value)


def _outgrows_long(value: Any) -> bool:
    return op.kind(value) == "int" and op.width(value) > _LONG_BITS and not -_LONG <= value < _LONG


def sum_(items: Any, /, start: Any = 0) -> Any:
    if op.kind(start) in ("str", "char", "bytes", "bytearray"):
        op.fault("sum() does not take strings")
    if _SUM_MENDS_FLOATS:
        return _mended_sum(items, start)
    for item in items:
        start = start + item
    return start


def _mended_sum(items: Any, total: Any) -> Any:
    """Neumaier's sum, which Python gives up for good at the first number that is no float and no C long."""
    unsure, lost, mending = False, 0.0, op.kind(total) != "bool" and not _outgrows_long(total)
    for item in items:
        if _is_float(total):
            if not _is_float(item) and not _is_plain_int(item):
                total, lost, mending = _mended(total, lost), 0.0, False
            elif mending and (_SUM_MENDS_INTS or _is_float(item)):
                if unsure:
                    op.fault("floats are summed with ints that outgrow a C long; use float() on each")
                part, new = float(item), total + item
                lost += (total - new) + part if abs(total) >= abs(part) else (part - new) + total
        elif _outgrows_long(item):
            mending = False
        elif mending and _outgrows_long(total):
            unsure = True  # releases differ in how large the total of ints may grow
        total = total + item
        _check_rounding(total, item)
    return _mended(total, lost)


def _is_plain_int(value: Any) -> bool:
    plain = op.kind(value) in ("int", "bool", "number") and not op.is_numpy(value)
    return plain and (_SUM_MENDS_INTS or not _outgrows_long(value))


def _check_rounding(total: Any, item: Any) -> None:
    if (
        op.kind(total) == "complex"
        and _SUM_MENDS_INTS
        and not (total.real.is_integer() and total.imag.is_integer())
    ):
        op.fault("a sum of complex numbers compiles while their parts are whole")
    if op.kind(total) in ("float", "number") and op.holds(item, ("mixed",)) and not maths.is_integer(total):
        op.fault("how this sum is rounded depends on which numbers are NumPy's; use float() on each")


def _mended(total: Any, lost: float) -> Any:
    return total + lost if _is_real(total) and lost and maths.isfinite_(lost) else total


def _extreme(args: Any, key: Any, default: Any, largest: bool) -> Any:
    if len(args) == 0 or (len(args) > 1 and default is not MISSING):
        op.fault("the arguments do not fit min() or max()")
    if not op.is_known(len(args)):  # they were starred
        return (
            _extreme((args,), key, default, largest)
            if len(args) > 1
            else _of_one(args[0], key, default, largest)
        )
    best, best_rank, found = op.nothing(), op.nothing(), False
    for item in _candidates(args[0], key) if len(args) == 1 else args:
        rank = item if key is None else key(item)
        if not found or (rank > best_rank if largest else rank < best_rank):
            best, best_rank = item, rank
        found = True
    if found:
        return best
    return op.throw(ValueError, "min() or max() of nothing") if default is MISSING else default


def _candidates(items: Any, key: Any) -> Any:
    return sets.each(items) if key is None and op.has_one_type(items) and sets.is_set(items) else items


def _of_one(only: Any, key: Any, default: Any, largest: bool) -> Any:
    return (
        op.fault("this is not iterable") if maths.is_real(only) else _extreme((only,), key, default, largest)
    )


def min_(*args: Any, key: Any = None, default: Any = MISSING) -> Any:
    return _extreme(args, key, default, False)


def max_(*args: Any, key: Any = None, default: Any = MISSING) -> Any:
    return _extreme(args, key, default, True)


def sorted_(items: Any, *, key: Any = None, reverse: bool = False) -> Any:
    result = sets.listed(items) if key is None and sets.is_set(items) else sequences.list_(items)
    sorting.sort(result, key=key, reverse=reverse)
    return result


def first(items: Any) -> Any:
    return items[0]


def delete(container: Any, key: Any) -> None:
    """`del container[key]`."""
    if op.kind(container) == "Counter":
        dicts.pop(container, key, 0)
    elif op.is_dict(container):
        dicts.pop(container, key)
    elif op.kind(container) in ("list", "deque", "bytearray"):
        lists.pop(container, key)
    else:
        op.refuse("del compiles for an item of a list, a deque or a dict")


def member_with_value(cls: Any, is_strict: bool, value: Any) -> Any:
    if op.kind(value) == "enum":
        return value if isinstance(value, cls) else op.refuse("an enum is called with a member of another")
    for member in cls:
        if op.same(member.value, value):
            return member
    return (
        op.throw(ValueError, "no member has this value")
        if is_strict
        else op.fault("no member has this value")
    )


def copy_(value: Any, /) -> Any:
    if op.is_users(value) and op.kind(value) != "enum":
        return op.shallow_copy(value)
    return value.copy() if op.kind(value) in _CHANGEABLE else value


def deepcopy_(value: Any, /) -> Any:
    if op.kind(value) in ("list", "set", "dict") and not memory.is_mutable(value):
        for item in value.values() if op.is_dict(value) else value:
            if op.holds(item, _CHANGEABLE):
                op.refuse("a deep copy of the problem's nested data does not compile; copy each row")
        return value.copy()
    return _deep(value, set())


def _deep(value: Any, seen: Any) -> Any:
    if not op.holds(value, _CHANGEABLE):
        return value
    if value is None:
        return None
    if not memory.is_mutable(value) or op.kind(value) not in ("list", "set", "dict"):
        op.refuse("a deep copy compiles for lists, sets and dicts that were made in this call")
    if memory.address(value) in seen:
        op.fault("this copies a container that is held twice; copy it with a loop")
    seen.add(memory.address(value))
    if op.kind(value) == "dict":
        return {key: _deep(item, seen) for key, item in value.items()}
    return [_deep(item, seen) for item in value] if op.kind(value) == "list" else value.copy()
