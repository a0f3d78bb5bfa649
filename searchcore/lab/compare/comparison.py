"""What `compare` gives back, in each of its forms."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import attrs

from searchcore.core.limits import Limits
from searchcore.lab import pages
from searchcore.lab.compare import tabulate
from searchcore.lab.compare.figures import figures
from searchcore.lab.compare.rows import Row
from searchcore.lab.pages import plots, tables
from searchcore.lab.pages.tables import Table, html_text, markdown_text
from searchcore.lab.text import plural, portable, printable

if TYPE_CHECKING:
    from rich.console import Group

SCHEMA = 1
NO_ENGINE = "-"
"""The engine in the row of an instance that could not be read, or that needed no search."""

AGREED = "No engine contradicts another."
MIXED = "Some runs were in Python and some native; name one back end to compare their times."
_SEEDED = (
    "Each random engine ran with %d seeds. Its value and time are the medians, beside the least and the most."
)
_MOST_NOTES = 20


@attrs.frozen(repr=False)
class Comparison:
    """A row for each engine on each instance, and a sentence for each instance on which they disagree."""

    rows: tuple[Row, ...]
    disagreements: tuple[str, ...]
    limits: Limits | None
    machine: Mapping[str, str]
    title: str = ""
    remark: str = ""
    """Why the table has the back end that it has."""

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
        """The same fields as the JSON, less the histories."""
        columns = [name for name in attrs.fields_dict(Row) if name != "histories"]
        return tables.csv_text(["schema", *columns], self._records())

    def to_markdown(self) -> str:
        notes = "\n".join(f"- {markdown_text(note)}" for note in self._notes())
        flags = [f"**{markdown_text(sentence)}**" for sentence in self.disagreements]
        parts = [*map(Table.markdown, self._tables()), notes, *flags]
        return "\n\n".join(filter(None, parts)) + "\n"

    def to_html(self) -> str:
        """One self-contained page, with sortable tables, plots and the machine's details."""
        sizes = plural(len(self._by_engine()), "engine"), plural(len(self._instances()), "instance")
        *summary, runs = map(pages.table_section, self._tables()[::-1])
        body = [
            *(pages.banner(*verdict) for verdict in self._verdicts()),
            *(summary or [runs]),
            plots.gallery(figures(self._by_engine(), self._instances())),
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
            values = {name: portable(getattr(row, name)) for name in ("value", "least_value", "most_value")}
            histories = [[list(map(portable, entry)) for entry in history] for history in row.histories]
            yield {"schema": SCHEMA, **attrs.asdict(row, recurse=False), **values, "histories": histories}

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
        if len(self._instances()) <= 1:
            return [tabulate.runs("Results", self.rows, instances=False)]
        return [tabulate.runs("Every run", self.rows, instances=True), tabulate.totals(self._by_engine())]

    def _verdicts(self) -> Iterator[tuple[str, str]]:
        """The page's opening sentences, each with its tone. Agreement takes two answers to one instance."""
        failed = sum(row.status == "error" for row in self.rows)
        if failed:
            which = "Every run" if failed == len(self.rows) else f"{failed:,} of {len(self.rows):,} runs"
            yield f"{which} failed; the notes say why.", "bad"
        yield from ((sentence, "bad") for sentence in self.disagreements)
        answered = [row.instance for row in self.rows if row.finished or row.value is not None]
        if self.ok and len(set(answered)) < len(answered):
            yield ("None of the others contradicts another.", "dim") if failed else (AGREED, "good")
        elif self.ok and not failed:
            yield "No instance has two answers, so none was checked against another.", "dim"

    def _notes(self) -> list[str]:
        """Each reason once, with the engines that gave it."""
        givers: dict[str, dict[str, None]] = {}
        for row in self.rows:
            if row.reason:
                name = f"instance {row.instance}" if row.engine == NO_ENGINE else row.engine
                givers.setdefault(row.reason, {})[name] = None
        notes = [f"{', '.join(names)}: {reason}" for reason, names in givers.items()]
        used = {row.backend for row in self.rows if f"({row.backend})" not in row.engine}
        seeds = max((row.seeds or 0 for row in self.rows), default=0)
        notes[:0] = filter(
            None, [MIXED if {"python", "native"} <= used else self.remark, _SEEDED % seeds * bool(seeds)]
        )
        more = len(notes) - _MOST_NOTES
        return notes[:_MOST_NOTES] + [f"and {more:,} more, which the JSON and CSV forms hold"] * (more > 0)


def _html_list(items: Sequence[str]) -> str:
    return f"<ul>{''.join(f'<li>{html_text(item)}</li>' for item in items)}</ul>" if items else ""


def _limits_text(limits: Limits | None) -> str:
    amounts = {"s": limits.seconds, "nodes": limits.nodes, "MB": limits.memory_mb} if limits else {}
    parts = [f"{most:,.10g} {unit}" for unit, most in amounts.items() if most is not None]
    return f"each run limited to {' and '.join(parts)}" if parts else "no limits"
