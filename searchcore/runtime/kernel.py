"""Calling a kernel from Python: choosing the variant that fits, and handling its faults."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from time import perf_counter
from types import FunctionType
from typing import Any, NoReturn, cast

from searchcore.compiler.link import calling, scratch
from searchcore.compiler.link.calling import Fault, Guesses, Program
from searchcore.core.costs import checked_estimate, checked_weight
from searchcore.core.errors import NotCompilable
from searchcore.core.game import Game
from searchcore.core.numbered import Numbered
from searchcore.runtime.compiles import Compile
from searchcore.runtime.lookout import Lookout
from searchcore.runtime.run import FEW_NODES, Halted, NotLoaded, OutOfMemory, Run, TooSoon
from searchcore.runtime.variants import Bound, Family, first_bound, located, packing

_FIRST_LOOK = 512
_LATE_SECONDS = 0.02
_CLASSES_KEPT = 256
_WORDS_KEPT = 32
"""A layout that has grown wider than this is not passed on to the next search."""

_MIXED = "the problem's data mixes types that cannot be held together; give each container one type"
_SCRATCH_FULL = "the temporary values of one step fill the scratch memory; build fewer or smaller ones"


class Kernel:
    """`Kernel(f)(run, *args, **constants)` runs `f(*args, **constants)` natively.

    Positional arguments are data, or objects such as the problem. Keyword arguments are compiled in. The
    kernel may be started more than once in a call, so what it writes to must not carry over. A `signed`
    kernel accepts negative weights.
    """

    def __init__(self, function: Callable[..., Any], signed: bool = False) -> None:
        self._function, self._signed = cast(FunctionType, function), signed
        self.families: dict[Any, Family] = {}

    def __call__(self, run: Run, *args: Any, **constants: Any) -> Any:
        key = (type(run.problem), len(args), *constants.values())
        return self.call(self.families.get(key) or self.new_family(key, constants), run, args)

    def call(self, family: Family, run: Run, args: tuple[Any, ...]) -> Any:
        """A shorter way in, for a caller that has its own key to `families`."""
        keep: list[Any] = []
        started = perf_counter()
        bound = first_bound(family.variants, keep, args)
        if bound and bound[0].function:
            run.converting_seconds = perf_counter() - started
        else:
            bound = _obtain(family, bound, run, keep, args, Guesses())
        variant, words = bound
        layouts, size = variant.layouts, scratch.FIRST_BYTES
        due = _FIRST_LOOK if run.due == FEW_NODES and run.unlimited else run.due
        while True:
            if not (variant.program.same_order or run.may_differ):
                raise TooSoon(None)
            run.same_order = variant.program.same_order and run.same_order is not False
            started = perf_counter()
            space = scratch.idle.pop() if scratch.idle and size == scratch.FIRST_BYTES else _new_scratch(size)
            lookout = Lookout(run, space.shared)
            try:
                outcome = variant.function(
                    variant.pack(id(lookout), due, space.start, space.start + size, layouts[1], *words)
                )
            finally:
                late = lookout.timed and lookout.close(started + _LATE_SECONDS)
                if size == scratch.FIRST_BYTES:
                    if late:
                        space.trim()
                    scratch.idle.append(space)
            if type(outcome) is not Fault:
                return outcome
            if outcome.reason == calling.OUTGROWN:
                which, field = divmod(outcome.field, 2**32)
                grown = list(layouts[0])
                grown[which] = grown[which].grown(field - 1, outcome.number, late)
                layouts = packing(grown)
                if grown[which].table[0] <= max(_WORDS_KEPT, variant.layouts[0][which].table[0]) or field:
                    variant.layouts = layouts
            elif outcome.reason == calling.SCRATCH_FULL:
                space.trim()
                size = _more_scratch(run, size)
            elif remedy := variant.program.remedies.get(outcome.reason):
                family.drop(variant)
                variant, words = _obtain(family, None, run, keep, args, remedy)
                layouts = variant.layouts
            else:
                if outcome.hook and type(args[0]) is Numbered:
                    outcome = outcome._replace(state=args[0].nodes[outcome.state])
                _explain(outcome, variant.program, run, self._signed)

    def new_family(self, key: Any, constants: dict[str, Any]) -> Family:
        for old in list(self.families)[:-_CLASSES_KEPT]:
            self.families.pop(old, None)
        return self.families.setdefault(key, Family(self._function, constants))


def _obtain(
    family: Family, bound: Bound | None, run: Run, keep: list[Any], args: tuple[Any, ...], guesses: Guesses
) -> Bound:
    """A variant that can run: from the disk, or newly compiled. One that is `bound` lacks its code."""
    if not run.may_compile and run.compiles is None:
        if bound and bound[0].is_ready(run):
            return bound
        raise NotLoaded(None)
    job = None if run.compiles is None else run.compiles.get((family, guesses))
    if job is None:
        job = Compile(family, run, args, guesses)
        bound = job.look_up(bound, run, keep)
        if not run.may_compile and run.compiles is not None:
            run.compiles[family, guesses] = job
    if run.may_compile:
        job.finish(run)
    elif not job.is_done():
        raise NotLoaded(job)
    if job.error is not None:
        raise located(job.error, run)
    assert job.variant is not None
    if not (bound and bound[0] is job.variant) and not (bound := first_bound([job.variant], keep, args)):
        raise located(NotCompilable(_MIXED), run)
    return bound


def _new_scratch(size: int) -> scratch.Scratch:
    try:
        return scratch.Scratch(size)
    except OSError:
        raise OutOfMemory from None


def _more_scratch(run: Run, size: int) -> int:
    """Four times as much, or what the memory limit leaves."""
    if size >= scratch.MOST_BYTES:
        raise located(NotCompilable(_SCRATCH_FULL), run)
    if run.stopped(run.expanded, size + size // 4):
        run.held = None if run.held is None else inf  # Python would have freed those values as it went
        raise Halted
    allowed = min((run.limits.memory_mb or scratch.MOST_BYTES) * 2**20, scratch.MOST_BYTES)
    return int(min(4 * size, allowed)) & -4096


def _explain(fault: Fault, program: Program, run: Run, signed: bool) -> NoReturn:
    """Raise Python's own exception for the call that faulted; if it has none, step aside."""
    if fault.reason == calling.OUT_OF_MEMORY:
        raise OutOfMemory
    if fault.hook:
        name = program.hooks[fault.hook - 1]
        answer = getattr(run.problem, name)(fault.state)
        if name == "successors" and isinstance(run.problem, Game):
            list(answer or ())
        elif name in ("successors", "predecessors"):
            for _, _, weight in answer:
                checked_weight(abs(weight) if signed else weight, fault.state)
        elif name in ("heuristic", "reverse_heuristic"):
            checked_estimate(answer, fault.state, name)
    raise located(NotCompilable(*program.faults[fault.reason]), run)
