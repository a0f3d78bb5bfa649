"""Calls to a problem's methods, watched for exceptions, changes in place and changing answers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from numbers import Complex, Number, Real
from typing import Any, NamedTuple

from searchcore.core.costs import plain
from searchcore.core.problem import Problem
from searchcore.lab.check.snapshot import is_plain, snapshot
from searchcore.lab.text import brief
from searchcore.puzzles.registry import describe

MOST_STEPS = 20_000
"""No more than this many are taken from one call, which may be endless."""


class Step(NamedTuple):
    action: Any
    state: Any
    weight: Any


class Mistake(Exception):
    """A call gave no usable answer. The arguments are a finding's kind and message."""


def same(a: Any, b: Any) -> bool:
    """Equality that also holds between two copies of an array, or of an object with no `__eq__`."""
    with suppress(ValueError, TypeError):
        if a == b:
            return True
    return snapshot(a) == snapshot(b)


def is_number(value: Any) -> bool:
    real = isinstance(value, Real) or (isinstance(value, Number) and not isinstance(value, Complex))
    return real and bool(value == value)


def checked_number(answer: Any, method: str, *args: Any) -> Any:
    if not is_number(answer := plain(answer)):
        raise Mistake("error", f"{_label(method, args)} gives {brief(answer)}, which is no number")
    return answer


class Calls:
    """Each call is made twice. `note` hears of mistakes that still leave an answer."""

    yields = "(action, state, weight) steps"

    def __init__(self, problem: Problem[Any, Any], note: Callable[[str, str], None]) -> None:
        self._problem = problem
        self._note = note

    def value(self, method: str, *state: Any) -> Any:
        return self._twice(method, state, lambda answer: answer)[0]

    def number(self, method: str, state: Any) -> Any:
        return checked_number(self.value(method, state), method, state)

    def states(self, method: str) -> list[Any]:
        first, second = self._twice(method, (), lambda answer: list(islice(answer, MOST_STEPS)))
        self._compare_copies(first, second)
        return first  # type: ignore[no-any-return]

    def steps(self, method: str, state: Any) -> list[Step]:
        first, second = self._twice(method, (state,), self._read_steps)
        self._compare_copies((step.state for step in first), (step.state for step in second))
        return first  # type: ignore[no-any-return]

    def _twice(self, method: str, args: tuple[Any, ...], read: Callable[[Any], Any]) -> tuple[Any, Any]:
        before = None if is_plain(args) else (snapshot(args), _label(method, args))
        answers = []
        for _ in range(2):
            try:
                answers.append(read(getattr(self._problem, method)(*args)))
            except Mistake as mistake:
                kind, message = mistake.args
                raise Mistake(kind, f"{before[1] if before else _label(method, args)} {message}") from None
            except Exception as error:
                name = "initial" if method == "initial_states" else method
                raise Mistake("error", f"{_label(name, args)} raises {describe(error)}") from None
            if before and snapshot(args) != before[0]:
                raise Mistake("mutated", f"{before[1]} changes the state in place, to {brief(args[0])}")
        first, second = answers
        if not same(first, second):
            self._note("impure", f"{_label(method, args)} gives {_show(first)}, and then {_show(second)}")
        return first, second

    def _step(self, item: Any) -> Step:
        if not isinstance(item, tuple | list) or len(item) != 3:
            raise Mistake("bad-step", f"yields {brief(item)}, which is not (action, state, weight)")
        if not is_number(weight := plain(item[2])):
            raise Mistake("bad-step", f"yields the weight {brief(weight)}, which is no number")
        return Step(item[0], item[1], weight)

    def _read_steps(self, answer: Any) -> list[Step]:
        if not isinstance(answer, Iterable):
            raise Mistake("bad-step", f"gives {brief(answer)}; it must yield {self.yields}")
        steps, as_yielded = [], []
        for step in map(self._step, islice(answer, MOST_STEPS)):
            steps.append(step)
            if not is_plain(step.state):
                as_yielded.append((step.state, snapshot(step.state)))
        if any(snapshot(state) != then for state, then in as_yielded):
            raise Mistake("mutated", "changes a state after yielding it; yield a new one each time")
        return steps

    def _compare_copies(self, first: Iterable[Any], second: Iterable[Any]) -> None:
        """Two calls built each state twice, and an engine must know the copies for one state."""
        for a, b in zip(first, second, strict=False):
            if is_plain(a):
                continue
            try:
                hashes = hash(a), hash(b)
            except TypeError:
                continue
            if a != b and snapshot(a) == snapshot(b):
                fix = "define __eq__ and __hash__, or use a frozen class"
                self._note("hash-equality", f"two copies of {brief(a)} are not equal; {fix}")
            elif a == b and hashes[0] != hashes[1]:
                self._note("hash-equality", f"two copies of {brief(a)} are equal but hash differently")


def _label(method: str, args: tuple[Any, ...]) -> str:
    return f"{method}({', '.join(map(brief, args))})"


def _show(answer: Any) -> str:
    steps = isinstance(answer, list) and answer and isinstance(answer[0], Step)
    return brief([tuple(step) for step in answer] if steps else answer)
