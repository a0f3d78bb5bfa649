"""Vectorising a short loop over bytes, such as a sum over a board or a search for its blank.

All the passes are worked out at once, one in each lane of a vector, up to the first that leaves the loop or
takes an unlikely branch. The loop itself stays as it was written, but starts at that pass, with the totals of
those before it. So every check and every way out keeps its meaning. If none can leave, LLVM drops the loop.

LLVM's own vectoriser cannot do this: it gives up at an overflow check, and its lanes would be 64 bits wide.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from searchcore.compiler.ir import Block, Builder, ranges
from searchcore.compiler.ir.passes import Lanes, Passes, Unsuited

FEWEST_PASSES, MOST_PASSES = 4, 64
_MOST_BLOCKS = 100
_LABEL = re.compile(r"label %(\w+)")
_SOURCE = re.compile(r"\[(\S+), %(\w+)\]")
_DIVISOR = re.compile(r"= u(?:div|rem) i64 \S+, (%\S+)")
_TOTALS = ranges.signed(62)

Phi = tuple[str, str, list[tuple[str, str]]]
"""A carried value's name, its type, and its `(operand, block)` on entry and on the back edge."""


def skip_ahead(build: Builder, before: Block, blocks: Sequence[Block], phis: list[Phi], count: int) -> bool:
    """Vectorise a loop of `count` passes if it suits. The first block is its head, as yet without phis."""
    body = _in_order(blocks, phis[0][2][1][1])
    jump, size = before.lines.pop(), len(before.lines)
    try:
        for bits in (16, 32) if body else ():
            try:
                with build.at(before):
                    starts = _starts(Passes(build, count, bits), body, phis)
            except Unsuited:
                del before.lines[size:]
                continue
            for (_, _, sources), start in zip(phis, starts, strict=True):
                sources[0] = start, before.name
            return True
        return False
    finally:
        before.lines.append(jump)


def _targets(block: Block) -> list[str]:
    return _LABEL.findall(block.lines[-1]) if block.lines else []


def _in_order(blocks: Sequence[Block], last: str) -> list[Block]:
    """The blocks that lead to the back edge, each after those that lead to it; none if they hold a loop."""
    named = {block.name: block for block in blocks}
    sources: dict[str, list[str]] = {name: [] for name in named}
    for block in blocks if len(blocks) <= _MOST_BLOCKS else ():
        for target in _targets(block):
            if target in named and target != blocks[0].name:
                sources[target].append(block.name)
    graph, waiting = {}, [last]
    while waiting:
        if (name := waiting.pop()) not in graph:
            graph[name] = sources[name]
            waiting += sources[name]
    try:
        order = [named[name] for name in TopologicalSorter(graph).static_order()]
    except CycleError:
        return []
    return order if order[0] is blocks[0] else []


def _starts(passes: Passes, body: list[Block], phis: list[Phi]) -> list[str]:
    """What each carried value is at the first pass that the loop itself must make."""
    build, lines = passes.build, [line for block in body for line in block.lines]
    defined = dict(line.split(" = ", 1) for line in lines if line[0] == "%")
    passes.inner = {*defined, *(name for name, _, _ in phis)}
    passes.divisors = set(_DIVISOR.findall("\n".join(lines)))
    kinds = {}
    for name, leaf, ((first, _), (again, _)) in phis:
        if again == name:
            kinds[name], passes.same[name] = "fixed", first
        elif leaf != "i64":
            raise Unsuited
        elif first.isdigit() and re.fullmatch(rf"add (\w+ )*i64 {name}, 1", defined.get(again, "")):
            kinds[name], passes.values[name] = "counter", passes.counter(int(first))
        else:
            passes.assume(first, _TOTALS)
            kinds[name], passes.values[name] = "total", passes.constant(0)._replace(base=name)
    first_left = passes.first_of(_run(passes, body))
    starts = []
    for name, _, ((first, _), (again, _)) in phis:
        if kinds[name] == "total":
            gained = passes.values.get(again)
            if gained is None or gained.base != name:
                raise Unsuited
            starts.append(build.int_op("add", first, passes.sum_before(gained, first_left)))
        else:
            starts.append(first if kinds[name] == "fixed" else build.int_op("add", first, first_left))
    return starts


def _run(passes: Passes, body: list[Block]) -> Lanes:
    """Write the body for all the lanes. Gives those that leave it."""
    inside, leaving = {block.name for block in body}, passes.constant(0)
    ways: dict[str, dict[str, Lanes]] = {body[0].name: {"": passes.constant(1)}}
    for block in body:
        if not (arrivals := ways.get(block.name)):
            continue
        here = passes.any_of(list(arrivals.values()))
        for line in block.lines[:-1]:
            name, _, instruction = line.partition(" = ")
            if instruction.startswith("phi "):
                sources = [(arrivals[at], x) for x, at in _SOURCE.findall(instruction) if at in arrivals]
                passes.values[name] = passes.merged(instruction.split()[1], sources)
            else:
                passes.run(name, instruction)
        jump, targets, taken = block.lines[-1], _targets(block), [here]
        if len(targets) == 2:
            condition = passes.mask(jump.split()[2].rstrip(","))
            if condition.uniform and condition.known is None:
                raise Unsuited  # it may be the test that there is a row to read at all
            taken = [passes.both(here, condition), passes.both(here, passes.negated(condition))]
        for i, (target, lanes) in enumerate(zip(targets, taken, strict=True)):
            if lanes.known == 0 or target == body[0].name:
                continue
            if target not in inside or (i and "!prof" in jump):
                leaving = passes.any_of([leaving, lanes])
            else:
                ways.setdefault(target, {})[block.name] = lanes
    if body[-1].name not in ways:
        raise Unsuited
    return leaving
