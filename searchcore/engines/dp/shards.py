"""The wide sweeps of `anytime_beam` on many threads, which meet between stages. See `parts.native.shard`."""

from __future__ import annotations

import ctypes
import threading
from array import array
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.link.calling import Callback
from searchcore.parts.native.position import both_ways
from searchcore.parts.native.recurrence import decoder
from searchcore.parts.native.shard import Shard
from searchcore.parts.protocols import STOPPED
from searchcore.parts.python.recurrence import Evaluated
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import Run
from searchcore.runtime.workers.side_by_side import SideBySide, added

_POLL_SECONDS = 0.005
_MOST_STARTS = 24
_GONE = -2


class _Restarted(Exception):
    """One thread's kernel has started again, for a packing that it outgrew. So must they all."""


def go_on(
    run: Run, alone: Evaluated, loop: Any, objective: str, width: int, threads: int
) -> Evaluated | None:
    """What a kernel would report that had done the sweeps `alone`, and then those of `loop` from `width` on.

    It gives `None` if the states never stop outgrowing their packing.
    """
    for _ in range(_MOST_STARTS):
        team = _Team(run, alone, loop, objective, width, threads)
        try:
            reports = SideBySide(run, team.search, lambda report: report[0] == STOPPED)(threads)
        except _Restarted:
            alone = team.found
            continue
        endings = [ending for ending, _ in reports] + [STOPPED] * (len(reports) < threads)
        counts = added([alone.counts, *(counts for _, counts in reports)])
        counts[5] = alone.counts[5] + max((each[5] for _, each in reports), default=0)
        return team.found._replace(ending=STOPPED if STOPPED in endings else endings[0], counts=counts)
    return None


class _Team:
    """`posts` has what each thread has brought to the meeting under way, and `found` the best path."""

    def __init__(
        self, run: Run, found: Evaluated, loop: Any, objective: str, width: int, threads: int
    ) -> None:
        self._run, self.found, self._loop = run, found, loop
        self._objective, self._width, self._threads = objective, width, threads
        self._rival = found.reached, *both_ways([found.value if found.reached else 0])
        self._met = threading.Condition()
        self._posts: dict[int, Any] = {}
        self._path: list[Any] = []

    def search(self, own: Run, number: int) -> Any:
        starts = 0
        kept: list[Any] = []  # what the kernel is reading
        own.answer_is_a_copy = True  # so that no row is the address of a state that only this thread keeps

        def begin() -> int:
            nonlocal starts
            if (starts := starts + 1) > 1:
                raise _Restarted
            return 0

        def trade(*posted: bytes) -> int:
            if (posts := self._meet(own, number, posted)) is None:
                return 0
            addresses = array("q", [_address(each) for thread in sorted(posts) for each in posts[thread]])
            kept[:] = posts, addresses
            return addresses.buffer_info()[0]

        def trace(*link: Any) -> int:
            if (posts := self._meet(own, number, link)) is None:
                return _GONE
            state, parent = next(filter(None, posts.values()))
            if number == 0:
                self._path.append(state)
            return parent  # type: ignore[no-any-return]

        problem, mode = own.problem, self._objective
        team = number, self._threads, *map(Callback, (trade, trace, self._tell)), *self._rival
        inputs = *Shard.inputs(problem, mode, own), *team
        return _KERNEL(own, problem, Callback(begin), self._width, *inputs, loop=self._loop, mode=mode)

    def _meet(self, own: Run, number: int, posted: Any) -> dict[int, Any] | None:
        """What all the threads have brought, or `None` after a limit."""
        with self._met:
            posts = self._posts
            posts[number] = posted
            if len(posts) == self._threads:
                self._posts = {}
                self._met.notify_all()
        while len(posts) < self._threads:
            if own.stopped(own.expanded):
                return None
            with self._met:
                self._met.wait_for(lambda: len(posts) == self._threads, _POLL_SECONDS)
        return posts

    def _tell(self, value: Any, bound: Any) -> int:
        """The first thread, which is the caller's, reports a better path that has been passed round."""
        run, path, self._path = self._run, self._path[::-1], []
        assert run.best is not None
        run.best.prove(bound)
        if value is not None:
            self.found = self.found._replace(
                value=-value if run.best.maximise else value, reached=True, best=path
            )
            run.best.offer(run, value, (run.expanded,), decoder(run.problem, self._objective), path)
        return 0


def _address(data: bytes) -> int:
    return ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p).value or 0


def _kernel(problem: Any, begin: Any, width: int, *inputs: Any, loop: Any, mode: str) -> Any:
    p.call_back(begin)
    shard = Shard(problem, mode, *inputs)
    return shard.report(loop(shard, mode, width, 2**62))


_KERNEL = Kernel(_kernel, signed=True)
