"""Getting one variant of a kernel: from the cache, or by a translation and a build, at once or bit by bit."""

from __future__ import annotations

import gc
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from searchcore.compiler.link import machine, translations
from searchcore.compiler.link.calling import Guesses, Refused
from searchcore.compiler.link.translations import Setback, Translation
from searchcore.compiler.types.infer import States
from searchcore.core.errors import NotCompilable
from searchcore.runtime import builds, forks
from searchcore.runtime.pausing import Pausable
from searchcore.runtime.run import Run
from searchcore.runtime.variants import MISFITS, Bound, Family, Variant, first_bound

_POLL_SECONDS = 0.004
_TRUST = 10, 2.0
"""A refusal is put to the test again once Python has run so many times what it took, plus so many seconds."""

_MORE_FRAMES = 10_000


class Compile:
    """After `look_up`, either `finish` it, or `advance` it until it `is_done` or is abandoned.

    It ends with an `error`, or with a `variant` that can run. Beside a search, it forks if it can.
    """

    variant: Variant | None = None
    error: NotCompilable | None = None
    spent = 0.0
    """The time that `advance` has given to translating."""
    wasted = 0.0
    """The time that went on an earlier translation which was abandoned."""
    trusted_for: float | None = None
    """If the error is a remembered one: how long Python should run before it is doubted."""
    is_aside = False
    """Whether a fork is to translate it, so that `advance` needs no time."""

    _fork: forks.Fork | None = None
    _translating: Pausable | None = None
    _file: str | None = None

    def __init__(self, family: Family, run: Run, args: tuple[Any, ...], guesses: Guesses) -> None:
        self._family, self._problem, self._args = family, run.problem, args
        self._other_starts = run.other_starts
        hopeful = guesses.hopeful and all(variant.guesses.hopeful for variant in family.variants)
        small = guesses.small and all(variant.guesses.small for variant in family.variants)
        self._guesses = guesses._replace(hopeful=hopeful, small=small)

    def look_up(self, bound: Bound | None, run: Run, keep: list[Any]) -> Bound | None:
        """Take up what is known already. A run that will wait for the truth is told of no setback."""
        family = self._family
        with run.compiling():
            self._file = translations.file_name(family.function, self._problem, family.constants)
            if not bound and (bound := first_bound(self._stored(), keep, self._args)):
                family.add(bound[0])
            if bound:
                self.variant = bound[0]
                self._build(run)
            elif not run.may_compile:
                self._recall_setbacks()
                self.is_aside = (
                    self._file is not None and forks.ALLOWED and translations.can_be_shared(self._file)
                )
        return bound

    def is_done(self) -> bool:
        return self.error is not None or bool(self.variant and self.variant.function)

    def finish(self, run: Run) -> None:
        try:
            if self.variant is None and self.error is None:
                with run.compiling(), _no_collections():
                    self._translate(run.heed_cancel)
            while not self.is_done():
                run.heed_cancel()
                self.advance(run, _POLL_SECONDS)
        except BaseException:
            self.abandon(kill=True)
            raise

    def advance(self, run: Run, seconds: float) -> None:
        """Translate, or wait for the build, for about so long."""
        if (self.variant is not None or self.is_aside) and seconds:
            run.idle(min(seconds, _POLL_SECONDS))
        with run.compiling():
            if self.variant is None and self.is_aside:
                self._follow_fork()
            elif self.variant is None:
                self._translating = self._translating or Pausable(self._translate_safely)
                started = time.perf_counter()
                with _no_collections():
                    self._translating.run(seconds)
                self.spent += time.perf_counter() - started
            if self.variant is not None:
                self._build(run)

    def abandon(self, kill: bool) -> None:
        """Unless it is killed, a child goes on by itself, for the next call or the next process."""
        if self.is_done():
            return
        if kill and self._fork is not None:
            self._fork.kill()
        if self._translating is not None and self.variant is None:
            self._translating.cancel()
            if not kill:
                self._note(Setback(self.spent, self._guesses, None, []))
        elif kill and self.variant is not None:
            builds.kill(self.variant.code.name)

    def _follow_fork(self) -> None:
        """Forks translate one at a time, and the one before may have made just this kernel."""
        if any(not fork.has_told() for fork in forks.running()):
            return
        if bound := first_bound(self._stored(), [], self._args):
            self.variant = bound[0]
            self._family.add(self.variant)
        elif self._fork is not None:
            self._recall_setbacks()
            self._fork, self.trusted_for, self.is_aside = None, None, False
            if self.error is None:
                translations.cannot_be_shared(self._file or "")
        else:
            with suppress(OSError, RuntimeError):  # no room for a process, or Python is shutting down
                self._fork = forks.Fork(self._compile_in_fork) if forks.is_safe() else None
            self.is_aside = self._fork is not None

    def _compile_in_fork(self, tell: Callable[[], None]) -> None:
        self._translate(lambda: None)
        if self.variant is not None and self.variant.function is None:
            builds.serve_in_fork(self.variant.code.name, self.variant.ir or "", tell)

    def _stored(self) -> Iterator[Variant]:
        """Those that have their code, or the IR to make it from."""
        for record in translations.recalled(self._file, self._args) if self._file else ():
            if record.guesses.covers(self._guesses):
                if machine.load(record.code):
                    yield Variant(record)
                elif (ir := builds.unfinished(record.code.name)) is not None:
                    yield Variant(record, ir)

    def _recall_setbacks(self) -> None:
        stored = translations.recalled(f"{self._file}-setbacks", self._args) if self._file else ()
        for setback in (*self._family.setbacks, *stored):
            if setback.guesses == self._guesses and self._fits(setback):
                if setback.error is None:
                    self.wasted = max(self.wasted, setback.seconds)
                else:
                    self.error = NotCompilable(*setback.error)
                    self.trusted_for = _TRUST[0] * setback.seconds + _TRUST[1]
                    return

    def _fits(self, setback: Setback) -> bool:
        try:
            for binder in setback.binders:
                binder.function()([], *self._args)
        except MISFITS:
            return False
        return True

    def _note(self, setback: Setback) -> None:
        self._family.note(setback)
        if self._file:
            translations.remember(f"{self._file}-setbacks", setback)

    def _translate_safely(self, pause: Callable[[], None]) -> None:
        """Python is still searching, and no flaw in the compiler should cost it its answer."""
        try:
            self._translate(pause)
        except Exception as error:
            self.error = NotCompilable(f"the compiler failed with {error!r:.200}")

    def _translate(self, pause: Callable[[], None]) -> None:
        from searchcore.compiler.lower.program import translate

        family, started = self._family, time.thread_time()
        args = [States([*arg, *self._other_starts]) if type(arg) is States else arg for arg in self._args]
        try:
            with _deep_recursion():
                ir, program = _on_one_stack(
                    translate, family.function, args, family.constants, self._guesses, pause
                )
        except Refused as refused:
            self.error = error = refused.error.with_traceback(None)  # hundreds of the compiler's own frames
            place = error.cause, error.file, error.line, error.code
            self._note(Setback(time.thread_time() - started, self._guesses, place, refused.binders))
            return
        translation = Translation(program, machine.code_of(ir), self._guesses)
        if self._file:
            translations.remember(self._file, translation)
            translations.forget(f"{self._file}-setbacks")
        machine.load(translation.code)
        self.variant, family.setbacks = Variant(translation, ir), []
        family.add(self.variant)

    def _build(self, run: Run) -> None:
        variant = self.variant
        assert variant is not None
        if self._fork is not None and not self._fork.has_ended():
            return
        try:
            if variant.function is None and builds.advance(variant.code, variant.ir or "", run.may_compile):
                variant.function, variant.ir = machine.functions[variant.code.name], None
        except NotCompilable as error:
            self.error = error
            self._family.drop(variant)


@contextmanager
def _deep_recursion() -> Iterator[None]:
    """Inlining nests the compiler's own calls. Translations may overlap, so each takes off what it added."""
    sys.setrecursionlimit(sys.getrecursionlimit() + _MORE_FRAMES)
    try:
        yield
    finally:
        if (limit := sys.getrecursionlimit()) > _MORE_FRAMES:
            sys.setrecursionlimit(limit - _MORE_FRAMES)


@contextmanager
def _no_collections() -> Iterator[None]:
    """Translating makes many objects, and each full collection would walk all that a search has stored."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _on_one_stack(function: Callable[..., Any], *args: Any) -> Any:
    """CPython keeps frames in blocks of 16 kB, and maps one afresh whenever a recursion enters it.

    This function's own frame is given a size that needs a block of 2 MB, and leaves half of it for the calls.
    """
    return function(*args)


_on_one_stack.__code__ = _on_one_stack.__code__.replace(co_stacksize=2**17)
