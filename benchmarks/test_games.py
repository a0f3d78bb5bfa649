"""Connect Four beside a C++ solver, a Python search and a C++ Monte Carlo tree search."""

import random

import pytest

from problems import connect_four
from searchcore import Game, alpha_beta, mcts
from tests.data import DATA

DEPTH = 8
SIMULATIONS = 200_000
OPENINGS = [[], *(random.Random(seed).choices(range(7), k=seed) for seed in range(1, 7))]

CENTRE_FIRST = (3, 2, 4, 1, 5, 0, 6)
LINES = [
    tuple((column + i * across) * 6 + row + i * up for i in range(4))
    for column in range(7)
    for row in range(6)
    for across, up in ((0, 1), (1, 0), (1, 1), (1, -1))
    if column + 3 * across < 7 and 0 <= row + 3 * up < 6
]
WEIGHTS = [sum(cell in line for line in LINES) for cell in range(42)]
SIGNS = (0, 1, -1)


def winner(board):
    for a, b, c, d in LINES:
        if board[a] and board[a] == board[b] == board[c] == board[d]:
            return board[a]
    return 0


def estimate(board):
    return sum(weight * SIGNS[stone] for weight, stone in zip(WEIGHTS, board, strict=True))


class Plain(Game):
    """As one would first write it: a tuple of 42 cells, with `evaluate` for its only hook."""

    def __init__(self, opening=()):
        self.opening = opening

    def initial(self):
        board = (0,) * 42
        for column in self.opening:
            board = dict(self.successors(board))[column]
        return board

    def player(self, board):
        return board.count(0) % 2

    def successors(self, board):
        stone = 1 + self.player(board)
        for column in CENTRE_FIRST:
            if not board[6 * column + 5]:
                cell = board.index(0, 6 * column)
                yield column, (*board[:cell], stone, *board[cell + 1 :])

    def outcome(self, board):
        if stone := winner(board):
            return 1000 * SIGNS[stone]
        return None if 0 in board else 0

    def evaluate(self, board):
        return estimate(board)


def easy_ai_search(opening):
    """The same rules, move order and estimate, on one board that is changed in place, as easyAI prefers."""
    from easyAI import TwoPlayerGame

    class Board(TwoPlayerGame):
        def __init__(self):
            self.cells, self.heights, self.current_player, self.won = [0] * 42, [0] * 7, 1, 0

        def possible_moves(self):
            return [column for column in CENTRE_FIRST if self.heights[column] < 6]

        def make_move(self, column):
            self.cells[6 * column + self.heights[column]] = self.current_player
            self.heights[column] += 1
            self.won = winner(self.cells)

        def unmake_move(self, column):
            self.heights[column] -= 1
            self.cells[6 * column + self.heights[column]] = self.won = 0

        def is_over(self):
            return self.won or 0 not in self.cells

        def scoring(self):
            return (1000 * SIGNS[self.won] or estimate(self.cells)) * (3 - 2 * self.current_player)

        def ttentry(self):
            return tuple(self.cells)

    return negamax_value(Board(), opening)


def easy_ai_example(opening):
    """The Connect Four that comes with easyAI, on a NumPy board, given the same move order and estimate."""
    from easyAI.games.ConnectFour import ConnectFour

    class Example(ConnectFour):
        def possible_moves(self):
            return [column for column in CENTRE_FIRST if not self.board[5, column]]

        def scoring(self):
            cells = self.board.T.ravel().tolist()
            return -1000 if self.lose() else estimate(cells) * (3 - 2 * self.current_player)

        def ttentry(self):
            return self.board.tobytes()

    return negamax_value(Example([None, None]), opening)


def negamax_value(game, opening):
    from easyAI import Negamax, TranspositionTable

    for column in opening:
        game.play_move(column)
    search = Negamax(DEPTH, tt=TranspositionTable())
    search(game)
    return search.alpha * (-1) ** len(opening)


def published(name):
    if not DATA.is_dir():
        pytest.skip("the public puzzle files are absent; set SEARCHCORE_DATA to their folder")
    rows = (line.split() for line in (DATA / "connect4" / name).read_text().splitlines())
    return [(moves, int(score)) for moves, score in rows]


def test_hard_middle_games(race):
    """bitbully's table is allocated off the clock, and serves all the positions. Ours makes one for each."""
    core = pytest.importorskip("bitbully.bitbully_core")
    positions = published("Test_L2_R2_head200")
    rounds = 3
    fresh = [core.BitBullyCore() for _ in range(2 * (1 + rounds))]
    unused = iter(fresh)

    def bitbully(method):
        solver, scores = next(unused), []
        for moves, _ in positions:
            board = core.BoardCore()
            board.play([int(move) - 1 for move in moves])
            scores.append(method(solver, board))
        return scores

    answers = race(
        "Connect Four, 200 hard middle games: alpha_beta with the adapter's bitboards, ordering and bounds",
        ours=lambda: [connect_four.solve(moves, backend="native") for moves, _ in positions],
        peers={
            "bitbully, MTD(f)": lambda: bitbully(lambda solver, board: solver.mtdf(board, 0)),
            "bitbully, null windows": lambda: bitbully(lambda solver, board: solver.nullWindow(board)),
        },
        target=0.5,
        rounds=rounds,
    )
    assert all(scores == [score for _, score in positions] for scores in answers.values())


@pytest.mark.parametrize("name", ["Test_L3_R1", "Test_L2_R1", "Test_L1_R1"])
def test_every_published_score(race, name):
    positions = published(name)
    answers = race(
        f"Connect Four, the 1,000 positions of {name}",
        ours=lambda: [connect_four.solve(moves, backend="native") for moves, _ in positions],
        peers={},
        rounds=1,
    )
    assert answers["searchcore"] == [score for _, score in positions]


def test_a_plain_class_to_depth_eight(race):
    """easyAI runs twice: on the class that it ships, and on these very rules, which is its best set-up."""
    pytest.importorskip("easyAI")

    def ours(backend):
        return [alpha_beta(Plain(opening), depth=DEPTH, backend=backend).value for opening in OPENINGS]

    peers = {
        "easyAI's Negamax with its table, same rules": lambda: list(map(easy_ai_search, OPENINGS)),
        "easyAI's Negamax with its table, its own class": lambda: list(map(easy_ai_example, OPENINGS)),
    }
    answers = race(
        f"a plain Connect Four class with tuple states, {len(OPENINGS)} openings to depth {DEPTH}",
        ours=lambda: ours("native"),
        peers={**peers, "our Python back end": lambda: ours("python")},
        target=dict.fromkeys(peers, 200),
        once=list(peers)[1:],
    )
    assert all(values == answers["searchcore"] for values in answers.values())


@pytest.mark.parametrize(
    ("label", "game", "target"),
    [
        ("the adapter, whose bounds end a playout once it is decided", connect_four.problem(), 3),
        ("a plain class with tuple states", Plain(), None),
    ],
    ids=["adapter", "plain"],
)
def test_monte_carlo_simulations(race, label, game, target):
    """Both run one random playout a simulation, and back up proofs."""
    pyspiel = pytest.importorskip("pyspiel")
    theirs = pyspiel.load_game("connect_four")

    def open_spiel():
        bot = pyspiel.MCTSBot(
            theirs, pyspiel.RandomRolloutEvaluator(1, 0), 1.4, SIMULATIONS, 4000, True, 0, False
        )
        root = bot.mcts_search(theirs.new_initial_state())
        return root.explore_count

    answers = race(
        f"{SIMULATIONS:,} simulations of Connect Four from the empty board: {label}",
        ours=lambda: mcts(game, simulations=SIMULATIONS, backend="native").stats.iterations,
        peers={"OpenSpiel's C++ MCTS": open_spiel},
        target=target,
        rounds=3,
    )
    assert set(answers.values()) == {SIMULATIONS}
