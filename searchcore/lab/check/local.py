"""Finding the mistakes in a `LocalProblem`, by watching its methods along some short random walks."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count, islice
from math import inf
from typing import Any

import attrs

from searchcore.core.copies import copied, is_unchangeable
from searchcore.core.limits import Limits
from searchcore.core.problem import hook
from searchcore.lab.check.calls import MOST_STEPS, Mistake, checked_number, same
from searchcore.lab.check.inspection import Inspection
from searchcore.lab.check.report import Coverage
from searchcore.lab.contender import Contender
from searchcore.lab.text import brief, number, plural
from searchcore.parts.python.random import Random
from searchcore.puzzles.job import taken_by
from searchcore.puzzles.registry import describe

_MOVES_A_STATE, _FIRST_WALK = 4, 8
_ENGINE_STEPS_A_STATE = 5
_TOLERANCE = 1e-9


class _Walked(Coverage):
    def __str__(self) -> str:
        return f"random walks: {plural(self.states, 'state')}, {plural(self.steps, 'move')}"


def inspect_walks(problem: Any, engine: Contender, max_states: int, seconds: float) -> Inspection:
    """The back ends are to be compared under a budget of steps, where one seed must give one answer."""
    walks = _Walks(problem, engine, max_states, seconds)
    try:
        walks.go()
    except Mistake as mistake:
        walks.note(*mistake.args)
    walks.conclude()
    budget = taken_by(engine.function, {"steps": max_states * _ENGINE_STEPS_A_STATE, "seconds": None})
    walks.engine = attrs.evolve(engine, arguments={**engine.arguments, **budget})
    walks.limits = Limits(seconds=seconds)
    return walks


class _Walks(Inspection):
    """Each walk is twice as long as the last, and every other one goes downhill, as the engines do."""

    def __init__(self, problem: Any, engine: Contender, max_states: int, seconds: float) -> None:
        super().__init__(problem, engine, max_states, seconds)
        self.states = self.steps = 0
        self._has_changed = False
        self._rng, self._state = Random(0), None
        self._path: list[Any] = []

    def _example(self, at: int | None) -> tuple[Any, tuple[Any, ...]]:
        return self._state, tuple(self._path)

    def _coverage(self) -> Coverage:
        return _Walked(self.states, self.steps, 0, False)

    def go(self) -> None:
        if not hook(self.problem, "propose") and not hook(self.problem, "moves"):
            raise Mistake("moves", "there is no move; define propose(state, rng) or moves(state)")
        for walk in count():
            self._start(walk)
            for _ in range(min(_FIRST_WALK << walk // 2, self.max_states - self.states)):
                if not self.is_late():
                    self._step(downhill=walk % 2 == 1)
            if self.states >= self.max_states or self.is_late():
                break
        self._state, self._path = None, []
        if self.states and not self.steps:
            self.note("moves", f"none of {plural(self.states, 'state')} gave a move")
        elif self.steps and not self._has_changed:
            self.note("apply", "apply never changes the state; it must change it in place")

    def _start(self, seed: int) -> None:
        self._state, self._path = None, []
        state, again = (self._copy(self._call("initial", Random(seed))) for _ in range(2))
        if is_unchangeable(state):
            raise Mistake("apply", f"initial gives {brief(state)}, which cannot change in place; use a list")
        if not same(state, again):
            self.note("impure", "initial gives two states for one seed; take all chance from rng")
        self._state = state

    def _step(self, downhill: bool) -> None:
        self.states += 1
        cost = self._number("cost")
        tried = [(*self._try(move, cost), move) for move in self._some_moves()]
        if tried:
            after, state, move = min(tried, key=lambda each: each[0]) if downhill else tried[0]
            if after <= cost or not downhill:
                self._state = state
                self._path.append(move)

    def _some_moves(self) -> list[Any]:
        moves = []
        if hook(self.problem, "moves"):
            every = self._read("moves", lambda method, state: list(islice(method(state), MOST_STEPS)))
            moves += self._rng.sample(every, min(len(every), _MOVES_A_STATE))
        if hook(self.problem, "propose"):

            def proposals(method: Any, state: Any) -> list[Any]:
                rng = Random(self.states)
                return [method(state, rng) for _ in range(_MOVES_A_STATE)]

            moves += self._read("propose", proposals)
        self._rng.shuffle(moves)
        return [move for move in moves if move is not None]

    def _try(self, move: Any, cost: Any) -> tuple[Any, Any]:
        """The cost and the state after a move, which is made on a copy."""
        self.steps += 1
        (state, own), twin = self._copy((self._state, move)), self._copy((self._state, move))
        given = self._call("apply", state, own)
        self._call("apply", *twin)
        if not same(state, twin[0]):
            self.note("impure", f"apply gives two results for the move {brief(move)}")
        if not same(state, self._state):
            self._has_changed = True
        elif type(given) is type(state) and not same(given, state):
            raise Mistake("apply", "apply returns a new state; it must change the one that it is given")
        after = checked_number(self._call("cost", state), "cost", state)
        is_testable = hook(self.problem, "delta") and cost != inf
        if is_testable and not _agree(delta := self._number("delta", move), cost, after):
            truth = f"cost goes from {number(cost)} to {number(after)}, a change of {number(after - cost)}"
            where = f"the move {brief(move)} from {brief(self._state)}"
            self.note("delta", f"delta gives {number(delta)} for {where}, but {truth}")
        return after, state

    def _number(self, name: str, *args: Any) -> Any:
        answer = self._read(name, lambda method, state: method(state, *args))
        return checked_number(answer, name, self._state, *args)

    def _read(self, name: str, use: Callable[[Any, Any], Any]) -> Any:
        """What a method that must leave the state alone gives, twice over."""
        state = self._copy(self._state)
        answers = []
        for _ in range(2):
            try:
                answers.append(use(getattr(self.problem, name), state))
            except Exception as error:
                raise Mistake("error", f"{name} of {brief(self._state)} raises {describe(error)}") from None
            if not same(state, self._state):
                raise Mistake("mutated", f"{name} changes {brief(self._state)} to {brief(state)}")
        if not same(*answers):
            advice = "; take all chance from rng" * (name == "propose")
            self.note("impure", f"{name} gives {brief(answers[0])}, and then {brief(answers[1])}{advice}")
        return answers[0]

    def _call(self, name: str, *args: Any) -> Any:
        try:
            return getattr(self.problem, name)(*args)
        except Exception as error:
            shown = "rng" if name == "initial" else ", ".join(map(brief, args))
            raise Mistake("error", f"{name}({shown}) raises {describe(error)}") from None

    def _copy(self, value: Any) -> Any:
        return copied(value, {id(self.problem): self.problem})


def _agree(delta: Any, before: Any, after: Any) -> bool:
    """Floats may differ by a little of the costs, whatever their scale."""
    if before + delta == after:
        return True
    inexact = any(isinstance(each, float) for each in (delta, before, after)) and abs(after) != inf
    return inexact and bool(abs(before + delta - after) <= _TOLERANCE * max(abs(before), abs(after)))
