"""Numbers as people write them: signs, exponents, decimal commas and grouped thousands."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal

MOST_DIGITS = 1000

_SPELLINGS = str.maketrans({"\u2212": "-", "\u202f": " ", "\u2009": " ", "\u2019": " ", "'": " "})
_PLAIN = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?"
_EITHER = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"
_GROUPED = r"([+-]?[1-9]\d{0,2}([., ])\d{3}(?:\2\d{3})*)(?:(?!\2)([.,])(\d+))?"


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that these cells show beyond doubt."""
    marks = set()
    for cell in cells:
        if ("," not in cell and "." not in cell) or re.fullmatch(_EITHER, cell):
            continue
        if grouped := re.fullmatch(_GROUPED, cell):
            marks.add(grouped[3] or {",": ".", ".": ","}[grouped[2]])
        elif re.fullmatch(_PLAIN, cell.replace(",", ".")):
            marks.add("," if "," in cell else ".")
    return marks


def parse(text: str, marks: set[str]) -> int | Decimal:
    """The exact number, in a file that uses these decimal marks. Raises `ValueError` with the cause.

    With no marks to go by, a point is a decimal point. With both, `1.234` and `1,234` are errors.
    """
    shown = repr(text if len(text) <= 40 else text[:40] + "...")
    if len(text) > MOST_DIGITS:
        raise ValueError(f"{shown} is too long for a number: the limit is {MOST_DIGITS} digits")
    plain = text.strip() if text.isascii() and "'" not in text else text.strip().translate(_SPELLINGS)
    if re.fullmatch(_EITHER, plain):
        if "," in plain and marks == {"."}:
            plain = plain.replace(",", "")
        elif ("," in plain and marks != {","}) or ("." in plain and "," in marks):
            whole, part = re.split("[.,]", plain)
            choices = f"{whole}{part} or {whole}{',' if marks == {','} else '.'}{part}0"
            raise ValueError(f"{shown} may hold a decimal mark or a thousands mark; write {choices}")
    elif grouped := re.fullmatch(_GROUPED, plain):
        plain = grouped[1].replace(grouped[2], "") + (f".{grouped[4]}" if grouped[3] else "")
    plain = plain.replace(",", ".")
    if not re.fullmatch(_PLAIN, plain):
        raise ValueError(f"expected a number, found {shown if plain else 'nothing'}")
    value = Decimal(plain)
    return int(value) if value == value.to_integral_value() else value
