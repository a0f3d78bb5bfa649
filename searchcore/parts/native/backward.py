"""The backward search that fills a pattern database: the twin of `patterns.building`."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.parts.native.frontier import Heap
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.space import Space
from searchcore.parts.native.vec import Vec
from searchcore.parts.native.watch import Watch

__unchecked__ = True

FILLED, STOPPED, TOO_FAR, BAD_KEY, BAD_WEIGHT = range(5)

_HEAVIEST = 1 << 32


def backward(
    problem: Any,
    goals: Any,
    table: Any,
    settled: Any,
    keys: int,
    drop_bits: int,
    unreachable: int,
    reset: Any,
) -> Any:
    """Gives how it ended, the states expanded, and the state at fault. `settled` has a bit for each key.

    Only the frontier is stored: this distance's states, the next one's, and a heap for heavier steps.
    """
    space, watch = Space(problem, goals), Watch()
    layer, following, distant = Rows(space.state), Rows(space.state), Rows(space.state)
    distances, steps = Heap(0), Vec((space.state, space.zero))
    p.call_back(reset)
    for goal in goals:
        layer.append(p.settle("state", goal))
    mark, distance, state = p.scratch_mark(), 0, space.state

    while True:
        while layer.size:
            p.scratch_rewind(mark)
            layer.size -= 1
            state = layer[layer.size]
            key = space.key(state)
            if p.kind(key) != "int" or not p.is_below(key, keys):
                return BAD_KEY, watch.expanded, state
            if settled[key >> 3] >> (key & 7) & 1:
                continue
            if distance >= unreachable:
                return TOO_FAR, watch.expanded, state
            settled[key >> 3] |= 1 << (key & 7)
            table[key >> drop_bits] = min(table[key >> drop_bits], distance)
            if watch.stopped():
                return STOPPED, watch.expanded, state
            watch.expanded += 1

            steps.clear()
            for step in space.signed_steps(state, True):
                steps.append(step)
            for previous, weight in steps:
                other = space.key(previous)
                if not 0 <= weight < _HEAVIEST or weight != int(weight):
                    return BAD_WEIGHT, watch.expanded, state
                if p.is_below(other, keys) and settled[other >> 3] >> (other & 7) & 1:
                    continue
                if weight == 0:
                    layer.append(previous)
                elif weight == 1:
                    following.append(previous)
                else:
                    distances.push(distance + int(weight), len(distant))
                    distant.append(previous)

        if not (following.size or distances):
            return FILLED, watch.expanded, state
        distance = distance + 1 if following.size else distances.entries[0][0]
        layer.words.swap(following.words)
        layer.size, following.size = following.size, 0
        while distances and distances.entries[0][0] == distance:
            p.scratch_rewind(mark)
            layer.append(distant[distances.pop()[1]])
