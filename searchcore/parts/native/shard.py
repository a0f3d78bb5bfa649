"""One thread's part of a beam, as in hash-distributed beam search. It is native only, as threads are.

Each state belongs to the thread that a hash of its key, or of its dominance group, chooses. So that thread
alone finds its duplicates, and keeps its share of the width. Threads trade successors between stages.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.link.hashing import MULTIPLIER
from searchcore.parts.native.depths import Depths
from searchcore.parts.native.layers import BETWEEN_LOOKS
from searchcore.parts.native.packed import Codec, Rows
from searchcore.parts.native.position import amount_at
from searchcore.parts.native.primitives import blame, words_at
from searchcore.parts.native.stages import BATCH, Stages
from searchcore.parts.native.vec import Vec
from searchcore.parts.protocols import CYCLE, STOPPED

__unchecked__ = True

FIELDS = 4
"""What a thread posts: its news, its letters, their packed states, and the layout of those."""

_NEVER = 2**63 - 1


class Shard(Depths):
    """A parent is named by `node * count + number`, and no history is forgotten within a sweep.

    `trade(*posted)` waits for all the threads, and gives the address of the addresses of what each posted; or
    0 if the search is to stop. `trace` passes a path from thread to thread, and `tell` takes what is agreed.
    `value`, `floor` and the ending are the same in all threads, and change only in a trade.
    """

    def __init__(self, problem: Any, objective: str, *inputs: Any) -> None:
        Depths.__init__(self, problem, objective, *inputs[:4])
        self.number, self.count, self.trade, self.trace, self.tell_all, has_rival = inputs[4:10]
        if has_rival:
            self.value = amount_at(inputs[10:], 0, self.zero)
        self.found, self.earliest, self.is_whole = self.value, _NEVER, False
        self.outgoing, self.letters = (
            Rows(self.like),
            Vec((0, 0, self.zero, 0)),
        )  # thread, stage, cost, parent
        self.news, self.words = Vec((self.zero, self.zero, 0, 0, 0, 0)), Vec(0)
        self.history.crowded = _NEVER

    def restart(self) -> None:
        self.history.truncate(0)
        Depths.restart(self)
        self.steps.size *= self.number == 0

    def _name(self) -> int:
        if p.unlikely(self.node * self.count >= 2**31 - self.count):
            p.out_of_memory()
        return int(self.node * self.count + self.number if self.node >= 0 else -1)

    def arrive(self, goal: Any, cost: Any) -> None:
        if cost < self.found:
            self.found, self.goal_parent = cost, self._name()
            self.goal.clear()
            self.goal.append(goal)

    def offer(self, state: Any, cost: Any) -> None:
        stage = 0 if self.by_depth else self.stage_of(state)
        if not self.by_depth and stage <= self.stage and self.node >= 0:
            self.object_to(self.history.states[self.node])
        if self.ranked:
            blame("dominance", state)
            hashed = p.hash_of(p.settle("group", self.problem.dominance(state)[0]))
        else:
            hashed = p.hash_of(self.key(state))
        hashed *= MULTIPLIER
        hashed = p.shift_right((hashed ^ p.shift_right(hashed, 31)) * MULTIPLIER, 32)
        self.outgoing.append(state)
        self.letters.append((p.shift_right(hashed * self.count, 32), stage, cost, self._name()))
        self.earliest = min(self.earliest, stage)

    def announce(self) -> None:
        """A trade has done that."""

    def is_fresh(self, entry: int, cost: Any) -> bool:
        return not self.by_depth or Depths.is_fresh(self, entry, cost)

    def is_too_deep(self, width: int) -> bool:
        return self.by_depth and Depths.is_too_deep(self, width * self.count)

    def next_stage(self, width: int, roomy: int) -> bool:
        posts = self._trade()
        if not posts or not self._agree(posts):
            return False
        for state, stage, cost, parent in self._received(posts):
            if self.by_depth or stage == self.target:
                self.next.offer(state, cost, parent)
            else:
                self.later.put(stage, state, cost, self.zero, parent)
        while self.next.commit(self.watch) and not self.by_depth and self.later.has(self.target):
            self.recall_some()
        if not self.watch.halted():
            self.open((width + self.count - 1) // self.count, 0)
        self.cursor = self.first
        return not self.watch.halted()

    def _trade(self) -> int:
        outgoing, earliest = self.outgoing, self.earliest
        if not self.by_depth and self.later.size:
            earliest = min(earliest, self.later.earliest())
        self.news.clear()
        self.news.append(
            (self.found, self.dropped, earliest, len(self.letters), len(self.closed), len(self.costs))
        )
        outgoing.words.size = len(outgoing) * outgoing.codec.words
        posted = self.news.as_bytes(), self.letters.as_bytes(), outgoing.words.as_bytes()
        posts: int = p.call_back(self.trade, *posted, outgoing.codec.saved_table())
        outgoing.clear()
        self.letters.clear()
        self.earliest = _NEVER
        self.watch.due = self.watch.due if posts else -1
        return posts

    def _news_of(self, posts: int, thread: int) -> Any:
        return words_at(self.news.items, words_at(self.words.items, posts)[FIELDS * thread])[0]

    def _agree(self, posts: int) -> bool:
        """Take in the news of all the threads. False if the sweep is over."""
        finder, target, closed, kept = -1, _NEVER, 0, 0
        for thread in range(self.count):
            found, dropped, earliest, _, its_closed, its_kept = self._news_of(posts, thread)
            if found < self.value:
                self.value, finder = found, thread
            self.dropped, target = min(self.dropped, dropped), min(target, earliest)
            closed, kept = closed + its_closed, kept + its_kept
        self.found, self.circling = self.value, self.by_depth and kept > 0 and self.depth > closed
        if finder >= 0:
            self._pass_path(finder)
        if self.bounded and target == _NEVER:
            self.floor = max(self.floor, self.dropped)
        if self.number == 0 and not self.watch.halted() and (finder >= 0 or target == _NEVER):
            p.call_back(
                self.tell_all, self.cost(self.value) if finder >= 0 else None, self.as_bound(self.floor)
            )
        self.target = self.target if self.by_depth or target == _NEVER else target
        return target != _NEVER and not self.circling and not self.watch.halted()

    def _pass_path(self, finder: int) -> None:
        """From the goal back, the thread that has each state hands it over, with the name of its parent."""
        name, is_goal = finder, True
        while name >= 0:
            node = name // self.count
            if name - node * self.count != self.number:
                name = p.call_back(self.trace)
            else:
                state = self.goal[0] if is_goal else self.history.states[node]
                name = p.call_back(
                    self.trace, state, self.goal_parent if is_goal else self.history.parents[node]
                )
                p.scratch_rewind(self.mark)
            is_goal = False
        self.watch.due = self.watch.due if name == -1 else -1

    def _received(self, posts: int) -> Iterator[tuple[Any, int, Any, int]]:
        addresses = words_at(self.words.items, posts)
        for thread in range(self.count):
            letters = words_at(self.letters.items, addresses[FIELDS * thread + 1])
            words = words_at(self.words.items, addresses[FIELDS * thread + 2])
            codec = Codec(self.like, words_at(self.words.items, addresses[FIELDS * thread + 3]))
            for i in range(self._news_of(posts, thread)[3]):
                if p.unlikely(i % BETWEEN_LOOKS == BETWEEN_LOOKS - 1) and not self.watch.allows(0):
                    return
                if letters[i][0] == self.number:
                    yield codec.unpack(words, i * codec.words), letters[i][1], letters[i][2], letters[i][3]
                    p.scratch_rewind(self.mark)
                    if len(self.next.offered) >= BATCH and not self.next.commit(self.watch):
                        return

    def report(self, ending: Any) -> Any:
        return CYCLE if self.circling else STOPPED if self.watch.halted() else ending, Stages.counts(self)
