"""Sliding puzzles, against NoGraphs and against C++."""

import ctypes
import random
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import searchcore
from benchmarks.plain_tiles import Fifteen
from problems import sliding
from searchcore import Problem
from tests.data import DATA

HARDEST = (8, 6, 7, 2, 5, 4, 3, 0, 1)
SOLVED = (1, 2, 3, 4, 5, 6, 7, 8, 0)
NEAR = [[to for to in range(9) if abs(to // 3 - at // 3) + abs(to % 3 - at % 3) == 1] for at in range(9)]
AWAY = [
    [tile and abs((tile - 1) // 3 - at // 3) + abs((tile - 1) % 3 - at % 3) for tile in range(9)]
    for at in range(9)
]


def estimate(board):
    return sum(map(list.__getitem__, AWAY, board))


def edges(board, _):
    blank = board.index(0)
    for cell in NEAR[blank]:
        tiles = list(board)
        tiles[blank], tiles[cell] = tiles[cell], 0
        yield tuple(tiles), 1


class EightPuzzle(Problem):
    """The very functions that NoGraphs is given."""

    heuristic = staticmethod(estimate)

    def initial(self):
        return HARDEST

    def is_goal(self, board):
        return board == SOLVED

    def successors(self, board):
        blank = board.index(0)
        for cell in NEAR[blank]:
            tiles = list(board)
            tiles[blank], tiles[cell] = tiles[cell], 0
            yield cell, tuple(tiles), 1


def by_nographs():
    nographs = pytest.importorskip("nographs")
    traversal = nographs.TraversalAStar(edges).start_from(estimate, HARDEST, build_paths=True)
    return len(traversal.paths[traversal.go_to(SOLVED)]) - 1


@pytest.mark.parametrize(("backend", "target"), [("native", 20), ("python", 1)])
def test_hardest_eight_puzzle(race, backend, target):
    """From the board to its path, both with the Manhattan distance. NoGraphs gets tuples and a table."""
    answers = race(
        f"hardest 8-puzzle, {backend}",
        ours=lambda: len(sliding.solve(HARDEST, backend=backend)),
        peers={"NoGraphs": by_nographs},
        target=target,
        rounds=15,
        nodes=searchcore.astar(sliding.problem(HARDEST), backend=backend).stats.expanded,
    )
    assert set(answers.values()) == {31}


def test_hardest_eight_puzzle_with_the_same_functions(race):
    """The two Python engines alone: the moves and the heuristic are the same code on both sides."""
    answers = race(
        "hardest 8-puzzle, python, same functions",
        ours=lambda: searchcore.astar(EightPuzzle(), backend="python").value,
        peers={"NoGraphs": by_nographs},
        target=1,
        rounds=15,
    )
    assert set(answers.values()) == {31}


def scrambles(count, moves):
    """15-puzzles whose goal has the blank first, by random walks from it."""
    rng, boards = random.Random(15), []
    for _ in range(count):
        board, before = tuple(range(16)), None
        for _ in range(moves):
            row, col = divmod(board.index(0), 4)
            legal = [move for move, fits in zip("UDLR", (row, row < 3, col, col < 3), strict=True) if fits]
            afters = [after for move in legal if (after := sliding.apply_move(board, move)) != before]
            board, before = rng.choice(afters), board
        boards.append(board)
    return boards


def korf(numbers, moves):
    """These of Korf's instances, or as many scrambles where the public files are absent."""
    if not (file := DATA / "sliding" / "korf100.txt").is_file():
        return scrambles(len(numbers), moves)
    return [tuple(board[1:]) for board in np.loadtxt(file, dtype=int).tolist() if board[0] in numbers]


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    if not (compiler := shutil.which("g++") or shutil.which("clang++")):
        pytest.skip("the C++ baselines need g++ or clang++")
    source, library = Path(__file__).with_name("fifteen.cpp"), tmp_path_factory.mktemp("cpp") / "fifteen.so"
    subprocess.run(
        [compiler, "-O3", "-march=native", "-std=c++17", "-shared", "-fPIC", source, "-o", library],
        check=True,
    )
    return ctypes.CDLL(str(library))


@pytest.mark.parametrize(
    ("engine", "numbers", "peers"),
    [
        ("astar", [12, 42, 55, 79, 85], {"tuned C++": "tuned_astar", "C++, standard containers": "astar"}),
        ("ida_star", [9, 12, 19, 30, 31, 42, 47, 55, 79, 85], {"C++": "ida_star"}),
    ],
)
def test_fifteen_puzzle_against_cpp(race, baseline, engine, numbers, peers):
    """Korf's easier instances with the Manhattan distance. Both sides allocate and free their own tables.

    They expand the same nodes to within 1%, so the ratio of times is also that of nodes a second. The tuned
    A* has an open-addressed table, a bucket queue and a node pool.
    """
    boards = korf(numbers, 50)

    def ours():
        problems = [sliding.problem(board, "blank-first", patterns=False) for board in boards]
        results = [getattr(searchcore, engine)(problem, backend="native") for problem in problems]
        return [(result.value, result.stats.expanded) for result in results]

    def theirs(function):
        count = ctypes.c_longlong()
        search = getattr(baseline, function)
        return [(search((ctypes.c_int * 16)(*board), ctypes.byref(count)), count.value) for board in boards]

    answers = race(
        f"{len(boards)} 15-puzzles, {engine}",
        ours=ours,
        peers={name: partial(theirs, function) for name, function in peers.items()},
        target={"C++, standard containers": 1.5, "C++": 1},
        nodes=sum(expanded for _, expanded in ours()),
    )
    for name in peers:
        for (moves, expanded), their_answer in zip(answers["searchcore"], answers[name], strict=True):
            assert their_answer == (moves, pytest.approx(expanded, rel=0.01))


def test_a_plain_fifteen_puzzle_against_cpp(race, baseline):
    """The class copies its board and sums the distances afresh. The C++ updates both, move by move."""
    boards, count = korf([9, 12, 19, 30, 31, 42, 47, 55, 79, 85], 50), ctypes.c_longlong()
    answers = race(
        f"{len(boards)} 15-puzzles as a plain class, ida_star",
        ours=lambda: [searchcore.ida_star(Fifteen(board), backend="native").value for board in boards],
        peers={
            "C++": lambda: [
                baseline.ida_star((ctypes.c_int * 16)(*board), ctypes.byref(count)) for board in boards
            ]
        },
        target=0.5,
    )
    assert answers["searchcore"] == answers["C++"]


MEMORY_PROBE = """
import searchcore
from benchmarks.plain_tiles import Fifteen
from problems import sliding

def status(field):
    with open("/proc/self/status") as file:
        return next(int(line.split()[1]) * 1024 for line in file if line.startswith(field))

problem = sliding.problem(range(15, -1, -1), [*range(1, 14), 15, 14, 0], patterns=False)
searchcore.astar(problem, backend="native", limits=searchcore.Limits(nodes=10))
with open("/proc/self/clear_refs", "w") as file:
    file.write("5")  # forget the peak of compiling
before = status("VmRSS")
result = searchcore.astar(problem, backend="native", limits=searchcore.Limits(nodes={nodes}))
print(status("VmHWM") - before, result.stats.stored)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_memory_of_a_stored_state(figure):
    """The growth of a fresh process's peak memory. Tables grow by steps, so several sizes are tried."""
    sizes = []
    for nodes in (1_200_000, 1_600_000, 2_100_000, 2_800_000):
        probe = [sys.executable, "-c", MEMORY_PROBE.format(nodes=nodes)]
        grown, stored = map(int, subprocess.run(probe, capture_output=True, check=True).stdout.split())
        assert stored > nodes
        sizes.append(grown / stored)
    figure("a stored 15-puzzle state in A*, least", min(sizes), "bytes")
    figure("a stored 15-puzzle state in A*, most", max(sizes), "bytes", at_most=64)


def test_korfs_hundred(race, figure):
    """IDA* with the pattern databases that `solve` chooses. Building them, once, is not timed."""
    boards = korf(range(1, 101), 300)
    problems = [sliding.problem(board, "blank-first", patterns=True) for board in boards]
    results = [searchcore.ida_star(problem, backend="native") for problem in problems]
    moves = race(
        "Korf's 100",
        ours=lambda: [sliding.solve(board, "blank-first", backend="native") for board in boards],
        peers={},
        rounds=2,
        nodes=sum(result.stats.expanded for result in results),
    )["searchcore"]
    assert all(sliding.apply_moves(*each) == tuple(range(16)) for each in zip(boards, moves, strict=True))
    if (file := DATA / "sliding" / "korf100_optimal.txt").is_file():
        assert list(map(len, moves)) == np.loadtxt(file, dtype=int)[:, 1].tolist()
    mean = np.mean([result.stats.generated for result in results])
    megabytes = sum({id(table): table.nbytes for table in problems[0].tables}.values()) / 1e6
    figure("Korf's 100: mean of generated nodes", mean, "", at_most=1_500_000)
    figure("Korf's 100: tables", megabytes, "MB", at_most=100)
