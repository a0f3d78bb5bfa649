"""Which variable to branch on, and which value to try first."""

from __future__ import annotations

import math

from searchcore.csp.kernel import different, relations, sums
from searchcore.csp.kernel.network import (
    AGREE,
    ARC,
    BINARY,
    DIFFERENT_WIDE,
    DOM_WDEG,
    FIRST,
    INPUT,
    LEAST_CONSTRAINING,
    MINIMISE,
    MRV_DEGREE,
    SCORE,
    TABLE,
    Array,
    Job,
    Network,
)
from searchcore.csp.kernel.store import Store
from searchcore.csp.kernel.words import lowest_bit, popcount, zeros

__unchecked__ = True


class Ordering:
    def __init__(self, net: Network, job: Job) -> None:
        longest = 0
        for v in range(net.variables if job.value_order != INPUT else 0):
            longest = max(longest, net.length[v])
        self.net = net
        self.job = job
        self.worth = zeros(longest, 0.0)
        self.gains = zeros(64, 0.0)
        self.seen = zeros(net.variables, 0)
        self.stamp = 0
        self.by_chance = False
        self.random = 0
        self.score_weight = 0.0

    def begin(self) -> None:
        self.by_chance = self.job.seeded
        self.random = self.job.seed
        self.score_weight = self.job.score_weight * 1e6

    def restart(self) -> None:
        self.by_chance = True
        self.score_weight = min(self.score_weight, self.job.score_weight) * self.job.score_decay

    def _chance(self) -> float:
        """From 0 to 1, by Knuth's linear congruential generator; always 0 until chance is wanted."""
        if not self.by_chance:
            return 0.0
        self.random = self.random * 6364136223846793005 + 1442695040888963407
        return (self.random >> 40 & 0xFFFFFF) * 2.0**-24

    def _is_free(self, store: Store, v: int) -> bool:
        return store.size(v) > 1 if self.job.inference == ARC else not store.is_assigned(v)

    def variable(self, store: Store, weights: Array) -> int:
        """The most urgent variable, or -1 at a solution."""
        order, best, least = self.job.variable_order, -1, math.inf
        first = store.cells[store.settled]
        while first < self.net.variables and not self._is_free(store, first):
            first += 1
        if first != store.cells[store.settled]:
            store.set(store.settled, first)
        store.work += 1 if order == INPUT else self.net.variables - first
        for v in range(first, self.net.variables):
            if not self._is_free(store, v):
                continue
            if order == INPUT:
                return v
            cost = float(store.size(v))
            if order == DOM_WDEG:
                cost /= self._weighted_degree(store, v, weights) + 0.01
            elif order == MRV_DEGREE and cost < least + 1:
                cost -= self._degree(store, v) / self.net.variables
            if cost < least * 1.000001:
                cost *= 1 + 1e-11 * self._chance()
                if cost < least:
                    best, least = v, cost
        return best

    def _weighted_degree(self, store: Store, v: int, weights: Array) -> int:
        """The weight of the constraints that have another free variable. One on many is taken to have."""
        net, total = self.net, 0
        store.work += net.watch_start[v + 1] - net.watch_start[v]
        for k in range(net.watch_start[v], net.watch_start[v + 1]):
            m = net.watch[k]
            c = net.constraint[m]
            arity = net.member_start[c + 1] - net.member_start[c]
            if arity > 2 or (arity == 2 and self._is_free(store, net.variable[relations.partner(net, m)])):
                total += weights[c]
        return total

    def _degree(self, store: Store, v: int) -> int:
        net, count = self.net, 0
        self.stamp += 1
        self.seen[v] = self.stamp
        for k in range(net.watch_start[v], net.watch_start[v + 1]):
            c = net.constraint[net.watch[k]]
            store.work += net.member_start[c + 1] - net.member_start[c]
            for m in range(net.member_start[c], net.member_start[c + 1]):
                other = net.variable[m]
                count += self.seen[other] != self.stamp and self._is_free(store, other)
                self.seen[other] = self.stamp
        return count

    def value(self, store: Store, v: int) -> int:
        net, job = self.net, self.job
        if job.value_order == INPUT:
            if job.goal == FIRST or net.cost[v] < 0:
                return store.first(v)
            return _cheapest(net, store, net.cost[v], 1 if job.goal == MINIMISE else -1)
        noise = 0.5 if job.value_order == LEAST_CONSTRAINING else job.noise
        scored = job.value_order == SCORE and net.score_start[v] >= 0
        for value in store.values(v):
            score = self.score_weight * net.scores[net.score_start[v] + value] if scored else 0.0
            self.worth[value] = score + noise * self._chance()
        for k in range(net.watch_start[v], net.watch_start[v + 1]):
            store.work += store.size(v)
            self._add_gains(store, net.watch[k])
        best, most = -1, -math.inf
        for value in store.values(v):
            if self.worth[value] > most or (self.worth[value] == most and value < best):
                best, most = value, self.worth[value]
        return best

    def _gain(self, survivors: int) -> float:
        return float(survivors) if self.job.value_order == LEAST_CONSTRAINING else math.log(survivors + 1e-9)

    def _add_gains(self, store: Store, m: int) -> None:
        """Add to the worth of each value what one constraint would leave the free neighbours."""
        net = self.net
        c, v = net.constraint[m], net.variable[m]
        kind = net.kind[c]
        if kind <= DIFFERENT_WIDE:
            self._add_different_gains(store, m)
        elif kind <= TABLE:
            other = net.extra[c] if kind == TABLE else net.variable[relations.partner(net, m)]
            if kind == AGREE and self._is_free(store, other):
                self._count_labels(store, relations.partner(net, m))
                for value in store.values(v):
                    self.worth[value] += self.gains[relations.code_of(net, m, value)]
            elif kind == TABLE or (kind == BINARY and self._is_free(store, other)):
                for value in store.values(v):
                    start = relations.supports_of(net, m, relations.code_of(net, m, value), other)
                    self.worth[value] += self._gain(store.shared(other, start))

    def _count_labels(self, store: Store, m: int) -> None:
        net, v = self.net, self.net.variable[m]
        labels = relations.labels_left(net, store, net.constraint[m])
        by_words = popcount(labels) * store.live_words(v) < 2 * store.size(v)
        if not by_words:
            for label in range(64):
                self.gains[label] = 0.0
            for value in store.values(v):
                self.gains[relations.code_of(net, m, value)] += 1.0
        while labels:
            label = lowest_bit(labels)
            count = (
                store.shared(v, relations.supports_of(net, m, label, v))
                if by_words
                else int(self.gains[label])
            )
            self.gains[label] = self._gain(count)
            labels &= labels - 1

    def _add_different_gains(self, store: Store, m: int) -> None:
        """Among far more values than members, one value hardly matters, so those are passed over."""
        net, v = self.net, self.net.variable[m]
        first, end = net.member_start[net.constraint[m]], net.member_start[net.constraint[m] + 1]
        if store.size(v) > 4 * (end - first) + 16:
            return
        store.work += (end - first) * store.size(v)
        for other in range(first, end):
            y = net.variable[other]
            if other != m and self._is_free(store, y):
                loss = self._gain(store.size(y)) - self._gain(store.size(y) - 1)
                for value in store.values(v):
                    rival = different.value_of(net, other, different.key_of(net, m, value))
                    if rival >= 0 and store.has(y, rival):
                        self.worth[value] -= loss


def _cheapest(net: Network, store: Store, m: int, sign: int) -> int:
    best = -1
    store.work += store.size(net.variable[m])
    for value in store.values(net.variable[m]):
        if best < 0 or sign * sums.term(net, m, value) < sign * sums.term(net, m, best):
            best = value
    return best
