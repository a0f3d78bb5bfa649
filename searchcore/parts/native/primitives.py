"""The names of the parts' own intrinsics. `intrinsics.py` has them, and only a translation imports that."""

from __future__ import annotations

from functools import partial
from typing import TypeVar

from searchcore.compiler.link.intrinsic import Intrinsic, deferred

F = TypeVar("F")
_named = partial(deferred, "searchcore.parts.native.intrinsics")

first_look: Intrinsic[int] = _named("first_look")
look: Intrinsic[int] = _named("look")
keep_long: Intrinsic[int] = _named("keep_long")
timer_rang: Intrinsic[bool] = _named("timer_rang")
defines: Intrinsic[bool] = _named("defines")
blame = _named("blame")
blame_in_registers = _named("blame_in_registers")
without_actions = _named("without_actions")
float_bits: Intrinsic[int] = _named("float_bits")
float_of: Intrinsic[float] = _named("float_of")
words_at = _named("words_at")
compiled_type = _named("compiled_type")
blank_of = _named("blank_of")
content_as = _named("content_as")


def outlined(function: F) -> F:
    """As `@primitives.outlined`, marks a function that is seldom called, and so is not inlined."""
    return function
