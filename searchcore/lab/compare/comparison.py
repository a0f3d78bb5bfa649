"""What `compare` gives back, in each of its forms."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

import attrs

from searchcore.core.limits import Limits
from searchcore.lab import pages
from searchcore.lab.compare.rows import Row
from searchcore.lab.pages import plots, tables
from searchcore.lab.pages.tables import Cell, Table, amount, html_text, markdown_text
from searchcore.lab.text import number, plural, printable

if TYPE_CHECKING:
    from rich.console import Group

SCHEMA = 1
NO_ENGINE = "-"
"""The engine in the row of an instance that could not be read, or that needed no search."""

MIXED = "Some runs were in Python and some native; name one back end to compare their times."

_TONES = {"solved": "good", "unsolvable": "", "limit": "warn", "cancelled": "warn", "error": "bad"}
_MOST_NOTES = 20
_MEASURES = ("nodes", "best ms", "compile ms", "peak MB")


@attrs.frozen(repr=False)
class Comparison:
    """A row for each engine on each instance, and a sentence for each instance on which they disagree."""

    rows: tuple[Row, ...]
    disagreements: tuple[str, ...]
    limits: Limits | None
    machine: Mapping[str, str]
    title: str = ""

    @property
    def ok(self) -> bool:
        """Whether no engine contradicts another."""
        return not self.disagreements

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def to_json(self) -> str:
        """JSON lines: one object a row, each with the `schema`."""
        return "".join(json.dumps(record) + "\n" for record in self._records())

    def to_csv(self) -> str:
        return tables.csv_text(["schema", *attrs.fields_dict(Row)], self._records())

    def to_markdown(self) -> str:
        notes = "\n".join(f"- {markdown_text(note)}" for note in self._notes())
        flags = [f"**{markdown_text(sentence)}**" for sentence in self.disagreements]
        parts = [*map(Table.markdown, self._tables()), notes, *flags]
        return "\n\n".join(filter(None, parts)) + "\n"

    def to_html(self) -> str:
        """One self-contained page, with sortable tables, plots and the machine's details."""
        sizes = plural(len(self._by_engine()), "engine"), plural(len(self._instances()), "instance")
        agreed = [pages.banner("No engine contradicts another.", "good")] * self.ok
        *summary, runs = map(pages.table_section, self._tables()[::-1])
        body = [
            *agreed,
            *(pages.banner(sentence, "bad") for sentence in self.disagreements),
            *(summary or [runs]),
            plots.gallery(self._plots),
            *[runs] * bool(summary),
            *(pages.section("Notes", notes) for notes in [_html_list(self._notes())] if notes),
            pages.facts_section("Machine", self.machine),
        ]
        subtitle = f"{sizes[0]} on {sizes[1]}; {_limits_text(self.limits)}. Times leave out compiling."
        return pages.document(self.title or "Engines compared", subtitle, body)

    def _repr_html_(self) -> str:
        flags = (f'<p style="color:#c1354d"><b>{html_text(text)}</b></p>' for text in self.disagreements)
        return "".join([*flags, *(table.html() for table in self._tables()), _html_list(self._notes())])

    def __rich__(self) -> Group:
        from rich.console import Group
        from rich.text import Text

        parts = [part for table in self._tables() for part in (Text(), table.rich())][1:]
        lines = [Text(printable(note), "dim") for note in self._notes()]
        lines += [Text(printable(sentence), "bold red") for sentence in self.disagreements]
        return Group(*parts, *[Text()] * bool(lines), *lines)

    def __repr__(self) -> str:
        return tables.plain_text(self)

    def _records(self) -> Iterator[dict[str, Any]]:
        for row in self.rows:
            yield {"schema": SCHEMA, **attrs.asdict(row, recurse=False), "value": _portable(row.value)}

    def _instances(self) -> list[str]:
        return list(dict.fromkeys(row.instance for row in self.rows))

    def _by_engine(self) -> dict[str, list[Row]]:
        groups: dict[str, list[Row]] = {}
        for row in self.rows:
            if row.engine != NO_ENGINE:
                groups.setdefault(row.engine, []).append(row)
        return groups

    def _tables(self) -> list[Table]:
        """Every run; and, for several instances, each engine's totals."""
        several = len(self._instances()) > 1
        fastest: dict[str, float] = {}
        for row in self.rows:
            if row.finished and row.seconds is not None:
                fastest[row.instance] = min(row.seconds, fastest.get(row.instance, math.inf))
        columns = ["instance"] * several + ["engine", "status", "value", "optimal", *_MEASURES, "back end"]
        runs = [[Cell(row.instance)] * several + _cells(row, fastest.get(row.instance)) for row in self.rows]
        if not several:
            return [Table("Results", columns, runs)]
        totals = [_totals(engine, rows) for engine, rows in self._by_engine().items()]
        summary = Table("Totals", ["engine", "finished", "optimal", *_MEASURES], totals)
        return [Table("Every run", columns, runs), summary]

    def _notes(self) -> list[str]:
        """Each reason once, with the engines that gave it."""
        givers: dict[str, dict[str, None]] = {}
        for row in self.rows:
            if row.reason:
                name = f"instance {row.instance}" if row.engine == NO_ENGINE else row.engine
                givers.setdefault(row.reason, {})[name] = None
        notes = [f"{', '.join(names)}: {reason}" for reason, names in givers.items()]
        used = {row.backend for row in self.rows if row.backend and f"({row.backend})" not in row.engine}
        if len(used) > 1:
            notes.insert(0, MIXED)
        more = len(notes) - _MOST_NOTES
        return notes[:_MOST_NOTES] + [f"and {more:,} more, which the JSON and CSV forms hold"] * (more > 0)

    def _plots(self) -> list[str]:
        groups = self._by_engine()
        total = "Total" if len(self._instances()) > 1 else "Best"
        faded = "" if all(row.finished for row in chain(*groups.values())) else " (faded: not all finished)"

        def bars(field: str, scale: float) -> list[plots.Bar]:
            return [
                plots.Bar(engine, (_sum(rows, field) or 0) * scale, colour, not all(r.finished for r in rows))
                for colour, (engine, rows) in enumerate(groups.items())
            ]

        times = {name: [(r.seconds or 0) * 1e3 for r in rows if r.finished] for name, rows in groups.items()}
        return [
            plots.bars(f"{total} time{faded}", bars("seconds", 1e3), "ms"),
            plots.bars(f"Nodes expanded{faded}", bars("expanded", 1), "nodes"),
            plots.solved_against_time("Instances solved against time", times),
        ]


def _cells(row: Row, fastest: float | None) -> list[Cell]:
    value = _portable(row.value)
    sortable = value if isinstance(value, int | float) and abs(value) < 1e300 else None
    return [
        Cell(row.engine),
        Cell(row.status + ", DISAGREES" * row.disagrees, tone="bad" if row.disagrees else _TONES[row.status]),
        amount(None) if value is None else Cell(number(row.value), sortable, "bad" * row.disagrees),
        Cell("yes") if row.optimal else Cell("no" if row.status == "solved" else "-", tone="dim"),
        amount(row.expanded),
        amount(row.seconds, 1e3, "best" * (row.finished and row.seconds == fastest)),
        amount(row.compile_seconds or None, 1e3),
        amount(row.peak_mb),
        Cell(row.backend or "-"),
    ]


def _totals(engine: str, rows: Sequence[Row]) -> list[Cell]:
    finished, optimal = sum(row.finished for row in rows), sum(row.optimal for row in rows)
    return [
        Cell(engine, tone="bad" * any(row.disagrees for row in rows)),
        Cell(f"{finished:,} of {len(rows):,}", finished, "good" if finished == len(rows) else "warn"),
        amount(optimal),
        amount(_sum(rows, "expanded")),
        amount(_sum(rows, "seconds"), 1e3),
        amount(_sum(rows, "compile_seconds") or None, 1e3),
        amount(max((row.peak_mb for row in rows if row.peak_mb is not None), default=None)),
    ]


def _sum(rows: Sequence[Row], field: str) -> Any:
    known = [value for row in rows if (value := getattr(row, field)) is not None]
    return sum(known) if known else None


def _portable(value: Any) -> Any:
    """A value as JSON can hold it. A `Decimal` or a `Fraction` becomes the nearest float."""
    if value is None or (isinstance(value, int) and value.bit_length() < 14_000):
        return value
    try:
        return float(value) if not isinstance(value, str) and math.isfinite(value) else number(value)
    except (TypeError, OverflowError):
        return number(value)


def _html_list(items: Sequence[str]) -> str:
    return f"<ul>{''.join(f'<li>{html_text(item)}</li>' for item in items)}</ul>" if items else ""


def _limits_text(limits: Limits | None) -> str:
    amounts = {"s": limits.seconds, "nodes": limits.nodes, "MB": limits.memory_mb} if limits else {}
    parts = [f"{most:,.10g} {unit}" for unit, most in amounts.items() if most is not None]
    return f"each run limited to {' and '.join(parts)}" if parts else "no limits"
