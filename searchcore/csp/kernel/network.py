"""A model as arrays.

Values are numbered within their variable, and a domain is a bit set of those numbers. A *member* is one
variable's place in one constraint. A *code* is a small number that stands for a value in a constraint: its
letter, its key, or its row of a matrix. The *supports* of a code are a bit set of the values that go with it.
"""

from __future__ import annotations

from typing import Any, Protocol

import attrs

__unchecked__ = True


class Array(Protocol):
    """Whole numbers, in a NumPy array or a `Vec`."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> int: ...

    def __setitem__(self, index: int, item: int, /) -> None: ...


DIFFERENT = 0
"""All different, by naked singles alone: there are too many keys for one to be needed."""
DIFFERENT_WORD = 1
"""All different, with hidden singles, where all keys fit in one word."""
DIFFERENT_WIDE = 2
"""All different, with hidden singles, over any number of keys."""
AGREE = 3
BINARY = 4
TABLE = 5
LINEAR = 6
UNEQUAL = 7
HOSTED = 8
"""Propagated by a call to Python."""

NO_INFERENCE, FORWARD, ARC = range(3)
INPUT, MRV, MRV_DEGREE, DOM_WDEG = range(4)
_, LEAST_CONSTRAINING, PROMISE, SCORE = range(4)
FIRST, MINIMISE, MAXIMISE = range(3)

UNBOUNDED = 1 << 62
LOOK = -1
"""What a kernel passes to its host, in place of a constraint's number, to ask whether it must stop."""


@attrs.define
class Network:
    """What no search changes. The variables from `variables` on are hidden: each is a table's live rows."""

    variables: int
    objective: int
    """The linear constraint that holds the objective, or -1."""

    # By variable. Item `v + 1` of an array of starts is where the run of `v` ends.
    word_start: Array
    length: Array
    watch_start: Array
    score_start: Array
    cost: Array
    """Its member of the objective, or -1."""

    watch: Array
    """The members that each variable is."""

    # By constraint.
    kind: Array
    member_start: Array
    extra: Array
    """The number of keys of an all-different; the labels of an agreement, as bits; a table's variable."""
    low: Array
    high: Array
    overlap_start: Array

    # By member.
    constraint: Array
    variable: Array
    code_start: Array
    """Into `codes`, or for a sum into `numbers`. -1 where a key is the value's number plus `factor`."""
    support_start: Array
    """Into `supports`; for a key, into `codes`, which maps it back. For a sum, 1 if they are sorted."""
    residue_start: Array
    factor: Array

    # By pair of all-different constraints that share variables: the other, and the shared places in each.
    overlap_other: Array
    overlap_here: Array
    overlap_there: Array

    codes: Array
    supports: Array
    numbers: Array
    scores: Any
    residues: int


@attrs.define
class Job:
    """What one call asks for."""

    inference: int
    variable_order: int
    value_order: int
    goal: int
    at_most: int
    kept: int
    """How many of each row's solutions to write down. Under an objective, each overwrites the last."""
    most_nodes: int
    pause_nodes: int
    """After this many nodes, return as soon as there is a solution to show."""
    seeded: bool
    seed: int
    patience: float
    patience_growth: float
    noise: float
    score_weight: float
    score_decay: float
