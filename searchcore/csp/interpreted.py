"""The search's parts as CPython runs them."""

from __future__ import annotations

from array import array
from collections.abc import Mapping
from typing import Any

from searchcore.csp.bit_sets import zeros
from searchcore.csp.branching import LABELS, Merit
from searchcore.csp.constraints import Domain
from searchcore.csp.looks import Look, watched
from searchcore.csp.network import Network
from searchcore.csp.propagation import Propagation
from searchcore.csp.store import Store
from searchcore.csp.walk import ROOM, Walk

WORK_BETWEEN_LOOKS = 2000


class InterpretedStore(Store):
    """A new store for a network. It calls `look`, which may raise, even in the middle of a propagator."""

    cells: array[int]
    trail: array[int]
    best: Any = None
    may_equal = False
    """An objective that `Hosted` propagates must beat `best`, or else may equal it."""

    def __init__(self, network: Network, narrowed: Mapping[int, Domain], look: Look) -> None:
        cells = network.cells[:]
        super().__init__(cells, memoryview(cells).cast("B").cast("Q"), zeros("q", cells[ROOM] + 2048))
        self.network, self.look, self._unlooked = network, look, 0
        for v, domain in watched(narrowed.items(), look):
            network.give(self, network.declared[v], domain)

    def spend(self, work: int) -> None:
        self._unlooked += work
        if self._unlooked > WORK_BETWEEN_LOOKS:
            self._unlooked = 0
            self.look()

    def domains(self) -> tuple[Domain, ...]:
        return tuple([self.network.domain(self, x) for x in self.network.declared])


class Interpreter(Propagation):
    pausing = False

    def __init__(self, store: InterpretedStore) -> None:
        super().__init__(store, store.network.data)
        self._propagators = store.network.propagators

    def must_pause(self) -> bool:
        return self.pausing

    def run(self, p: int) -> None:
        self.store.spend(8)
        self._propagators[p].propagate(self.store)

    def react(self, p: int, place: int) -> None:
        self._propagators[p].react(self.store, place)

    def rate(self, p: int, place: int, merit: Any) -> None:
        self._propagators[p].rate(self.store, place, merit)


def parts_of(store: InterpretedStore) -> tuple[Any, ...]:
    """The arguments of a `Walk`, with room for one solution and no givens."""
    network = store.network
    merit = Merit(store, array("d", [0.0]) * (LABELS + network.longest), network.scores)
    return Interpreter(store), merit, zeros("q", len(network.shown)), array("q")


def walk_of(store: InterpretedStore) -> Walk:
    return Walk(*parts_of(store))
