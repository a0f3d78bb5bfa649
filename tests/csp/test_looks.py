"""Preparing a large model never goes far without a look at the limits. Work is counted in lines run."""

import itertools
import sys

import pytest

from searchcore.csp import (
    AllDifferent,
    Count,
    Cumulative,
    Element,
    Linear,
    Predicate,
    Regular,
    Table,
    looks,
)
from searchcore.csp.engines.counters import Counters
from searchcore.csp.engines.neighbourhoods import Neighbourhoods
from searchcore.csp.engines.relaxation import relaxed
from searchcore.csp.interpreted import InterpretedStore
from searchcore.csp.network import network_of
from searchcore.csp.packing import packed
from tests.csp.models import model

SIZE = 1000
NAMES = range(SIZE)
MOST_LINES = 12 * SIZE
"""That allows a few bare comprehensions over the variables, but no loop that does real work."""


def over(values, *constraints):
    csp = model(dict.fromkeys(NAMES, values), *constraints)
    csp.set_objective({name: 1 + name % 7 for name in NAMES})
    return csp


MODELS = {
    "sum": lambda: over(range(2), Linear({name: 1 + name % 5 for name in NAMES}, ">=", SIZE)),
    "fractions": lambda: over((0.5, 1.5, 3), Linear(NAMES, "<=", SIZE)),
    "count": lambda: over(range(3), Count(NAMES, 1, "==", 5)),
    "different": lambda: over(range(2 * SIZE), AllDifferent(NAMES, NAMES, strength="bounds")),
    "regular": lambda: over(range(3), Regular(NAMES, {0: {0: 0, 1: 1}, 1: {0: 0}}, 0, [0])),
    "element": lambda: over(range(SIZE), Element(0, NAMES[2:], 1, named=True)),
    "cumulative": lambda: over(range(5 * SIZE), Cumulative(NAMES, [2] * SIZE, [2] * SIZE, 3)),
    "table": lambda: over(range(20), Table(NAMES[:3], itertools.product(range(20), repeat=3))),
    "predicates": lambda: over(range(600), *(Predicate(max, pair) for pair in itertools.pairwise(NAMES))),
    "restricted": lambda: over(range(5)).restricted(dict.fromkeys(NAMES, (1, 3))),
}


def prepare(csp, look):
    network = network_of(csp._model, csp._settings, csp._narrowed, 1, look)
    InterpretedStore(network, csp._narrowed, look)
    packed(network, True, look)
    Counters(csp, look).sheet()
    relaxed(csp, "min", look)
    Neighbourhoods(csp, [], None, look)


@pytest.mark.parametrize("name", MODELS)
def test_no_long_stretch_goes_without_a_look(monkeypatch, name):
    monkeypatch.setattr(looks, "_STRIDE", 20)
    csp, stretches = MODELS[name](), [0]

    def count(frame, event, argument):
        stretches[-1] += event == "line"
        return count

    outer = sys.gettrace()
    sys.settrace(lambda frame, *_: count if "csp" in frame.f_globals.get("__name__", "").split(".") else None)
    try:
        prepare(csp, lambda wanted=0: stretches.append(0))
    finally:
        sys.settrace(outer)
    assert sum(stretches) > 10 * MOST_LINES
    assert max(stretches) < MOST_LINES


def test_watching_loses_no_item():
    for size in 0, 999, 1000, 1001, 1002, 2500:
        assert list(looks.watched(iter(range(size)), looks.no_look)) == list(range(size))
        assert list(looks.watched((k for k in range(size)), looks.no_look)) == list(range(size))
