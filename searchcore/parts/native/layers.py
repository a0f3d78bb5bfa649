"""Where the states of unfinished stages wait. An *entry* is a state, its cost so far and its parent."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.primitives import blame
from searchcore.parts.native.queues import Heap
from searchcore.parts.native.recurrence import Recurrence
from searchcore.parts.native.table import StateTable
from searchcore.parts.native.vec import Vec
from searchcore.parts.native.watch import Watch

__unchecked__ = True

BETWEEN_LOOKS = 1 << 16
_SHORT_RUN = 8


class Merged:
    """The next stage, with one entry for each key. `offer` a batch of entries, then `commit` them.

    Entries survive in the order of their first offers, or if `in_turn` in that of their best ones.
    """

    def __init__(self, rules: Recurrence, key_range: int | None, in_turn: bool) -> None:
        self.rules, self.keyed = rules, rules.keyed
        self.table = StateTable(rules.key_like, key_range)
        self.states = Rows(rules.like) if self.keyed else self.table.keys
        self.origins = Vec((rules.no_path, 0))
        self.offered_states, self.offered = Rows(rules.like), Vec((rules.no_path, 0))
        self.in_turn, self.served, self.turns = in_turn, Vec(0, "i4"), Vec(0)
        """The entry that each offer won, or else 0; and the number of each entry's best offer."""

    def offer(self, state: Any, cost: Any, parent: int) -> None:
        self.table.stage(self.rules.key(state))
        self.offered.append((cost, parent))
        if self.keyed:
            self.offered_states.append(state)

    def commit(self, watch: Watch) -> bool:
        """False if a limit was hit."""
        table, origins = self.table, self.origins
        if not table.make_room(watch):
            return False
        for i in range(len(self.offered)):
            cost, parent = self.offered[i]
            entry = table.find(i)
            if entry < 0:
                table.add(i)
                if self.in_turn:
                    self.turns.append(len(self.served))
                    self.served.append(len(origins))
                origins.append((cost, parent))
                if self.keyed:
                    self.states.append_row(self.offered_states, i)
                continue
            old_cost, old_parent = origins[entry]
            if self.rules.adds:
                origins[entry] = self.rules.added(old_cost, cost), old_parent
            else:  # with no branch, since which way it would go cannot be predicted
                origins[entry] = min(old_cost, cost), old_parent + (parent - old_parent) * (cost < old_cost)
                if self.in_turn:
                    winner = entry * (cost < old_cost)  # a loser touches only entry 0, which is in the cache
                    self.turns[winner] += (len(self.served) - self.turns[winner]) * (cost < old_cost)
                    self.served.append(winner)
                if self.keyed and cost < old_cost:
                    self.states.copy_row(entry, self.offered_states, i)
        table.unstage()
        self.offered.clear()
        self.offered_states.clear()
        return True

    def survivors(self, watch: Watch) -> Iterator[int]:
        served, kept = self.served, 0
        for turn in range(len(served) if self.in_turn else 0):
            if p.unlikely(turn % BETWEEN_LOOKS == BETWEEN_LOOKS - 1) and not watch.allows(0):
                return
            served[kept] = entry = served[turn]
            kept += self.turns[entry] == turn
        for i in range(len(self.origins)):
            yield served[i] if self.in_turn else i

    def clear(self) -> None:
        self.table.clear()
        self.states.clear()
        self.origins.clear()
        self.served.clear()
        self.turns.clear()


def _before(a: Any, b: Any) -> bool:
    """The order of `(group, used, cost, entry)`."""
    return bool((a[0] < b[0]) | ((a[0] == b[0]) & ((a[1] < b[1]) | ((a[1] == b[1]) & (a[2] < b[2])))))


class Ranked:
    """The next stage under dominance, which sorting shows: no table is needed.

    A stage is expanded in sorted order, so its successors tend to come as two sorted runs, interleaved.
    `rising` takes each record that keeps it sorted, and then `rest` is often sorted already.
    Once it is not, it takes all the rest.
    """

    def __init__(self, rules: Recurrence) -> None:
        self.rules = rules
        self.states, self.origins = Rows(rules.like), Vec((rules.zero, 0))
        self.groups, self.offered = StateTable(p.blank("group")), ()
        like = 0, p.amount("used", 0), rules.zero, 0
        self.rising, self.rest, self.ends = Vec(like), Vec(like), Vec(0, "i4")
        self.used = like[1]
        """What the last survivor has used."""
        self.sorted = True

    def offer(self, state: Any, cost: Any, parent: int) -> None:
        blame("dominance", state)
        group, used = self.rules.problem.dominance(state)
        record = self._number(p.settle("group", group)), p.amount("used", used), cost, len(self.origins)
        self.states.append(state)
        self.origins.append((cost, parent))
        if self.sorted and (not self.rising or not _before(record, self.rising[len(self.rising) - 1])):
            self.rising.append(record)
        else:
            self.sorted = self.sorted and not (self.rest and _before(record, self.rest[len(self.rest) - 1]))
            self.rest.append(record)

    def _number(self, group: Any) -> Any:
        """Groups are numbered in the order met, after 0, which is often the only one."""
        if group == 0:
            return 0
        self.groups.make_room()
        number = self.groups.look_up(group)
        return 1 + (number if number >= 0 else self.groups.add(0))

    def commit(self, watch: Watch) -> bool:
        return True

    def survivors(self, watch: Watch) -> Iterator[int]:
        """The entries that cost less than every one in their group that has used less, until a limit."""
        if not self.origins or not (self.sorted or self._sort(watch)):
            return
        rising, rest = self.rising, self.rest
        i = j = 0
        group, least = rising[0][0], self.rules.top
        for _ in range(len(self.origins)):
            if j == len(rest) or (i < len(rising) and not _before(rest[j], rising[i])):
                record, i = rising[i], i + 1
            else:
                record, j = rest[j], j + 1
            if record[0] != group or record[2] < least:
                group, least, self.used = record[0], record[2], record[1]
                yield record[3]

    def _sort(self, watch: Watch) -> bool:
        """Make `rising` all the records, each group's together and in order.

        A counting sort deals out the groups. Most are small, and then need little more. Equal records keep
        the order of their offers.
        """
        rising, rest, ends = self.rising, self.rest, self.ends
        early, late = len(rising), len(rest)
        for record in rising:
            rest.append(record)
        ends.clear()
        ends.resize(len(self.groups) + 2)
        for record in rest:
            ends[record[0] + 1] += 1
        for bucket in range(1, len(ends)):
            ends[bucket] += ends[bucket - 1]
        rising.reserve(len(rest))
        rising.size, start = len(rest), 0
        for i in range(len(rest)):
            if p.unlikely(i % BETWEEN_LOOKS == BETWEEN_LOOKS - 1) and not watch.allows(0):
                return False
            record = rest[late + i if i < early else i - early]
            rising[ends[record[0]]] = record
            ends[record[0]] += 1
        for end in ends:
            if end - start > 1 and not self._sort_bucket(start, end, watch):
                return False
            start = end
        rest.clear()
        return True

    def _sort_bucket(self, first: int, last: int, watch: Watch) -> bool:
        """Insertion sort on short runs, and then merge sort from the bottom up, by way of `rest`."""
        records, spare, width = self.rising, self.rest, _SHORT_RUN
        for i in range(first + 1, last):
            if p.unlikely(i % BETWEEN_LOOKS == 0) and not watch.allows(0):
                return False
            record, hole = records[i], i
            while (hole - first) & (_SHORT_RUN - 1) and _before(record, records[hole - 1]):
                records[hole], hole = records[hole - 1], hole - 1
            records[hole] = record
        while width < last - first:
            for start in range(first, last - width, 2 * width):
                middle, end = start + width, min(start + 2 * width, last)
                for i in range(start, middle):
                    spare[i] = records[i]
                i, j = start, middle
                while i < middle:
                    if p.unlikely((i + j) % BETWEEN_LOOKS == BETWEEN_LOOKS - 1) and not watch.allows(0):
                        return False
                    if j < end and _before(records[j], spare[i]):
                        records[i + j - middle], j = records[j], j + 1
                    else:
                        records[i + j - middle], i = spare[i], i + 1
            width *= 2
        return True

    def clear(self) -> None:
        self.states.clear()
        self.origins.clear()
        self.rising.clear()
        self.rest.clear()
        if len(self.groups):
            self.groups.clear()
        self.sorted = True


class Later:
    """The entries of stages beyond the next, as linked runs of one stage each, in slots that are reused.

    A stage's entries are taken in the order that they were put.
    """

    def __init__(self, rules: Recurrence) -> None:
        self.top = rules.top
        self.runs = Heap(0)
        self.states = Rows(rules.like)
        self.costs = Vec((rules.no_path, rules.zero))  # the cost so far, and the floor; `top` in a free slot
        self.parents, self.links = Vec(0, "i4"), Vec(0, "i4")
        self.size = self.last_stage = self.begun = 0
        self.free = self.last = self.taking = -1

    def put(self, stage: int, state: Any, cost: Any, floor: Any, parent: int) -> None:
        slot = self.free
        if slot < 0:
            slot = len(self.links)
            self.states.extend_by_one()
            self.costs.append((cost, floor))
            self.parents.append(parent)
            self.links.append(-1)
        self.free = self.links[slot]
        self.states.codec.pack(state, self.states.words.items, slot * self.states.codec.words)
        self.costs[slot], self.parents[slot], self.links[slot] = (cost, floor), parent, -1
        if self.last >= 0 and stage == self.last_stage:
            self.links[self.last] = slot
        else:
            self.begun = self.begun + 1 if self.size else 0
            self.runs.push(stage, slot - (self.begun << 32))
        self.last, self.last_stage, self.size = slot, stage, self.size + 1

    def earliest(self) -> int:
        return self.runs.entries[0][0]  # type: ignore[no-any-return]

    def has(self, stage: int) -> bool:
        return self.taking >= 0 or (len(self.runs) > 0 and self.earliest() == stage)

    def take(self) -> tuple[Any, Any, Any, int]:
        """An entry of the earliest stage: `(state, cost, floor, parent)`."""
        slot = self.taking if self.taking >= 0 else self.runs.pop()[1] & 0xFFFF_FFFF
        (cost, floor), parent = self.costs[slot], self.parents[slot]
        self.taking, self.links[slot], self.free = self.links[slot], self.free, slot
        self.costs[slot], self.parents[slot] = (cost, self.top), -1
        self.last, self.size = -1, self.size - 1
        return self.states[slot], cost, floor, parent

    def floor(self) -> Any:
        least = self.top
        for _, floor in self.costs:
            least = min(least, floor)
        return least
