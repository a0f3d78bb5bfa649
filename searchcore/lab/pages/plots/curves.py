"""Staircases against time, on a logarithmic axis of milliseconds."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from searchcore.lab.pages import plots
from searchcore.lab.pages.plots.axes import Axis
from searchcore.lab.pages.tables import html_text

LEAST_MS = 1e-3
_DIGIT_PIXELS = 7.5


class Step(NamedTuple):
    """From `ms` on, a curve has this `value`, and its band spans `least` to `most`."""

    ms: float
    value: float
    least: float
    most: float


class Curve(NamedTuple):
    """A curve that is `dotted` has a dot at its last step."""

    label: str
    colour: int
    steps: Sequence[Step]
    dotted: bool = False


def staircases(title: str, curves: Sequence[Curve], unit: str) -> str:
    """`unit` says what the times are. Values that lie far apart get a logarithmic axis too."""
    curves = [curve for curve in curves if curve.steps]
    if not curves:
        return ""
    times = [max(step.ms, LEAST_MS) for curve in curves for step in curve.steps]
    values = [value for curve in curves for step in curve.steps for value in step[1:]]
    x, y = Axis([min(times), max(times) * 1.1], True), Axis(values, 0 < 4 * min(values) < max(values))
    levels = {f"{tick:,.10g}": 100 - y.percent(tick) for tick in y.ticks(all(v % 1 == 0 for v in values))}
    grid = [
        *(_level(text, at) for text, at in levels.items()),
        *(_moment(f"{tick:,.10g}", x.percent(tick)) for tick in x.ticks()),
    ]
    shapes = "".join(_shapes(curve, x, y) for curve in curves)
    dots = "".join(_dot(curve, x, y) for curve in curves if curve.dotted)
    left = 10 + _DIGIT_PIXELS * max(map(len, levels), default=0)
    return plots.figure(
        title + " (log scale)" * y.logarithmic,
        f'<svg class="curves" role="img" aria-label="{html_text(title)}" style="--left:{left}px">'
        f'{"".join(grid)}<svg viewBox="0 0 100 100" preserveAspectRatio="none">{shapes}</svg>{dots}</svg>'
        f'{plots.unit_line(unit, True)}<div class="key">{"".join(map(_key, curves))}</div>',
        wide=True,
    )


def _level(text: str, at: float) -> str:
    line = f'<line x2="100%" y1="{at:.2f}%" y2="{at:.2f}%"/>'
    return f'{line}<text y="{at:.2f}%" dx="-6" dy="4" text-anchor="end">{text}</text>'


def _moment(text: str, at: float) -> str:
    line = f'<line y2="100%" x1="{at:.2f}%" x2="{at:.2f}%"/>'
    return f'{line}<text x="{at:.2f}%" y="100%" dy="20" text-anchor="middle">{text}</text>'


def _shapes(curve: Curve, x: Axis, y: Axis) -> str:
    def corners(column: int) -> list[str]:
        points = [(x.percent(max(step.ms, LEAST_MS)), 100 - y.percent(step[column])) for step in curve.steps]
        return [f"{across:.2f},{up:.2f}" for across, up in _with_risers(points)]

    colour, dashes = plots.colour(curve.colour), ' stroke-dasharray="5 3"' * plots.is_dashed(curve.colour)
    has_band = any(step.least != step.most for step in curve.steps)
    band = (
        f'<polygon fill="{colour}" points="{" ".join(corners(2) + corners(3)[::-1])}"/>' if has_band else ""
    )
    return f'{band}<polyline stroke="{colour}"{dashes} points="{" ".join(corners(1))}"/>'


def _with_risers(points: Sequence[tuple[float, float]]) -> Iterable[tuple[float, float]]:
    yield points[0]
    for (_, before), (across, after) in pairwise(points):
        yield from ((across, before), (across, after))


def _dot(curve: Curve, x: Axis, y: Axis) -> str:
    ms, value, _, _ = curve.steps[-1]
    place = f'cx="{x.percent(max(ms, LEAST_MS)):.2f}%" cy="{100 - y.percent(value):.2f}%"'
    title = f"<title>{html_text(curve.label)}</title>"
    return f'<circle {place} r="4" fill="{plots.colour(curve.colour)}">{title}</circle>'


def _key(curve: Curve) -> str:
    line = "dashed" if plots.is_dashed(curve.colour) else "solid"
    style = f"border-top-style:{line};color:{plots.colour(curve.colour)}"
    return f'<span><i style="{style}"></i>{html_text(curve.label)}</span>'
