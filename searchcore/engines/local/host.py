"""What the local engines share: checking a call, its budget, its initial states and its best state."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from numbers import Real
from typing import Any, NamedTuple

from searchcore.core.copies import copied, is_unchangeable, measure
from searchcore.core.costs import plain
from searchcore.core.errors import InputError, NotCompilable, ProblemError
from searchcore.core.limits import Limits
from searchcore.core.local import LocalProblem, checked_cost
from searchcore.core.problem import hook
from searchcore.core.result import OnImprove, Result, Status
from searchcore.parts.course import NO_STEPS, Plan
from searchcore.parts.python.local import Walker
from searchcore.parts.python.random import Random, checked_seed
from searchcore.runtime import race
from searchcore.runtime.dispatch import Runner
from searchcore.runtime.incumbent import Incumbent
from searchcore.runtime.loop import Loop
from searchcore.runtime.run import Halted, Run
from searchcore.runtime.workers.cores import sharing
from searchcore.runtime.workers.side_by_side import best_of_many, seed_of

_STEPS_AN_ITEM, _FEWEST_STEPS, _MOST_STEPS = 10_000, 100_000, 10_000_000
"""The default budget."""
_REPLAY_SECONDS = 1
_ENOUGH_TO_TELL = 100
"""A problem that gives no move in this many tries has none."""


class Request(NamedTuple):
    """A call's own arguments. `firsts` holds the first state for each seed, which every start shares."""

    seed: int
    steps: int | None
    seconds: float | None
    target: Any
    best: Incumbent
    firsts: dict[int, tuple[Any, Any, int, bool]]
    threads: int
    """So many searches run side by side, each with a seed of its own and the whole budget."""


def request(
    seed: Any, steps: Any, seconds: Any, target: Any, on_improve: OnImprove | None, threads: Any
) -> Request:
    """The arguments that every local engine takes, checked."""
    if steps is not None and not (_is_real(steps) and 0 < steps < NO_STEPS and steps == int(steps)):
        raise InputError(f"steps must be a whole number, 1 or more, not {steps!r}")
    if seconds is not None and not (_is_real(seconds) and 0 < seconds < inf):
        raise InputError(f"seconds must be a finite number above 0, not {seconds!r}")
    if target is not None and not (_is_real(target) and target == target):
        raise InputError(f"target must be a cost to stop at, not {target!r}")
    target = -inf if target is None else plain(target)
    if type(target) is int and abs(target) < 2**53:
        target = float(target)  # one kernel then serves with and without a target
    steps, seconds = steps and int(steps), seconds and float(seconds)
    return Request(checked_seed(seed), steps, seconds, target, Incumbent(on_improve), {}, threads)


def local_runner(function: Callable[..., None]) -> Runner[Result[Any, Any]]:
    """`runner(problem, backend, limits, observer, request, *args)` runs `function(walker, *args)`."""
    loop = Loop(function, Walker)

    def solve(run: Run, asked: Request, *args: Any) -> Result[Any, Any]:
        if (
            asked.threads != 1
            and (threads := sharing(asked.threads, None, run.backend, run.limits, run.observer)[0]) > 1
        ):

            def one(own: Run, number: int, best: Incumbent) -> Result[Any, Any]:
                seed = seed_of(asked.seed, number)
                return solve(own, asked._replace(seed=seed, best=best, threads=1), *args)

            return best_of_many(run, asked.best, threads, one, lambda result: result.value <= asked.target)
        host = Host(run, asked)
        try:
            counts, has_moved = loop(run, *args, given=(host,))
        except Halted as cause:
            return run.halted(cause)
        except NotCompilable:
            if run.may_compile and host.clock is not None:
                _replay(run, asked, solve, args)
            raise
        if not has_moved and counts[0] >= _ENOUGH_TO_TELL:
            raise ProblemError(f"{type(run.problem).__name__} gave no move in {counts[0]:,} tries")
        value, _, _, solution = host.answer(host.best)
        status = Status.SOLVED if run.stop_reason is None else run.stop_status
        return run.result(status, counts, value, solution=solution)

    return Runner(solve, takes=LocalProblem)


class Host:
    """The Python side of one start of a search, on either back end."""

    clock: float | None = None
    """When `progress` was last asked. A kernel asks as it starts."""
    _rest = 1.0

    def __init__(self, run: Run, asked: Request) -> None:
        self._run, self._asked, self._problem = run, asked, run.problem
        run.best = asked.best
        if asked.seconds and asked.steps is None and asked.target == -inf:
            run.planned = min(asked.seconds, run.seconds_left())
        if asked.seed not in asked.firsts:
            asked.firsts[asked.seed] = self._first()
        self.first, self.first_cost, size, self.is_tangled = asked.firsts[asked.seed]
        timed = asked.seconds is not None
        usual = NO_STEPS if timed else min(max(_STEPS_AN_ITEM * size, _FEWEST_STEPS), _MOST_STEPS)
        self.plan = Plan(asked.seed, asked.steps or usual, timed, asked.target, size)
        self.keep(self.first_cost, (), self.first)

    def initial(self, number: int) -> Any:
        """Each start has a stream of its own, so that both back ends can ask for it."""
        return self._problem.initial(Random(self._asked.seed + (number + 1 << 63)))

    def keep(self, cost: Any, counts: tuple[int, ...], state: Any) -> int:
        """Take a better state, which the search will not change."""
        self.best = state
        self._asked.best.offer(self._run, cost, counts, self.answer, state)
        return 0

    def answer(self, state: Any) -> tuple[Any, None, None, Any]:
        """The caller gets a copy, which it may change."""
        state, decode = copied(state, {id(self._problem): self._problem}), hook(self._problem, "solution")
        return checked_cost(self._problem.cost(state)), None, None, decode(state) if decode else state

    def progress(self) -> float:
        """The share of the seconds that this start has spent. A pause to compile skips no part of it."""
        run, seconds, now = self._run, self._asked.seconds, self._run.seconds()
        searched, self.clock = 0.0 if self.clock is None else now - self.clock, now
        if seconds is None:
            return 0.0
        left = seconds - now - (0 if run.compiles is None else run.compile_seconds)  # as for `Limits`
        self._rest = self._rest * left / (left + searched) if left > 0 else 0.0
        is_late = self._rest < 0.9 and run.compiles is None and left < 2 * race.SWITCH_SECONDS
        if run.backend == "python" and (is_late or left < 0.1 * seconds):
            run.on_look = None  # a kernel would have no time to catch up
        return 1 - self._rest

    def _first(self) -> tuple[Any, Any, int, bool]:
        problem = self._problem
        if not hook(problem, "propose") and not hook(problem, "moves"):
            name = type(problem).__name__
            raise ProblemError(f"{name} has no move; define propose(state, rng) or moves(state)")
        state = self.initial(0)
        if is_unchangeable(state):
            advice = "use a list, or a mutable record of lists and numbers"
            raise ProblemError(f"initial gives {state!r:.80}, which apply cannot change in place; {advice}")
        size, is_tangled = measure(state, problem)
        return state, checked_cost(problem.cost(state)), max(1, size), is_tangled


def _replay(run: Run, asked: Request, solve: Callable[..., Any], args: tuple[Any, ...]) -> None:
    """After a kernel's fault, go the same way in Python for a while, which may raise its own exception."""
    again = Run(run.problem, Limits(seconds=_REPLAY_SECONDS, cancel=run.limits.cancel), None)
    solve(again, asked._replace(best=Incumbent()), *args)


def _is_real(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)
