"""The choice of a board's problem and engine."""

from __future__ import annotations

import math
from collections.abc import Iterable
from time import perf_counter
from typing import Any

import attrs

from problems.sliding.boards import Board, distance, reaches, with_goal
from problems.sliding.rules import PACKED_CELLS, AnySize, Packed, Sliding, Unsolvable
from searchcore import Backend, InputError, Limits, Status, astar, ida_star

PATTERN_CELLS = range(11, 65)
"""The sizes of board that may get pattern databases. Smaller ones can be searched whole."""

TRIAL_NODES = 20_000
"""A board gets them if A* with the Manhattan distance needs more expansions than this..."""

FAR = 30
"""...which is taken for granted, in an optimal search, from this Manhattan distance on."""


def problem(
    board: Iterable[Any],
    goal: Iterable[Any] | None = None,
    *,
    width: int | None = None,
    weight: float = 1,
    patterns: bool | None = None,
) -> Sliding[Any]:
    """The board for any engine. Actions are moves, and `problem.solution(state)` is a state's board.

    The heuristic comes from pattern databases if `patterns` is true, and is the Manhattan distance if it is
    false. Left out, they are used if A* with that `weight` would need them.
    """
    return _prepared(*with_goal(board, goal, width), weight, patterns, "auto", None)


def check_weight(weight: float) -> None:
    if not 1 <= weight < math.inf:
        raise InputError(f"weight must be a finite number, 1 or more, not {weight!r}")


def _prepared(
    board: Board,
    goal: Board,
    width: int,
    weight: float,
    patterns: bool | None,
    backend: Backend,
    limits: Limits | None,
) -> Sliding[Any]:
    check_weight(weight)
    if patterns and len(board) > PATTERN_CELLS[-1]:
        raise InputError(f"pattern databases are for boards of up to {PATTERN_CELLS[-1]} cells")
    if not reaches(board, goal, width):
        return Unsolvable(board, goal, width)
    packs = len(board) <= PACKED_CELLS
    plain = Packed(board, goal, width) if packs else AnySize(board, goal, width)
    if not (_is_hard(plain, weight, backend, limits) if patterns is None else patterns):
        return plain
    from problems.sliding.patterns import AnySizePatterns, PackedPatterns

    building = limits and attrs.evolve(limits, nodes=None)
    return (PackedPatterns if packs else AnySizePatterns)(board, goal, width, building)


def _is_hard(plain: Sliding[Any], weight: float, backend: Backend, limits: Limits | None) -> bool:
    size, limits = len(plain.board), limits or Limits()
    if size not in PATTERN_CELLS or plain.width in (1, size):
        return False
    if limits.nodes is not None and limits.nodes < TRIAL_NODES:  # too few to repay building them
        return False
    if weight == 1 and distance(plain.board, plain.goal, plain.width) >= FAR:
        return True
    trial = astar(plain, weight=weight, backend=backend, limits=attrs.evolve(limits, nodes=TRIAL_NODES))
    if trial.stats.expanded < TRIAL_NODES:
        trial.raise_if_stopped()
    return trial.status is not Status.SOLVED


def deepens(puzzle: Sliding[Any], weight: float) -> bool:
    """Whether to use IDA*, as A* would fill the memory."""
    return weight == 1 and len(puzzle.board) >= PATTERN_CELLS.start


def solve(
    board: Iterable[Any],
    goal: Iterable[Any] | None = None,
    *,
    width: int | None = None,
    weight: float = 1,
    patterns: bool | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
) -> str | None:
    """A shortest string of moves: `""` at the goal, and `None` if the goal cannot be reached.

    A `weight` above 1 is much quicker on large boards, and gives at most `weight` times the fewest moves.
    Building pattern databases counts towards the limits, except that on nodes.
    """
    began = perf_counter()
    puzzle = _prepared(*with_goal(board, goal, width), weight, patterns, backend, limits)
    if isinstance(puzzle, Unsolvable):
        return None
    if limits is not None and limits.seconds is not None:
        limits = attrs.evolve(limits, seconds=max(0, limits.seconds - (perf_counter() - began)))
    if deepens(puzzle, weight):
        result = ida_star(puzzle, backend=backend, limits=limits)
    else:
        result = astar(puzzle, weight=weight, backend=backend, limits=limits)
    return "".join(result.raise_if_stopped().actions or ())
