"""The twins of `engines.explore` and `engines.all_shortest`, and the reading of packed states afterwards."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.library.intrinsics import known, untyped
from searchcore.compiler.link.hashing import MULTIPLIER
from searchcore.compiler.lower import convert
from searchcore.compiler.lower.context import Context
from searchcore.compiler.lower.values import Const, Ref, Value, assemble, type_of
from searchcore.engines.all_shortest import ROUNDING
from searchcore.parts.native.frontier import Frontier
from searchcore.parts.native.nodes import Nodes
from searchcore.parts.native.packed import Codec, Rows
from searchcore.parts.native.space import Space, is_infinite
from searchcore.parts.native.vec import Vec
from searchcore.parts.native.watch import Watch

__unchecked__ = True


@untyped
def compiled_type(cx: Context, value: Value) -> Value:
    """The value's type, for a later kernel to take as a constant."""
    return Const(type_of(value))


@untyped
def blank_of(cx: Context, type_: Value) -> Value:
    return assemble(known(type_), convert.zeros(known(type_)))


@untyped
def content_as(cx: Context, holder: Value, type_: Value) -> Value:
    """The `value` of a Python object, read in this type rather than in the one that it suggests."""
    assert isinstance(holder, Ref)
    return cx.inputs.data(cx.inputs.path(f"{holder.path}.value"), known(type_))


def saved(rows: Rows, like: Any, count: int) -> Any:
    """What `unpack`, `index` and `look_up` need of the first rows: their type, layout and words."""
    rows.words.size = count * rows.codec.words
    return compiled_type(like), rows.codec.saved_table(), rows.codec.words, rows.words.as_bytes()


def explore(problem: Any, starts: Any, key_range: int | None, cap: Any) -> Any:
    """A node that was bettered has its cost negated. `settled` lists the others, nearest first."""
    space, watch = Space(problem, starts), Watch()
    nodes, frontier, settled = Nodes(space, starts, key_range), Frontier(space.zero), Vec(0, "i4")
    generated = pruned = bettered = 0
    node, cost, stopped = -1, space.zero, True

    while nodes.stage(watch):
        generated += len(nodes.steps)
        for i in range(len(nodes.steps)):
            total, known = space.add(cost, nodes.steps[i][1]), nodes.table.find(i)
            if known >= 0 and nodes.costs[known] <= total:
                continue
            if cap is not None and total > cap:
                pruned += 1
                continue
            if known >= 0:
                nodes.costs[known], bettered = -nodes.costs[known], bettered + 1
            frontier.push(total, nodes.add(i, node, total))

        node = -1
        while node < 0 and frontier:
            _, node = frontier.pop()
            node = -1 if nodes.costs[node] < 0 else node
        if node < 0 or watch.stopped():
            stopped = node >= 0
            break
        watch.expanded += 1
        settled.append(node)
        cost = nodes.costs[node]
        nodes.expand(nodes.state(node))

    nodes.table.slots.release()
    states = saved(nodes.states, space.state, len(nodes))
    keys = saved(nodes.table.keys, space.key_like, len(nodes)) if space.keyed else None
    tree = settled.as_bytes(), nodes.parents.as_bytes(), nodes.costs.as_bytes(), p.kind(space.zero)
    return stopped, (watch.expanded, generated, len(nodes) - bettered, pruned), tree, states, keys


def unpack(table: Any, words: Any, rows: Any, *, type_: Any) -> Any:
    """The values in these rows."""
    codec = Codec(blank_of(type_), table)
    values = Vec(codec.like)
    for row in rows:
        values.append(codec.unpack(words, row * codec.words))
    return values.as_list()


def _first_slot(words: Any, at: int, width: int, slots: Any) -> int:
    hashed = 0
    for k in range(width):
        hashed = (hashed ^ words[at + k]) * MULTIPLIER
        hashed ^= p.shift_right(hashed, 29)
    return p.shift_right(hashed * MULTIPLIER, 32) & (len(slots) - 1)


def index(words: Any, width: int, rows: Any, slots: Any) -> None:
    """Fill an empty hash table, whose size is a power of two, with the numbers of these rows plus one."""
    for row in rows:
        slot = _first_slot(words, row * width, width, slots)
        while slots[slot]:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = row + 1


def look_up(table: Any, words: Any, slots: Any, holder: Any, *, type_: Any) -> int:
    """The row that holds `holder.value`, or -1."""
    codec, sought = Codec(blank_of(type_), table), Vec(0)
    sought.resize(codec.words)
    if not codec.pack(content_as(holder, type_), sought.items, 0):
        return -1
    slot = _first_slot(sought.items, 0, codec.words, slots)
    while slots[slot]:
        row, difference = slots[slot] - 1, 0
        for k in range(codec.words):
            difference |= sought[k] ^ words[row * codec.words + k]
        if not difference:
            return int(row)
        slot = (slot + 1) & (len(slots) - 1)
    return -1


def _tied(cost: Any) -> Any:
    return cost + cost * ROUNDING if p.kind(cost) == "float" else cost


def all_shortest(problem: Any, starts: Any, key_range: int | None, cap: Any) -> Any:
    """Gives the states behind the cheapest goals, their costs, and where the tied steps into each start."""
    space, watch = Space(problem, starts, False), Watch()
    nodes, priority = Nodes(space, starts, key_range), p.amount("priority", 0)
    frontier, goals = Frontier(priority), Vec(0)
    arrivals = Vec((0, 0, space.zero))  # the source, the node's arrival before this one, and the cost
    latest = Vec(0)  # each node's last arrival, or -1
    generated = pruned = bettered = 0
    node, cost, least, stopped = -1, space.zero, space.zero, True

    while nodes.stage(watch):
        generated += len(nodes.steps)
        for i in range(len(nodes.steps)):
            child, weight = nodes.steps[i]
            total, known = space.add(cost, weight), nodes.table.find(i)
            if known >= 0 and total > _tied(nodes.costs[known]):
                continue
            if known < 0 or total < nodes.costs[known]:
                estimate = max(space.heuristic(child), p.amount("estimate", 0))
                hope = p.amount("priority", space.add(total, estimate))
                if is_infinite(hope) or (cap is not None and hope > cap) or (goals and hope > _tied(least)):
                    pruned += 1
                    continue
                latest.append(latest[known] if known >= 0 else -1)
                if known >= 0:
                    nodes.costs[known], bettered = -nodes.costs[known], bettered + 1
                known = nodes.add(i, node, total)
                frontier.push(hope, known)
            if node >= 0:
                arrivals.append((node, latest[known], total))
                latest[known] = len(arrivals) - 1

        node, state = -1, space.state
        while node < 0 and frontier:
            priority, node = frontier.pop()
            cost, state = nodes.costs[node], nodes.state(node)
            if goals and priority > _tied(least):
                node = -1
                break
            if cost < 0:
                node = -1
            elif space.is_goal(state):
                least = cost if not goals or cost < least else least
                goals.append(node)
                node = -1
        if node < 0 or watch.stopped():
            stopped = node >= 0
            break
        watch.expanded += 1
        nodes.expand(state)

    behind, numbers = Vec(0), Vec(0, "i4")  # nodes in the order met going back, and each one's place plus 1
    numbers.resize(0 if stopped else len(nodes))
    for goal in goals:
        if not stopped and 0 <= nodes.costs[goal] <= _tied(least):
            behind.append(goal)
            numbers[goal] = len(behind)
    ends, states, costs, sources, offsets = len(behind), Vec(space.state), Vec(space.zero), Vec(0), Vec(0)
    while len(states) < len(behind):
        node = behind[len(states)]
        states.append(nodes.states[node])
        costs.append(nodes.costs[node])
        arrival = latest[node]
        while arrival >= 0:
            source, arrival, total = arrivals[arrival]
            if nodes.costs[source] >= 0 and total <= _tied(nodes.costs[node]):
                if not numbers[source]:
                    behind.append(source)
                    numbers[source] = len(behind)
                sources.append(numbers[source] - 1)
        offsets.append(len(sources))
    counts = watch.expanded, generated, len(nodes) - bettered, pruned
    graph = states.as_list(), costs.as_list(), ends, sources.as_list(), offsets.as_list()
    return stopped, counts, priority, graph
