"""The walk, telling an observer of each step."""

from __future__ import annotations

from typing import Any

from searchcore.core.result import Event, Observer
from searchcore.csp.interpreted import InterpretedStore, parts_of
from searchcore.csp.model import Choices, Model, number
from searchcore.csp.propagation import CULPRIT
from searchcore.csp.store import FAILED, LEVEL
from searchcore.csp.walk import OBJECTIVE, SOLVED, Walk

_DECIDED, _REFUTED = ("==", "<=", ">="), ("!=", ">", "<")


class ObservedWalk(Walk):
    store: InterpretedStore

    def __init__(self, store: InterpretedStore, model: Model, observer: Observer) -> None:
        super().__init__(*parts_of(store))
        self._model, self._observer, self._names = model, observer, list(model.numbers)
        self._guessed: dict[int, int] = {}
        """For each level, a bit for each variable that has been given a value by then."""
        self._tell("generate")

    def branch(self, x: int, pair: int) -> None:
        self.store.look()
        self._tell("expand")
        super().branch(x, pair)

    def decide(self, x: int, relation: int, value: int) -> None:
        level, declared = self.store.cells[LEVEL], self.store.network.declared
        guess = 1 << declared.index(x) if x in declared and _DECIDED[relation] == "==" else 0
        self._guessed[level + 1] = self._guessed.get(level, 0) | guess
        super().decide(x, relation, value)
        self._tell("generate", **self._decision(x, _DECIDED[relation], value))

    def refute(self, x: int, relation: int, value: int) -> None:
        super().refute(x, relation, value)
        self._tell("generate", **self._decision(x, _REFUTED[relation], value))

    def accept(self) -> None:
        network = self.store.network
        values = network.values(list(map(self.store.min, network.declared)))
        details = {"value": number(self._model.objective_value(values))} if network.objective else {}
        self._tell("goal", **details)
        super().accept()

    def retreat(self) -> bool:
        cells = self.store.cells
        if cells[FAILED] != SOLVED:
            source = self.store.network.sources.get(cells[CULPRIT])
            if cells[OBJECTIVE] and source in (None, self._model.objective):
                self._tell("prune", reason="it cannot beat the best so far")
            elif source is None or not source.variables:
                self._tell("prune", reason="a variable has no value left")
            else:
                self._tell("prune", constraint=source)
        return super().retreat()

    def rewind(self, level: int) -> None:
        while self.store.cells[LEVEL] > level:
            super().rewind(self.store.cells[LEVEL] - 1)
            self._tell("backtrack")

    def _decision(self, x: int, relation: str, code: int) -> dict[str, Any]:
        network = self.store.network
        if x in network.declared:
            pool = network.pools[x]
            value = pool.by_offset[code - pool.span.start]
            return {"variable": self._names[network.declared.index(x)], "relation": relation, "value": value}
        tasks = next(order[1:3] for order in network.orders if order[0] == x)
        first, second = tasks if bool(code) == (relation == "==") else tasks[::-1]
        names = [self._names[network.number(task)] for task in (first, second)]
        return {"variable": names[0], "relation": "before", "value": names[1]}

    def _tell(self, kind: str, **details: Any) -> None:
        level = self.store.cells[LEVEL]
        event = Event(kind, Choices(self.store.domains(), self._guessed.get(level, 0)), level)
        self._observer(event.with_details(**details) if details else event)
