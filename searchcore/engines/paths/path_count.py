"""Counting the simple paths of a graph of numbered nodes, where cycles are rare and small."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

Graph = Sequence[Sequence[int]]
"""The targets of the edges out of each node."""

_STEPS_BETWEEN_LOOKS = 4095


def count_paths(
    graph: Graph, starts: Iterable[int], ends: Iterable[int], stopped: Callable[[], bool]
) -> tuple[int, list[int]] | None:
    """How many simple paths lead from a start to an end, and the nodes on them; `None` if stopped.

    Every node must be reachable from a start, and reach an end. The time is linear, except inside a group
    of nodes that all reach each other, where paths have to be tried one by one.
    """
    ways = [0] * len(graph)
    for start in starts:
        ways[start] = 1
    final, used, steps = set(ends), [], 0
    for group in _groups(graph):
        steps += 1
        if not steps & _STEPS_BETWEEN_LOOKS and stopped():
            return None
        if len(group) == 1:
            (node,) = group
            used.append(node)
            through = ways[node]
            for target in graph[node]:
                if target != node:
                    ways[target] += through
            continue
        inside, passed = dict.fromkeys(group, 0), set[int]()
        exits = {node for node in group if node in final or any(t not in inside for t in graph[node])}
        for path in chain.from_iterable(_simple_paths(graph, inside, n) for n in group if ways[n]):
            steps += 1
            if not steps & _STEPS_BETWEEN_LOOKS and stopped():
                return None
            inside[path[-1]] += ways[path[0]]
            if path[-1] in exits:
                passed.update(path)
        used.extend(passed)
        for node, through in inside.items():
            ways[node] = through
            for target in graph[node]:
                if target not in inside:
                    ways[target] += through
    return sum(ways[end] for end in final), used


def _simple_paths(graph: Graph, inside: dict[int, int], start: int) -> Iterator[list[int]]:
    """Each simple path from `start` that stays inside. The same list is yielded each time."""
    path, visited, stack = [start], {start}, [iter(graph[start])]
    yield path
    while stack:
        for node in stack[-1]:
            if node in inside and node not in visited:
                path.append(node)
                visited.add(node)
                stack.append(iter(graph[node]))
                yield path
                break
        else:
            visited.remove(path.pop())
            stack.pop()


def _groups(graph: Graph) -> Iterator[Sequence[int]]:
    """The strongly connected components, each before those that it leads to."""
    waiting = [0] * len(graph)
    for target in chain.from_iterable(graph):
        waiting[target] += 1
    ready = [node for node, edges in enumerate(waiting) if not edges]
    while ready:
        node = ready.pop()
        yield (node,)
        for target in graph[node]:
            waiting[target] -= 1
            if not waiting[target]:
                ready.append(target)
    yield from _kosaraju(graph, [node for node, edges in enumerate(waiting) if edges])


def _kosaraju(graph: Graph, nodes: list[int]) -> Iterator[list[int]]:
    """The components among `nodes`, out of which no edge leads."""
    sources: dict[int, list[int]] = {node: [] for node in nodes}
    finished, seen = [], set()
    stack = [(-1, iter(nodes))]
    while stack:
        node, targets = stack[-1]
        for target in targets:
            if node >= 0:
                sources[target].append(node)
            if target not in seen:
                seen.add(target)
                stack.append((target, iter(graph[target])))
                break
        else:
            finished.append(stack.pop()[0])
    for root in reversed(finished):
        if root in seen:
            seen.remove(root)
            group = [root]
            for node in group:
                for source in sources[node]:
                    if source in seen:
                        seen.remove(source)
                        group.append(source)
            yield group
