"""Whole searches on threads of their own, for the engines whose copies differ only in their seeds."""

from __future__ import annotations

import copy
import threading
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import attrs

from searchcore.core.result import Result, Status
from searchcore.runtime.incumbent import Incumbent
from searchcore.runtime.run import Halted, Run

R = TypeVar("R")

_OVER = "another thread has ended the search"
_POLL_SECONDS = 0.005
_GOLDEN = 0x4F1B_BCDC_BFA5_3E0B


def seed_of(seed: int, number: int) -> int:
    """The seed of each copy. The first has the call's own."""
    return (seed + number * _GOLDEN) % 2**63


def best_of_many(
    run: Run,
    best: Incumbent,
    threads: int,
    solve: Callable[[Run, int, Incumbent], Result[Any, Any]],
    is_final: Callable[[Result[Any, Any]], bool],
) -> Result[Any, Any]:
    """The best result of `solve(run, number, incumbent)` on each thread. A final one ends the others."""
    run.best, bests = best, [Incumbent(None, best.maximise) for _ in range(threads)]

    def gather() -> None:
        for each in bests:
            best.prove(each.bound)
            if (held := each.held) is not None:
                best.offer(run, held[0], (run.expanded,), *held[1:])

    results = SideBySide(run, lambda own, number: solve(own, number, bests[number]), is_final, gather)(
        threads
    )
    counts, sign = added([attrs.astuple(each.stats)[:6] for each in results]), -1 if best.maximise else 1
    finals = list(filter(is_final, results))
    ended = bool(finals) or (len(results) == threads and run.stop_reason is None)
    answered = [each for each in finals or results if each.value is not None]
    if not answered:
        return run.result(finals[0].status if finals else run.stop_status, counts)
    chosen = min(answered, key=lambda each: sign * each.value)
    status, answer = (
        Status.SOLVED if ended else run.stop_status,
        (chosen.value, chosen.states, chosen.actions),
    )
    return run.result(
        status, counts, *answer, optimal=chosen.optimal, bound=chosen.bound, solution=chosen.solution
    )


def added(counts: Sequence[Sequence[int]]) -> list[int]:
    return [sum(column) for column in zip(*counts, strict=True)]


class SideBySide(Generic[R]):
    """`SideBySide(run, solve, is_final)(threads)` is what `solve(a copy of run, number)` gave on each.

    The first copy runs in the calling thread, and starts the others at its first look at the limits, when its
    kernel is ready. `run` stands for them all: its limits stop them, and
    it calls `on_look` now and then. An exception in any copy ends them all, and is raised here.
    """

    def __init__(
        self,
        run: Run,
        solve: Callable[[Run, int], R],
        is_final: Callable[[R], bool],
        on_look: Callable[[], None] = lambda: None,
    ) -> None:
        self._run, self._solve, self._is_final, self._on_look = run, solve, is_final, on_look
        self._halt, self._runs = threading.Event(), [copy.copy(run)]
        self._threads: list[threading.Thread] = []
        self._answers: dict[int, R] = {}
        self._errors: list[BaseException] = []

    def __call__(self, count: int) -> list[R]:
        first, self._count = self._runs[0], count
        first.on_look = self._look
        try:
            self._search(0)
            while not self._halt.is_set() and (len(self._runs) < count or self._is_busy()):
                self._look(0)
                self._halt.wait(_POLL_SECONDS)
        finally:
            self._halt.set()
            for thread in self._threads:
                thread.join()
            self._run.compile_seconds, self._run.same_order = first.compile_seconds, first.same_order
        if self._errors:
            raise self._errors[0]
        self._on_look()
        return [self._answers[number] for number in sorted(self._answers)]

    def _is_busy(self) -> bool:
        return any(thread.is_alive() for thread in self._threads)

    def _search(self, number: int) -> None:
        run, own = self._run, self._runs[number]
        try:
            self._answers[number] = answer = self._solve(own, number)
            if self._is_final(answer):
                self._halt.set()
        except Halted as cause:
            own.halted(cause)  # which names the limit
            self._halt.set()
        if own.stop_reason is not None and own.stop_reason not in ("cancelled", _OVER):
            run.stop_reason, run.held = run.stop_reason or own.stop_reason, own.held
            self._halt.set()
        elif number == 0 and run.interrupted():
            self._halt.set()

    def _help(self, number: int) -> None:
        try:
            self._search(number)
        except BaseException as error:
            self._errors.append(error)
            self._halt.set()

    def _look(self, _: int) -> None:
        run, first = self._run, self._runs[0]
        run.compile_seconds = first.compile_seconds
        self._on_look()
        if run.stopped(sum(own.expanded for own in self._runs)):
            self._halt.set()
        if self._halt.is_set():
            first.stop_reason = _OVER
        while len(self._runs) < self._count and not self._halt.is_set():
            own = copy.copy(run)
            own.limits, own.unlimited = attrs.evolve(run.limits, cancel=self._halt), False
            own.on_look, own.best, own.due, own.expanded = None, None, 0, 0
            own.may_compile, own.compiles = True, None if run.compiles is None else {}
            self._runs.append(own)
            thread = threading.Thread(target=self._help, args=(len(self._runs) - 1,), name="searchcore")
            thread.start()
            self._threads.append(thread)
