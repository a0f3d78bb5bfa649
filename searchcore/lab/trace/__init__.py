"""A page that plays a search step by step."""

from __future__ import annotations

import functools
import json
from collections.abc import Callable, Iterable
from html import escape
from typing import Any

import attrs

from searchcore.core import foreign
from searchcore.core.errors import InputError
from searchcore.core.limits import Limits
from searchcore.core.problem import Problem
from searchcore.core.result import Result
from searchcore.lab import pages
from searchcore.lab.contender import Contender, EngineLike
from searchcore.lab.text import brief, plural, printable
from searchcore.lab.trace.pictures import Pictures
from searchcore.lab.trace.recording import Recording
from searchcore.runtime import catalog

SCHEMA = 1
MAX_EVENTS = 5000
MOST_EVENTS = 100_000
MOST_ENGINES = 6


@attrs.frozen(repr=False)
class Trace:
    """Recorded searches. A notebook shows the page itself."""

    title: str
    _data: dict[str, Any]

    @property
    def cut(self) -> bool:
        """Whether a search was stopped because its trace had grown to the limit."""
        return any(pane["cut"] for pane in self._data["panes"])

    def to_html(self) -> str:
        """One self-contained page."""
        # With no "<" in it, a user's text cannot close the element that holds the data.
        data = json.dumps(self._data, separators=(",", ":")).replace("<", "\\u003c")
        cuts = [
            pages.banner(f"{pane['engine']}: the trace is cut after {_events(pane)}.", "warn")
            for pane in self._data["panes"]
            if pane["cut"]
        ]
        body = [
            *cuts,
            pages.asset("trace.html"),
            f'<script type="application/json" id="data">{data}</script>',
        ]
        subtitle = "Space plays and pauses; the arrow keys step."
        return pages.document(self.title, subtitle, body, script="trace.js", style="trace.css")

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts" style="width:100%;height:720px;border:0"'
        return f'<iframe {frame} srcdoc="{escape(self.to_html())}"></iframe>'

    def __repr__(self) -> str:
        lines = (f"{pane['engine']}: {_events(pane)}. {pane['outcome']}" for pane in self._data["panes"])
        return "\n".join(map(printable, lines))


def _events(pane: dict[str, Any]) -> str:
    return plural(len(pane["events"]) // 3, "event")


def trace(
    problem: Problem[Any, Any],
    engines: Iterable[EngineLike] | EngineLike | None = None,
    *,
    draw: Callable[[Any, Any], Any] | None = None,
    locate: Callable[[Any, Any], tuple[int, int]] | None = None,
    max_events: int = MAX_EVENTS,
    limits: Limits | None = None,
    title: str | None = None,
) -> Trace:
    """Record each engine's search, to be played side by side; each is cut after `max_events`.

    `draw(problem, state)` gives rows of cells, and `locate(problem, state)` a place on that board, as in
    `Puzzle`. With neither, the page shows the search tree.
    """
    problem = foreign.adopt(problem)
    listed: Any = [engines] if isinstance(engines, str) or callable(engines) else engines
    if listed is None:
        listed = default_engines(catalog.default_for(problem), located=locate is not None)
    chosen = [Contender.of(engine) for engine in listed]
    title = title or f"Search trace: {type(foreign.original(problem)).__name__}"
    return record(problem, chosen, draw, locate, max_events, limits, title, lambda result: result.value)


def default_engines(usual: str, located: bool) -> list[str]:
    """On a board, breadth-first search is there for contrast."""
    if located and usual in catalog.PATH_ENGINES:
        return ["bfs", "astar" if usual == "bfs" else usual]
    return [usual]


def record(
    problem: Problem[Any, Any],
    engines: list[Contender],
    draw: Callable[[Any, Any], Any] | None,
    locate: Callable[[Any, Any], Any] | None,
    max_events: int,
    limits: Limits | None,
    title: str,
    value_of: Callable[[Result[Any, Any]], Any],
) -> Trace:
    if not isinstance(max_events, int) or not 1 <= max_events <= MOST_EVENTS:
        raise InputError(f"a trace holds from 1 to {MOST_EVENTS:,} events, not {brief(max_events)}")
    if not 1 <= len(engines) <= MOST_ENGINES:
        raise InputError(f"a page holds from 1 to {MOST_ENGINES} engines, not {len(engines)}")
    own = foreign.original(problem)
    pictures = Pictures(draw and functools.partial(draw, own), locate and functools.partial(locate, own))
    panes = []
    for engine in engines:
        if not engine.takes("observer"):
            raise InputError(f"{engine.label} cannot be traced, as it takes no observer")
        pictures.allow(1 / len(engines))
        recording = Recording(engine, pictures, max_events)
        result = recording.run(problem, limits or Limits())
        panes.append(recording.data(result, value_of(result)))
    return Trace(title, {"schema": SCHEMA, "panes": panes, **pictures.data()})
