"""Running a call: the one place that chooses between the Python and the native back end."""

from __future__ import annotations

import copy
from collections.abc import Callable, Generator, Iterator
from time import perf_counter
from typing import Any, Generic, TypeVar

from searchcore.core.errors import InputError, NotCompilable, ProblemError, SearchStopped, UnhashableState
from searchcore.core.limits import Limits
from searchcore.core.problem import Problem
from searchcore.core.result import Observer, Result
from searchcore.runtime import catalog, race, ties
from searchcore.runtime.race import Answered, Compiling, History, Race, has_time_to_switch, on_trial
from searchcore.runtime.run import FEW_NODES, Halted, NotLoaded, Run, TooSoon
from searchcore.runtime.trial import GivenUp, Trial

R = TypeVar("R")
Items = Generator[Any, None, bool]

_QUICK_SECONDS = 0.002
"""If a loaded kernel has cost a search more than this for nothing, "auto" gives Python that long first."""

_FORGIVING = 8
"""That cost is measured afresh once Python has searched for this many times as long."""

_SAMPLES = 8

SWITCH_NOW = 1 << 62
"""What a search that measures its own work gives `run.on_look`, as its nodes, once it should go native."""


class _Overdue(str):
    """ "auto", for a search that has no need to try Python first."""


def begin(
    problem: Any, backend: str, limits: Limits | None, observer: Observer | None, takes: type = Problem
) -> tuple[Run, str]:
    """A checked call's run, and the back end that it may have: "auto", "python" or "native"."""
    if backend not in ("auto", "python", "native"):
        raise InputError(f'backend must be "auto", "python" or "native", not {backend!r}')
    if takes not in type(problem).__mro__:
        raise _wrong_kind(problem, takes)
    run = Run(problem, limits, observer)
    if observer is not None and backend != "python":
        run.reason, backend = "an observer selects the Python back end", "python"
    return run, backend


def _wrong_kind(problem: Any, takes: type) -> ProblemError:
    message = f"expected an instance of a searchcore.{takes.__name__} subclass, got {problem!r:.80}"
    if not isinstance(problem, type) and (kind := catalog.kind_of(problem)):
        message += f", which is a {kind.__name__}: use {', '.join(catalog.applicable(problem))}"
    return ProblemError(message)


def stream(
    run: Run, backend: str, in_python: Callable[[bool], Items], natively: Callable[[], Items], tied: bool
) -> Iterator[Any]:
    """The items of a search that changes back end where it stands, rather than starting again.

    Each side returns True to leave the rest to the other, which `in_python(may_leave)` does only if it may.
    If the order of the items is `tied`, it must leave when `ties.runs_out`. The clock stands still between
    items.
    """

    def items() -> Iterator[Any]:
        if tied and backend == "auto":
            ties.Allowance().begin(run)
        if backend != "native" and not (yield from in_python(backend == "auto")):
            return
        compiling = Compiling(run, 0) if backend == "auto" else None
        while True:
            run.backend, run.due, run.on_look = "native", 0, None
            try:
                if not (yield from natively()):
                    return
            except NotLoaded as pending:
                assert compiling is not None
                compiling.job, run.backend = pending.args[0], "python"
                run.is_kernel_ready = (lambda: False) if type(pending) is TooSoon else compiling.is_done
                if (yield from _meanwhile(compiling, tied and run.may_differ, in_python(True))):
                    continue
                return
            except Halted as cause:
                raise SearchStopped(run.halted(cause)) from None
            except NotCompilable as error:
                if backend == "native":
                    raise
                run.reason = str(error)
            break
        run.backend = "python"
        yield from in_python(False)

    run.started = perf_counter()
    try:
        for item in items():
            paused = perf_counter()
            yield item
            run.started += perf_counter() - paused
    except TypeError as error:
        _raise_if_unhashable(error)
        raise


def _meanwhile(compiling: Compiling, must_wait: bool, in_python: Items) -> Items:
    """Python's items until it leaves. If it `must_wait`, it goes on only once its order is known to do."""
    kill = leaves = False
    try:
        leaves = (must_wait and compiling.wait(compiling.is_in_order)) or (yield from in_python)
    except KeyboardInterrupt:
        kill = True
        raise
    finally:
        if not leaves:
            compiling.abandon(kill)
    return leaves


def as_one_of_many(call: Callable[[Any], Result[Any, Any]], elapsed: float) -> Result[Any, Any]:
    """`call(backend)` for a piece of a search under "auto", which goes native by the age of the whole."""
    return call(_Overdue("auto") if elapsed > race.SWITCH_SECONDS else "auto")


class Runner(Generic[R]):
    """Checks a call, chooses its back end, and gives `solve(run, *args)`, where `run.backend` is the choice.

    "auto" goes native by the clock, or `by_work` when the search calls `run.on_look(SWITCH_NOW)`. An engine
    is `tied` if some of its kernels break ties otherwise than Python: see `runtime.ties`. One whose answer is
    no `Result` is `raising`: a stop is a `SearchStopped`.
    """

    def __init__(
        self,
        solve: Callable[..., R],
        by_work: bool = False,
        raising: bool = False,
        takes: type = Problem,
        tied: bool = False,
    ) -> None:
        self._solve, self._raising, self._takes = solve, raising, takes
        self._by_work, self._tied = by_work, tied
        self._histories: dict[type, History] = {}

    def __call__(
        self, problem: Any, backend: str, limits: Limits | None, observer: Observer | None, *args: Any
    ) -> R:
        run, backend = begin(problem, backend, limits, observer, self._takes)
        if backend == "native":
            history = self._history(problem)
            answer = self._native(run, args)
            history.head_start, history.is_in_order = run.converting_seconds, bool(run.same_order)
            if (self._by_work or self._tied) and not history.shapes:
                history.shapes.add(_shape(problem))
            return answer
        run.holds = []
        try:
            if backend == "python":
                return self._solve(run, *args)
            history = self._history(problem)
            if history.shapes and _shape(problem) in history.shapes:
                return self._at_once(run, args, history)
            if not self._tied:
                return self._timed(run, args, history, type(backend) is _Overdue)
            history.allowance.begin(run)
            answer = self._timed(run, args, history, False)
            if history.allowance.is_used_up(run, answer):
                history.shapes.add(_shape(problem))
            return answer
        except TypeError as error:
            _raise_if_unhashable(error)
            raise
        finally:
            for hold in run.holds:
                hold.release()

    def _history(self, problem: Any) -> History:
        return self._histories.get(type(problem)) or self._histories.setdefault(type(problem), History())

    def _native(self, run: Run, args: tuple[Any, ...]) -> R:
        run.backend = "native"
        try:
            return self._solve(run, *args)
        except Halted as cause:
            if self._raising:
                raise SearchStopped(run.halted(cause)) from None
            return run.halted(cause)  # type: ignore[return-value]

    def _at_once(self, run: Run, args: tuple[Any, ...], history: History) -> R:
        """The kernel's answer counts. But where Python's is the same, a slow start may be worth avoiding."""
        if self._tied and history.is_in_order and (history.head_start or 0) > _QUICK_SECONDS:
            return self._timed(run, args, history, False)
        if answered := self._loaded(run, args, history):
            return answered[0]
        answer = self._solve(run, *args) if run.reason else self._auto(run, args, history, None, True)
        if run.reason and self._tied:  # or every short search would have to find that out again
            history.shapes.discard(_shape(run.problem))
        return answer

    def _timed(self, run: Run, args: tuple[Any, ...], history: History, overdue: bool) -> R:
        """Try a loaded kernel first, unless that has been seen to cost more than a short search."""
        head_start = None if self._by_work else history.head_start
        if head_start is not None and head_start <= _QUICK_SECONDS:
            if answered := self._loaded(run, args, history):
                return answered[0]
            head_start = None
        return self._auto(run, args, history, head_start, overdue)

    def _loaded(self, run: Run, args: tuple[Any, ...], history: History) -> tuple[R] | None:
        """The answer of a kernel that is loaded. Failing that, the run is as it was."""
        due, started, run.may_compile = run.due, perf_counter(), False
        trial = Trial(run, history.pace, race.SWITCH_SECONDS, self._tied)
        try:
            answer = on_trial(run, lambda run: self._native(run, args), trial)
        except NotLoaded:
            history.head_start = max(2 * _QUICK_SECONDS, 4 * (perf_counter() - started))
        except (NotCompilable, GivenUp) as error:
            run.reason, history.head_start = str(error), None
        else:
            history.head_start = _head_start(run, answer, history, perf_counter() - started)
            history.is_in_order = bool(run.same_order)
            return (answer,)
        run.backend, run.due, run.expanded, run.may_compile = "python", due, 0, True
        run.stop_reason = run.held = None
        return None

    def _auto(
        self, run: Run, args: tuple[Any, ...], history: History, head_start: float | None, overdue: bool
    ) -> R:
        """Search in Python. After the `head_start` try a loaded kernel, and when it is due begin a `Race`."""
        contest = None

        def look(expanded: int) -> None:
            nonlocal contest, head_start
            due = ties.runs_out(run, expanded)
            if contest is not None:
                return contest.look(expanded)
            seconds = run.seconds()
            if head_start is not None and seconds >= head_start:
                head_start = None
                if answered := self._loaded(copy.copy(run), args, history):
                    raise Answered(answered[0])
            many = history.spent >= history.many and expanded >= FEW_NODES
            if self._by_work:
                due = expanded >= SWITCH_NOW
            elif not due:
                due = seconds + run.planned >= max(race.SWITCH_SECONDS, head_start or 0)
            if (due or many or overdue) and has_time_to_switch(run):
                if self._by_work and self._raising:
                    return self._hand_over(run, args, history)
                contest = self._race(run, args, history, many and not due)
                contest.look(expanded)
            return None

        run.on_look = look
        kill = False
        try:
            if overdue and (self._by_work or self._tied):
                look(0)
            answer = self._solve(run, *args)
            if contest is not None:
                contest.settle(answer)
        except Answered as answered:
            return answered.args[0]  # type: ignore[no-any-return]
        except KeyboardInterrupt:
            kill = True
            raise
        finally:
            run.on_look = None
            if contest is not None:
                contest.close(kill)
        if head_start is not None and contest is None:
            history.head_start = head_start - run.seconds() / _FORGIVING
        if contest is None and isinstance(answer, Result) and (stats := answer.stats).expanded >= FEW_NODES:
            history.spent += 0 if self._by_work else stats.seconds / race.SWITCH_SECONDS
            if len(history.samples) < _SAMPLES and (shape := _shape(run.problem)) not in history.samples:
                history.samples[shape] = _first_state(run.problem) if shape else None
        return answer

    def _hand_over(self, run: Run, args: tuple[Any, ...], history: History) -> None:
        """With no `Result` to judge, Python's answer could not be used, so there is no race: wait."""
        if run.reason is None:
            history.shapes.add(_shape(run.problem))
            native = copy.copy(run)
            native.due, native.on_look = 0, None
            try:
                raise Answered(self._native(native, args))
            except NotCompilable as error:
                run.reason, run.compile_seconds = str(error), native.compile_seconds

    def _race(self, run: Run, args: tuple[Any, ...], history: History, many: bool) -> Race:
        contest = Race(run, lambda run: self._native(run, args), history, self._tied)
        if many:
            run.other_starts = [start for start in history.samples.values() if start is not None]
        history.spent, history.many, history.head_start = 0, history.many * (1 + many), None
        if self._by_work:
            history.shapes.add(_shape(run.problem))
        return contest


def _head_start(run: Run, answer: Any, history: History, seconds: float) -> float:
    """What a native search has shown to be its cost at any size: converting data, or filling caches."""
    measured = seconds > _QUICK_SECONDS and history.pace.seconds and isinstance(answer, Result)
    if measured and seconds > 2 * history.pace.seconds * answer.stats.expanded:
        return seconds
    return run.converting_seconds


def _shape(problem: Any) -> Any:
    """The lengths in the first start state, which a kernel has compiled in. A model or a graph has none."""
    if hasattr(problem, "_search_tree") or hasattr(problem, "_numbered"):
        return None
    return _lengths(_first_state(problem))


def _first_state(problem: Any) -> Any:
    """None for a kind of problem that has no `initial_states`."""
    return next(iter(getattr(problem, "initial_states", tuple)()), None)


def _lengths(state: Any) -> Any:
    if not isinstance(state, tuple | str | bytes):
        return None
    if not isinstance(state, tuple):
        return len(state)
    return len(state), *map(_lengths, state if len(state) <= 4 else state[:1])


def _raise_if_unhashable(error: TypeError) -> None:
    """Say what to do if a part's table refused a state. An error in the user's own method stays as it is."""
    frames, link = [], error.__traceback__
    while link is not None:
        frames += [link.tb_frame] * (link.tb_frame.f_code.co_name != "__hash__")
        link = link.tb_next
    if (
        type(error) is TypeError
        and "unhashable" in str(error)
        and frames[-1].f_globals.get("__name__", "").startswith("searchcore.")
    ):
        advice = "use a tuple for a list, a frozenset for a set, and frozen classes"
        raise UnhashableState(f"a state must be hashable, but one is not ({error}); {advice}") from error
