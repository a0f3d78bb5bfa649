"""What this process knows of a kernel for one class: its variants, and the setbacks that it met."""

from __future__ import annotations

import struct
from array import array
from collections.abc import Iterable
from types import FunctionType
from typing import Any

from searchcore.compiler.link import machine
from searchcore.compiler.link.layout import Layout
from searchcore.compiler.link.marshal import Mismatch
from searchcore.compiler.link.translations import Setback, Translation
from searchcore.core.errors import NotCompilable
from searchcore.runtime import builds, forks
from searchcore.runtime.run import Run

_KEPT = 16
MISFITS = (Mismatch, AttributeError, LookupError, TypeError, ValueError)
"""What a binder raises for arguments that are not its own."""


class Variant:
    """A kernel translated for one set of types. Until it is built, it has `ir` and no `function`."""

    def __init__(self, translation: Translation, ir: str | None = None) -> None:
        self.program, self.code, self.guesses = translation
        self.ir = ir
        self.function: Any = machine.functions.get(self.code.name)
        self.bind = self.program.binder.function()
        self.pack = struct.Struct(f"{self.program.words}q").pack
        self.layouts = packing([Layout(type_) for type_ in self.program.layouts])

    def is_ready(self, run: Run) -> bool:
        """Take its code, if a child that was left to compile it has done so."""
        build = builds.under_way.get(self.code.name)
        if build is not None and build.has_ended():
            with run.compiling():
                build.collect()
        elif build is None and not forks.running():
            with run.compiling():
                machine.load(self.code)
        self.function = machine.functions.get(self.code.name)
        return self.function is not None


Bound = tuple[Variant, tuple[int, ...]]


class Family:
    """The lists are replaced, never changed, since other threads read them."""

    def __init__(self, function: FunctionType, constants: dict[str, Any]) -> None:
        self.function, self.constants = function, constants
        self.variants: list[Variant] = []
        self.setbacks: list[Setback] = []

    def add(self, variant: Variant) -> None:
        self.variants = [variant, *self.variants][:_KEPT]

    def drop(self, variant: Variant) -> None:
        self.variants = [other for other in self.variants if other is not variant]

    def note(self, setback: Setback) -> None:
        self.setbacks = [setback, *self.setbacks][:_KEPT]


def packing(layouts: list[Layout]) -> tuple[list[Layout], int, Any]:
    """The layouts, the address of their tables' addresses, and what keeps those alive."""
    addresses = array("q", [layout.table.buffer_info()[0] for layout in layouts])
    return layouts, addresses.buffer_info()[0], addresses


def first_bound(variants: Iterable[Variant], keep: list[Any], args: tuple[Any, ...]) -> Bound | None:
    for variant in variants:
        try:
            return variant, variant.bind(keep, *args)
        except MISFITS:
            continue  # compiling says what is wrong, if anything is
    return None


def located(error: NotCompilable, run: Run) -> NotCompilable:
    """An error in the kernel's own code is about the states or the weights: point at their source."""
    code = getattr(getattr(run.problem, "successors", None), "__code__", None)
    if error.file is None and code is not None:
        error.file, error.line, error.code = code.co_filename, code.co_firstlineno, code.co_name
    return error
