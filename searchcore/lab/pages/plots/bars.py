"""Horizontal bars, each with its whole name and its value."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from searchcore.lab.pages import plots
from searchcore.lab.pages.plots.axes import Axis
from searchcore.lab.pages.tables import amount, html_text


class Bar(NamedTuple):
    """A `faded` bar is for work that was not finished, or a change that may be noise."""

    label: str
    value: float
    colour: int = 0
    faded: bool = False


def sizes(title: str, bars: Sequence[Bar], unit: str) -> str:
    """On a logarithmic scale if the sizes lie far apart."""
    values = [bar.value for bar in bars if bar.value > 0]
    if not values:
        return ""
    far_apart = max(values) > 50 * min(values)
    axis = Axis([min(values) / 3 if far_apart else 0, max(values)], far_apart)
    rows = [
        _row(bar, 0, axis.percent(bar.value) if bar.value > 0 else 0, amount(bar.value).text) for bar in bars
    ]
    return plots.figure(title, f'<div class="bars">{"".join(rows)}</div>{plots.unit_line(unit, far_apart)}')


def changes(title: str, bars: Sequence[Bar], unit: str) -> str:
    """To either side of zero, in per cent."""
    if not bars:
        return ""
    axis = Axis([-10, 10, *(bar.value for bar in bars)])
    rows = [
        _row(bar, axis.percent(min(0, bar.value)), axis.percent(max(0, bar.value)), f"{bar.value:+,.1f}%")
        for bar in bars
    ]
    return plots.figure(
        title, f'<div class="bars">{"".join(rows)}</div>{plots.unit_line(unit, False)}', wide=True
    )


def _row(bar: Bar, start: float, end: float, text: str) -> str:
    style = f"margin-left:{start:.2f}%;width:{end - start:.2f}%;background:{plots.colour(bar.colour)}"
    shape = f'<i{" class=faded" * bar.faded} style="{style}"></i>'
    return f"<span>{html_text(bar.label)}</span><div>{shape}{text}</div>"
