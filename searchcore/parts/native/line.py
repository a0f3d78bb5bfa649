"""The line of play that a game search is on. Its states stay unpacked, in scratch memory."""

from __future__ import annotations

from math import inf
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.link.calling import Callback
from searchcore.compiler.link.hashing import MULTIPLIER
from searchcore.compiler.types.infer import States
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.primitives import blame, defines, without_actions
from searchcore.parts.native.trail import Trail
from searchcore.parts.native.vec import Vec
from searchcore.parts.native.watch import Watch
from searchcore.parts.opening import BOUNDS, EVALUATE, OUTCOME, PLAYER, SUCCESSORS, TOP
from searchcore.parts.python.line import NEVER

__unchecked__ = True


class Line:
    """`waiting` holds `(state, label of the move)` for the children of each open position.

    The deepest one's begin at `first`, and its scratch memory ends at `mark`. `lines` holds the best lines,
    each backwards: the deepest open position's from `best` to `last`, and then that of the one in hand.
    """

    @staticmethod
    def inputs(game: Any, mode: Any, opening: Any) -> tuple[Any, ...]:
        states = States([*opening.starts, *opening.above] if opening.starts else [])
        calls = map(
            Callback, (opening.note, opening.keep, opening.blame, opening.cycles.proves_there_is_none)
        )
        return states, len(opening.starts), opening.offset, *calls

    @staticmethod
    def finish(game: Any, mode: Any, inputs: tuple[Any, ...], report: Any) -> Any:
        return report

    def __init__(self, game: Any, mode: Any, states: Any, starts: int, offset: int, *calls: Any) -> None:
        self.game, self.watch, (self.can_repeat, self.labelled) = game, Watch(), mode
        self.states, self.starts, self.offset, self.fixed = states, starts, offset, offset + (starts == 1)
        self.on_note, self.on_keep, self.on_blame, self.on_doubt = calls
        self.state = self.like = p.settle("state", states[0])
        self.zero = p.amount("score", 0)
        self.top = TOP if p.kind(self.zero) == "float" else NEVER
        self.infinity = inf if p.kind(self.zero) == "float" else NEVER + 1
        self.lowest, self.highest, self.back = self.infinity, -self.infinity, NEVER
        self.generated = self.stored = self.pruned = self.iterations = self.ply = 0
        self.first = self.best = self.last = self.hashed = 0
        self.name, self.halted = self.key_of(self.like), False
        self.waiting, self.lines = Vec((self.like, 0)), Rows(self.like)
        self.levels = Vec((self.like, self.name, 0, 0, 0, p.scratch_mark()))
        if self.can_repeat:
            self.plies = Plies(self.name)
            for i in range(starts, len(states)):
                self.state = p.settle("state", states[i])
                self.identify()
                self.plies.add(self.name, self.hashed)
        self.mark = self.bottom = p.scratch_mark()

    def stack(self, like: Any) -> Any:
        return Vec(like)

    def begin(self, start: int, horizon: int, low: Any = None, high: Any = None) -> None:
        if self.can_repeat:
            for _ in range(self.levels.size):
                self.plies.pop()
        self.levels.size = self.waiting.size = self.lines.size = self.first = self.best = self.last = 0
        p.scratch_rewind(self.bottom)
        self.state, self.ply = p.settle("state", self.states[start]), self.offset

    def enter(self, move: int, low: Any = None, high: Any = None) -> None:
        self.generated += 1
        p.scratch_rewind(self.mark)
        self.state, self.lines.size = self.waiting[self.first + move][0], self.last

    def key_of(self, state: Any) -> Any:
        if not defines(self.game, "key"):
            return state
        blame("key", state)
        return p.settle("key", self.game.key(state))

    def identify(self) -> None:
        """Work out the key of the position in hand, and its hash. No two ints have the same hash."""
        self.name = self.key_of(self.state)
        self.hashed = (self.name if p.kind(self.name) == "int" else p.hash_in_type(self.name)) * MULTIPLIER

    def outcome(self) -> Any:
        blame("outcome", self.state)
        score = self.game.outcome(self.state)
        if score is not None:
            return self._checked(score, OUTCOME)
        if self.can_repeat:
            self.identify()
            place = self.plies.find(self.name, self.hashed)
            if p.unlikely(place >= 0):
                ply = self.ply - (len(self.plies) - place)
                self.back = min(self.back, ply if ply >= self.fixed else NEVER)
                return self.zero
        return None

    def evaluate(self) -> Any:
        score = self.zero
        if defines(self.game, "evaluate"):
            blame("evaluate", self.state)
            score = self._checked(self.game.evaluate(self.state), EVALUATE)
        self.lowest, self.highest = min(self.lowest, score), max(self.highest, score)
        return score

    def is_estimated(self) -> bool:
        return self.lowest <= self.highest

    def bounds(self) -> tuple[Any, Any]:
        if not defines(self.game, "bounds"):
            return -self.top, self.top
        blame("bounds", self.state)
        least, most = _pair(self.game.bounds(self.state))
        least, most = self._checked(least, BOUNDS), self._checked(most, BOUNDS)
        if p.unlikely(least > most):
            self.fail(BOUNDS)
        return least, most

    def bounds_of(self, start: int) -> tuple[Any, Any]:
        self.begin(start, 0)
        return self.bounds()

    def sign(self) -> int:
        blame("player", self.state)
        player = self.game.player(self.state)
        if p.unlikely(player != 0 and player != 1):
            self.fail(PLAYER)
        return 1 if player == 0 else -1

    def work(self) -> int:
        return self.watch.expanded

    def stopped(self) -> bool:
        if self.watch.stopped():
            self.halted = True
            return True
        return False

    def expand(self) -> int:
        self.watch.expanded += 1
        first = self.waiting.size
        blame("successors", self.state)
        steps = self.game.successors(self.state)
        for step in steps if self.labelled else without_actions(steps):
            move, child = _pair(step)
            label = _label(move) if self.labelled else self.waiting.size - first
            self.waiting.append((p.settle("state", child), label))
        if p.unlikely(self.waiting.size == first):
            self.fail(SUCCESSORS)
        self._open(first)
        return self.waiting.size - first

    def _open(self, first: int) -> None:
        self.levels.append((self.state, self.name, self.hashed, self.first, self.best, self.mark))
        if self.can_repeat:
            self.plies.add(self.name, self.hashed)
        self.first, self.best, self.mark = first, self.last, p.scratch_mark()
        self.ply += 1
        self.stored = max(self.stored, self.ply)

    def back_up(self, skipped: int, value: Any = None, low: Any = None, high: Any = None) -> None:
        self.waiting.size, self.lines.size, self.last = self.first, self.last, self.best
        self.state, self.name, self.hashed, self.first, self.best, self.mark = self.levels.pop()
        if self.can_repeat:
            self.plies.pop()
        self.ply -= 1
        self.pruned += skipped

    def settle(self, value: Any) -> None:
        pass

    def adopt(self, move: int) -> None:
        lines, length = self.lines, self.lines.size - self.last
        if self.best < self.last:
            for i in range(length):
                lines.copy_row(self.best + i, lines, self.last + i)
        lines.size = self.best + length
        lines.append(self.waiting[self.first + move][0])
        self.last = lines.size

    def note(self, start: int, value: Any) -> None:
        states = [self.lines[i] for i in range(self.lines.size)]
        p.call_back(self.on_note, start, value, states, self.lowest, self.highest)

    def keep(self, depth: int) -> bool:
        self.iterations += 1
        self.lowest, self.highest = self.infinity, -self.infinity
        return p.call_back(self.on_keep, depth) != 0

    def fail(self, which: int) -> None:
        _fail(self.on_blame, which, self.levels.items, self.levels.size, self.state)

    def _checked(self, given: Any, which: int) -> Any:
        score = p.amount("score", given)
        if p.unlikely(not -self.top < score < self.top):
            if p.kind(score) == "int":
                p.fault("a score needs more than 62 bits; scale the scores down")
            if score != score:
                self.fail(which)
            return self.top if score > 0 else -self.top
        return score

    def report(self, finished: bool) -> Any:
        return finished, (self.watch.expanded, self.generated, self.stored, self.pruned, 0, self.iterations)


def _fail(on_blame: Any, which: int, levels: Any, count: int, state: Any) -> None:
    p.call_back(on_blame, which, [levels[i][0] for i in range(count)], state)
    p.fault("the game broke a rule in compiled code alone; make its methods pure")


def _pair(items: Any) -> tuple[Any, Any]:
    if len(items) != 2:
        p.fault("successors must yield (move, next state), and bounds must give (least, most)")
    return items[0], items[1]


def _label(move: Any) -> int:
    return move if p.kind(move) == "int" else p.hash_of(move)


class Plies(Trail):
    """A trail whose keys are hashed once by the caller, and which says where a key is."""

    def find(self, key: Any, hashed: int) -> int:
        """How many keys come before this one, or -1."""
        link = self.buckets[p.shift_right(hashed, self.shift)]
        while p.unlikely(link):
            other, its_hash, older = self.entries[link - 1]
            if its_hash == hashed and other == key:
                break
            link = older
        return link - 1

    def add(self, key: Any, hashed: int) -> None:
        bucket = p.shift_right(hashed, self.shift)
        self.entries.append((key, hashed, self.buckets[bucket]))
        self.buckets[bucket] = self.entries.size
        if p.unlikely(self.entries.size > self.buckets.size):
            self._grow()
