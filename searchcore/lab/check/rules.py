"""The promises that a problem makes, each tested on the explored graph."""

from __future__ import annotations

from collections.abc import Hashable
from heapq import heappop, heappush
from itertools import combinations, islice, pairwise
from math import inf
from numbers import Integral
from typing import Any

from searchcore.core.problem import hook
from searchcore.lab.check.calls import MOST_STEPS, Mistake, Step, same
from searchcore.lab.check.futures import Futures, closure
from searchcore.lab.check.inspection import Inspection
from searchcore.lab.check.snapshot import is_plain, snapshot
from searchcore.lab.check.space import Space
from searchcore.lab.contender import Contender
from searchcore.lab.text import brief, differ, exceeds, number

_SAMPLE = 200


def inspect_paths(problem: Any, engine: Contender, max_states: int, seconds: float) -> Inspection:
    """Explore a `Problem`, and apply the rules."""
    space = Space(problem, engine, max_states, seconds)
    space.explore()
    if "mutated" in space.findings:
        space.notes.append("Little else can be tested until states stay as they are.")
    else:
        space.next_stage()
        futures = Futures(space)
        hashes(space)
        heuristic(space, futures)
        reverse_heuristic(space)
        upper_bound(space, futures)
        keys(space, futures)
        goals(space)
        predecessors(space)
        propagate(space)
        stages(space, futures, engine.arguments.get("objective"))
        steadiness(space)
        space.conclude()
        if not space.where(lambda node: node.goal):
            space.notes.append(
                "No goal was reached, so nothing was tested against one; try a smaller instance too."
            )
    if engine.name not in ("dp", "anytime_beam"):
        weights(space)
    return space


def hashes(space: Space) -> None:
    """Equal states that were numbered apart must have hashed apart."""
    suspects = (at for at, node in enumerate(space.nodes) if not is_plain(node.state))
    if "unhashable" not in space.findings:
        for a, b in combinations(islice(suspects, 2 * _SAMPLE), 2):
            if space.nodes[a].state == space.nodes[b].state:
                message = f"{space.show(a)} and {space.show(b)} are equal but hash differently"
                space.note("hash-equality", message, b)


def steadiness(space: Space) -> None:
    """The first states give the same steps now as they did before the others were explored."""
    for at in space.in_time(space.where(lambda node: node.edges)[:_SAMPLE]):
        node = space.nodes[at]
        with space.looking_at(at):
            now = [tuple(step) for step in space.calls.steps("successors", node.state) if step.weight != inf]
            then = [(action, space.nodes[to].state, weight) for action, to, weight in node.edges or ()]
            if len(now) != len(then) or not all(map(same, now, then)):
                space.note("impure", f"successors({space.show(at)}) gave {brief(then)}, later {brief(now)}")


def weights(space: Space) -> None:
    for at, (action, _, weight) in space.edges():
        if weight < 0:
            step = f"the step {brief(action)} from {space.show(at)}"
            space.note("negative-weight", f"{step} weighs {number(weight)}; only dp accepts that", at)


def heuristic(space: Space, futures: Futures) -> None:
    for at, node in enumerate(space.nodes):
        if node.estimate is None:
            continue
        if node.goal and differ(node.estimate, 0):
            space.note("heuristic-at-goal", f"{_claim(space, at)}, but that state is a goal", at)
        elif exceeds(node.estimate, futures.cheapest[at]):
            truth = f"a goal is reached from there for {number(futures.cheapest[at])}"
            space.note("heuristic-overestimates", f"{_claim(space, at)}, but {truth}", at)
        for action, target, weight in node.edges or ():
            after = space.nodes[target].estimate
            # Nothing that lies beyond a dead end is searched, and a wrong dead end overestimates.
            if after is not None and node.estimate != inf and exceeds(node.estimate, weight + after):
                step = f"after the step {brief(action)}, of weight {number(weight)}"
                message = f"{_claim(space, at)}, but {step}, {_claim(space, target)}"
                space.note("heuristic-inconsistent", message, at)


def _claim(space: Space, at: int) -> str:
    return f"heuristic({space.show(at)}) is {number(space.nodes[at].estimate)}"


def reverse_heuristic(space: Space) -> None:
    """No explored path from a start to a state is lighter than that state's bound."""
    if not hook(space.problem, "reverse_heuristic") or any(edge.weight < 0 for _, edge in space.edges()):
        return
    frontier: list[tuple[Any, int]] = [(0, at) for at in space.where(lambda node: node.parent is None)]
    done = set()
    while frontier and not space.is_late():
        cost, at = heappop(frontier)
        if at in done:
            continue
        done.add(at)
        for edge in space.nodes[at].edges or ():
            heappush(frontier, (cost + edge.weight, edge.target))
        with space.looking_at(at):
            if exceeds(bound := space.calls.number("reverse_heuristic", space.nodes[at].state), cost):
                claim = f"reverse_heuristic({space.show(at)}) is {number(bound)}"
                space.note("heuristic-overestimates", f"{claim}, but a start reaches it for {number(cost)}")


def upper_bound(space: Space, futures: Futures) -> None:
    if not hook(space.problem, "upper_bound"):
        return
    for at in space.in_time(at for at, routes in enumerate(futures.routes) if routes):
        with space.looking_at(at):
            bound = space.calls.number("upper_bound", space.nodes[at].state)
            if exceeds(futures.dearest[at], bound):
                truth = f"a path from there to a goal weighs {number(futures.dearest[at])}"
                space.note("upper-bound", f"upper_bound({space.show(at)}) is {number(bound)}, but {truth}")


def goals(space: Space) -> None:
    if not hook(space.problem, "goals"):
        return
    with space.looking_at(None):
        listed = space.calls.states("goals")
        for state in listed[:_SAMPLE]:
            if not space.calls.value("is_goal", state):
                space.note("goals", f"goals() lists {brief(state)}, which is_goal rejects")
            elif hook(space.problem, "heuristic") and differ(h := space.calls.number("heuristic", state), 0):
                message = f"heuristic({brief(state)}) is {number(h)}, but that state is a goal"
                space.note("heuristic-at-goal", message)
        for at in space.where(lambda node: node.goal)[:_SAMPLE] if len(listed) < MOST_STEPS else ():
            state = space.nodes[at].state
            if "unhashable" not in space.findings and state not in listed:
                space.note("goals", f"is_goal accepts {brief(state)}, which goals() leaves out", at)


def predecessors(space: Space) -> None:
    if not hook(space.problem, "predecessors"):
        return
    into: dict[int, list[Step]] = {}
    for at, (action, target, weight) in space.edges():
        into.setdefault(target, []).append(Step(action, space.nodes[at].state, weight))
    # A backward search ends when it meets a start, and so never asks for the steps into one.
    for at in space.in_time(space.where(lambda n: n.parent is not None and (n.visited or n.goal))):
        state = space.nodes[at].state
        with space.looking_at(at):
            back = space.calls.steps("predecessors", state)
            for step in into.get(at, ()) if len(back) < MOST_STEPS else ():
                _mirror(space, step, back, "successors", "predecessors", state)
            for step in back[:_SAMPLE]:
                if step.weight == inf or any(_alike(step, known) for known in into.get(at, ())):
                    continue
                if not space.calls.value("is_goal", step.state):
                    forward = space.calls.steps("successors", step.state)
                    mirrored = step._replace(state=state)
                    _mirror(space, mirrored, forward, "predecessors", "successors", step.state)


def _alike(a: Step, b: Step) -> bool:
    return same(a.state, b.state) and same(a.action, b.action) and not differ(a.weight, b.weight)


def _mirror(space: Space, wanted: Step, steps: list[Step], source: str, method: str, state: Any) -> None:
    """`source` showed a step between two states, so `method(state)` must yield `wanted`."""
    if not any(_alike(wanted, step) for step in steps):
        near = next((step for step in steps if same(step.state, wanted.state)), None)
        shown = f"{source}({brief(wanted.state)}) yields {brief(tuple(wanted._replace(state=state)))}"
        lacks = f"{method}({brief(state)}) does not yield {brief(tuple(wanted))}"
        instead = f"; it has {brief(tuple(near))}" if near else ""
        space.note("predecessors", f"{shown}, but {lacks}{instead}")


def keys(space: Space, futures: Futures) -> None:
    names: dict[int, Any] = {}
    size = None
    with space.looking_at(None):
        size = space.calls.value("key_range") if hook(space.problem, "key_range") else None
    if size is None and not hook(space.problem, "key"):
        return
    for at in space.in_time(range(len(space.nodes))):
        with space.looking_at(at):
            state = space.nodes[at].state
            name = space.calls.value("key", state) if hook(space.problem, "key") else state
            try:
                hash(name)
                names[at] = name
            except TypeError as error:
                space.note("unhashable", f"key({brief(state)}) gives {brief(name)} ({error})")
            if size is not None and not (isinstance(name, Integral) and 0 <= int(name) < size):
                message = f"the key of {brief(state)} is {brief(name)}, which is not in range({size})"
                space.note("key-range", message)
    first: dict[Hashable, int] = {}
    for at, name in names.items():
        twin = first.setdefault(name, at)
        if twin != at and (contrast := _contrast(space, futures, names, twin, at)):
            pair = f"{space.show(twin)} and {space.show(at)}"
            space.note("key", f"{pair} share the key {brief(name)}, but {contrast}", at)


def _contrast(space: Space, futures: Futures, names: dict[int, Any], a: int, b: int) -> str | None:
    """How the futures of two states differ, if they are seen to."""
    pair = space.nodes[a], space.nodes[b]
    if pair[0].goal != pair[1].goal:
        return f"only the {'first' if pair[0].goal else 'second'} is a goal"
    for near, far, which in ((a, b, "first"), (b, a, "second")):
        if exceeds(futures.floor[far], futures.cheapest[near]):
            return f"only the {which} reaches a goal for {number(futures.cheapest[near])}"
    if a not in futures.unfinished and b not in futures.unfinished:
        if futures.routes[a] != futures.routes[b]:
            return f"they have {number(futures.routes[a])} and {number(futures.routes[b])} paths to a goal"
        if differ(futures.dearest[a], futures.dearest[b]):
            return f"their heaviest paths weigh {number(futures.dearest[a])} and {number(futures.dearest[b])}"
        return None
    if any(node.edges is None or any(edge.target not in names for edge in node.edges) for node in pair):
        return None
    # Leaving out the move back is no loss, so that a state may fairly carry its last move.
    behind = {names.get(at) for at in (a, pair[0].parent, pair[1].parent) if at is not None}
    ahead = [{names[edge.target] for edge in node.edges or ()} - behind for node in pair]
    for only, which in ((ahead[0] - ahead[1], "first"), (ahead[1] - ahead[0], "second")):
        if only:
            return f"only the {which} has a step to the key {min(map(brief, only))}"
    return None


def propagate(space: Space) -> None:
    """Each solution that lies ahead of a state also lies ahead of its propagated state."""
    if not hook(space.problem, "propagate"):
        return
    nodes = space.nodes
    ahead = [[edge.target for edge in node.edges or ()] for node in nodes]
    behind: list[list[int]] = [[] for _ in nodes]
    for at, node in enumerate(nodes):
        ahead[at] += [] if node.forced is None else [node.forced]
        for target in ahead[at]:
            behind[target].append(at)
    unfinished = closure(space.where(lambda node: node.edges is None), behind)
    solutions: dict[int, Any] = {}
    for at in space.in_time(space.where(lambda node: node.goal)):
        with space.looking_at(at):
            decode = hook(space.problem, "solution")
            solutions[at] = snapshot(space.calls.value("solution", nodes[at].state) if decode else at)

    def found_from(starts: list[int]) -> dict[Any, int]:
        return {solutions[at]: at for at in sorted(closure(starts, ahead)) if at in solutions}

    for at in space.in_time(sorted(closure(solutions, behind))):
        forced = nodes[at].forced
        if forced == at or forced in unfinished:
            continue
        before = found_from([at] if forced is None or nodes[at].goal else ahead[at][:-1])
        after = {} if forced is None else found_from([forced])
        # Propagation may spell a solution differently, so only a smaller number of them proves a loss.
        if len(after) < len(before):
            lost = next(goal for name, goal in before.items() if name not in after)
            given = "None" if forced is None else space.show(forced)
            message = f"propagate({space.show(at)}) gives {given}, which loses the goal {space.show(lost)}"
            if nodes[lost].forced is None:
                message += "; if that is no solution, is_goal must say so, as not every engine propagates"
            space.note("propagate", message, at)


def stages(space: Space, futures: Futures, objective: str | None) -> None:
    """Every step raises the stage, and a state that dominates another has no worse a future."""
    if not hook(space.problem, "stage"):
        return
    stage: dict[int, Any] = {}
    rivals: dict[Any, list[tuple[Any, int]]] = {}
    for at in space.in_time(space.where(lambda node: not node.goal)):
        with space.looking_at(at):
            stage[at] = space.calls.number("stage", space.nodes[at].state)
            if hook(space.problem, "dominance") and futures.acyclic and at not in futures.unfinished:
                answer = space.calls.value("dominance", space.nodes[at].state)
                if not isinstance(answer, tuple) or len(answer) != 2:
                    raise Mistake("dominance", f"dominance({space.show(at)}) must give (group, used)")
                rivals.setdefault((stage[at], answer[0]), []).append((answer[1], at))
    for at, (action, target, _) in space.edges():
        if at in stage and target in stage and stage[target] <= stage[at]:
            step = f"the step {brief(action)} from {space.show(at)}"
            space.note("stage", f"{step} goes from stage {stage[at]} to stage {stage[target]}", at)

    # With no objective named, only what is wrong for both is a mistake.
    loss = {"min": futures.cheapest, "max": [-weight for weight in futures.dearest]}
    losses = [loss[name] for name in loss if objective in (name, None)]
    for group in rivals.values() if losses else ():
        for (used, a), (more, b) in pairwise(sorted(group)):
            for strong, weak in [(a, b), (b, a)] if used == more else [(a, b)]:
                if all(exceeds(loss[strong], loss[weak]) for loss in losses):
                    pair = f"{space.show(strong)} dominates {space.show(weak)}"
                    space.note("dominance", f"{pair}, whose best path to a goal is better", strong)
