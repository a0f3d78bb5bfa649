"""Plots as inline SVG, drawn with matplotlib where it is installed."""

from __future__ import annotations

import importlib.util
import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from searchcore.lab.pages.tables import html_text
from searchcore.lab.text import measure, printable, shorten

MISSING = "The plots need matplotlib: pip install 'searchcore[report]'"
COLOURS = ("#3b7dd8", "#e8833a", "#2fa57c", "#d4546a", "#8b6fd1", "#b39a2d", "#37a9c4", "#c867b4", "#7f8b99")
GREEN, RED = 2, 3

_INK = "#010203"  # becomes the page's text colour, which follows the reader's light or dark theme
_WIDTH = 5.2
_STYLE: Any = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 9,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color", "grid.color"), _INK),
    **{f"axes.spines.{side}": False for side in ("top", "right", "left", "bottom")},
    **dict.fromkeys(("xtick.major.size", "xtick.minor.size", "ytick.major.size"), 0),
    "grid.alpha": 0.13,
    "axes.axisbelow": True,
}


class Bar(NamedTuple):
    """A `faded` bar is for work that was not finished."""

    label: str
    value: float
    colour: int = 0
    faded: bool = False


def available() -> bool:
    return importlib.util.find_spec("matplotlib") is not None


def bars(title: str, items: Sequence[Bar], unit: str) -> str:
    """Horizontal bars, on a logarithmic scale if their sizes lie far apart."""
    sizes = [item.value for item in items if item.value > 0]
    if not sizes:
        return ""
    wide = max(sizes) > 50 * min(sizes)

    def draw(axes: Any) -> None:
        least = min(sizes) / 3 if wide else 0
        _draw_bars(axes, items, least, lambda size: f"{size:,}" if isinstance(size, int) else measure(size))
        _scale(axes, unit, wide)
        axes.set_xlim(least, max(sizes) * ((max(sizes) / least) ** 0.2 if wide else 1.2))

    return _figure(title, 0.65 + 0.27 * len(items), draw)


def changes(title: str, items: Sequence[Bar]) -> str:
    """Bars to either side of zero, in per cent."""
    if not items:
        return ""

    def draw(axes: Any) -> None:
        _draw_bars(axes, items, 0, "{:+,.1f}%".format)
        _scale(axes, "% change in best time; less is faster", False)
        reach = 1.25 * max(10, *(abs(item.value) for item in items))
        axes.set_xlim(-min(reach, 100), reach)

    return _figure(title, 0.65 + 0.24 * len(items), draw, wide=True)


def solved_against_time(title: str, times: Mapping[str, Sequence[float]]) -> str:
    """For each engine, how many instances it finishes if each is allowed so many milliseconds."""
    every = [max(time, 1e-4) for series in times.values() for time in series]
    if not every:
        return ""

    def draw(axes: Any) -> None:
        from matplotlib.ticker import MaxNLocator

        left, right, lines = min(every) / 1.5, max(every) * 1.5, []
        for index, series in enumerate(times.values()):
            xs = [left, *sorted(max(time, 1e-4) for time in series), right]
            dashes = ("-", "--", ":")[index // len(COLOURS) % 3]
            ys = [*range(len(series) + 1), len(series)]
            lines += axes.step(xs, ys, where="post", color=COLOURS[index % len(COLOURS)], ls=dashes, lw=1.8)
        _scale(axes, "ms allowed for each instance", True, fine=right < 500 * left)
        axes.set_xlim(left, right)
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.grid(axis="y")
        names = [f" {_label(name)}" for name in times]  # matplotlib hides a name with a leading underscore
        axes.legend(lines, names, loc="center left", bbox_to_anchor=(1.01, 0.5), frameon=False)

    return _figure(title, max(2.3, 0.5 + 0.21 * len(times)), draw, wide=True)


def _draw_bars(axes: Any, items: Sequence[Bar], base: float, text: Callable[[float], str]) -> None:
    """From the top down, each with its value written to its right."""
    for place, (_, value, colour, faded) in enumerate(items):
        length, alpha = (value or base) - base, 0.35 if faded else 1
        axes.barh(place, length, 0.66, base, color=COLOURS[colour % len(COLOURS)], alpha=alpha)
        axes.annotate(text(value), (max(value, base), place), (4, 0), textcoords="offset points", va="center")
    axes.set_yticks(range(len(items)), [_label(item.label) for item in items])
    axes.set_ylim(len(items) - 0.4, -0.6)


def _label(text: str) -> str:
    return shorten(printable(text), 44)


def _scale(axes: Any, unit: str, logarithmic: bool, fine: bool = False) -> None:
    from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

    if logarithmic:
        axes.set_xscale("log")
        axes.xaxis.set_minor_formatter(NullFormatter())
    ticks = LogLocator(subs=(1, 2, 5), numticks=9) if fine else LogLocator(numticks=6)
    axes.xaxis.set_major_locator(ticks if logarithmic else MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axes.set_xlabel(unit + " (log scale)" * logarithmic)
    axes.grid(axis="x")


def _figure(title: str, height: float, draw: Callable[[Any], None], wide: bool = False) -> str:
    import matplotlib
    from matplotlib.figure import Figure

    out = io.StringIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser draws the text, with its own fonts
        figure = Figure((_WIDTH * (2.1 if wide else 1), height), layout="constrained")
        draw(figure.add_subplot())
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(out, format="svg", transparent=True, metadata=unsigned)
    svg = out.getvalue()
    svg = svg[svg.index("<svg") :].replace(f": {_INK}", ": currentColor")
    caption = f"<figcaption>{html_text(title)}</figcaption>"
    return f"<figure{' class=wide' * wide}>{caption}{svg}</figure>"


def gallery(make: Callable[[], Sequence[str]]) -> str:
    """The plots that `make` draws, or a line on how to get them."""
    if not available():
        return f'<p class="banner warn">{html_text(MISSING)}</p>'
    return f'<div class="plots">{"".join(make())}</div>'
