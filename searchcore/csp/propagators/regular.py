"""An automaton accepts the variables' values in turn: domain consistency, by a pass each way (Pesant)."""

from __future__ import annotations

from typing import Any, ClassVar

import attrs

from searchcore.csp.builder import Builder
from searchcore.csp.global_constraints import Regular
from searchcore.csp.propagators import Ints, Propagator
from searchcore.csp.store import REDUCED, Store

__unchecked__ = True

_STATES_A_CELL = 63
_MOVE = 5


@attrs.define
class Automaton(Propagator):
    """Sets of states are bit sets of `width` cells, so that one shift makes many transitions.

    A *move* is the transitions on one symbol that go equally far: the cell that they leave, their states in
    it, the cell that they enter, and shifts to the left and to the right. Those of symbol `s` lie between
    `starts[s]` and `starts[s + 1]` in `moves`. A variable's `codes` for the symbols begin at its `alphabets`.
    """

    variables: Ints
    alphabets: Ints
    codes: Ints
    starts: Ints
    moves: Ints
    accepting: Ints
    is_small: int
    """Whether the states fit in one cell, and so do the values of each variable."""
    idempotent: ClassVar[bool] = True

    def propagate(self, store: Store) -> None:
        if self.is_small:
            self._in_one_cell(store)
        else:
            self._in_many_cells(store)

    def _in_one_cell(self, store: Store) -> None:
        """The same passes with no branch on a domain, which the processor could not predict."""
        count, symbols, moves, starts = len(self.variables), len(self.starts) - 1, self.moves, self.starts
        reached, states = store.scratch(0, count), 1
        store.spend(count * len(moves))
        for i in range(count):
            x, before, states = self.variables[i], states, 0
            reached[i], word, base = before, store.small_word(x), store.base(x)
            for symbol in range(symbols):
                leaving = before & -(word >> (self.codes[self.alphabets[i] + symbol] - base & 63) & 1)
                for m in range(starts[symbol], starts[symbol + 1], _MOVE):
                    states |= (leaving & moves[m + 1]) << moves[m + 3] >> moves[m + 4]
        states &= self.accepting[0]
        if not states:
            store.fail()
            return
        for i in range(count - 1, -1, -1):
            x, after, states = self.variables[i], states, 0
            word, base, supported = store.small_word(x), store.base(x), 0
            for symbol in range(symbols):
                bit, sources = self.codes[self.alphabets[i] + symbol] - base & 63, 0
                for m in range(starts[symbol], starts[symbol + 1], _MOVE):
                    sources |= after >> moves[m + 3] << moves[m + 4] & moves[m + 1]
                sources &= reached[i] & -(word >> bit & 1)
                states, supported = states | sources, supported | (sources != 0) << bit
            if word != supported:
                store.drop_small(x, word ^ supported)

    def _in_many_cells(self, store: Store) -> None:
        count, width, moves = len(self.variables), len(self.accepting), self.moves
        length, symbols = (count + 1) * width, len(self.starts) - 1
        reached, useful = store.scratch(0, length), store.scratch(1, length)
        for k in range(length):
            reached[k] = useful[k] = 0
        reached[0] = 1
        for i in range(count):
            store.toil(len(moves))
            here = i * width
            for symbol in range(symbols):
                if store.contains(self.variables[i], self.codes[self.alphabets[i] + symbol]):
                    for m in range(self.starts[symbol], self.starts[symbol + 1], _MOVE):
                        states = reached[here + moves[m]] & moves[m + 1]
                        reached[here + width + moves[m + 2]] |= states << moves[m + 3] >> moves[m + 4]
        for k in range(width):
            useful[count * width + k] = reached[count * width + k] & self.accepting[k]
        for i in range(count - 1, -1, -1):
            x, here = self.variables[i], i * width
            store.toil(len(moves))
            for symbol in range(symbols):
                code, supported = self.codes[self.alphabets[i] + symbol], 0
                if store.contains(x, code):
                    for m in range(self.starts[symbol], self.starts[symbol + 1], _MOVE):
                        states = (reached[here + moves[m]] & moves[m + 1]) << moves[m + 3] >> moves[m + 4]
                        states &= useful[here + width + moves[m + 2]]
                        useful[here + moves[m]] |= states << moves[m + 4] >> moves[m + 3]
                        supported |= states
                    if not supported:
                        store.remove(x, code)
            if store.failed():
                return


def post(builder: Builder, constraint: Regular) -> None:
    variables = builder.variables(constraint.variables)
    symbols, starts, moves, accepting = _moves(builder, constraint)
    codes, pools = list[int](), list(map(builder.pools.__getitem__, variables))
    alphabets, lettered = {}, {}
    for pool in dict.fromkeys(pools):
        builder.look()
        own = list(map(pool.code, builder.watched(symbols)))
        alphabets[pool], lettered[pool] = len(codes), [code for code in own if code is not None]
        codes += [pool.span.start - 1 if code is None else code for code in own]
    if any(len(own) < len(pool.values) for pool, own in lettered.items()):
        for x, pool in zip(builder.watched(variables), pools, strict=True):
            if len(lettered[pool]) < len(pool.values):
                builder.restrict(x, lettered[pool])
    builder.need_scratch(2 * (len(variables) + 1) * len(accepting))
    places = list(map(alphabets.__getitem__, pools))
    is_small = len(accepting) == 1 and all(len(pool.span) <= _STATES_A_CELL for pool in alphabets)
    if not is_small:  # a small domain has its bit set anyway
        builder.need_holes(variables)
    builder.post(Automaton(variables, places, codes, starts, moves, accepting, is_small), variables, REDUCED)


def _moves(builder: Builder, constraint: Regular) -> tuple[list[Any], list[int], list[int], list[int]]:
    states = dict.fromkeys([constraint.start, *constraint.transitions])
    places = {state: divmod(number, _STATES_A_CELL) for number, state in enumerate(builder.watched(states))}
    groups: dict[Any, dict[tuple[int, int, int], int]] = {}
    for state, steps in constraint.transitions.items():
        builder.look()
        cell, bit = places[state]
        for symbol, target in builder.watched(steps.items()):
            own, move = groups.setdefault(symbol, {}), (cell, places[target][0], places[target][1] - bit)
            own[move] = own.get(move, 0) | 1 << bit
    starts, moves, accepting = [0], list[int](), [0] * (1 + (len(states) - 1) // _STATES_A_CELL)
    for own in builder.watched(groups.values()):
        for (source, target, shift), mask in builder.watched(own.items()):
            moves += source, mask, target, max(shift, 0), max(-shift, 0)
        starts.append(len(moves))
    for cell, bit in map(places.__getitem__, constraint.accepting):
        accepting[cell] |= 1 << bit
    return list(groups), starts, moves, accepting
