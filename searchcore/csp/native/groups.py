"""From a model of all-different groups to the arrays that the lanes kernel reads."""

from __future__ import annotations

from collections import Counter
from itertools import chain, combinations

import numpy as np

from searchcore.csp.constraints import AllDifferent
from searchcore.csp.kernel.batch import LANES, MOST_VALUES, Groups
from searchcore.csp.model import Model
from searchcore.csp.native.bits import Array
from searchcore.csp.native.builder import starts

MOST_VARIABLES = 1024


def groups_of(model: Model) -> Groups | None:
    """The groups, if all variables share a few values and all constraints are plain all-differents."""
    if "groups" not in model.lowered:
        model.lowered["groups"] = _lower(model) if _fits(model) else None
    return model.lowered["groups"]  # type: ignore[no-any-return]


def _fits(model: Model) -> bool:
    if len(set(model.pools)) != 1 or len(model.pools) > MOST_VARIABLES:
        return False
    width = len(model.pools[0].values)
    plain = all(
        type(c) is AllDifferent and not c.offsets and len(c.variables) <= width for c in model.constraints
    )
    return plain and 0 < width <= MOST_VALUES


def _lower(model: Model) -> Groups:
    width, scopes = len(model.pools[0].values), model.scopes
    full = ([c for c in watchers if len(scopes[c]) == width][:8] for watchers in model.watchers)
    meetings = Counter(pair for groups in full for pair in combinations(groups, 2))
    runs = []
    for (a, b), shared in meetings.items():
        if 1 < shared < width:
            these, those = set(scopes[a]), set(scopes[b])
            runs += [sorted(these - those), sorted(those - these)]
    values = (1 << width) - 1
    return Groups(np.full(len(model.pools), values, np.uint16), values, *_runs(scopes), *_runs(runs))


def _runs(lists: list[tuple[int, ...]] | list[list[int]]) -> tuple[Array, Array]:
    return starts(map(len, lists)), np.array(list(chain.from_iterable(lists)), np.int64) * LANES
