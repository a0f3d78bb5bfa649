"""Sliding puzzles on the command line."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import Any

from problems.sliding import solving
from problems.sliding.boards import Board, is_solvable
from problems.sliding.formats import read_boards, tiles_in
from problems.sliding.rules import Sliding, Unsolvable
from searchcore import InputError, Option, Puzzle, Result, Source

_HEURISTICS = {"auto": None, "manhattan": False, "patterns": True}
_MOST_DRAWN = 120


def goal(text: str) -> str | list[int]:
    if text in ("blank-last", "blank-first"):
        return text
    if not (tiles := tiles_in(text)):
        raise ValueError("expected blank-last, blank-first or the tiles by rows")
    return tiles


def _read(
    source: Source, goal: str | list[int] | None, width: int | None, weight: float, heuristic: str
) -> Iterator[Sliding[Any] | InputError]:
    if width is not None and width < 1:
        raise InputError(f"--width must be 1 or more, not {width}")
    solving.check_weight(weight)
    for found in read_boards(source, width):
        if isinstance(found, InputError):
            yield found
            continue
        try:
            patterns = _HEURISTICS[heuristic]
            yield solving.problem(found.board, goal, width=found.width, weight=weight, patterns=patterns)
        except InputError as error:
            yield source.error(error.cause, found.line)


def _engine(problem: Sliding[Any], weight: float) -> tuple[str, dict[str, float]]:
    return ("ida_star", {}) if solving.deepens(problem, weight) else ("astar", {"weight": weight})


def _why_not(problem: Sliding[Any], goal: object) -> str | None:
    if not isinstance(problem, Unsolvable):
        return None
    if problem.width in (1, len(problem.board)):
        return "in a single file, no tile can pass another"
    other = goal is None and is_solvable(problem.board, "blank-first", width=problem.width)
    return "the board and the goal differ in parity" + (
        "; --goal blank-first can be reached" if other else ""
    )


def _rows(board: Board, width: int) -> list[list[str]]:
    return [[str(tile or "") for tile in board[at : at + width]] for at in range(0, len(board), width)]


def _moves(result: Result[Any, str]) -> str:
    return "".join(result.actions or ())


def _png(problem: Sliding[Any], result: Result[Any, str]) -> bytes:
    """The boards along the solution, each under its move, with the tile that slid picked out."""
    from PIL import Image, ImageDraw, ImageFont

    states, moves = result.states or (), _moves(result)
    width, height = problem.width, len(problem.board) // problem.width
    count = max(2, min(_MOST_DRAWN, 4000 // len(problem.board)))
    shown = list(range(len(states))) if len(states) <= count else [*range(count - 1), len(states) - 1]
    side, gap = 28 if len(problem.board) <= 100 else 40, 22
    across = min(len(shown), max(1, 1000 // (width * side + gap)))
    size = across * (width * side + gap) + gap, -(-len(shown) // across) * (height * side + gap) + gap
    image = Image.new("RGB", size, "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(14)
    for place, step in enumerate(shown):
        left = gap + place % across * (width * side + gap)
        top = gap + place // across * (height * side + gap)
        pen.text((left, top - 3), f"{step}: {moves[step - 1]}" if step else "start", "#333", font, "ls")
        slid = problem.solution(states[step - 1]).index(0) if step else None
        for cell, tile in enumerate(problem.solution(states[step])):
            x, y = left + cell % width * side, top + cell // width * side
            colour = "#444a58" if not tile else "#f5b942" if cell == slid else "#dde6f2"
            pen.rectangle((x, y, x + side, y + side), colour, "#444a58")
            pen.text((x + side / 2, y + side / 2), str(tile or ""), "#111", font, "mm")
    picture = io.BytesIO()
    image.save(picture, "PNG")
    return picture.getvalue()


PUZZLE = Puzzle(
    "sliding",
    _read,
    "8 6 7\n2 5 4\n3 0 1\n",
    summary="the 8-puzzle, the 15-puzzle and sliding tiles of any size",
    options=[
        Option("goal", "blank-last (the default), blank-first, or the tiles by rows", type=goal),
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
    draw=lambda problem, state: _rows(problem.solution(state), problem.width),
)
