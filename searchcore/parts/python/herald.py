"""How a part tells its call of a better answer, at a cost that stays small however many there are."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from time import perf_counter, thread_time
from typing import Any

WANTED = -1
"""A reply of `hear`. Any other is the number of improvements to pass over before the next is told."""

EVERY_ONE = 10_000
"""With no `on_improve`, a history longer than this leaves out improvements that come in quick succession."""

_QUICK_SECONDS = 1e-4
_MOST_PASSED = 1 << 12
_FREE_SECONDS, _SHARE = 0.02, 0.02
"""With no `on_improve`, snapshots may take this much CPU time, and this share of the search's time."""
_LEAST_SHARE = 0.004
"""A search that only a want of memory can cut short has little use for them, and gets just this."""


class Herald:
    """`call.best` is the call's `Incumbent`. `decode(snapshot)` gives an `Answer`, now or much later."""

    _passing = _stride = 0
    _spent = _heard = _asked = 0.0

    def __init__(self, call: Any, decode: Callable[[Any], Any]) -> None:
        self._call, self._decode = call, decode

    def announce(self, value: Any, bound: Any, counts: Sequence[int], snapshot: Callable[[], Any]) -> None:
        """Tell of an answer that beats the part's earlier ones. `bound` may be `None`.

        `snapshot()` is called at once or not at all, and must give something that the search will not
        change. So the part keeps its own best as well, for its report.
        """
        if self._passing:
            self._passing -= 1
        elif (reply := self.hear(value, bound, counts)) == WANTED:
            self.hear(value, bound, counts, snapshot())
        else:
            self._passing = reply

    def prove(self, bound: Any) -> None:
        """Tell that no answer better than the part's best is better than `bound`."""
        self._call.best.prove(bound)

    def hear(self, value: Any, bound: Any, counts: Sequence[int] = (), *snapshot: Any) -> int:
        """What the native twin calls: first without the snapshot, and again with it if that is `WANTED`."""
        call, now = self._call, perf_counter()
        best = call.best
        if snapshot:
            self._spent += thread_time() - self._asked
            best.offer(call, value, counts, self._decode, snapshot[0])
            return 0
        best.prove(bound)
        if value is None:
            return 0
        is_quick, self._heard = now - self._heard < _QUICK_SECONDS, now
        if best.on_improve is not None:
            return WANTED if best.lacks(value) else 0
        if is_quick and len(best.history) >= EVERY_ONE:
            self._stride = min(2 * self._stride + 1, _MOST_PASSED)
        else:
            self._stride >>= 1
            seconds, is_safe = now - call.started, call.unlimited and best.spectator is None
            allowed = _LEAST_SHARE * seconds if is_safe else _FREE_SECONDS + _SHARE * seconds
            if self._spent < allowed and best.lacks(value):
                self._asked = thread_time()
                return WANTED
        best.note(call, value)
        return self._stride
