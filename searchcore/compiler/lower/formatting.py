"""f-strings, `format`, `str.format` and `%`. Their templates are read when compiling."""

from __future__ import annotations

import ast
import enum
import re
import string
from collections.abc import Mapping, Sequence

from searchcore.compiler import types as t
from searchcore.compiler.lower import (
    attributes,
    calls,
    convert,
    expressions,
    operators,
    sequences,
    slicing,
    unions,
)
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import (
    NONE,
    Const,
    Pack,
    Val,
    Value,
    family,
    integer,
    is_numpy,
    kind,
    same,
    type_of,
)
from searchcore.compiler.types import classes

_SPEC = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ])?(?P<marked>#)?(?P<zero>0)?(?P<width>[1-9][0-9]*|\0)?"
    r"(?P<group>[,_])?(?:\.(?P<precision>[0-9]+))?(?P<type>[bdoxXsf])?",
    re.DOTALL,
)
_PERCENT = re.compile(r"%([-+0]?)([1-9][0-9]*)?(\.[0-9]+)?(.?)", re.DOTALL)
_BASES = {"b": 2, "o": 8, "d": 10, "x": 16, "X": 16}
_UNKNOWN = "this format does not compile; use one such as {n:04d}, {n:b}, {x:.2f} or {s:>5}"


def f_string(cx: Context, node: ast.JoinedStr) -> Value:
    pieces = []
    for part in node.values:
        if isinstance(part, ast.FormattedValue):
            value = expressions.evaluate(cx, part.value)
            value = converted(cx, value, chr(part.conversion)) if part.conversion >= 0 else value
            parts = part.format_spec.values if isinstance(part.format_spec, ast.JoinedStr) else []
            spec = [expressions.evaluate(cx, _inner(cx, each)) for each in parts]
            pieces.append(formatted(cx, value, spec))
        else:
            pieces.append(expressions.evaluate(cx, part))
    return _joined(cx, pieces)


def _inner(cx: Context, node: ast.expr) -> ast.expr:
    """A piece of a format specification: text, or a field such as the `{width}` in `{n:0{width}b}`."""
    if isinstance(node, ast.FormattedValue) and (node.format_spec or node.conversion >= 0):
        cx.refuse(_UNKNOWN)
    return node.value if isinstance(node, ast.FormattedValue) else node


def _joined(cx: Context, pieces: Sequence[Value]) -> Value:
    folded = operators.fold(cx, lambda *texts: "".join(texts), *pieces)
    return folded or (pieces[0] if len(pieces) == 1 else slicing.concatenate(cx, pieces))


def template(cx: Context, text: str, args: Sequence[Value], kwargs: Mapping[str, Value]) -> Value:
    """`text.format(*args, **kwargs)`."""
    try:
        fields = list(string.Formatter().parse(text))
    except ValueError:
        cx.fail("this template is malformed")
    names = [name for _, name, _, _ in fields if name is not None]
    if ("" in names and any(map(str.isdigit, names))) or any("{" in (spec or "") for _, _, spec, _ in fields):
        cx.refuse(_UNKNOWN)
    given = {str(i): value for i, value in enumerate(args)} | dict(kwargs)
    pieces: list[Value] = []
    unnamed = (str(i) for i in range(len(names)))
    for literal, name, spec, conversion in fields:
        pieces.append(Const(literal))
        if name is not None:
            value = given.get(name or next(unnamed)) or cx.refuse(_UNKNOWN)
            pieces.append(
                formatted(cx, converted(cx, value, conversion) if conversion else value, [Const(spec)])
            )
    return _joined(cx, pieces)


@unions.by_cases
def percent(cx: Context, text: str, values: Value) -> Value:
    """`text % values`."""
    if isinstance(values, Val) and isinstance(values.type, t.Optional):
        return unions.cases(cx, values, lambda one: percent(cx, text, one))
    fields = [field for field in _PERCENT.finditer(text) if field[0] != "%%"]
    if family(values) in ("enum", "opaque", "object", "record", "dict"):
        cx.refuse(_UNKNOWN)
    if family(values) != "tuple":
        values = Pack((values,))
    rest = iter(sequences.unpack(cx, values, len(fields), catchable=False))
    pieces: list[Value] = []
    done = 0
    for field in fields:
        flag, width, precision, letter = field.groups("")
        value = next(rest)
        if letter in ("s", "r"):
            value, flag, letter = converted(cx, value, letter), "-" if flag == "-" else "", "s"
        elif (
            letter not in ("d", "x", "X", "o", "f") or (precision and letter != "f") or family(value) != "int"
        ):
            cx.refuse(_UNKNOWN)
        start = {"-": "<", "": ">", "+": ">+"}.get(flag, flag)
        pieces += [Const(text[done : field.start()].replace("%%", "%"))]
        pieces += [formatted(cx, value, [Const(f"{start}{width}{precision}{letter}")])]
        done = field.end()
    return _joined(cx, [*pieces, Const(text[done:].replace("%%", "%"))])


def converted(cx: Context, value: Value, conversion: str) -> Value:
    """`str(value)` for "s", and `repr(value)` for "r"."""
    if conversion not in ("s", "r"):
        cx.refuse(_UNKNOWN)
    function = str if conversion == "s" else repr

    def one_case(one: Value) -> Value:
        for name in ("__str__", "__repr__")[conversion == "r" :]:
            cls = attributes.class_of(one)
            if cls is not None and classes.written_method(cls, name):
                return calls.library(
                    cx, "strings.text_of", calls.call(cx, attributes.special(cx, one, name) or NONE, [])
                )
            if cls is not None and classes.owner_of(cls, name) is not object:
                break
        if isinstance(type_of(one), t.Enum):
            return _of_member(cx, one, function)
        if same(one, NONE) or (isinstance(one, Const) and t.is_number(type_of(one))):
            return Const(function(getattr(one, "obj", None)))
        if attributes.class_of(one) is not None or (conversion == "r" and is_numpy(one)):
            cx.refuse(f"the text of a {kind(one)} does not compile; format its fields")
        return calls.library(cx, "formats.shown", one, Const(conversion == "r"))

    return unions.cases(cx, value, one_case)


def _of_member(cx: Context, member: Value, function: object) -> Value:
    cls: enum.EnumType = attributes.class_of(member)
    if not classes.is_inert(cls) or any(
        classes.written_method(cls, name) for name in ("__repr__", "__str__")
    ):
        cx.refuse(f"the text of a {cls.__name__} does not compile; use the member's name")
    cx.inputs.watch(cls)
    texts = Const(tuple(map(function, cls)))  # type: ignore[call-overload]
    return sequences.get_item(cx, texts, integer(convert.parts(cx, member, t.Enum(cls))[0]))


def formatted(cx: Context, value: Value, pieces: Sequence[Value]) -> Value:
    """`format(value, spec)`, where the pieces of the specification are constants, but for its width."""
    widths = [piece for piece in pieces if not isinstance(piece, Const)]
    text = "".join(str(piece.obj) if isinstance(piece, Const) else "\0" for piece in pieces)
    spec = _SPEC.fullmatch(text)
    if (
        spec is None
        or len(widths) != (spec["width"] == "\0")
        or any(type_of(each) != t.INT for each in widths)
    ):
        cx.refuse(_UNKNOWN)
    width = calls.library(cx, "formats.width", widths[0]) if widths else Const(int(spec["width"] or 0))
    return unions.cases(cx, value, lambda one: _formatted(cx, one, text, spec, width))


def _formatted(cx: Context, value: Value, text: str, spec: re.Match[str], width: Value) -> Value:
    cls = attributes.class_of(value)
    if isinstance(type_of(value), t.Enum) and "\0" not in text and classes.is_inert(cls):
        try:
            return _of_member(cx, value, lambda member: format(member, text))
        except (ValueError, TypeError):
            cx.fail("this format does not suit the value")
    if cls is not None and (classes.owner_of(cls, "__format__") is not object or text):
        cx.refuse(f"formatting a {cls.__name__} does not compile; format its fields")
    if not text:
        return converted(cx, value, "s")
    letter, precision, is_text = spec["type"], spec["precision"], family(value) == "str"
    fill, align = spec["fill"] or spec["zero"] or " ", spec["align"]
    if (
        is_text
        and letter in ("s", None)
        and not (spec["sign"] or spec["marked"] or spec["group"] or align == "=")
    ):
        body = slicing.get_slice(cx, value, [NONE, Const(int(precision)), NONE]) if precision else value
        return calls.library(cx, "formats.padded", Const(""), body, width, Const(fill), Const(align or "<"))
    is_whole = kind(value) in ("int", "bool", "wide") and letter not in ("s", "f") and not precision
    is_fixed = family(value) == "int" and letter == "f" and not spec["marked"]
    grouped = spec["group"] and (
        spec["zero"] or fill == "0" or (spec["group"] == "," and letter not in ("d", "f", None))
    )
    if not (is_whole or is_fixed) or grouped or getattr(type_of(value), "dtype", "") == "b1":
        cx.refuse(_UNKNOWN)
    group = Const(spec["group"] or "")
    if is_fixed:
        parts = calls.library(cx, "formats.fixed", value, Const(int(precision or 6)), group)
    else:
        parts = calls.library(
            cx, "formats.whole", value, Const(_BASES[letter or "d"]), Const(letter == "X"), group
        )
    negative, body = sequences.unpack(cx, parts, 2)
    prefix = f"0{letter}" if spec["marked"] and letter not in ("d", None) else ""
    signs = Const(((spec["sign"] or "").strip("-") + prefix, f"-{prefix}"))
    align = align or ("=" if spec["zero"] else ">")
    return calls.library(
        cx, "formats.padded", sequences.get_item(cx, signs, negative), body, width, Const(fill), Const(align)
    )
