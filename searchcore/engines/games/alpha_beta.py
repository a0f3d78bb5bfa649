"""Alpha-beta with iterative deepening, a transposition table, killer moves and null windows."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from searchcore.core.game import Game, GameResult, whole_number
from searchcore.core.limits import Limits
from searchcore.core.problem import A, S
from searchcore.core.result import Backend, Observer
from searchcore.engines.games.memory import Ordering, Table
from searchcore.engines.games.results import Request, depth_first_runner
from searchcore.parts.opening import CONTRADICTION, END, checked_depth
from searchcore.parts.python.line import NEVER
from searchcore.parts.python.recall import UNKNOWN, Recall
from searchcore.runtime.catalog import declare

_ENTRY_BYTES = 1024
"""What to allow for an entry under a memory limit: Python's, with its key, are the larger."""

_SHARE, _SHARE_IF_STOPPABLE, _FIRST_TRY = 64, 2, 4096
"""A try at the end of the game may expand so many times as many positions as the pass before it did."""

_ONE_BY_ONE = 32
"""Only a narrow game gets deeper than this, and the passes then lengthen by half."""

_LONGEST_LINE = 256
"""A line may never end. So a try is also given up at this ply, or at the last pass's work if that is more."""

_BISECTED = 1 << 20

Budget = tuple[int, int]
"""The count of work, and the ply, at which to give up."""


@declare("game", rank=400)
def alpha_beta(
    game: Game[S, A],
    state: S | None = None,
    *,
    depth: int | None = None,
    score_moves: bool = False,
    earlier: Iterable[S] = (),
    table: bool = True,
    table_size: int = 1 << 21,
    ordering: bool = True,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> GameResult[S, A]:
    """The score of a position for player 0 under best play, and the best line. It is what `minimax` gives.

    With a `depth` it looks so many moves ahead, and calls `evaluate` there. After a limit, it gives its
    deepest finished search. `score_moves` puts the score of every first move in `moves`. `earlier` holds the
    positions of the game so far, to which a return is a repetition. `table` and `ordering` turn off the
    transposition table, of at most `table_size` entries, and move ordering with its null windows.
    """
    size, horizon = whole_number(table_size, "table_size", 2), checked_depth(depth)
    if limits is not None and limits.memory_mb is not None:
        size = max(2, int(min(size, limits.memory_mb * 2**20 / _ENTRY_BYTES)))
    stoppable = limits is not None and (limits.seconds, limits.nodes, limits.cancel) != (None, None, None)
    request = Request(state, tuple(earlier), bool(score_moves and horizon))
    settings = horizon, size if table else 0, bool(ordering), stoppable
    return _RUNNER(game, backend, limits, observer, request, *settings)


def deepening(line: Recall, mode: Any, depth: int, size: int, ordering: bool, stoppable: bool) -> bool:
    """Passes with ever deeper horizons. With no `depth`, each is followed by a try at the end of the game.

    Such a try has no horizon, so it can use `bounds`, and what it proves stays in the table for the next one.
    It gets most of the work, unless a limit may call for the answer of a pass.
    """
    table, order = Table(line, size), Ordering(line, ordering)
    frames = line.stack((0, 0, 0, 0, 0, 0, line.top, line.top, line.top, line.top, line.top, line.top))
    share = _SHARE_IF_STOPPABLE if stoppable else _SHARE
    reach, allowance = 0, _FIRST_TRY if depth == END and not stoppable else 0
    while True:
        began = line.work()
        if allowance:
            horizon, budget = END, (began + allowance, max(_LONGEST_LINE, allowance // share))
        else:
            horizon = reach = _deeper(reach, depth, stoppable, ordering and size > 0)
            budget = NEVER, NEVER
        table.begin_pass(horizon)
        for start in range(line.starts):
            value = exact_score(line, table, order, frames, budget, start)
            if value is None:
                break
            line.note(start, value)
        else:
            is_settled = not line.is_estimated()
            if (line.keep(horizon) and depth == END) or is_settled or horizon == depth:
                return True
        if line.halted:
            return False
        allowance = share * (line.work() - began) if depth == END and not allowance else 0


def exact_score(line: Recall, table: Table, order: Ordering, frames: Any, budget: Budget, start: int) -> Any:
    """A start's score, with its best line in hand; or `None`, if the budget or a limit ends the search.

    At the end of the game it first narrows the score down, by null windows if `bounds` gives a range, and
    then follows the table to the line. The first guesses lie towards the ends, where a test is soon over.
    """
    least, most = -line.top, line.top
    if table.horizon == END:
        least, most = line.bounds_of(start)
    while True:
        for_line = least == most or table.horizon != END or not table.size
        low, high = _below(line, least), -_below(line, -most)
        if not for_line and order.is_on and -_BISECTED < least <= most - 1 < _BISECTED:
            low = least + (most - least) // 2
            low = min(low, least // 2) if low <= 0 else max(low, most // 2)
            low = max(least, min(low, most - 1))
            high = low + 1
        line.begin(start, table.horizon, low, high)
        value = negamax(line, table, order, frames, budget, for_line, low, high)
        if value is None:
            return None
        if not least <= value <= most:
            line.fail(CONTRADICTION)
        if for_line:
            return value
        least, most = least if value <= low else value, most if value >= high else value


def negamax(
    line: Recall,
    table: Table,
    order: Ordering,
    frames: Any,
    budget: Budget,
    for_line: bool,
    low: Any,
    high: Any,
) -> Any:
    """Fail-soft principal variation search of the position in hand, on a stack of its own. `None` is a stop.

    `low`, `high` and `value` are for player 0. The rest belongs to the deepest open position, and is for its
    player: its window began as `(floor, beta)`, and the child in hand is searched in `(alpha, ceiling)`.
    `for_line` searches on through a known score that lies inside the window, to find the moves.
    """
    frames.clear()
    sign = count = tried = lead = move = choice = 0
    floor = alpha = ceiling = beta = enough = best = low
    while True:
        value, hint, least, most = line.outcome(), UNKNOWN, low, high
        if value is None and line.ply == table.horizon:
            table.sight()
            value = line.evaluate()
        elif value is None:
            least, most, hint = table.recall(low, high)
            value = (
                most if most <= low else least if least >= high or (least == most and not for_line) else None
            )
        if value is None:
            if line.work() >= budget[0] or line.ply >= budget[1] or line.stopped():
                return None
            frames.append((sign, count, tried, lead, move, choice, floor, alpha, ceiling, beta, enough, best))
            sign, count = line.sign(), line.expand()
            table.open()
            floor, beta, sure, hope = (low, high, least, most) if sign > 0 else (-high, -low, -most, -least)
            floor, enough, lead = max(floor, _below(line, sure)), min(hope, beta), order.lead(hint, count)
            if len(frames) == 1:  # of equal first moves, choose the earliest: keep the order, or try them all
                lead, enough = (UNKNOWN, enough) if table.horizon == END else (lead, beta)
            tried, move, alpha, ceiling, best = 0, max(lead, 0), floor, beta, -line.infinity
        else:
            while True:
                line.settle(value)
                if not frames:
                    return value
                score = sign * value
                if ceiling <= score < beta:  # the null window has shown only that this move is better
                    ceiling = beta
                    break
                if score > best or score == best > alpha:
                    best, choice = score, move
                    if for_line and alpha < score < beta:
                        line.adopt(move)
                tried, alpha = tried + 1, max(alpha, best)
                if best < enough and tried < count:
                    move = tried - 1 if tried <= lead else tried
                    if len(frames) == 1 and move < choice:
                        alpha = _below(line, best)
                    ceiling = alpha + 1 if order.is_on and alpha < alpha + 1 < beta else beta
                    break
                if best > floor:
                    order.reward(choice, lead)
                value = sign * best
                line.back_up(count - tried, value, sign * alpha, sign * beta)
                is_least, is_most = (best > floor, best < beta) if sign > 0 else (best < beta, best > floor)
                table.close(value, is_least, is_most, choice if best > floor else UNKNOWN)
                frame = frames.pop()
                sign, count, tried, lead, move, choice, floor, alpha, ceiling, beta, enough, best = frame
        low, high = (alpha, ceiling) if sign > 0 else (-ceiling, -alpha)
        line.enter(move, low, high)


def _deeper(reach: int, depth: int, stoppable: bool, guides: bool) -> int:
    """The next horizon. A pass that no limit can call for serves only to order the moves of the next one."""
    if depth == END or stoppable:
        reach += 1 if reach < _ONE_BY_ONE else reach // 2
    elif guides:
        reach += 2 - (depth - reach) % 2 if reach < _ONE_BY_ONE else reach
    else:
        reach = depth
    return reach if depth == END else min(reach, depth)


def _below(line: Recall, score: Any) -> Any:
    """A little less than the score. A float may be too large to lose 1."""
    return score - 1 if score - 1 < score else -line.infinity


_RUNNER = depth_first_runner(deepening, Recall)
