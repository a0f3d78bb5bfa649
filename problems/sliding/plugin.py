"""Sliding puzzles for scripts and for the command line: moves, and the choice of problem and engine."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from time import perf_counter
from typing import Any

import attrs

import searchcore
from problems.sliding import rules
from problems.sliding.fast import PACKED_CELLS, AnySizePatterns, Packed, PackedPatterns
from problems.sliding.formats import goal_in, permutation, read_boards, shaped, with_goal
from problems.sliding.rules import AnySize, Board, Sliding, Unsolvable, disorder, distance, reaches
from searchcore import Backend, InputError, Limits, Option, Puzzle, Result, Source, Status, astar
from searchcore.puzzles import Tile, grid_picture

PATTERN_CELLS = range(11, 65)
"""The sizes of board that may get pattern databases. Smaller ones can be searched whole."""

TRIAL_NODES = 20_000
"""A board gets them if A* with the Manhattan distance needs more expansions than this..."""

FAR = 30
"""...which is taken for granted, in an optimal search, from this Manhattan distance on."""

_HEURISTICS = {"auto": None, "manhattan": False, "patterns": True}
_MOST_DRAWN = 120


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
    engine, arguments = _engine(puzzle, weight)
    result = getattr(searchcore, engine)(puzzle, backend=backend, limits=limits, **arguments)
    return _moves(result.raise_if_stopped())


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


def make_board(tiles: Iterable[Any], *, width: int | None = None) -> Board:
    """The tiles, flat or in rows, as a tuple. They must be 0 to n - 1, in a square or rows of `width`."""
    return shaped(tiles, width)[0]


def apply_move(board: Iterable[Any], move: str, *, width: int | None = None) -> Board:
    """The board after the blank moves `U`, `D`, `L` or `R`."""
    return apply_moves(board, [move], width=width)


def apply_moves(board: Iterable[Any], moves: Iterable[str], *, width: int | None = None) -> Board:
    """The board after each of the moves in turn."""
    start, width = shaped(board, width)
    tiles, blank = list(start), start.index(0)
    for number, move in enumerate(moves, 1):
        if not isinstance(move, str) or move.upper() not in rules.MOVES:
            raise InputError(f"move {number} is {move!r:.40}; the moves are U, D, L and R")
        cell = dict(rules.steps_from(blank, len(tiles), width)).get(move.upper())
        if cell is None:
            raise InputError(f"move {number}, {move}, would take the blank off the board")
        tiles[blank], tiles[cell], blank = tiles[cell], 0, cell
    return tuple(tiles)


def inversions(board: Iterable[Any], *, width: int | None = None) -> int:
    """How many pairs of tiles are out of order, ignoring the blank."""
    tiles = permutation(board, "board")[0] if width is None else shaped(board, width)[0]
    return disorder(filter(None, tiles))


def is_solvable(board: Iterable[Any], goal: Iterable[Any] | None = None, *, width: int | None = None) -> bool:
    """Whether moves can turn the board into the goal."""
    return reaches(*with_goal(board, goal, width))


def manhattan(board: Iterable[Any], goal: Iterable[Any] | None = None, *, width: int | None = None) -> int:
    """The sum of the tiles' distances from their cells in the goal."""
    return distance(*with_goal(board, goal, width))


def _check_weight(weight: float) -> None:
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
    _check_weight(weight)
    if patterns and len(board) > PATTERN_CELLS[-1]:
        raise InputError(f"pattern databases are for boards of up to {PATTERN_CELLS[-1]} cells")
    if not reaches(board, goal, width):
        return Unsolvable(board, goal, width)
    packs = len(board) <= PACKED_CELLS
    plain = Packed(board, goal, width) if packs else AnySize(board, goal, width)
    if not (_is_hard(plain, weight, backend, limits) if patterns is None else patterns):
        return plain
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


def _read(
    source: Source, goal: str | list[int] | None, width: int | None, weight: float, heuristic: str
) -> Iterator[Sliding[Any] | InputError]:
    def make(tiles: list[int], width: int | None, own_goal: Any) -> Sliding[Any]:
        if width is None and math.isqrt(len(tiles)) ** 2 != len(tiles):
            raise InputError(f"{len(tiles)} tiles do not make a square board; give --width")
        patterns = _HEURISTICS[heuristic]
        return problem(tiles, goal or own_goal or None, width=width, weight=weight, patterns=patterns)

    if width is not None and width < 1:
        raise InputError(f"--width must be 1 or more, not {width}")
    _check_weight(weight)
    return read_boards(source, width, make)


def _engine(problem: Sliding[Any], weight: float) -> tuple[str, dict[str, float]]:
    """IDA* where A* would fill the memory."""
    deepens = weight == 1 and len(problem.board) >= PATTERN_CELLS.start
    return ("ida_star", {}) if deepens else ("astar", {"weight": weight})


def _why_not(problem: Sliding[Any], goal: object) -> str | None:
    if not isinstance(problem, Unsolvable):
        return None
    if problem.width in (1, len(problem.board)):
        return "in a single file, no tile can pass another"
    other = goal is None and is_solvable(problem.board, "blank-first", width=problem.width)
    hint = "; --goal blank-first can be reached" if other else ""
    return f"the board and the goal differ in parity{hint}"


def _moves(result: Result[Any, str]) -> str:
    return "".join(result.actions or ())


def _draw(problem: Sliding[Any], state: Any) -> list[list[str]]:
    labels = [str(tile or "") for tile in problem.solution(state)]
    return [labels[at : at + problem.width] for at in range(0, len(labels), problem.width)]


def _png(problem: Sliding[Any], result: Result[Any, str]) -> bytes:
    """The boards along the solution, each under its move, with the tile that slid picked out."""
    states, boards = result.states or (), {}
    count = max(2, min(_MOST_DRAWN, 4000 // len(problem.board)))
    for step in sorted({*range(min(count - 1, len(states))), len(states) - 1}):
        slid = problem.solution(states[step])[problem.solution(states[max(step - 1, 0)]).index(0)]
        fills = {str(slid): "#f5b942", "": "#444a58"}
        rows = [
            [Tile(text, fills.get(text, "#dde6f2")) for text in row] for row in _draw(problem, states[step])
        ]
        boards[f"{step}: {_moves(result)[step - 1]}" if step else "start"] = rows
    return grid_picture(boards, side=28 if len(problem.board) <= 100 else 40)


PUZZLE = Puzzle(
    "sliding",
    _read,
    "8 6 7\n2 5 4\n3 0 1\n",
    summary="the 8-puzzle, the 15-puzzle and sliding tiles of any size",
    options=[
        Option("goal", "blank-last (the default), blank-first, or the tiles by rows", type=goal_in),
        Option("width", "the length of a row, for one-line boards that are not square", type=int),
        Option(
            "weight", "above 1: a quick answer within W times the best", type=float, default=1, metavar="W"
        ),
        Option(
            "heuristic", "auto uses pattern databases for hard boards", choices=[*_HEURISTICS], default="auto"
        ),
    ],
    engine=_engine,
    unsolvable=_why_not,
    answer=lambda problem, result: (result.value, _moves(result)),
    show=lambda problem, result: _moves(result),
    png=_png,
    draw=_draw,
)
