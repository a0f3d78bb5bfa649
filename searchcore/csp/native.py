"""The search's parts as a kernel runs them. A model is data for the kernel, so a new one needs no compile."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.link.calling import Callback
from searchcore.compiler.link.intrinsic import deferred
from searchcore.core.errors import NotCompilable
from searchcore.csp import twins
from searchcore.csp.branching import Merit
from searchcore.csp.groups import Group
from searchcore.csp.looks import Look
from searchcore.csp.packing import packed
from searchcore.csp.propagation import NUMBER, Propagation
from searchcore.csp.store import WORK, Store
from searchcore.csp.twins import Cells
from searchcore.csp.walk import EXPANDED, Walk, solve
from searchcore.parts.native.primitives import look, timer_rang
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import Run

__unchecked__ = True

_FIRST_LOOK, _LATER_LOOKS = 200_000, 4_000_000

unpacked = deferred("searchcore.csp.intrinsics", "unpacked")
run_member = deferred("searchcore.csp.intrinsics", "run_member")
call_back = deferred("searchcore.compiler.primitives", "call_back")


class Compiled:
    """Calling it is `solve(walk)`, natively. A user's code that does not compile is called back in Python."""

    def __init__(self, walk: Any, run: Run, look: Look) -> None:
        self._walk, self._run, self._look, self._host = walk, run, look, Callback(self._run_in_python)
        self._packed = packed(walk.store.network, True, look)

    def __call__(self) -> int:
        walk, run, problem, (classes, code, groups) = self._walk, self._run, self._run.problem, self._packed
        arrays = walk.store.cells, walk.store.trail, walk.engine.data, code, walk.out, walk.givens
        run.problem = _ANY_MODEL  # a `Kernel` keeps its variants by the problem's class
        try:
            return _KERNEL(  # type: ignore[no-any-return]
                run, *arrays, walk.merit.worth, walk.merit.scores, self._host, groups, kinds=classes
            )
        except NotCompilable as error:
            if not groups:
                raise
            run.reason = f"a constraint is called in Python: {error}"
            self._packed = packed(walk.store.network, False, self._look)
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
    engine = _Engine(store, data, code, host, groups, kinds)
    return solve(Walk(engine, Merit(store, worth, scores), out, givens))


_KERNEL, _ANY_MODEL = Kernel(_kernel), object()


class _Engine(Propagation):
    """`packing` says what `code`, `groups` and `kinds` hold."""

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
