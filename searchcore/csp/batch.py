"""One model, solved for many sets of givens."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from searchcore.core.errors import InputError
from searchcore.core.limits import Limits
from searchcore.csp.solver import is_large
from searchcore.runtime.dispatch import SWITCH_NOW, Runner, begin
from searchcore.runtime.run import Run

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from searchcore.csp.problem import CSP

_BYTES = bytes(range(256))


class Batch(NamedTuple):
    """What `CSP.solve_rows` found, with an entry for each row."""

    counts: NDArray[Any]
    """The number of solutions, up to `at_most`."""
    solutions: NDArray[Any]
    """The first solution, numbered as the givens are; zeros where there is none."""
    expanded: NDArray[Any]
    """The nodes that its search expanded."""
    backend: str
    """The back end that solved the whole batch."""


def blank(rows: int, variables: int, backend: str, kept: int = 1) -> Batch:
    """A batch to fill in, with room for `kept` solutions of each row."""
    import numpy as np

    solutions = np.zeros((rows * kept, variables), np.int32)
    return Batch(np.zeros(rows, np.int64), solutions, np.zeros(rows, np.int64), backend)


def solve_many(
    csp: CSP, givens: Iterable[Mapping[Any, Any]], backend: str, limits: Limits | None
) -> list[dict[Any, Any] | None]:
    model, rows, impossible = csp._model, [], set()
    for index, given in enumerate(givens):
        row = [0] * len(model.pools)
        for name, value in given.items():
            variable = model.number(name)
            try:
                row[variable] = model.pools[variable].position.get(value, -1) + 1
            except TypeError as error:
                raise InputError(f"the variable {name!r} needs a hashable value: {error}") from None
            if not row[variable]:
                impossible.add(index)
        rows.append(row)
    wanted = [index for index in range(len(rows)) if index not in impossible]
    found = solve_rows(csp, [rows[index] for index in wanted], 1, backend, limits)
    answers: list[dict[Any, Any] | None] = [None] * len(rows)
    for index, count, row in zip(wanted, found.counts.tolist(), found.solutions.tolist(), strict=True):
        if count:
            answers[index] = dict(zip(model.numbers, model.values(row), strict=True))
    return answers


def solve_rows(csp: CSP, rows: ArrayLike, at_most: int, backend: str, limits: Limits | None) -> Batch:
    import numpy as np

    begin(csp, backend, limits, None)
    if not hasattr(at_most, "__index__") or at_most < 1:
        raise InputError(f"at_most must be a whole number, 1 or more; got {at_most!r}")
    sizes, smallest = csp._model.once("sizes", lambda: _sizes(csp))
    try:
        table = np.asarray(rows)
    except ValueError:
        raise _wrong_shape(len(sizes)) from None
    if table.shape[:1] == (0,):
        return blank(0, len(sizes), "python")
    if table.ndim != 2 or table.shape[1] != len(sizes) or (table.size and table.dtype.kind not in "iu"):
        raise _wrong_shape(len(sizes))
    if not _is_within(table, smallest) and (table.min() < 0 or (table > sizes).any()):
        row, variable = np.argwhere((table < 0) | (table > sizes))[0].tolist()
        name, size = csp.variables[variable], sizes[variable]
        raise InputError(f"row {row} gives {name!r} the value number {table[row, variable]}; it has {size}")
    return _RUNNER(
        csp, backend, limits, None, table.astype(np.int32, order="C"), min(operator.index(at_most), 1 << 62)
    )


def _sizes(csp: CSP) -> tuple[NDArray[Any], int]:
    """How many values each variable has, and the least of those."""
    import numpy as np

    sizes = [len(pool.values) for pool in csp._model.pools]
    return np.array(sizes, np.int64), min(sizes, default=0)


def _is_within(table: NDArray[Any], most: int) -> bool:
    """Whether every number is from 0 to `most`. For a row of bytes, NumPy would take longer to start."""
    if table.size <= 256 and table.dtype.char == "B":
        return not table.tobytes().translate(None, _BYTES[: most + 1])
    return not table.size or bool(table.min() >= 0 and table.max() <= most)


def _wrong_shape(width: int) -> InputError:
    return InputError(f"each row must be {width} whole numbers, one for each variable")


def _solve_each(run: Run, rows: NDArray[Any], at_most: int) -> Batch:
    csp = run.problem
    if run.backend == "native":
        if (found := run.imported("searchcore.csp.lanes").solve_rows(csp, run, rows, at_most)) is not None:
            return found  # type: ignore[no-any-return]
    elif run.on_look:  # small batches add up
        csp._model.lowered["rows"] = csp._model.lowered.get("rows", 0) + len(rows)
        if is_large(csp, 2 * csp._model.lowered["rows"]):
            run.on_look(SWITCH_NOW)
    from searchcore.csp.rows import solve_in_turn

    return solve_in_turn(csp, run, rows, at_most)


_RUNNER = Runner(_solve_each, by_work=True, raising=True)
