"""A simpleai class, on simpleai's own A* and on ours."""

import simpleai.search

from searchcore import Problem, astar
from tests.core.textbook import HARDEST, EightPuzzle


def test_hardest_eight_puzzle_from_simpleai(race):
    """One object for all sides, with the Manhattan distance; ours includes adapting it.

    simpleai runs once in each of its modes, and the quicker is the one to quote. Its graph search scans the
    frontier for each child, and its tree search detects no duplicates, so the row for our Python back end
    shows how much of the gain is the compiler's.
    """
    puzzle = EightPuzzle(HARDEST)
    modes = {
        "simpleai, graph search": lambda: simpleai.search.astar(puzzle, graph_search=True).cost,
        "simpleai, tree search": lambda: simpleai.search.astar(puzzle).cost,
    }
    answers = race(
        "hardest 8-puzzle as a simpleai class",
        ours=lambda: astar(Problem.from_simpleai(puzzle), backend="native").value,
        peers={
            **modes,
            "our Python back end": lambda: astar(Problem.from_simpleai(puzzle), backend="python").value,
        },
        target=dict.fromkeys(modes, 300),
        once=modes,
    )
    assert set(answers.values()) == {31}
