"""Calling a kernel from Python: finding or compiling the variant that fits, and handling its faults."""

from __future__ import annotations

import struct
import sys
import threading
from array import array
from collections.abc import Callable, Iterable
from time import perf_counter
from types import FunctionType
from typing import Any, NoReturn, cast

from searchcore.compiler.link import machine, scratch, translations
from searchcore.compiler.link.layout import Layout
from searchcore.compiler.link.marshal import Mismatch
from searchcore.compiler.lower import context
from searchcore.compiler.lower.context import Guesses
from searchcore.compiler.lower.program import Fault, Program, translate
from searchcore.core.costs import checked_estimate, checked_weight
from searchcore.core.errors import NotCompilable
from searchcore.runtime.dispatch import NotLoaded, OutOfMemory
from searchcore.runtime.run import FEW_NODES, Run

_FIRST_LOOK = 512
_LATE_SECONDS = 0.02
_VARIANTS_KEPT = 16
_CLASSES_KEPT = 256
_compile_lock = threading.RLock()


class _Variant:
    """A kernel compiled for one class and one set of types."""

    def __init__(self, program: Program, code: machine.Code, guesses: Guesses) -> None:
        self.program, self.guesses = program, guesses
        self.function, self.bind = machine.functions[code.name], program.binder.function()
        self.pack = struct.Struct(f"{program.words}q").pack
        self.use_layouts([Layout(type_) for type_ in program.layouts])

    def use_layouts(self, layouts: list[Layout]) -> None:
        addresses = array("q", [layout.table.buffer_info()[0] for layout in layouts])
        self.layouts = layouts, addresses.buffer_info()[0], addresses  # one assignment, for other threads


_Bound = tuple[_Variant, tuple[int, ...]]


class Kernel:
    """`Kernel(f)(run, *args, **constants)` runs `f(*args, **constants)` natively.

    Positional arguments are data, or objects such as the problem. Keyword arguments are compiled in. The
    kernel may be started more than once in a call, so what it writes to must not carry over. A `signed`
    kernel accepts negative weights.
    """

    def __init__(self, function: Callable[..., Any], signed: bool = False) -> None:
        self._function, self._signed = cast(FunctionType, function), signed
        self._variants: dict[Any, list[_Variant]] = {}

    def __call__(self, run: Run, *args: Any, **constants: Any) -> Any:
        key = (type(run.problem), len(args), *constants.values())
        keep: list[Any] = []
        entered = perf_counter()
        if bound := _first_bound(self._variants.get(key, ()), keep, args):
            run.converting_seconds = perf_counter() - entered
        variant, words = bound or self._compile(key, keep, run, args, constants, Guesses())
        due = _FIRST_LOOK if run.due == FEW_NODES and run.unlimited else run.due
        while True:
            layouts = variant.layouts
            started = perf_counter()
            space = scratch.idle.pop() if scratch.idle else scratch.Scratch()
            look = run.look
            try:
                outcome = variant.function(
                    variant.pack(id(look), due, space.start, space.end, layouts[1], *words)
                )
            finally:
                late = perf_counter() - started > _LATE_SECONDS
                if late:
                    space.trim()
                scratch.idle.append(space)
            if type(outcome) is not Fault:
                return outcome
            if outcome.reason == context.OUTGROWN:
                which, field = divmod(outcome.field, 2**32)
                grown = list(layouts[0])
                grown[which] = grown[which].grown(field - 1, outcome.number, late)
                variant.use_layouts(grown)
            elif outcome.reason == context.SCRATCH_FULL:
                cause = (
                    "the temporary values of one step fill the scratch memory; build fewer or smaller ones"
                )
                raise _located(NotCompilable(cause), run)
            elif remedy := variant.program.remedies.get(outcome.reason):
                self._variants[key] = [other for other in self._variants.get(key, ()) if other is not variant]
                variant, words = self._compile(key, keep, run, args, constants, remedy)
            else:
                _explain(outcome, variant.program, run, self._signed)

    def _compile(
        self,
        key: Any,
        keep: list[Any],
        run: Run,
        args: tuple[Any, ...],
        constants: dict[str, Any],
        guesses: Guesses,
    ) -> _Bound:
        if not run.may_compile:
            raise NotLoaded
        with run.compiling(), _compile_lock:
            known = self._variants.get(key, [])
            guesses = guesses._replace(hopeful=guesses.hopeful and all(v.guesses.hopeful for v in known))
            file = translations.file_name(self._function, run.problem, constants)
            stored = translations.recalled(file, args) if file else ()
            usable = (_Variant(*t) for t in stored if t.guesses.covers(guesses) and machine.load(t.code))
            if bound := _first_bound(usable, keep, args):
                variant = bound[0]
            else:
                translation = self._translated(run, args, constants, guesses)
                variant = _Variant(*translation)
                if file:
                    translations.remember(file, translation)
            if len(self._variants) >= _CLASSES_KEPT:
                del self._variants[next(iter(self._variants))]
            self._variants[key] = [variant, *known][:_VARIANTS_KEPT]
        try:
            return bound or (variant, variant.bind(keep, *args))
        except Mismatch:
            cause = (
                "the problem's data mixes types that cannot be held together; give each container one type"
            )
            raise _located(NotCompilable(cause), run) from None

    def _translated(
        self, run: Run, args: tuple[Any, ...], constants: dict[str, Any], guesses: Guesses
    ) -> translations.Translation:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + 10_000)  # inlining nests the compiler's own calls
        try:
            ir, program = translate(self._function, args, constants, guesses)
        except NotCompilable as error:
            raise _located(error, run) from None
        finally:
            sys.setrecursionlimit(limit)
        return translations.Translation(program, machine.compiled(ir), guesses)


def _first_bound(variants: Iterable[_Variant], keep: list[Any], args: tuple[Any, ...]) -> _Bound | None:
    for variant in variants:
        try:
            return variant, variant.bind(keep, *args)
        except (Mismatch, AttributeError, LookupError, TypeError, ValueError):
            continue  # compiling says what is wrong, if anything is
    return None


def _located(error: NotCompilable, run: Run) -> NotCompilable:
    """An error in the kernel's own code is about the states or the weights: point at their source."""
    code = getattr(getattr(run.problem, "successors", None), "__code__", None)
    if error.file is None and code is not None:
        error.file, error.line, error.code = code.co_filename, code.co_firstlineno, code.co_name
    return error


def _explain(fault: Fault, program: Program, run: Run, signed: bool) -> NoReturn:
    """Raise Python's own exception for the call that faulted; if it has none, step aside."""
    if fault.reason == context.OUT_OF_MEMORY:
        raise OutOfMemory
    if fault.hook:
        name = program.hooks[fault.hook - 1]
        answer = getattr(run.problem, name)(fault.state)
        if name in ("successors", "predecessors"):
            for _, _, weight in answer:
                checked_weight(abs(weight) if signed else weight, fault.state)
        elif name == "heuristic":
            checked_estimate(answer, fault.state)
    raise _located(NotCompilable(*program.faults[fault.reason]), run)
