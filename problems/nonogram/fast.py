"""Line solving: what the automata of `rules` deduce before any guess, worked out for all lines at once.

Most published nonograms need nothing more, and building their model would cost ten times as much. The states
of all the rows' automata, or all the columns', are the bits of one int, so one shift moves every line on.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from problems.nonogram.rules import Clue, Nonogram

_MOST_CELLS, _MOST_SWEEPS = 10_000, 200
"""Nothing here looks at the limits, so longer work is left to the engine."""

Options = NDArray[np.bool_]
"""By line, by place in the line, and for `EMPTY` and `FILLED`: whether the cell may still be so."""


def remainder(rows: Sequence[Clue], columns: Sequence[Clue]) -> Nonogram:
    """A model with the same pictures, of only the lines that line solving leaves unfinished."""
    if len(rows) * len(columns) > _MOST_CELLS:
        return Nonogram(rows, columns)
    sides, before = (_Lines(rows), _Lines(columns)), -1
    options = np.ones((len(rows), len(columns), 2), bool)
    for _ in range(_MOST_SWEEPS // 2):
        for side in sides:
            options = side.sweep(options).transpose(1, 0, 2)
        left = int(np.count_nonzero(options))
        if left == before or not left:
            break
        before = left
    if left != before or not options.any(axis=2).all():
        return Nonogram(rows, columns)
    cells = np.frombuffer(b" .#?", np.uint8)[options[..., 0] + 2 * options[..., 1]]
    return Nonogram(rows, columns, [row.tobytes().decode() for row in cells])


class _Lines:
    """Each line has a field of whole words, with a bit for each state and at least one to spare."""

    def __init__(self, clues: Sequence[Clue]) -> None:
        shortest = ["0" + "".join("1" * run + "0" for run in clue) for clue in clues]
        width = 64 * (max(map(len, shortest)) // 64 + 1)

        def bits(fields: list[str]) -> int:
            return int("".join(field.ljust(width, "0") for field in fields)[::-1], 2)

        fills, self._size = bits(shortest), len(clues) * width // 8
        self._gaps = bits(["1" * len(line) for line in shortest]) ^ fills
        self._start = bits(["1"] * len(clues))
        self._accepting = bits(["11"[: len(line)].rjust(len(line), "0") for line in shortest])
        self._entered_on = self._words([self._gaps, fills], len(clues))

    def sweep(self, options: Options) -> Options:
        """What a pass each way along the lines leaves of the options."""
        gaps, size, (on_empty, on_filled) = self._gaps, self._size, self._entered_on
        across = options.transpose(2, 1, 0)[..., None]
        allowed = (across[0] * on_empty | across[1] * on_filled).astype("<u8").tobytes()
        states, live = self._start, []
        for at in range(0, len(allowed), size):
            states = (states << 1 | states & gaps) & int.from_bytes(allowed[at : at + size], "little")
            live.append(states)
        states = self._accepting
        for place in reversed(range(len(live))):
            live[place] = states = live[place] & states
            states = states >> 1 | states & gaps
        found = self._words(live, len(options))[:, None] & self._entered_on
        kept: Options = found.any(axis=3)  # type: ignore[assignment]
        return kept.transpose(2, 0, 1)

    def _words(self, sets: list[int], lines: int) -> NDArray[np.uint64]:
        packed = b"".join([states.to_bytes(self._size, "little") for states in sets])
        return np.frombuffer(packed, "<u8").reshape(len(sets), lines, -1)
