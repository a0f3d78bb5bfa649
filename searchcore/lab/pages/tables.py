"""One table, and its forms for a terminal, Markdown and HTML. In each, a cell's text stays text."""

from __future__ import annotations

import csv
import io
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

from searchcore.lab.text import measure, printable

if TYPE_CHECKING:
    from rich.console import RenderableType

_STYLES = {"good": "green", "warn": "yellow", "bad": "bold red", "best": "bold", "dim": "dim", "": ""}


class Cell(NamedTuple):
    """`order` is the number to sort by; `tone` is "good", "warn", "bad", "best", "dim" or ""."""

    text: str
    order: float | None = None
    tone: str = ""


def amount(value: float | None, scale: float = 1, tone: str = "") -> Cell:
    """A measurement, or a dash where there is none."""
    if value is None:
        return Cell("-", None, "dim")
    scaled = value * scale
    return Cell(f"{scaled:,}" if isinstance(scaled, int) else measure(scaled), scaled, tone)


class Table(NamedTuple):
    """The first `names` columns say what a row is about."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    names: int = 1

    def _numeric(self) -> list[bool]:
        return [
            any(row[i].order is not None for row in self.rows) or all(row[i].text == "-" for row in self.rows)
            for i in range(len(self.columns))
        ]

    def rich(self) -> RenderableType:
        from rich import box, table, text

        rule = box.Box("    \n    \n -- \n" + "    \n" * 5, ascii=True)  # under the head, in any locale
        grid = table.Table(box=rule, pad_edge=False, show_edge=False, collapse_padding=True)
        for name, numeric in zip(self.columns, self._numeric(), strict=True):
            grid.add_column(text.Text(name), justify="right" if numeric else "left", overflow="fold")
        for row in self.rows:
            grid.add_row(*(text.Text(printable(cell.text), _STYLES[cell.tone]) for cell in row))
        return grid

    def markdown(self) -> str:
        rule = ["---:" if numeric else "---" for numeric in self._numeric()]
        body = [[markdown_text(cell.text) for cell in row] for row in self.rows]
        return "\n".join(f"| {' | '.join(row)} |" for row in [self.columns, rule, *body])

    def html(self) -> str:
        align = [' style="text-align:right"' if numeric else "" for numeric in self._numeric()]
        head = "".join(
            f'<th scope="col"{a}>{html_text(c)}</th>' for c, a in zip(self.columns, align, strict=True)
        )
        # On a narrow screen a row is a card: the names are its title, and the other cells need labels.
        labels = [""] * self.names + [f' data-label="{html_text(c)}"' for c in self.columns[self.names :]]
        marks = [a + label for a, label in zip(align, labels, strict=True)]
        body = "\n".join(f"<tr>{''.join(map(_html_cell, row, marks))}</tr>" for row in self.rows)
        return f'<table class="sortable"><thead><tr>{head}</tr></thead>\n<tbody>\n{body}\n</tbody></table>'


def _html_cell(cell: Cell, attributes: str) -> str:
    order = "" if cell.order is None else f' data-order="{cell.order!r}"'
    tone = f' class="{cell.tone}"' if cell.tone else ""
    text = re.sub(r"([:,\[])(?=\D)", r"\1<wbr>", html_text(cell.text))  # where a long name breaks best
    return f"<td{attributes}{order}{tone}>{text}</td>"


def html_text(text: str) -> str:
    return escape(printable(text))


def markdown_text(text: str) -> str:
    """An underscore between letters or digits is left alone, as it marks nothing there."""
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))


def plain_text(content: RenderableType) -> str:
    """What a terminal would show, with no colour and no line folded."""
    from rich.console import Console

    out = io.StringIO()
    Console(file=out, width=10_000, color_system=None, force_jupyter=False).print(content)
    return "\n".join(line.rstrip() for line in out.getvalue().splitlines())


def show(content: RenderableType) -> None:
    """Print in colour on a terminal, and as plain whole lines anywhere else."""
    from rich.console import Console

    if sys.stdout.isatty():
        Console().print(content)
    else:
        print(plain_text(content))


def csv_text(columns: Sequence[str], records: Iterable[Mapping[str, Any]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        text = printable(value)
        return "'" * text.lstrip().startswith(("=", "+", "-", "@")) + text

    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([cell(record[name]) for name in columns] for record in records)
    return out.getvalue()
