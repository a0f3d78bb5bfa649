"""A reader of small instances refuses one huge line before it has read much of it."""

import importlib

import pytest

from searchcore import InputError, Source
from searchcore.puzzles.job import Job
from tests.data import ROOT

SMALL = [
    "crossword",
    "intervals",
    "knapsack",
    "poker",
    "queens",
    "sliding",
    "sudoku",
    "triangle",
    "word_ladder",
]


@pytest.mark.parametrize(
    "module", [*(f"problems.{name}" for name in SMALL), "pushers.rushhour", "pushers.sokoban"]
)
@pytest.mark.parametrize("piece", [b"1", b"1 ", b"a,"])
def test_a_huge_line_is_refused_early(module, piece, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "docs" / "example")
    source = Source.from_bytes(piece * (8_000_000 // len(piece)))
    [error] = Job(importlib.import_module(module).PUZZLE).problems(source)
    assert isinstance(error, InputError) and error.line == 1 and "a line may hold at most" in error.cause
    assert source.position < 4_200_000
