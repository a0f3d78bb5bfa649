"""A page that plays a search step by step.

`recording` runs an engine and keeps its events. A `Script`, one for each family of engines, turns them into
the nodes, steps and sentences of one pane. `pages/trace` plays the panes.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from itertools import product
from typing import Any

from searchcore.core import foreign
from searchcore.core.errors import InputError
from searchcore.core.limits import Limits
from searchcore.core.result import Result
from searchcore.csp import CSP, INFERENCES
from searchcore.lab import variants
from searchcore.lab.contender import Contender, Engines
from searchcore.lab.text import brief
from searchcore.lab.trace import answer, scripts
from searchcore.lab.trace.page import Trace
from searchcore.lab.trace.pictures import Pictures
from searchcore.lab.trace.recording import Recording
from searchcore.lab.trace.scripts.model import grid_of_variables
from searchcore.runtime import catalog

SCHEMA = 2
MAX_EVENTS = 5000
MOST_EVENTS = 100_000
MOST_ENGINES = 6


def trace(
    problem: Any,
    engines: Engines | None = None,
    *,
    draw: Callable[[Any, Any], Any] | None = None,
    locate: Callable[[Any, Any], tuple[int, int]] | None = None,
    orderings: variants.Orderings = False,
    max_events: int = MAX_EVENTS,
    limits: Limits | None = None,
    title: str | None = None,
) -> Trace:
    """Record each engine's search, to be played side by side. A notebook shows the result as the page.

    Args:
        problem: A `Problem`, a `CSP`, a `Game` or a `LocalProblem`.
        engines: One or several, written as for `compare`. Left out, the usual one for the problem.
        draw: `draw(problem, state)` gives rows of cells, or an SVG image, as in `Puzzle`. Without it, the
            page shows each state's `repr`.
        locate: `locate(problem, state)` gives a place on that board, which then shows the frontier.
        orderings: For a CSP: settings such as "inference=forward,variable_order=mrv", or a list of them,
            each of which gets a pane. `True` gives a pane for each inference.
        max_events: The trace is cut after so many. The search is then run again, unobserved, for its answer.
        limits: For each run.
        title: The page's heading.
    """
    problem = foreign.adopt(problem)
    if engines is None:
        engines = default_engines(catalog.default_for(problem), located=locate is not None)
    chosen = Contender.several(engines)
    title = title or f"Search trace: {type(foreign.original(problem)).__name__}"
    return record(problem, chosen, draw, locate, orderings, max_events, limits, title, lambda r: r.value)


def default_engines(usual: str, located: bool) -> list[str]:
    """On a board, breadth-first search is there for contrast."""
    if located and usual in catalog.PATH_ENGINES:
        return ["bfs", "astar" if usual == "bfs" else usual]
    return [usual]


def record(
    problem: Any,
    engines: list[Contender],
    draw: Callable[[Any, Any], Any] | None,
    locate: Callable[[Any, Any], Any] | None,
    orderings: variants.Orderings,
    max_events: int,
    limits: Limits | None,
    title: str,
    value_of: Callable[[Result[Any, Any]], Any],
) -> Trace:
    if not isinstance(max_events, int) or not 1 <= max_events <= MOST_EVENTS:
        raise InputError(f"a trace holds from 1 to {MOST_EVENTS:,} events, not {brief(max_events)}")
    if orderings is True:
        orderings = [{"inference": inference} for inference in INFERENCES]
    runs = list(product(engines, variants.csp_settings(problem, orderings)))
    if not 1 <= len(runs) <= MOST_ENGINES:
        raise InputError(f"a page holds from 1 to {MOST_ENGINES} engines, not {len(runs)}")
    pictures, panes = _pictures(problem, draw, locate), []
    for engine, settings in runs:
        if not engine.takes("observer"):
            raise InputError(f"{engine.label} cannot be traced, as it takes no observer")
        variant = problem.using(**settings) if settings else problem
        recording = Recording.of(engine, variant, max_events, limits or Limits())
        pictures.allow(1 / len(runs))
        solution = answer.solution(recording, pictures)
        script = scripts.write(recording, pictures)
        panes.append(
            {
                "engine": " ".join([engine.label, *variants.words(settings)]),
                "solution": solution,
                "outcome": answer.outcome(recording, value_of(recording.result)),
                **script.data([move[0] for move in solution["moves"]]),
            }
        )
    return Trace(title, {"schema": SCHEMA, "panes": panes, **pictures.data()})


def _pictures(problem: Any, draw: Any, locate: Any) -> Pictures:
    own = foreign.original(problem)
    draw, locate = draw and functools.partial(draw, own), locate and functools.partial(locate, own)
    if isinstance(problem, CSP):
        return Pictures(
            draw or grid_of_variables(problem), locate, lambda state: CSP.solution(problem, state)
        )
    return Pictures(draw, locate)
