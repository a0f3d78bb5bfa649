"""What a traced search found: a sentence, and the solution move by move."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from searchcore.core.problem import hook
from searchcore.core.result import Status
from searchcore.csp import CSP
from searchcore.lab.text import differ, fact, number, plural
from searchcore.lab.trace.pictures import Pictures
from searchcore.lab.trace.recording import Recording

MOST_MOVES = 2000
_MOST_SUCCESSORS = 100_000
_SATISFIERS = ("backtrack", "cp_sat", "min_conflicts")
"""Without an objective, these look for any solution, whose value means nothing."""

Move = tuple[Any, dict[str, Any]]
"""A state of the solution, and what to list beside it."""


def outcome(recording: Recording, value: Any) -> str:
    """`value` is the result's, as the puzzle reports it. A game's stays that for player 0, as in its tree."""
    engine, result = recording.engine, recording.result
    value = result.value if engine.objective == "game" else value
    if result.status is Status.UNSOLVABLE:
        return "There is no solution."
    if result.status is not Status.SOLVED:
        so_far = "" if value is None else f" The value so far is {number(value)}."
        return f"Stopped: {result.reason}.{so_far}"
    if engine.objective == "game":
        best = f" The best move is {fact(result.actions[0])}." if result.actions else ""
        certainty = "proved" if result.optimal else "estimated"
        return f"Solved: value {number(value)} for player 0, {certainty}.{best}"
    if engine.name == "count_solutions":
        return f"Solved: {'' if result.optimal else 'at least '}{plural(value, 'solution')}."
    if engine.name in _SATISFIERS and not engine.arguments.get("objective") and value == result.value:
        return "Solved."
    return f"Solved: value {number(value)}, {'optimal' if result.optimal else 'not proved optimal'}."


def solution(recording: Recording, pictures: Pictures) -> dict[str, Any]:
    """A table with a row for each move: its state's number, its own, and then the `columns`.

    The middle of a very long solution is left out.
    """
    moves = list(_moves(recording))
    columns = list(dict.fromkeys(name for _, facts in moves[::-1] for name in facts))
    rows = []
    for place, (state, facts) in enumerate(moves):
        if place == len(moves) - 1 or (place < MOST_MOVES and not pictures.half_full):
            texts = (fact(facts[name]) if name in facts else "" for name in columns)
            rows.append([pictures.number(state), place, *texts])
    return {"columns": columns, "moves": rows}


def _moves(recording: Recording) -> Iterator[Move]:
    problem, result, objective = recording.problem, recording.result, recording.engine.objective
    if recording.is_local:
        for event in recording.events:
            if event.kind == "goal":
                yield event.state, {"cost": event.details["cost"]}
        return
    states, actions = result.states or (), result.actions or ()
    if isinstance(problem, CSP):
        yield from _assignments(problem, states[-1]) if states else ()
        return
    if len(states) != len(actions) + 1:
        return
    moves: list[Move] = [
        (states[0], {}),
        *((s, {"action": a}) for s, a in zip(states[1:], actions, strict=True)),
    ]
    if objective == "game":
        for state, (_, facts) in zip(states, moves[1:], strict=False):
            facts["by player"] = problem.player(state)
    elif (costs := _costs(problem, states, actions)) and not differ(costs[-1], result.value):
        heuristic = hook(problem, "heuristic") if objective == "min" else None
        for (state, facts), g in zip(moves, costs, strict=True):
            facts |= {"g": g, "h": (h := heuristic(state)), "f": g + h} if heuristic else {"g": g}
    yield from moves


def _assignments(problem: CSP, solved: Any) -> Iterator[Move]:
    """A model's solution, a variable at a time; a large model's, all at once."""
    start, names = problem.initial(), problem.variables
    yield start, {}
    if len(names) > MOST_MOVES:
        yield solved, {"action": f"all {len(names):,} variables"}
        return
    domains = list(start.domains)
    for variable, (value,) in enumerate(solved.domains):
        if len(domains[variable]) > 1:
            domains[variable] = solved.domains[variable]
            yield (
                start._replace(domains=tuple(domains)),
                {"action": f"{fact(names[variable])} = {fact(value)}"},
            )


def _costs(problem: Any, states: Sequence[Any], actions: Sequence[Any]) -> list[Any] | None:
    """The cost of the path up to each state; `None` if `successors` does not give one of its steps."""
    propagates, costs = hook(problem, "propagate"), [0]
    for state, action, after in zip(states, actions, states[1:], strict=False):
        for its_action, child, weight in islice(problem.successors(state), _MOST_SUCCESSORS):
            if _same(its_action, action) and (propagates or _same(child, after)):
                costs.append(costs[-1] + weight)
                break
        else:
            return None
    return costs


def _same(a: Any, b: Any) -> bool:
    try:
        return bool(a == b)
    except ValueError:  # NumPy compares arrays item by item
        return bool(np.array_equal(a, b))
