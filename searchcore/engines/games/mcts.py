"""Monte Carlo tree search: UCT with random playouts, which also backs up what it has proved."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import inf, log, sqrt
from numbers import Real
from typing import Any

from searchcore.core.errors import InputError
from searchcore.core.game import Game, GameResult, MoveScore, whole_number
from searchcore.core.limits import Limits
from searchcore.core.problem import A, S
from searchcore.core.result import Backend, Observer, Result, Status
from searchcore.engines.games.forest import forest
from searchcore.engines.games.results import Request, game_over, game_result
from searchcore.parts.opening import END, Found, Opening, unbounded
from searchcore.parts.python.line import NEVER
from searchcore.parts.python.playouts import Playouts
from searchcore.parts.python.random import checked_seed
from searchcore.runtime.catalog import declare
from searchcore.runtime.dispatch import Runner
from searchcore.runtime.loop import Loop
from searchcore.runtime.run import Halted, Run
from searchcore.runtime.workers.cores import sharing

_LARGEST = 1e300
"""A mean counts a score beyond this as this, so that an infinite one leaves it a number."""


@declare("game", rank=420)
def mcts(
    game: Game[S, A],
    state: S | None = None,
    *,
    simulations: int | None = 10_000,
    seed: int = 0,
    exploration: float = 0.7,
    playout: int = 1000,
    earlier: Iterable[S] = (),
    threads: int = 1,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> GameResult[S, A]:
    """A strong move, and an estimate of the score for player 0, from games played out at random.

    It needs no `evaluate`. It ends after so many `simulations` (`None` leaves that to the limits), or once it
    has proved the score, and only then is it `optimal`. `exploration` is UCT's constant for scores from 0 to
    1, and is scaled to the scores that are met. A playout that is not over after `playout` moves is scored by
    `evaluate`. `moves` has each first move's visits and mean. One seed gives one answer on both back ends.
    `threads` (0 for all cores) share the simulations between that many trees, and add up their first moves.
    """
    budget = NEVER if simulations is None else whole_number(simulations, "simulations", 1)
    if not isinstance(exploration, Real) or not 0 <= float(exploration) < inf:
        raise InputError(f"exploration must be a number, 0 or more, not {exploration!r}")
    settings = checked_seed(seed), budget, float(exploration), whole_number(playout, "playout", 0)
    threads = min(sharing(threads, None, backend, limits, observer)[0], budget)
    return _RUNNER(game, backend, limits, observer, Request(state, tuple(earlier)), threads, *settings)


def uct(tree: Playouts, mode: Any, simulations: int, exploration: float, playout: int) -> Any:
    """Select, expand, play out and back up. A leaf gets its children on its second visit."""
    path, lowest, highest = tree.stack(0), inf, -inf
    while tree.iterations < simulations and tree.least[0] < tree.most[0]:
        spread = highest - lowest if highest > lowest else 1.0
        tree.begin(0, END)
        node = 0
        while tree.counts[node]:
            path.append(node)
            node = _select(tree, node, exploration * spread)
            tree.descend(node)
        moves = 0
        while (score := tree.outcome()) is None:
            grows = not moves and (not node or tree.visits[node] > 0)
            if not moves and not tree.visits[node] and (score := _bound(tree, node)) is not None:
                break
            if moves == playout and not grows:
                score, moves = tree.evaluate(), 1
                break
            if tree.stopped():
                break
            sign, count = tree.sign(), tree.expand()
            if grows:
                tree.add_children(node, sign)
                path.append(node)
                node = tree.firsts[node]
                tree.step_to(node, 0)
            else:
                tree.enter(tree.rng.below(count))
                moves += 1
        if score is None:
            break
        if not moves:
            tree.least[node] = tree.most[node] = score
        sample = _finite(score)
        lowest, highest = min(lowest, sample), max(highest, sample)
        _back_up(tree, path, node, sample, not moves or tree.has_bounds)
        tree.iterations += 1
    path.clear()
    node = 0
    while tree.counts[node] and tree.visits[tree.firsts[node]]:
        node = _surest(tree, node, lowest, highest)
        path.append(node)
    return not tree.halted, path


def _select(tree: Playouts, node: int, weight: float) -> int:
    """UCB1, among the children that could still beat what the node's player is sure of."""
    sign, first = tree.signs[node], tree.firsts[node]
    sure = tree.least[node] if sign > 0 else -tree.most[node]
    weight *= sqrt(log(tree.visits[node]))
    choice, best = first, -inf
    for child in range(first, first + tree.counts[node]):
        if not tree.visits[child]:
            return child
        promise = sign * tree.means[child] + weight * tree.rarity[child]
        if promise > best and (tree.most[child] if sign > 0 else -tree.least[child]) > sure:
            choice, best = child, promise
    return choice


def _bound(tree: Playouts, node: int) -> Any:
    """Take a new node's `bounds`, and give its score if they meet. The root must still find its move."""
    least, most = tree.bounds()
    if not node:
        least, most = (-tree.top, most) if tree.sign() > 0 else (least, tree.top)
    tree.least[node], tree.most[node] = least, most
    return least if least == most and node else None


def _back_up(tree: Playouts, path: Any, node: int, sample: float, is_tighter: bool) -> None:
    """Bring a score up the path, and with it the bounds that it proves, as in score-bounded MCTS.

    A player who is sure of more than a child's mean would not go there, so the sure score goes up instead.
    """
    while True:
        mean = tree.means[node] + (sample - tree.means[node]) / (tree.visits[node] + 1)
        least, most = _finite(tree.least[node]), _finite(tree.most[node])
        if not least <= mean <= most:
            sample = mean = min(max(mean, least), most)
        tree.record(node, mean)
        if not path:
            return
        node = path.pop()
        is_tighter = is_tighter and _tighten(tree, node)
        sure = _finite(tree.least[node] if tree.signs[node] > 0 else tree.most[node])
        if tree.signs[node] * (sure - mean) > 0:
            sample = sure


def _tighten(tree: Playouts, node: int) -> bool:
    """Narrow a node's bounds to the best of its children's. Gives whether that changed them."""
    sign, first = tree.signs[node], tree.firsts[node]
    least = most = -tree.top
    for child in range(first, first + tree.counts[node]):
        least, most = max(least, sign * tree.least[child]), max(most, sign * tree.most[child])
    least, most = max(sign * least, tree.least[node]), min(sign * most, tree.most[node])
    if least == tree.least[node] and most == tree.most[node]:
        return False
    tree.least[node], tree.most[node] = least, most
    return True


def _surest(tree: Playouts, node: int, lowest: float, highest: float) -> int:
    """The child with the best score once its doubt is taken off: a proved one, or one visited often."""
    sign, first = tree.signs[node], tree.firsts[node]
    choice, best = first, (-inf, -inf, 0)
    for child in range(first, first + tree.counts[node]):
        least, most = _finite(tree.least[child]), _finite(tree.most[child])
        sure, hope, worst = (least, most, lowest) if sign > 0 else (-most, -least, -highest)
        if tree.least[node] >= tree.most[node]:
            merit = sure, hope, tree.visits[child]
        else:
            likely = sign * tree.means[child] - (highest - lowest) * tree.rarity[child]
            merit = max(sure, worst, likely if tree.visits[child] else worst), hope, tree.visits[child]
        if merit > best:
            choice, best = child, merit
    return choice


def _finite(score: Any) -> float:
    return min(max(float(score), -_LARGEST), _LARGEST)


def _solve(run: Run, request: Request, threads: int, seed: int, *settings: Any) -> GameResult[Any, Any]:
    opening = request.opening(run.problem)
    if not opening.steps:
        return game_over(run, opening)

    def grow(run: Run, seed: int, *settings: Any) -> Any:
        return _LOOP(run, *settings, mode=(opening.mode[0], False), given=(opening, seed))

    try:
        if threads > 1 and run.backend == "native":
            finished, counts, top, line = forest(run, grow, threads, opening.sign, seed, *settings)
        else:
            finished, counts, top, line = grow(run, seed, *settings)
    except Halted as cause:
        return GameResult(**vars(run.halted(cause)))
    return _result(run.result(Status.SOLVED if finished else run.stop_status, counts), opening, top, line)


def _result(
    ended: Result[Any, Any], opening: Opening, top: Sequence[Any], line: Sequence[Any]
) -> GameResult[Any, Any]:
    """`top` has `(state, visits, mean, least, most)` for the root, and then for each of its children."""
    if not line:
        return GameResult(**vars(ended))
    rows: dict[Any, list[Any]] = {}
    for state, *numbers in reversed(top[1:]):  # by state, since a kernel may loop over a set in another order
        rows.setdefault(state, []).append(numbers)
    moves = []
    for move, child in opening.steps:
        visits, mean, least, most = rows[child].pop()
        mean = mean if visits else None
        moves.append(
            MoveScore(move, unbounded(least) if least == most else mean, least == most, visits, mean)
        )
    least, most = top[0][3:]
    chosen = max((row for row in top[1:] if row[0] == line[0]), key=lambda row: row[1])
    value = unbounded(least) if least >= most else chosen[3] if chosen[3] == chosen[4] else chosen[2]
    return game_result(ended, opening, Found(unbounded(value), line, least >= most), None, moves)


_LOOP = Loop(uct, Playouts)
_RUNNER = Runner(_solve, takes=Game)
