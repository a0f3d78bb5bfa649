"""Values as text: `str`, `repr` and `format`."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import intrinsics as op
from searchcore.compiler.library import maths, memory

_LOWER, _UPPER = "0123456789abcdef", "0123456789ABCDEF"


def str_(value: Any = "", /) -> Any:
    return op.converted(value, "s")


def repr_(value: Any, /) -> Any:
    return op.converted(value, "r")


def format_(value: Any, spec: Any = "", /) -> Any:
    if not op.is_known(spec) or op.kind(spec) not in ("str", "char"):
        op.refuse("a format must be known when compiling; use an f-string, such as f'{n:0{width}b}'")
    return op.formatted(value, spec)


def _marked(number: Any, spec: str) -> Any:
    if op.kind(number) == "bool" and op.is_numpy(number):
        op.fault("an integer is needed here")
    return op.formatted(op.whole(number), spec)


def bin_(number: int, /) -> Any:
    return _marked(number, "#b")


def oct_(number: int, /) -> Any:
    return _marked(number, "#o")


def hex_(number: int, /) -> Any:
    return _marked(number, "#x")


def _digits(number: int, base: int, upper: bool, group: str, least: int) -> Any:
    chars, count = memory.new("list"), 0
    while number or count < least:
        if group and count and count % (3 if base == 10 else 4) == 0:
            memory.push(chars, group)
        digit = op.as_int(number % base)
        memory.push(chars, op.as_char(48 + digit) if base <= 10 else (_UPPER if upper else _LOWER)[digit])
        number, count = number // base, op.plus(count, 1)
    chars.reverse()
    return memory.frozen(chars, "str")


def whole(number: Any, base: int, upper: bool, group: str) -> Any:
    """Whether an int is negative, and its digits."""
    number = op.whole(number)
    return number < 0, _digits(abs(number), base, upper, group, 1)


def fixed(number: Any, places: int, group: str) -> Any:
    """The same for a float with so many decimal places."""
    number = float(number)
    before, after = divmod(int(maths.scaled_and_rounded(abs(number), places)), 10**places)
    digits = _digits(before, 10, False, group, 1)
    return maths.copysign_(1, number) < 0, digits + "." + _digits(
        after, 10, False, "", places
    ) if places else digits


def width(number: int) -> int:
    return number if number > 0 else op.fault("a format's width compiles when it is 1 or more")


def padded(sign: Any, body: Any, least: int, fill: str, align: str) -> Any:
    if op.is_known(least) and not least:
        return sign + body
    room = max(least - len(sign) - len(body), 0)
    if align == "=":
        return sign + fill * room + body
    left = 0 if align == "<" else room if align == ">" else room // 2
    return fill * left + sign + body + fill * (room - left)


def shown(value: Any, as_code: bool) -> Any:
    """`repr(value)` if `as_code`, and else `str(value)`."""
    if op.kind(value) in ("str", "char"):
        return _quoted(value) if as_code else value
    if op.kind(value) == "bool":
        return "True" if value else "False"
    if op.kind(value) in ("tuple", "list"):
        inside = ", ".join([op.converted(item, "r") for item in value])
        return (
            f"[{inside}]"
            if op.kind(value) == "list"
            else f"({inside},)"
            if len(value) == 1
            else f"({inside})"
        )
    if op.kind(value) == "int":
        negative, digits = whole(value, 10, False, "")
    elif op.kind(value) in ("float", "number") and not op.is_numpy(value):
        negative, digits = _shortest(value) if op.is_float(value) else whole(value, 10, False, "")
    else:
        op.refuse("only numbers, strings, tuples and lists can be made into text; keep this value as it is")
    return "-" + digits if negative else digits


def _shortest(number: Any) -> Any:
    size, places = abs(float(number)), 1
    if 0 < size < 1e-4:
        op.fault("the text of so small a float does not compile")
    while maths.scaled_and_rounded(size, places) / 10**places != size:
        places += 1
    return fixed(number, places, "")


def _quoted(text: Any) -> Any:
    if not all(" " <= char <= "~" and char not in "'\\" for char in text):
        op.fault("repr() compiles for plain ASCII with no quotes or backslashes")
    return "'" + text + "'"
