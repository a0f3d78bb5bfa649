"""Proving that no position of a small game can repeat, in the time that a search can spare."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from time import perf_counter
from typing import Any

_SHARE, _LONGEST_SLICE = 0.25, 0.1
_MOST_POSITIONS = 1_000_000


class CycleSearch:
    """A depth-first walk of the whole game, in Python, which goes a little further at each call."""

    def __init__(self, game: Any, root: Any, key: Callable[[Any], Any]) -> None:
        self._walk, self._paused, self._is_proved = _walk(game, root, key), perf_counter(), False

    def proves_there_is_none(self) -> int:
        """Walk on, for a share of the time since the last call. Gives 1 once the walk has found no cycle."""
        now = perf_counter()
        deadline = now + min(_SHARE * (now - self._paused), _LONGEST_SLICE)
        with suppress(Exception):  # a mistake beyond the horizon is no concern of the search
            for is_proved in self._walk:
                self._is_proved = is_proved
                if perf_counter() > deadline:
                    break
        self._paused = perf_counter()
        return int(self._is_proved)


def _walk(game: Any, root: Any, key: Callable[[Any], Any]) -> Iterator[bool]:
    """Yields False at each move, and True at the end. At a cycle, or in too large a game, it just ends."""
    is_open = {key(root): True}
    stack = [(key(root), iter(game.successors(root)))]
    while stack:
        for _, child in stack[-1][1]:
            yield False
            if game.outcome(child) is not None:
                continue
            if is_open.get(name := key(child)) or len(is_open) > _MOST_POSITIONS:
                return
            if name not in is_open:
                is_open[name] = True
                stack.append((name, iter(game.successors(child))))
                break
        else:
            is_open[stack.pop()[0]] = False
    yield True
