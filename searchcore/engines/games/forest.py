"""Root parallelisation of Monte Carlo tree search: a tree for each thread, added up at the first move."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from searchcore.runtime.run import Halted, Run
from searchcore.runtime.workers.side_by_side import SideBySide, added, seed_of


class _Row(NamedTuple):
    state: Any
    visits: int
    mean: float
    least: Any
    most: Any


def forest(
    run: Run, grow: Callable[..., Any], threads: int, sign: int, seed: int, simulations: int, *settings: Any
) -> Any:
    """What `grow` reports of one tree: whether it finished, its counts, its top rows, and its line."""

    def grow_one(own: Run, number: int) -> Any:
        return grow(own, seed_of(seed, number), (simulations + threads - 1 - number) // threads, *settings)

    trees = SideBySide(run, grow_one, _is_proved)(threads)
    if not trees:
        raise Halted
    counts, grown = added([tree[1] for tree in trees]), [tree for tree in trees if tree[3]]
    if proved := next(filter(_is_proved, grown), None):
        return True, counts, *proved[2:]
    if not grown:
        return False, counts, *trees[0][2:]
    root, *children = map(_merged, zip(*(tree[2] for tree in grown), strict=True))
    chosen = _best_move(children, sign)
    line = max((tree[3] for tree in grown if tree[3][0] == chosen.state), key=len, default=[chosen.state])
    sure, hope = (max(ends) for ends in zip(*(_ends(child, sign) for child in children), strict=True))
    least, most = (sure, hope) if sign > 0 else (-hope, -sure)
    return run.stop_reason is None, counts, [root._replace(least=least, most=most), *children], line


def _is_proved(tree: Any) -> bool:
    finished, _, top, line = tree
    return bool(finished and line and top[0][3] >= top[0][4])


def _merged(rows: Sequence[Any]) -> _Row:
    """One move in all the trees. What any has proved holds."""
    states, visits, means, leasts, mosts = zip(*rows, strict=True)
    total = sum(visits)
    mean = sum(count / total * mean for count, mean in zip(visits, means, strict=True)) if total else 0.0
    return _Row(states[0], total, min(max(mean, max(leasts)), min(mosts)), max(leasts), min(mosts))


def _ends(row: _Row, sign: int) -> tuple[Any, Any]:
    """What the player to move is sure of, and may hope for."""
    return (row.least, row.most) if sign > 0 else (-row.most, -row.least)


def _best_move(children: Sequence[_Row], sign: int) -> _Row:
    """The most visited of those that could beat the surest, unless that is sure of as much as it promises."""
    surest = max(children, key=lambda child: (_ends(child, sign), child.visits))
    sure = _ends(surest, sign)[0]
    hopeful = [child for child in children if child.visits and _ends(child, sign)[1] > sure]
    likeliest = max(hopeful, key=lambda child: child.visits, default=surest)
    return likeliest if sign * likeliest.mean > sure else surest
