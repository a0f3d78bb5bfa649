"""A native search on trial: it is given up if it proves slower than Python, or needs far more memory."""

from __future__ import annotations

from typing import NamedTuple

from searchcore.runtime.run import Run

SLOWER = "compiled code proved slower than Python"
LARGER = "compiled code needs far more memory than Python"

_LEAST_NODE_BYTES = 400
_SPARE_BYTES = 256 << 20
_FAR_MORE = 4


class Pace(NamedTuple):
    """What one expansion took in Python. Zero seconds means that it was never measured."""

    seconds: float = 0.0
    bytes: float = 0.0


class GivenUp(BaseException):
    """Unwinds the native search. The argument is the reason."""


class Trial:
    """`look` is the native run's `on_look`. Speed is judged only after `patience` seconds.

    Where the back ends may give different answers, the clock must not choose between them. So for an engine
    with `ties` it judges only a kernel that breaks them as Python does.
    """

    __slots__ = ("_began", "_held", "_pace", "_patience", "_run", "_ties", "reached")

    def __init__(self, run: Run, pace: Pace, patience: float, ties: bool) -> None:
        self._run, self._pace, self._patience, self._ties = run, pace, patience, ties
        self._began, self._held, self.reached = -1.0, 0, 0

    def look(self, expanded: int) -> None:
        run, self.reached = self._run, max(self.reached, expanded)  # a kernel may start again
        if self._began < 0:
            self._began, self._held = run.seconds(), run.grown()
        elif run.same_order or not self._ties:
            if self._pace.seconds and self.seconds() > max(self._patience, self._pace.seconds * self.reached):
                raise GivenUp(SLOWER)
            if (
                self.seconds() > 0.05
                and run.grown() - self._held > _FAR_MORE * self._python_bytes() + _SPARE_BYTES
            ):
                raise GivenUp(LARGER)

    def seconds(self) -> float:
        return self._run.seconds() - self._began

    def check_stop(self) -> None:
        """Give up a search that ran out of memory at a point where Python would not have."""
        if self._run.held is not None and self._run.held - self._held > self._python_bytes() + (4 << 20):
            raise GivenUp(LARGER)

    def _python_bytes(self) -> float:
        return max(self._pace.bytes, _LEAST_NODE_BYTES) * self.reached
