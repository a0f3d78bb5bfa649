"""Running the propagators: the cheap ones as each variable changes, the others in turn afterwards."""

from __future__ import annotations

from searchcore.compiler import primitives as p
from searchcore.compiler.link.calling import Callback
from searchcore.csp.kernel import different, relations, sums
from searchcore.csp.kernel.network import (
    AGREE,
    ARC,
    BINARY,
    DIFFERENT,
    DIFFERENT_WIDE,
    DIFFERENT_WORD,
    LINEAR,
    LOOK,
    NO_INFERENCE,
    TABLE,
    UNBOUNDED,
    UNEQUAL,
    Array,
    Network,
)
from searchcore.csp.kernel.store import Store
from searchcore.csp.kernel.words import zeros

__unchecked__ = True

_WORK_BETWEEN_LOOKS = 100_000


class Propagation:
    """The host propagates a constraint in Python and leaves the words to keep in `verdict`."""

    def __init__(self, net: Network, inference: int, verdict: Array) -> None:
        constraints = len(net.kind)
        self.net = net
        self.inference = inference
        self.verdict = verdict
        self.weights = zeros(constraints, 0)
        self.residues = zeros(net.residues, 0)
        self.scratch = zeros(2 * len(net.variable), 0)
        self.queue = zeros(constraints + 1, 0)
        self.head = 0
        self.tail = 0
        self.is_queued = zeros(constraints, 0)
        self.low = -UNBOUNDED
        self.high = UNBOUNDED
        """The objective must stay between these."""
        self.stopped = False

    def schedule(self, c: int) -> None:
        if not self.is_queued[c]:
            self.is_queued[c] = 1
            self.queue[self.tail] = c
            self.tail = self.tail + 1 if self.tail + 1 < len(self.queue) else 0

    def _next(self) -> int:
        c = self.queue[self.head]
        self.head = self.head + 1 if self.head + 1 < len(self.queue) else 0
        self.is_queued[c] = 0
        return c

    def run(self, store: Store, chosen: int, host: Callback) -> bool:
        """Whether a solution may remain. Short of arc consistency, only the `chosen` variable is followed."""
        if self.high < UNBOUNDED or self.low > -UNBOUNDED:
            self.schedule(self.net.objective)
        follow, v = self.inference == ARC, chosen
        while not store.failed:
            if store.work > _WORK_BETWEEN_LOOKS:
                store.work = 0
                if p.call_back(host, LOOK):
                    self.stopped = True
                    break
            if follow:
                v = store.next_changed() if store.changes else -1
            if v >= 0:
                self._after_change(store, v)
                v = -1
            elif self.head != self.tail:
                c = self._next()
                self._enforce(store, c, host)
                self.weights[c] += store.failed
            else:
                break
        store.forget_changes()
        while self.head != self.tail:
            self._next()
        alive = not store.failed
        store.failed = False
        return alive

    def _after_change(self, store: Store, v: int) -> None:
        net, checking = self.net, self.inference == NO_INFERENCE
        store.work += net.watch_start[v + 1] - net.watch_start[v]
        for k in range(net.watch_start[v], net.watch_start[v + 1]):
            m = net.watch[k]
            c = net.constraint[m]
            kind = net.kind[c]
            if kind <= DIFFERENT_WIDE:
                if store.size(v) == 1:
                    different.naked_single(net, store, m, checking)
                if kind != DIFFERENT and self.inference == ARC:
                    self.schedule(c)
            elif checking and not _all_assigned(net, store, c):
                continue
            elif kind == AGREE:
                relations.agree(net, store, self.residues, m)
            elif kind == BINARY:
                relations.keep_supported(net, store, m, net.variable[relations.partner(net, m)])
            else:
                self.schedule(c)
            if store.failed:
                self.weights[c] += 1
                break

    def _enforce(self, store: Store, c: int, host: Callback) -> None:
        net, kind = self.net, self.net.kind[c]
        if kind == DIFFERENT_WORD:
            different.hidden_singles_in_a_word(net, store, c)
        elif kind == DIFFERENT_WIDE:
            different.hidden_singles(net, store, c, self.scratch)
        elif kind == TABLE:
            relations.table(net, store, self.residues, c)
        elif kind == LINEAR:
            low, high = (self.low, self.high) if c == net.objective else (net.low[c], net.high[c])
            sums.linear(net, store, c, low, high, self.scratch)
        elif kind == UNEQUAL:
            sums.unequal(net, store, c)
        elif p.call_back(host, c):
            store.work += _WORK_BETWEEN_LOOKS // 8
            for m in range(net.member_start[c], net.member_start[c + 1]):
                _obey(store, net.variable[m], self.verdict, net.word_start[net.variable[m]])
        else:
            store.work += _WORK_BETWEEN_LOOKS // 8
            store.failed = True


def _obey(store: Store, v: int, verdict: Array, start: int) -> None:
    store.narrow(v, lambda w, _: verdict[start + w])


def _all_assigned(net: Network, store: Store, c: int) -> bool:
    return all(
        store.is_assigned(net.variable[m]) for m in range(net.member_start[c], net.member_start[c + 1])
    )
