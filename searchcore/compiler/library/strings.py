"""Strings. Letter case and character classes are known for ASCII; beyond it, Python takes over."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import intrinsics as op
from searchcore.compiler.library import memory, sequences


def ord_(text: Any) -> int:
    if len(text) != 1:
        op.fault("ord() needs one character")
    return op.as_int(text[0]) if op.kind(text) in ("bytes", "bytearray") else op.code_of(text[0])


def chr_(code: int) -> str:
    return op.as_char(op.as_index(code)) if 0 <= code < 0x110000 else op.fault("chr() is out of range")


def _ascii(char: str) -> int:
    code = op.code_of(char)
    return code if code < 128 else op.fault("letter case and character classes compile for ASCII only")


def parse_int(text: str, base: int) -> int:
    total, digits = 0, 0
    for i, char in enumerate(text):
        if i > 0 or char not in "+-":
            code = op.code_of(char)
            digit = code - 48 if 48 <= code <= 57 else (code | 32) - 87 if 97 <= code | 32 <= 122 else 99
            if not (digit < base <= 36 and base >= 2):
                _no_digit(char, base)
            total, digits = total * base + digit, digits + 1
    if not digits:
        op.throw(ValueError, "int() needs digits")
    return -total if text[0] == "-" else total


def _no_digit(char: str, base: int) -> None:
    """Python also takes spaces, underscores, prefixes and the digits of other scripts."""
    if base == 10 and " " < char <= "~" and char not in "_+-":
        op.throw(ValueError, "this is not a number")
    op.fault("int() compiles for plain digits only")


def _mapped(text: str, low: int, high: int, change: int) -> Any:
    def changed(char: str) -> str:
        code = _ascii(char)
        return op.as_char(code + change if low <= code <= high else code)

    return (
        changed(text) if op.kind(text) == "char" else memory.frozen([changed(char) for char in text], "str")
    )


def lower(text: str) -> Any:
    return _mapped(text, 65, 90, 32)


def upper(text: str) -> Any:
    return _mapped(text, 97, 122, -32)


def isupper(text: str) -> bool:
    return any(65 <= _ascii(c) <= 90 for c in text) and not any(97 <= _ascii(c) <= 122 for c in text)


def islower(text: str) -> bool:
    return any(97 <= _ascii(c) <= 122 for c in text) and not any(65 <= _ascii(c) <= 90 for c in text)


def isdigit(text: str) -> bool:
    return len(text) > 0 and all(48 <= _ascii(c) <= 57 for c in text)


def isalpha(text: str) -> bool:
    return len(text) > 0 and all(97 <= _ascii(c) | 32 <= 122 for c in text)


def isalnum(text: str) -> bool:
    return len(text) > 0 and all(isalpha(c) or isdigit(c) for c in text)


def isspace(text: str) -> bool:
    return len(text) > 0 and all(9 <= _ascii(c) <= 13 or 28 <= _ascii(c) <= 32 for c in text)


def _is_at(text: str, part: str, at: int) -> bool:
    """Whether `part` stands at a position that leaves room for it."""
    for i, char in enumerate(part):  # noqa: SIM110
        if memory.peek(text, op.plus(at, i)) != char:
            return False
    return True


def text_of(value: Any) -> Any:
    if op.kind(value) == "enum":
        value = op.unwrapped(value)
    return value if op.kind(value) in ("str", "char") else op.fault("a string is needed here")


def find(text: str, part: str, start: Any = None, stop: Any = None) -> int:
    first, size = sequences.span(len(text), start, stop)
    if not text_of(part) and (start is not None or stop is not None):
        op.fault("searching part of a string for an empty one does not compile")
    for at in range(first, first + size - len(part) + 1):
        if _is_at(text, part, at):
            return at
    return -1


def rfind(text: str, part: str) -> int:
    for at in range(len(text) - len(text_of(part)), -1, -1):
        if _is_at(text, part, at):
            return at
    return -1


def index(text: str, part: str, start: Any = None, stop: Any = None) -> int:
    at = find(text, part, start, stop)
    return at if at >= 0 else op.throw(ValueError, "the text is not there")


def contains(text: str, part: str) -> bool:
    return find(text, part) >= 0


def _places(text: str, part: str) -> Any:
    """Where `part` stands, without overlaps."""
    at = 0
    while at + len(text_of(part)) <= len(text):
        if _is_at(text, part, at):
            yield at
            at += max(len(part), 1)
        else:
            at += 1


def count(text: str, part: str) -> int:
    return sequences.count(text, part) if op.kind(part) == "char" else sum(1 for _ in _places(text, part))


def startswith(text: str, part: Any, start: int = 0) -> bool:
    if op.kind(part) == "tuple":
        return any(startswith(text, each, start) for each in part)
    first, size = sequences.span(len(text), start, None)
    return start <= len(text) and len(text_of(part)) <= size and _is_at(text, part, first)


def endswith(text: str, part: Any) -> bool:
    if op.kind(part) == "tuple":
        return any(endswith(text, each) for each in part)
    return len(text_of(part)) <= len(text) and _is_at(text, part, len(text) - len(part))


def replace(text: str, old: str, new: str, count: int = -1) -> Any:
    chars, done = memory.new("list"), 0
    for at in _places(text, old):
        if count == 0:
            break
        chars.extend(text[done:at])
        chars.extend(text_of(new))
        done, count = at + len(old), count - 1
    chars.extend(text[done:])
    return memory.frozen(chars, "str")


def split(text: str, sep: Any = None) -> Any:
    if sep is None:
        spaced = memory.frozen([" " if isspace(char) else char for char in text], "str")
        return [word for word in split(spaced, " ") if word]
    if not text_of(sep):
        op.fault("the separator is empty")
    pieces, done = [], 0
    for at in _places(text, sep):
        pieces.append(text[done:at])
        done = at + len(sep)
    pieces.append(text[done:])
    return pieces


def join(text: str, pieces: Any) -> Any:
    chars, first = memory.new("list"), True
    for piece in pieces:
        if not first:
            chars.extend(text)
        chars.extend(text_of(piece))
        first = False
    return memory.frozen(chars, "str")


def _is_stripped(char: str, chars: Any) -> bool:
    return isspace(char) if chars is None else char in text_of(chars)


def lstrip(text: str, chars: Any = None) -> str:
    start = 0
    while start < len(text) and _is_stripped(text[start], chars):
        start += 1
    return text[start:]


def rstrip(text: str, chars: Any = None) -> str:
    stop = len(text)
    while stop > 0 and _is_stripped(text[stop - 1], chars):
        stop -= 1
    return text[:stop]


def strip(text: str, chars: Any = None) -> str:
    return lstrip(rstrip(text, chars), chars)


def ljust(text: str, width: int, fill: str = " ", /) -> str:
    return text + chr_(ord_(text_of(fill))) * (op.as_index(width) - len(text))


def rjust(text: str, width: int, fill: str = " ", /) -> str:
    return chr_(ord_(text_of(fill))) * (op.as_index(width) - len(text)) + text


def zfill(text: str, width: int) -> str:
    signs = int(text[:1] in ("+", "-"))
    return text[:signs] + "0" * (op.as_index(width) - len(text)) + text[signs:]


METHODS = {
    f.__name__: f
    for f in (
        lower,
        upper,
        isupper,
        islower,
        isdigit,
        isalpha,
        isalnum,
        isspace,
        find,
        rfind,
        index,
        count,
        startswith,
        endswith,
        replace,
        split,
        join,
        lstrip,
        rstrip,
        strip,
        ljust,
        rjust,
        zfill,
    )
}
