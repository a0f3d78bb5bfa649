"""The search's parts as a kernel runs them. A model is data for the kernel, so a new one needs no compile."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Any

import attrs

from searchcore.compiler.link.calling import Callback
from searchcore.compiler.link.intrinsic import deferred
from searchcore.core.errors import NotCompilable
from searchcore.csp import twins
from searchcore.csp.branching import Merit
from searchcore.csp.network import Network
from searchcore.csp.propagation import NUMBER, Propagation
from searchcore.csp.store import WORK, Store
from searchcore.csp.twins import Cells
from searchcore.csp.walk import EXPANDED, Walk, solve
from searchcore.parts.native.primitives import look, timer_rang
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import Run

__unchecked__ = True

_BASIC = "distinct.Distinct word_singles.WordSingles singles.Singles member.Member"
_BASIC += (
    " sums.Sum precedence.Precedence unequal.Unequal supports.Supports table.CompactTable agree.Agreement"
)
_OTHERS = "lookup.Lookup gate.Gate element.Choice count.Tally regular.Automaton hall.Hall matching.Matching"
_OTHERS += " order.Order disjunctive.Disjunctive cumulative.Timetable"
KERNELS = _BASIC, f"{_BASIC} {_OTHERS}"
"""The propagators of each kernel. A model gets the first that will do, or its own if it has a user's code."""

_HOSTED = -1
_MOST_GROUPS = 24
_FIRST_LOOK, _LATER_LOOKS = 200_000, 4_000_000

unpacked = deferred("searchcore.csp.intrinsics", "unpacked")
run_member = deferred("searchcore.csp.intrinsics", "run_member")
call_back = deferred("searchcore.compiler.primitives", "call_back")


class Compiled:
    """Calling it is `solve(walk)`, natively. A user's code that does not compile is called back in Python."""

    def __init__(self, walk: Any, run: Run) -> None:
        self._walk, self._run, self._host = walk, run, Callback(self._run_in_python)
        self._kinds, self._code, self._groups = _packed(walk.store.network, with_users=True)

    def __call__(self) -> int:
        walk, run, problem = self._walk, self._run, self._run.problem
        arrays = walk.store.cells, walk.store.trail, walk.engine.data, self._code, walk.out, walk.givens
        run.problem = _ANY_MODEL  # a `Kernel` keeps its variants by the problem's class
        try:
            return _KERNEL(  # type: ignore[no-any-return]
                run, *arrays, walk.merit.worth, walk.merit.scores, self._host, self._groups, kinds=self._kinds
            )
        except NotCompilable as error:
            if not self._groups:
                raise
            run.reason = f"a constraint is called in Python: {error}"
            self._kinds, self._code, self._groups = _packed(walk.store.network, with_users=False)
        finally:
            run.problem = problem
        return self()

    def _run_in_python(self, p: int) -> int:
        self._walk.engine.run(p)
        return 0


def _kernel(
    cells: Cells,
    trail: Cells,
    data: Cells,
    code: Cells,
    out: Cells,
    givens: Cells,
    worth: Any,
    scores: Any,
    host: Callback,
    groups: Any,
    *,
    kinds: tuple[Any, ...],
) -> int:
    store = Store(cells, cells, trail)
    cells[WORK] = -_FIRST_LOOK
    return solve(
        Walk(_Engine(store, data, code, host, groups, kinds), Merit(store, worth, scores), out, givens)
    )


_KERNEL, _ANY_MODEL = Kernel(_kernel), object()


class _Engine(Propagation):
    """`code` has where each propagator is in it, and there its kind and its fields. A kind is a class's
    place in `kinds`, or a group's place after those."""

    def __init__(
        self, store: Store, data: Cells, code: Cells, host: Callback, groups: Any, kinds: Any
    ) -> None:
        super().__init__(store, data)
        self.code, self.host, self.groups, self.kinds = code, host, groups, kinds

    def must_pause(self) -> bool:
        cells = self.store.cells
        if cells[WORK] < 0 and not timer_rang():
            return False
        cells[WORK] = -_LATER_LOOKS
        return look(cells[EXPANDED] - 1, 0) < 0

    def run(self, p: int) -> None:
        at = self.code[self.store.cells[p + NUMBER]]
        for kind, group in enumerate(self.groups, len(self.kinds)):
            if self.code[at] == kind:
                _propagate_member(group, self.store, self.code, at)
                return
        for kind, cls in enumerate(self.kinds):
            if cls.propagate is not None and self.code[at] == kind:
                _propagate(cls, self.store, self.code, at)
                return
        call_back(self.host, p)

    def react(self, p: int, place: int) -> None:
        at = self.code[self.store.cells[p + NUMBER]]
        for kind, cls in enumerate(self.kinds):
            if cls.react is not None and self.code[at] == kind:
                _react(cls, self.store, self.code, at, place)
                return

    def rate(self, p: int, place: int, merit: Any) -> None:
        at = self.code[self.store.cells[p + NUMBER]]
        for kind, cls in enumerate(self.kinds):
            if cls.rate is not None and self.code[at] == kind:
                unpacked(cls, self.code, at).rate(self.store, place, merit)
                return


@twins.outlined
def _propagate(cls: Any, store: Store, code: Cells, at: int) -> None:
    unpacked(cls, code, at).propagate(store)


@twins.outlined
def _react(cls: Any, store: Store, code: Cells, at: int, place: int) -> None:
    unpacked(cls, code, at).react(store, place)


@twins.outlined
def _propagate_member(group: Group, store: Store, code: Cells, at: int) -> None:
    run_member(group, store, code, at)


class Group:
    """Propagators that run the same code of a user's. Their constraints' attributes are its data."""

    def __init__(self, members: Sequence[Any]) -> None:
        first, constraints = members[0], [member.constraint for member in members]
        self.kind, self.rule, self.values = type(first), type(first.constraint), first.values
        self.shared: dict[str, Any] = {}
        self.columns: dict[str, list[Any]] = {}
        for name in _attributes(first.constraint):
            column = [getattr(constraint, name) for constraint in constraints]
            if type(column[0]) not in (int, float, bool) and all(item is column[0] for item in column):
                self.shared[name] = column[0]
            else:
                self.columns[name] = column

    def __call__(self) -> None:
        """Being callable makes the compiler tell the groups of a tuple apart."""


def _attributes(constraint: Any) -> list[str]:
    """Those that its class's code may read."""
    own = [*getattr(constraint, "__dict__", ()), *_slots(type(constraint))]
    mentioned = _mentioned(type(constraint))
    return [name for name in own if name in mentioned and hasattr(constraint, name)]


def _slots(cls: type) -> list[str]:
    return [name for base in cls.__mro__ for name in vars(base).get("__slots__", ())]


def _mentioned(cls: type) -> set[str]:
    names, waiting = set[str](), []
    for base in cls.__mro__:
        for name, item in vars(base).items():
            ours = base.__module__.startswith("searchcore.")
            if name != "__init__" and (name == "holds" or not ours):
                waiting.append(getattr(getattr(item, "fget", item), "__code__", None))
    while waiting:
        code = waiting.pop()
        names.update(getattr(code, "co_names", ()))
        waiting += getattr(code, "co_consts", ())
    return names


def _packed(network: Network, with_users: bool) -> tuple[tuple[type, ...], array[int], tuple[Group, ...]]:
    """The kernel's classes of propagator, the `code` that it reads, and the groups of a user's code."""
    if with_users in network.packed:
        return network.packed[with_users]  # type: ignore[no-any-return]
    propagators = list(network.propagators.values())
    members: dict[Any, list[Any]] = {}
    for each in propagators if with_users else ():
        if hasattr(each, "values"):
            names = _attributes(each.constraint)
            functions = [id(item) for name in names if callable(item := getattr(each.constraint, name))]
            pools = each.values and tuple(map(id, each.values))
            members.setdefault((type(each), type(each.constraint), pools, *names, *functions), []).append(
                each
            )
    groups = sorted(members.values(), key=len, reverse=True)[:_MOST_GROUPS]
    used = {type(each) for each in propagators if not hasattr(each, "constraint")}
    kinds = next(kinds for kinds in map(_classes, KERNELS) if used.issubset(kinds))
    kinds = tuple(cls for cls in kinds if cls in used) if groups else kinds
    places = {id(each): (g, k) for g, group in enumerate(groups, len(kinds)) for k, each in enumerate(group)}
    packer = _Packer(len(propagators))
    for number, each in enumerate(propagators):
        packer.add(
            number,
            each,
            places.get(id(each)) or (kinds.index(type(each)) if type(each) in used else _HOSTED,),
        )
    packed = kinds, packer.code, tuple(map(Group, groups))
    if not groups:  # a constraint's attributes may change between searches
        network.packed[with_users] = packed
    return packed


@cache
def _classes(names: str) -> tuple[type, ...]:
    pairs = (name.split(".") for name in names.split())
    return tuple(getattr(import_module(f"searchcore.csp.propagators.{file}"), name) for file, name in pairs)


@cache
def fields_of(cls: Any) -> list[tuple[str, Any]]:
    """The name and the annotation of each field that is packed."""
    return [(field.name, field.type) for field in attrs.fields(cls) if field.type != "Any"]


class _Packer:
    """An int takes a cell. A sequence takes two: where it is in `code`, and its length."""

    def __init__(self, count: int) -> None:
        self.code, self._starts = array("q", [0]) * count, dict[int, int]()

    def add(self, number: int, propagator: Any, kind: tuple[int, ...]) -> None:
        """A member of a group has its place there before its kind."""
        code, starts, record = self.code, self._starts, list(kind[::-1])
        for name, annotation in fields_of(type(propagator)) if kind[0] != _HOSTED else ():
            value = getattr(propagator, name)
            if annotation == "int":
                record.append(value)
                continue
            if id(value) not in starts:
                starts[id(value)] = len(code)
                if annotation == "Ints":
                    code.extend(value)
                else:
                    code.frombytes(
                        value + bytes(-len(value) % 8) if annotation == "Bytes" else value.tobytes()
                    )
            record += starts[id(value)], len(value)
        code[number] = len(code) + len(kind) - 1
        code.extend(record)
