"""Finding the mistakes in a `Game`, on a bounded part of its graph of positions."""

from __future__ import annotations

import graphlib
from collections.abc import Hashable
from math import inf
from random import Random
from typing import Any

import attrs

from searchcore.core.costs import plain
from searchcore.core.game import mistake
from searchcore.core.problem import hook
from searchcore.lab.check import rules
from searchcore.lab.check.calls import Calls, Mistake, Step
from searchcore.lab.check.inspection import Inspection
from searchcore.lab.check.report import Coverage
from searchcore.lab.check.space import Space
from searchcore.lab.contender import Contender
from searchcore.lab.text import brief, differ, exceeds, number, plural

_LINES = 12
"""Random lines are played to their end, since only near an end can a position's true score be worked out."""

_ENGINE_DEPTH, _ENGINE_SIMULATIONS = 4, 200
_KIND_OF = {"outcome": "score", "evaluate": "score", "bounds": "bounds", "player": "player"}


class _Played(Coverage):
    def __str__(self) -> str:
        sizes = plural(self.states, "position"), plural(self.steps, "move"), plural(self.goals, "ending")
        return f"{'the whole' if self.complete else 'part of the'} game: {', '.join(sizes)}"


def inspect_game(game: Any, engine: Contender, max_states: int, seconds: float) -> Inspection:
    space = _Positions(game, engine, max_states, seconds)
    space.explore()
    space.next_stage()
    if "mutated" not in space.findings:
        rules.hashes(space)
        rules.steadiness(space)
        space.ask_hooks()
        floors, ceilings = _scores(space, -inf), _scores(space, inf)
        _bounds(space, floors, ceilings)
        _keys(space, floors, ceilings)
        _repetition(space)
    space.conclude("game")
    if not space.where(lambda node: node.goal):
        space.notes.append("No game came to its end, so no true score was known; try a smaller instance too.")
    space.engine = _shortened(engine, space.is_complete())
    return space


class _GameCalls(Calls):
    """A game as a `Space` sees it: a position with an outcome is a goal, and every move weighs 1."""

    yields = "(move, next state) pairs"

    def states(self, method: str) -> list[Any]:
        return [self.value("initial")]

    def value(self, method: str, *state: Any) -> Any:
        if method == "is_goal":
            return super().value("outcome", *state) is not None
        answer = super().value(method, *state)
        if method in _KIND_OF and (wrong := mistake(self._problem, state[0], method)):
            raise Mistake(_KIND_OF[method], wrong)
        return answer

    def _step(self, item: Any) -> Step:
        if not isinstance(item, tuple | list) or len(item) != 2:
            raise Mistake("bad-step", f"yields {brief(item)}, which is not (move, next state)")
        return Step(item[0], item[1], 1)

    def _read_steps(self, answer: Any) -> list[Step]:
        if not (steps := super()._read_steps(answer)):
            raise Mistake("no-moves", "has no moves, but outcome gives None; give a score, or a pass")
        return steps


class _Positions(Space):
    """`answers[hook][at]` is what a hook said of a position, where it gave a sound answer."""

    def __init__(self, game: Any, engine: Contender, max_states: int, seconds: float) -> None:
        super().__init__(game, engine, max_states, seconds)
        self.calls = _GameCalls(game, self.note)
        self.answers: dict[str, dict[int, Any]] = {name: {} for name in (*_KIND_OF, "key")}

    def explore(self) -> None:
        """A third of the positions are those nearest the start. The rest lie about the ends of the lines."""
        with self.looking_at(None):
            self._add(self.calls.value("initial"), None, None)
        max_states, rng = self.max_states, Random(0)
        self._sweep(max_states // 3)
        for left in range(_LINES * bool(self.nodes), 0, -1):
            line, limit = {0: None}, self.visited + (max_states - self.visited) // left
            while self._has_room(max_states) and (edges := self._visit(next(reversed(line))).edges):
                if not (onward := [edge.target for edge in edges if edge.target not in line]):
                    break
                line[rng.choice(onward)] = None
            for at in reversed(line):
                self._dive([at], limit, propagating=False)
        self._sweep(max_states)

    def _coverage(self) -> Coverage:
        return _Played(*attrs.astuple(super()._coverage()))

    def ask_hooks(self) -> None:
        names = [name for name in ("player", "evaluate", "bounds", "key") if hook(self.problem, name)]
        expanded_first = sorted(range(len(self.nodes)), key=lambda at: not self.nodes[at].visited)
        for at in self.in_time(expanded_first):
            node = self.nodes[at]
            for name in ["outcome"] if node.goal else names:
                with self.looking_at(at):
                    answer = plain(self.calls.value(name, node.state))
                    if name == "key" and not _is_hashable(answer):
                        raise Mistake("unhashable", f"key({self.show(at)}) is {brief(answer)}; use a tuple")
                    self.answers[name][at] = answer

    def name(self, at: int) -> Hashable:
        """What the engines know the position by."""
        keys = self.answers["key"]
        return ("key", keys[at]) if at in keys else at

    def choose(self, at: int) -> Any:
        """`max` or `min`, for a position whose player and moves are known; and else `None`."""
        player = self.answers["player"].get(at)
        return None if player is None or not self.nodes[at].edges else min if player else max


def _scores(space: _Positions, unknown: float) -> list[Any]:
    """The true score of each position, if all that were not explored scored `unknown`.

    It is value iteration from 0, which is what a position keeps if play can only go round.
    """
    outcomes, everywhere = space.answers["outcome"], range(len(space.nodes))
    scores = [outcomes.get(at, 0 if space.choose(at) else unknown) for at in everywhere]
    parents: list[list[int]] = [[] for _ in everywhere]
    for at, edge in space.edges():
        parents[edge.target].append(at)
    pending = dict.fromkeys(everywhere)
    while pending:
        at = pending.popitem()[0]
        if choose := space.choose(at):
            score = choose(scores[edge.target] for edge in space.nodes[at].edges or ())
            if score != scores[at]:
                scores[at] = score
                pending.update(dict.fromkeys(parents[at]))
    return scores


def _bounds(space: _Positions, floors: list[Any], ceilings: list[Any]) -> None:
    """Bounds hold the true score where that is known, and agree with those of the next positions."""
    claimed, outcomes = space.answers["bounds"], space.answers["outcome"]
    wrong = [
        at for at, (low, high) in claimed.items() if exceeds(low, ceilings[at]) or exceeds(floors[at], high)
    ]
    for at in wrong:
        truth = f"best play from there scores {_between(floors[at], ceilings[at])}"
        space.note("bounds", f"bounds({space.show(at)}) is {brief(claimed[at])}, but {truth}", at)
    for at, (least, most) in {} if wrong else claimed.items():
        if choose := space.choose(at):
            targets = [edge.target for edge in space.nodes[at].edges or ()]
            after = [
                (outcomes[to],) * 2 if to in outcomes else claimed.get(to, (-inf, inf)) for to in targets
            ]
            floor, ceiling = map(choose, zip(*after, strict=True))
            if exceeds(least, ceiling) or exceeds(floor, most):
                truth = f"by the bounds after each move, the score is {_between(floor, ceiling)}"
                space.note("bounds", f"bounds({space.show(at)}) is {brief(claimed[at])}, but {truth}", at)


def _between(floor: Any, ceiling: Any) -> str:
    if floor == ceiling:
        return number(floor)
    if inf in (-floor, ceiling):
        return f"at least {number(floor)}" if ceiling == inf else f"at most {number(ceiling)}"
    return f"from {number(floor)} to {number(ceiling)}"


def _keys(space: _Positions, floors: list[Any], ceilings: list[Any]) -> None:
    firsts: dict[Hashable, int] = {}
    for at, key in space.answers["key"].items():
        other = firsts.setdefault(key, at)
        if other != at and (contrast := _contrast(space, other, at, floors, ceilings)):
            space.note("key", f"{space.show(other)} and {space.show(at)} have one key, but {contrast}", at)


def _contrast(space: _Positions, a: int, b: int, floors: list[Any], ceilings: list[Any]) -> str | None:
    players, estimates = space.answers["player"], space.answers["evaluate"]
    if players.get(a, players.get(b)) != players.get(b, players.get(a)):
        return "different players are to move"
    if exceeds(floors[a], ceilings[b]) or exceeds(floors[b], ceilings[a]):
        return f"they score {_between(floors[a], ceilings[a])} and {_between(floors[b], ceilings[b])}"
    if a in estimates and b in estimates and differ(estimates[a], estimates[b]):
        return f"evaluate gives {number(estimates[a])} and {number(estimates[b])}"
    futures = _future(space, a), _future(space, b)
    if all(futures) and futures[0] != futures[1]:
        return "their moves lead to different keys or outcomes"
    return None


def _future(space: _Positions, at: int) -> set[Any]:
    """The outcomes and keys one move on; empty unless all of them are known."""
    outcomes, keys = space.answers["outcome"], space.answers["key"]
    targets = [edge.target for edge in space.nodes[at].edges or ()]
    if not all(to in outcomes or to in keys for to in targets):
        return set()
    return {outcomes[to] if to in outcomes else space.name(to) for to in targets}


def _repetition(space: _Positions) -> None:
    if space.problem.can_repeat or "key" in space.findings:
        return
    order: graphlib.TopologicalSorter[Hashable] = graphlib.TopologicalSorter()
    for at, edge in space.edges():
        order.add(space.name(at), space.name(edge.target))
    try:
        order.prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1]
        at = next(at for at in range(len(space.nodes)) if space.name(at) in cycle)
        again = f"comes up again after {plural(len(cycle) - 1, 'move')}"
        space.note("repetition", f"can_repeat is False, but {space.show(at)} {again}", at)


def _shortened(engine: Contender, complete: bool) -> Contender:
    """The engine with a budget, so that both back ends finish and can be compared."""
    if engine.name == "mcts":
        return attrs.evolve(engine, arguments={"simulations": _ENGINE_SIMULATIONS, **engine.arguments})
    if engine.name == "minimax" or (engine.name == "alpha_beta" and not complete):
        return Contender.of((engine.function, {"depth": _ENGINE_DEPTH, **engine.arguments}))
    return engine


def _is_hashable(key: Any) -> bool:
    try:
        hash(key)
    except TypeError:
        return False
    return True
