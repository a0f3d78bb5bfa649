"""A comparison's rows as tables: every run, and each engine's totals."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from searchcore.lab.compare.rows import Row, sortable, total
from searchcore.lab.pages.tables import Cell, Table, amount
from searchcore.lab.text import fact, measure, number

_TONES = {"solved": "good", "unsolvable": "", "limit": "warn", "cancelled": "warn", "error": "bad"}


def runs(title: str, rows: Sequence[Row], instances: bool) -> Table:
    """The columns for the spread over seeds are there only if some engine is random."""
    fastest, seeded = set(_fastest(rows)), any(row.seeds for row in rows)
    columns = [
        *["instance"] * instances,
        *("engine", "status", "value"),
        *["value range"] * seeded,
        *("optimal", "nodes"),
        *(["ms", "ms range"] if seeded else ["best ms"]),
        *("compile ms", "peak MB", "back end"),
    ]
    cells = [_cells(row, place in fastest) for place, row in enumerate(rows)]
    return Table(title, columns, [[row[column] for column in columns] for row in cells], names=1 + instances)


def totals(by_engine: Mapping[str, Sequence[Row]]) -> Table:
    columns = ["engine", "finished", "proved optimal", "nodes", "total ms", "compile ms", "peak MB"]
    return Table("Totals", columns, [_totals(engine, rows) for engine, rows in by_engine.items()])


def _fastest(rows: Sequence[Row]) -> Iterator[int]:
    """The places of the quickest runs, among those of one instance and back end that have the right answer.

    Where no answer is proved, only equal answers are raced.
    """
    races: dict[tuple[str, str | None], list[int]] = defaultdict(list)
    for place, row in enumerate(rows):
        if row.finished and row.seconds is not None and not row.disagrees:
            races[row.instance, row.backend].append(place)
    for places in races.values():
        values = {place: number(rows[place].value) for place in places}
        right = {values[place] for place in places if rows[place].optimal} or set(values.values())
        if len(right) == 1 and len(places) > 1:
            yield min((p for p in places if values[p] in right), key=lambda place: rows[place].seconds or 0)


def _cells(row: Row, is_fastest: bool) -> dict[str, Cell]:
    time, nothing = amount(row.seconds, 1e3, "best" * is_fastest), amount(None)
    value = Cell(number(row.value), sortable(row.value), "bad" * row.disagrees)
    values = Cell(f"{fact(row.least_value)} to {fact(row.most_value)}", sortable(row.least_value))
    unproved = nothing if row.value is None else Cell("not proved", tone="dim")
    least, most = (1e3 * (seconds or 0) for seconds in (row.least_seconds, row.most_seconds))
    return {
        "instance": Cell(row.instance),
        "engine": Cell(row.engine),
        "status": Cell(
            row.status + ", DISAGREES" * row.disagrees, tone="bad" if row.disagrees else _TONES[row.status]
        ),
        "value": nothing if row.value is None else value,
        "value range": nothing if row.least_value is None else values,
        "optimal": Cell("proved") if row.optimal else unproved,
        "nodes": amount(row.expanded),
        "best ms": time,
        "ms": time,
        "ms range": Cell(f"{measure(least)} to {measure(most)}", least) if row.seeds else nothing,
        "compile ms": amount(row.compile_seconds or None, 1e3),
        "peak MB": amount(row.peak_mb),
        "back end": Cell(row.backend or "-"),
    }


def _totals(engine: str, rows: Sequence[Row]) -> list[Cell]:
    finished, optimal = sum(row.finished for row in rows), sum(row.optimal for row in rows)
    return [
        Cell(engine, tone="bad" * any(row.disagrees for row in rows)),
        Cell(f"{finished:,} of {len(rows):,}", finished, "good" if finished == len(rows) else "warn"),
        amount(optimal),
        amount(total(rows, "expanded")),
        amount(total(rows, "seconds"), 1e3),
        amount(total(rows, "compile_seconds") or None, 1e3),
        amount(max((row.peak_mb for row in rows if row.peak_mb is not None), default=None)),
    ]
