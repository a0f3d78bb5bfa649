"""Two values have the same *label*, as crossing words have the same letter: arc consistency."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import attrs

from searchcore.csp.bit_sets import by_label, words_for
from searchcore.csp.branching import LABELS, Merit
from searchcore.csp.builder import Builder
from searchcore.csp.constraints import Agree
from searchcore.csp.pools import Pool
from searchcore.csp.propagators import Bytes, Ints, Propagator, Words
from searchcore.csp.propagators.supports import MOST_WORDS, meets, post_direction, shared
from searchcore.csp.store import REDUCED, Store
from searchcore.csp.twins import bit_count, lowest_bit

__unchecked__ = True

_FEW_VALUES = 48


@attrs.define
class Agreement(Propagator):
    """One direction of it. Each variable has a label for each offset, and a bit set of values for each label.

    `labels` are those that occur, and the reversible cell `gone` has those that both variables have lost.
    """

    x: int
    x_labels: Bytes
    x_width: int
    x_words: Words
    y: int
    y_labels: Bytes
    y_width: int
    y_words: Words
    labels: int
    gone: int
    residues: int

    def react(self, store: Store, place: int) -> None:
        """Take from `y` the values whose label `x` has lost."""
        x, y, kept = self.x, self.y, 0
        left = rest = self.labels & ~store.get(self.gone)
        store.spend(16)
        if store.size(x) <= _FEW_VALUES:
            for offset in store.offsets(x):
                kept |= 1 << self.x_labels[offset]
        else:
            while rest:
                label = lowest_bit(rest)
                if meets(store, x, self.x_words, label * self.x_width, self.residues + label):
                    kept |= 1 << label
                rest &= rest - 1
        kept &= left
        if kept == left:
            return
        store.set(self.gone, self.labels ^ kept)
        by_loss = bit_count(left ^ kept) <= bit_count(kept)
        for w in store.words(y):
            union, rest = 0, left ^ kept if by_loss else kept
            while rest:
                union |= self.y_words[lowest_bit(rest) * self.y_width + w]
                rest &= rest - 1
            store.bits[store.mask() + w] = store.word(y, w) & ~union if by_loss else union
        store.narrow(y)

    def rate(self, store: Store, place: int, merit: Merit) -> None:
        y, gains, rest = self.y, merit.worth, self.labels & ~store.get(self.gone)
        if not merit.is_free(y):
            return
        by_words = bit_count(rest) * store.live_words(y) < 2 * store.size(y)
        for label in range(LABELS):
            gains[label] = 0.0
        if not by_words:
            for offset in store.offsets(y):
                gains[self.y_labels[offset]] += 1.0
        while rest:
            label = lowest_bit(rest)
            count = shared(store, y, self.y_words, label * self.y_width) if by_words else int(gains[label])
            gains[label] = merit.gain(count)
            rest &= rest - 1
        for offset in store.offsets(self.x):
            merit.add(offset, gains[self.x_labels[offset]])


class _Side(NamedTuple):
    labels: Sequence[int]
    used: set[int]


def post(builder: Builder, constraint: Agree) -> None:
    variables = builder.variables(constraint.variables)
    builder.need_holes(variables)
    builder.ran_user_code |= any(map(callable, constraint.features))
    sides = [_side(builder, constraint, place, builder.pools[x]) for place, x in enumerate(variables)]
    used = sides[0].used | sides[1].used
    if max(used) >= LABELS - 1:
        _post_widely(builder, constraint, variables, sides, used)
        return
    builder.prefer_small_changes(variables)
    rows, gone, labels = max(used) + 1, builder.reversible(), sum(1 << label for label in used)
    fields = []
    for x, side in zip(variables, sides, strict=True):
        words = builder.once((id(side), rows), by_label, side.labels, rows)
        fields.append((x, side.labels, words_for(len(side.labels)), words))
    for mine, theirs in fields, fields[::-1]:
        agreement = Agreement(*mine, *theirs, labels, gone, builder.allocate(rows))  # type: ignore[arg-type]
        builder.post(agreement, mine[:1], REDUCED)


def _side(builder: Builder, constraint: Agree, place: int, pool: Pool) -> _Side:
    """Labels are numbered for the whole model, so that constraints on one feature share its bit sets."""
    numbers: dict[Hashable, int] = builder.once(Agreement, dict)
    feature = constraint.features[place]
    if not isinstance(feature, int):
        return builder.once((pool, id(feature), place), _labels, builder, numbers, constraint, place, pool)
    text = builder.once(pool, _as_text, pool.values)
    length = len(text) // len(pool.values) - 1
    if (
        text
        and -length <= feature < length
        and (side := builder.once((pool, feature), _letters, numbers, text, feature, length))
    ):
        return side
    return builder.once((pool, feature, place), _labels, builder, numbers, constraint, place, pool)


def _labels(
    builder: Builder, numbers: dict[Hashable, int], constraint: Agree, place: int, pool: Pool
) -> _Side:
    """A value with no feature gets a label that the other variable cannot have."""
    labels, none = [], (_Side, place)
    for start in range(0, len(pool.values), 20_000):
        builder.look()
        values = pool.values[start : start + 20_000]
        found = constraint.labels(place, values)
        labels += [numbers.setdefault(found.get(value, none), len(numbers)) for value in values]
    spread, used = pool.spread(labels, labels[0]), set(labels)
    return _Side(bytes(spread) if max(used) < LABELS else spread, used)


def _as_text(values: Sequence[Any]) -> bytes:
    """The values as lines, if they are strings of one length with a byte for each letter."""
    try:
        text = ("\n".join(values) + "\n").encode("latin-1")
    except (TypeError, UnicodeError):
        return b""
    length, ends = len(values[0]), b"\n" * len(values)
    return text if text[length :: length + 1] == ends and text.count(b"\n") == len(ends) else b""


def _letters(numbers: dict[Hashable, int], text: bytes, index: int, length: int) -> _Side | None:
    column, table = text[index % length :: length + 1], bytearray(256)
    present = [letter for letter in range(256) if letter in column]
    labels = [numbers.setdefault(chr(letter), len(numbers)) for letter in present]
    if max(labels) >= LABELS:
        return None
    for letter, label in zip(present, labels, strict=True):
        table[letter] = label
    return _Side(column.translate(table), set(labels))


def _post_widely(
    builder: Builder, constraint: Agree, variables: Ints, sides: list[_Side], used: set[int]
) -> None:
    """Too many labels for a word: a binary relation with a row for each label."""
    if len(used) * sum(words_for(len(side.labels)) for side in sides) > MOST_WORDS:
        builder.propagators("hosted").post(builder, constraint)
        return
    numbers = {label: row for row, label in enumerate(sorted(used))}
    rows = [[numbers[label] for label in builder.watched(side.labels)] for side in sides]
    for mine, theirs in (0, 1), (1, 0):
        builder.look()
        post_direction(
            builder, variables[mine], variables[theirs], rows[mine], by_label(rows[theirs], len(used))
        )
