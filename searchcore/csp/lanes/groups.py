"""From a model of all-different groups to the arrays that the lanes kernel reads."""

from __future__ import annotations

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate, chain, combinations, product

from searchcore.csp.constraints import AllDifferent
from searchcore.csp.model import Model

LANES = 16
MOST_VALUES = 16
MOST_VARIABLES = 1024

_MOST_MEETINGS = 8
_SMALL = 81

Band = tuple[tuple[int, ...], tuple[int, ...]]


class Runs:
    """Lists of variables, end to end. Each is given as its offset: `LANES` times its number."""

    def __init__(self, lists: Sequence[Collection[int]]) -> None:
        self.starts = array("q", accumulate(map(len, lists), initial=0))
        self.members = array("q", [variable * LANES for variable in chain.from_iterable(lists)])


class Groups:
    """A group with a member for each value is *full*: it needs every value.

    A *band* is three groups of nine, crossed by three others, as three rows of a Sudoku are by their boxes.
    Where two of them cross, they share a *triad* of three variables.
    """

    def __init__(self, scopes: Sequence[Sequence[int]], count: int, width: int) -> None:
        sets = [set(scope) for scope in scopes]
        full = [g for g, members in enumerate(sets) if len(members) == width]
        meetings = _meetings(sets, full)
        bands = list(_bands(sets, meetings)) if width == 9 else []
        crossings = [pair for band in bands for pair in product(*band)]
        banded, crossed = set(chain.from_iterable(crossings)), set(map(frozenset, crossings))
        pairs = [
            pair for pair, shared in meetings.items() if 1 < shared < width and frozenset(pair) not in crossed
        ]

        self.values, self.whole = (1 << width) - 1, array("q", [(1 << width) - 1] * count)
        self.triads = Runs([sorted(sets[a] & sets[b]) for a, b in crossings]).members
        self.loose = Runs([scope for g, scope in enumerate(scopes) if g not in banded])
        self.overlaps = Runs([sorted(sets[a] - sets[b]) for pair in pairs for a, b in (pair, pair[::-1])])
        """For each pair of full groups that overlap outside a band, the members that each has alone."""
        self.full = Runs([scopes[g] for g in full])
        self.peers = _peers(sets, count)
        """For each variable, a bit for each that shares a group with it, in whole words."""
        self.is_small_square = count <= _SMALL and 0 < len(full) == len(scopes)


def groups_of(model: Model) -> Groups | None:
    """The groups, if all variables share a few values and all constraints are plain all-differents."""
    return model.once("groups", lambda: _groups(model))


def _groups(model: Model) -> Groups | None:
    if len(set(model.pools)) != 1 or len(model.pools) > MOST_VARIABLES:
        return None
    width = len(model.pools[0].values)
    plain = all(
        type(c) is AllDifferent and not c.offsets and len(c.variables) <= width for c in model.constraints
    )
    return Groups(model.scopes, len(model.pools), width) if plain and 0 < width <= MOST_VALUES else None


def _meetings(sets: list[set[int]], full: list[int]) -> Counter[tuple[int, int]]:
    """How many members each pair of full groups shares, counting a variable's first few groups."""
    around = defaultdict(list)
    for g in full:
        for variable in sorted(sets[g]):
            around[variable].append(g)
    return Counter(pair for groups in around.values() for pair in combinations(groups[:_MOST_MEETINGS], 2))


def _bands(sets: list[set[int]], meetings: Iterable[tuple[int, int]]) -> Iterator[Band]:
    crossing: dict[int, list[int]] = defaultdict(list)
    for a, b in meetings:
        if len(sets[a] & sets[b]) == 3:
            crossing[a].append(b)
            crossing[b].append(a)
    found = set()
    for first in sorted(crossing):
        for boxes in combinations(crossing[first][:_MOST_MEETINGS], 3):
            lines = tuple(
                g for g in crossing[boxes[0]] if g in crossing[boxes[1]] and g in crossing[boxes[2]]
            )
            these, those = (set().union(*(sets[g] for g in three)) for three in (lines, boxes))
            if len(lines) == 3 and len(these) == 27 and these == those and frozenset(these) not in found:
                found.add(frozenset(these))
                yield lines, boxes


def _peers(sets: list[set[int]], count: int) -> array[int]:
    masks = [0] * count
    for members in sets:
        mask = sum(1 << variable for variable in members)
        for variable in members:
            masks[variable] |= mask
    words = range(0, count, 64)
    return array("q", array("Q", [mask >> at & 2**64 - 1 for mask in masks for at in words]).tobytes())
