"""Where a Monopoly token spends its time, under the rules of Project Euler's problem 84.

The long-run chances come from no search: they solve a linear system, the Markov chain of one roll. Only the
chance after a given number of rolls is a question for an engine, and `problem` states it.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from typing import Any, NamedTuple

import attrs

from searchcore import Backend, Limits, Option, Problem, Puzzle, Result, Source, Status
from searchcore.puzzles import whole_number

__all__ = ["PUZZLE", "landing_probabilities", "problem", "simulate"]

SQUARES = 40
GO, JAIL, GO_TO_JAIL = 0, 10, 30
COMMUNITY_CHEST = (2, 17, 33)
CHANCE = (7, 22, 36)
DECK = 16
MOST_SIDES = 1000


def card_moves(square: int) -> tuple[int, ...]:
    """Where each card that moves the token sends it from this square. The rest of the deck leaves it be."""
    if square in COMMUNITY_CHEST:
        return GO, JAIL
    if square in CHANCE:
        railway = ((square + 5) // 10 * 10 + 5) % SQUARES
        utility = 28 if 12 <= square < 28 else 12
        return GO, JAIL, 11, 24, 39, 5, railway, railway, utility, square - 3
    return (JAIL,) * DECK if square == GO_TO_JAIL else ()


def _rests(landed: int) -> dict[int, float]:
    """The chance of coming to rest on each square, after landing on this one and obeying the cards."""
    moves = card_moves(landed)
    chances = {landed: 1 - len(moves) / DECK} if len(moves) < DECK else {}
    for square in moves:
        for end, chance in _rests(square).items():
            chances[end] = chances.get(end, 0) + chance / DECK
    return chances


class Token(NamedTuple):
    rolled: int
    square: int
    doubles: int


@attrs.frozen
class Rolls(Problem[Token, int]):
    """From GO to `square` in so many rolls. An action is the total of the dice; its weight, a probability."""

    sides: int
    square: int
    rolls: int
    rests: tuple[tuple[tuple[int, float], ...], ...]
    """For each square landed on, `(where the token comes to rest, the chance of that)`."""

    def initial(self) -> Token:
        return Token(0, GO, 0)

    def is_goal(self, state: Token) -> bool:
        return state.rolled == self.rolls and state.square == self.square

    def successors(self, state: Token) -> Iterator[tuple[int, Token, float]]:
        if state.rolled == self.rolls:
            return
        rolled, each = state.rolled + 1, 1 / self.sides**2
        for total in range(2, 2 * self.sides + 1):
            double = total % 2 == 0
            others = self.sides - abs(total - self.sides - 1) - int(double)
            if double and state.doubles == 2:
                yield total, Token(rolled, JAIL, 0), each
            for square, chance in self.rests[(state.square + total) % SQUARES]:
                if others:
                    yield total, Token(rolled, square, 0), others * each * chance
                if double and state.doubles < 2:
                    yield total, Token(rolled, square, state.doubles + 1), each * chance

    def stage(self, state: Token) -> int:
        return state.rolled


def problem(
    sides: int = 6,
    square: int = JAIL,
    rolls: int = 10,
    *,
    backend: Backend = "auto",
    limits: Limits | None = None,
) -> Rolls:
    """A problem whose `dp(..., "sum")` is the chance that roll number `rolls` ends on `square`.

    Making it takes no search, so `backend` and `limits` have no effect.
    """
    sides = whole_number(sides, "sides", 1, MOST_SIDES)
    square, rolls = whole_number(square, "square", 0, SQUARES - 1), whole_number(rolls, "rolls", 0, 10**9)
    return Rolls(sides, square, rolls, tuple(tuple(sorted(_rests(at).items())) for at in range(SQUARES)))


def landing_probabilities(
    sides: int = 6, *, backend: Backend = "auto", limits: Limits | None = None
) -> list[float]:
    """The long-run chance of ending a roll on each of the 40 squares, with two dice of so many sides.

    It solves the Markov chain whose states are a square and a count of doubles. That takes no engine, so
    `backend` and `limits` have no effect.
    """
    import numpy as np

    game, size = problem(sides), 3 * SQUARES
    flow = -np.eye(size)
    for before in range(size):
        for _, token, chance in game.successors(Token(-1, *divmod(before, 3))):
            flow[3 * token.square + token.doubles, before] += chance
    # As much flows into each state as out of it. One of these equations is spare: it becomes "all add to 1".
    flow[0] = 1
    chances = np.linalg.solve(flow, np.eye(size)[0]).reshape(SQUARES, 3).sum(axis=1)
    return [float(chance) if chance > 1e-14 else 0.0 for chance in chances]


def simulate(rolls: int, seed: int | None, sides: int = 6) -> list[float]:
    """The share of so many rolls that end on each square, in one seeded game."""
    rolls, sides = whole_number(rolls, "rolls", 1, 10**12), whole_number(sides, "sides", 1, MOST_SIDES)
    draw = random.Random(seed).random
    moves = [card_moves(square) for square in range(SQUARES)]
    visits = [0] * SQUARES
    square = doubles = 0
    for _ in range(rolls):
        first, second = 1 + int(draw() * sides), 1 + int(draw() * sides)
        doubles = doubles + 1 if first == second else 0
        square = (square + first + second) % SQUARES
        if doubles == 3:
            square, doubles = JAIL, 0
        while moves[square] and (card := int(draw() * DECK)) < len(moves[square]):
            square = moves[square][card]
        visits[square] += 1
    return [count / rolls for count in visits]


def _read(source: Source, sides: int) -> Iterator[Rolls]:
    if not source.is_example:
        raise source.error("monopoly reads no file; choose the dice with --sides")
    yield problem(sides)


def _solve(problem: Rolls) -> Result[Any, Any]:
    chances = landing_probabilities(problem.sides)
    return Result(Status.SOLVED, max(chances), solution=chances, optimal=True, bound=max(chances))


def _show(problem: Rolls, result: Result[Any, Any]) -> str:
    if result.solution is None:
        return f"roll {problem.rolls} ends on square {problem.square} with the chance {result.value:.3%}"
    top = sorted(range(SQUARES), key=lambda square: -result.solution[square])[:10]
    names = {GO: "GO", JAIL: "jail"}
    rows = [
        f"{square:>6}  {result.solution[square]:7.3%}  {names.get(square, '')}".rstrip() for square in top
    ]
    return "\n".join(["square   chance", *rows])


PUZZLE = Puzzle(
    "monopoly",
    _read,
    summary="the long-run chance of ending a roll on each square, from a linear system and no search",
    options=[Option("sides", "the sides of each die", type=int, default=6)],
    engine=("dp", {"objective": "sum"}),
    solve=_solve,
    show=_show,
)
