"""The best answer of a call so far. It outlives every start of a kernel, and a change of back end."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING, Any

from searchcore.core.costs import ROUNDING
from searchcore.core.errors import InputError, NotCompilable
from searchcore.core.result import Improvement, OnImprove, Result

if TYPE_CHECKING:
    from searchcore.runtime.run import Run

Answer = Sequence[Any]
"""`(value, states, actions)`, as a `Route` is; or `(value, None, None, solution)` where there is no path."""

_RECENT = 1000
"""A result for `on_improve` has only this many of the latest improvements, so that each costs the same."""


class Spectator:
    """An `on_improve` that costs a search nothing: another thread looks at its `incumbent` now and then.

    It is called, and keeps the `latest` result, only where a puzzle has wrapped it in a function of its own.
    """

    incumbent: Incumbent | None = None
    run: Run | None = None
    """The run that last handed an answer to the incumbent."""
    latest: Result[Any, Any] | None = None

    def __call__(self, result: Result[Any, Any]) -> None:
        self.latest = result

    def standing(self) -> tuple[Any, Any]:
        """The best value and the bound. Either may be `None`."""
        if (best := self.incumbent) is not None:
            return best.value, best.bound_beside(best.value)
        return (self.latest.value, self.latest.bound) if self.latest else (None, None)

    def result(self) -> Result[Any, Any] | None:
        """The best answer that the search has handed over, if any."""
        best, run = self.incumbent, self.run
        if best is None or run is None or (held := best.held) is None:
            return self.latest
        bound = best.bound_beside(held[0])
        return run.interim((run.expanded,), held[1](held[2]), bound, ((run.seconds(), held[0], bound),))


class Incumbent:
    """An engine makes one for a call, and its `solve` sets `run.best` to it. `Run.result` does the rest.

    A search that starts again finds its improvements again. Only one that beats `value` counts, so none is
    reported twice. `bound` is the tightest that any start has proved.
    """

    value: Any = None
    bound: Any = None
    on_improve: OnImprove | None = None
    spectator: Spectator | None = None
    is_cancelled = False
    """Setting it stops the search, as `Limits.cancel` would."""
    held: tuple[Any, Callable[[Any], Answer], Any] | None = None
    """`(value, decode, snapshot)` of the best answer that was handed over, which is `decode(snapshot)`."""

    def __init__(self, on_improve: OnImprove | None = None, maximise: bool = False) -> None:
        self.maximise = maximise
        self.history: list[Improvement] = []
        if on_improve is None:
            return
        if isinstance(on_improve, Spectator):
            on_improve.incumbent, self.spectator = self, on_improve
        elif callable(on_improve):
            self.on_improve = on_improve
        else:
            raise InputError(f"on_improve must be a function that takes a Result, not {on_improve!r:.80}")

    def beats(self, value: Any, other: Any) -> bool:
        """Whether a value is better than another, if there is one, by more than rounding explains."""
        if other is None:
            return True
        gain = value - other if self.maximise else other - value
        return bool(gain > abs(value) * ROUNDING if isinstance(gain, float) else gain > 0)

    def prove(self, bound: Any) -> None:
        """Note that no answer is better than `bound`. `None` and infinities prove nothing."""
        if bound is None or abs(bound) == inf:
            return
        if self.bound is None or (bound < self.bound if self.maximise else bound > self.bound):
            self.bound = bound

    def bound_beside(self, value: Any) -> Any:
        """The bound, which a search proves only of the answers that would beat its best."""
        if self.bound is None or value is None:
            return self.bound
        return max(self.bound, value) if self.maximise else min(self.bound, value)

    def lacks(self, value: Any) -> bool:
        """Whether an answer of this value is the best so far, and has not been handed over."""
        if self.held is not None and not self.beats(value, self.held[0]):
            return False
        return self.value is None or not self.beats(self.value, value)

    def note(self, run: Run, value: Any) -> bool:
        """Record an improvement, if it is one, without its answer. That will not do for `on_improve`."""
        if is_news := self.beats(value, self.value):
            self.value, bound = value, None if self.bound is None else self.bound_beside(value)
            self.history.append((run.seconds(), value, bound))
        return is_news

    def jot(self, run: Run, value: Any) -> bool:
        """`note` for a search in Python that is only beginning, if nothing could yet want the answer."""
        if run.expanded or self.held or self.on_improve or self.spectator or type(value) is not int:
            return False
        self.value = value
        self.history.append((perf_counter() - run.started - run.compile_seconds, value, self.bound))
        return True

    def offer(
        self, run: Run, value: Any, counts: Sequence[int], decode: Callable[[Any], Answer], snapshot: Any
    ) -> None:
        """Record an improvement, if it is one, and report it. `decode` is called only when it has to be."""
        is_news = self.on_improve is None and self.note(run, value)  # which spares a small search `lacks`
        if not is_news and not self.lacks(value):
            return
        if self.on_improve is None:
            self.held = value, decode, snapshot
            if self.spectator is not None:
                self.spectator.run = run
        elif self.beats((answer := decode(snapshot))[0], self.value):
            self.held = answer[0], tuple, answer
            self._report(run, counts, answer)

    def _report(self, run: Run, counts: Sequence[int], answer: Answer) -> None:
        self.note(run, answer[0])
        if self.on_improve is not None:
            self.on_improve(run.interim(counts, answer, self.history[-1][2], tuple(self.history[-_RECENT:])))

    def settle(self, run: Run, counts: Sequence[int], own: Answer, optimal: bool) -> Answer:
        """The final answer, which ends `history`: the search's `own`, or an earlier start's better one."""
        if self.held is not None and not optimal and self.beats(self.held[0], own[0]):
            with suppress(NotCompilable):  # a kernel's answer that Python does not confirm
                earlier = self.held[1](self.held[2])
                own = earlier if self.beats(earlier[0], own[0]) else own
        value, history = own[0], self.history
        if value is not None and self.beats(value, self.value):
            self.held = value, tuple, own
            self._report(run, counts, own)
        elif history and history[-1][1] != value:  # by rounding, or since an answer was never handed over
            while history and (value is None or not self.beats(value, history[-1][1])):
                seconds, _, bound = history.pop()
            if value is not None:
                history.append((seconds, value, bound))
            self.value = value
        return own
