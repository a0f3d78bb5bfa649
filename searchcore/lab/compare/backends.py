"""One back end for a whole table. "auto" itself would time long runs natively and short ones in Python."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from time import perf_counter

import attrs

from searchcore.core.limits import Limits
from searchcore.lab.compare.trial import Trial

LONG_NODES, LONG_SECONDS = 20_000, 0.5
"""A Python run that reaches either is worth compiling."""
_ALL_SECONDS = 2.0


def choose(trials: Sequence[Trial]) -> tuple[str, str]:
    """The back end to try, and why it is Python if it is. It tries each run briefly in Python to find out."""
    entries = [(trial, label, entry) for trial in trials for label, entry in trial.entries.items()]
    for _, label, entry in entries:
        if not entry.engine.takes("backend"):
            return "python", f"{label} takes no back end"
    deadline = perf_counter() + _ALL_SECONDS
    for trial, _, entry in entries:
        limits = _shortened(trial.limits or Limits())
        with contextlib.suppress(Exception):  # its row will say what went wrong
            result = entry.engine(entry.varied(trial.problem), backend="python", limits=limits)
            is_long = result.stats.expanded >= LONG_NODES or result.stats.seconds >= (limits.seconds or 0)
            if is_long or perf_counter() > deadline or result.backend == "native":  # as cp_sat always is
                return "native", ""
    return "python", "every run is short; name the back end native to compile them"


def _shortened(limits: Limits) -> Limits:
    seconds = LONG_SECONDS if limits.seconds is None else min(limits.seconds, LONG_SECONDS)
    nodes = LONG_NODES if limits.nodes is None else min(limits.nodes, LONG_NODES)
    return attrs.evolve(limits, seconds=seconds, nodes=nodes)
