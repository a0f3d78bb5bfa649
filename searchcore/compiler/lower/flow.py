"""Control flow. Variables live in registers; where paths meet, their types are joined."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from math import inf

from searchcore.compiler import types as t
from searchcore.compiler.ir import ranges, vectors
from searchcore.compiler.link import scratch
from searchcore.compiler.link.calling import PYTHON_ERROR
from searchcore.compiler.lower import convert
from searchcore.compiler.lower.context import Context, Dead, Edge, Variable
from searchcore.compiler.lower.values import NONE, Const, Instance, Val, Value, assemble, same, type_of
from searchcore.compiler.types import lattice

Step = Callable[[], Value | None]
_DEEPEST = 12

LONG = 10_000
"""The passes that a loop over a container of unknown length is taken to make."""
_MOST_UNPOLLED = 1_000_000


def split(cx: Context, condition: Value, likely: bool = False) -> tuple[list[Edge], list[Edge]]:
    """The ways on from here when a bool is true, and when it is false."""
    if isinstance(condition, Const):
        return ([cx.leave()], []) if condition.obj else ([], [cx.leave()])
    assert isinstance(condition, Val)
    yes, no = cx.ir.new_block(), cx.ir.new_block()
    cx.ir.fork(condition.parts[0], yes, no, likely)
    cx.ir.block = yes
    first = cx.leave()
    cx.ir.block, cx.env = no, dict(cx.env)
    return [first], [cx.leave()]


def follow(cx: Context, edges: Sequence[Edge], step: Step) -> list[Edge]:
    """Run a step where the edges meet; the edge that comes out of it, if any."""
    frame, node = cx.frame, cx.node
    try:
        merge(cx, edges)
        return [cx.leave(step() or NONE)]
    except Dead:
        cx.frame, cx.node = frame, node
        return []


def choose(cx: Context, condition: Value, then: Step, otherwise: Step = lambda: None) -> Value:
    yes, no = split(cx, condition)
    return merge(cx, follow(cx, yes, then) + follow(cx, no, otherwise))


def merge(cx: Context, edges: Iterable[Edge]) -> Value:
    """Go on where the edges meet, and give the value that they carry."""
    live = [edge for edge in edges if edge.live]
    if not live:
        raise Dead
    if len(live) == 1:
        cx.enter(live[0])
        return live[0].value
    result: Variable = (cx.frame, "<value>")
    for edge in live:
        edge.env[result] = edge.value
    env = dict(live[0].env)
    differing: dict[Variable, None] = {}
    for edge in live[1:]:
        other = edge.env
        for variable in [v for v, value in env.items() if other.get(v) is not value]:
            if variable not in other:
                del env[variable]
            elif not same(env[variable], other[variable]):
                differing[variable] = None
    joined = {v: lattice.join_all(type_of(edge.env[v]) for edge in live) for v in differing if v in env}
    meeting = _Meeting(cx, joined)
    for edge in live:
        meeting.arrive(edge)
    cx.ir.block, cx.env = meeting.block, env | meeting.values
    meeting.close()
    for name, leaf, sources in meeting.phis:
        if leaf == "i64" and sources:
            cx.ir.ranged(name, ranges.hull(*(cx.ir.range_of(part) for part, _ in sources)))
    return cx.env.pop(result)


class _Meeting:
    """A block that starts with a phi for each leaf of some variables."""

    def __init__(self, cx: Context, types: dict[Variable, t.Type]) -> None:
        self.cx, self.types = cx, types
        self.block = cx.ir.new_block()
        self.phis: list[vectors.Phi] = []
        self.values: dict[Variable, Value] = {}
        for variable, type_ in types.items():
            phis: list[vectors.Phi] = [(cx.ir.name(), leaf, []) for leaf in t.leaves(type_)]
            self.values[variable] = assemble(type_, [name for name, _, _ in phis])
            self.phis += phis

    def arrive(self, edge: Edge, note: str = "") -> None:
        cx = self.cx
        cx.enter(edge)
        with suppress(Dead):
            values = [(edge.env[variable], type_) for variable, type_ in self.types.items()]
            parts = [part for value, type_ in values for part in convert.parts(cx, value, type_)]
            for (_, _, sources), part in zip(self.phis, parts, strict=True):
                sources.append((part, cx.ir.block.name))
            cx.ir.jump(self.block, note)

    def close(self) -> None:
        self.block.lines[:0] = [
            f"{name} = phi {leaf} {', '.join([f'[{part}, %{block}]' for part, block in sources])}"
            for name, leaf, sources in self.phis
        ]


def loop(
    cx: Context,
    body: Callable[[], None],
    changing: Iterable[Variable],
    plain: bool = True,
    passes: Callable[[], float] = lambda: inf,
    polls: bool = True,
    origin: object = None,
) -> None:
    """Repeat the body for ever: it leaves by edges of its own. `changing` is a first guess at what it sets.

    The body is rewritten until every variable that it changes is carried round in a type wide enough.
    It polls if its `passes` could take long, with the loops inside it. Short loops pay nothing for limits.
    `origin` tells apart the loops that the compiler writes at one place in the source.
    """
    hinted = cx.hints.loops.setdefault(cx.path(("loop", origin)), {})
    carried = {v: type_of(cx.env[v]) for v in changing if v in cx.env}
    for variable, value in cx.env.items() if hinted else ():
        if (hint := hinted.get((variable[0].path, variable[1]))) is not None:
            wider = lattice.join(type_of(value), hint)
            # The hint may be from a copy of this loop that works on other types.
            foreign = t.find(wider, t.Opaque) or (t.find(wider, t.Union) and not t.find(hint, t.Union))
            carried[variable] = type_of(value) if foreign else wider
    rollback, outside = cx.checkpoint(), cx.ir.work
    while True:
        cx.ir.work = 1
        head, before = _Meeting(cx, carried), dict(cx.env)
        head.arrive(cx.leave())
        entry, first_block, reads = cx.ir.block, len(cx.ir.body.blocks), cx.ir.byte_reads
        before.update(head.values)
        cx.ir.block, cx.env = head.block, dict(before)
        back = follow(cx, [cx.leave()], body)
        settled = True
        for variable, value in before.items() if back else ():
            after = back[0].env.get(variable, value)
            if after is not value and not same(after, value):
                wider = lattice.join(carried.get(variable) or type_of(value), type_of(after))
                if t.nesting(wider) > _DEEPEST:
                    wider = t.Opaque("this value is nested deeper on every pass; use a flat tuple")
                if wider != carried.get(variable):
                    carried[variable] = hinted[variable[0].path, variable[1]] = wider
                    settled = False
        if settled:
            break
        rollback()
    if polls and passes() * cx.ir.work > _MOST_UNPOLLED:
        back = follow(cx, back, lambda: poll(cx))
    else:
        cx.ir.work *= passes()
    cx.ir.work += outside
    for edge in back:
        edge.env = before | edge.env
        head.arrive(edge, cx.ir.plain_loop() if plain else "")
    short = vectors.FEWEST_PASSES <= passes() <= vectors.MOST_PASSES
    if short and cx.ir.byte_reads > reads and head.phis and len(head.phis[0][2]) == 2:
        blocks, last = [head.block, *cx.ir.body.blocks[first_block:]], cx.ir.block
        if vectors.skip_ahead(cx.ir, entry, blocks, head.phis, int(passes())) and not plain:
            last.lines[-1] += cx.ir.plain_loop()
    head.close()


def count(
    cx: Context,
    stop: Callable[[], object],
    body: Callable[[str], object],
    changing: Iterable[Variable] = (),
    plain: bool = True,
    most: float | None = None,
) -> None:
    """Run the body on 0, 1, ... while that is less than `stop()`.

    It may poll only if it is told the `most` passes to expect, should their number be unknown.
    """
    counter: Variable = (Instance(None, cx.path("count")), "i")
    cx.env[counter] = Const(0)
    done: list[Edge] = []
    passes = most or LONG

    def step() -> None:
        nonlocal passes
        index = convert.index(cx, cx.env[counter])
        if (end := str(stop())).isdigit():
            passes = int(end)
        more, finished = split(cx, Val(t.BOOL, (cx.ir.int_op("icmp slt", index, end),)))
        done.extend(finished)
        merge(cx, more)
        body(cx.ir.ranged(cx.ir.int_op("add nsw", index, 0), (0, max(0, cx.ir.range_of(end)[1] - 1))))
        cx.env[counter] = Val(t.INT, (cx.ir.int_op("add nuw nsw", index, 1),))

    loop(
        cx,
        step,
        [counter, *changing],
        plain,
        lambda: passes,
        most is not None,
        getattr(body, "__code__", None),
    )
    merge(cx, done)
    del cx.env[counter]


def poll(cx: Context, anywhere: bool = False) -> None:
    """Let Python look at the limits if the timer says so. Outside users' code, the parts see to that."""
    if cx.place()[0] is None and not anywhere:
        return
    build = cx.ir
    flag = build.op(f"load volatile i64, ptr {build.offset('%scratch', scratch.LOOP_FLAG)}")
    raised, onward = build.new_block(), build.new_block()
    build.fork(build.int_op("icmp eq", flag, 0), onward, raised, likely=True)
    build.block = raised
    thread, look = build.offset("%scratch", scratch.THREAD), build.op("load ptr, ptr %inputs")
    # It changes nothing that the loop reads, and saying so keeps those values in registers.
    fine = build.op(f"call i1 @poll(ptr {thread}, ptr {look}) memory(inaccessiblemem: readwrite)")
    build.fork(fine, onward, cx.exit(PYTHON_ERROR), likely=True)
    build.block = onward
