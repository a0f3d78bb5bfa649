"""The plots of a comparison."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from statistics import median

from searchcore.lab import pages
from searchcore.lab.compare.rows import History, Row, sortable, thinned, total
from searchcore.lab.pages.plots import bars, curves
from searchcore.lab.pages.plots.curves import Curve, Step

_MOST_INSTANCES = 6


def figures(by_engine: Mapping[str, Sequence[Row]], instances: Sequence[str]) -> Iterator[str]:
    """Each engine has one colour in all of them."""
    rows = list(chain(*by_engine.values()))
    colours = {engine: colour for colour, engine in enumerate(by_engine)}
    improving = list(dict.fromkeys(row.instance for row in rows if any(h[1:] for h in row.histories)))
    for instance in improving[:_MOST_INSTANCES]:
        its_rows = [row for row in rows if row.instance == instance]
        yield _value_against_time(its_rows, colours, f", instance {instance}" * (len(instances) > 1))
    if len(improving) > _MOST_INSTANCES:
        yield pages.banner(f"Value against time is plotted for the first {_MOST_INSTANCES} instances.", "dim")

    def totals(field: str, scale: float) -> list[bars.Bar]:
        return [
            bars.Bar(
                engine, (total(own, field) or 0) * scale, colours[engine], not all(r.finished for r in own)
            )
            for engine, own in by_engine.items()
        ]

    faded = "" if all(row.finished for row in rows) else " (faded: not all finished)"
    yield bars.sizes(("Total time" if len(instances) > 1 else "Time") + faded, totals("seconds", 1e3), "ms")
    yield bars.sizes(f"Nodes expanded{faded}", totals("expanded", 1), "nodes")
    if len(instances) > 1:
        yield _solved_against_time(by_engine)


def _solved_against_time(by_engine: Mapping[str, Sequence[Row]]) -> str:
    """For each engine, how many instances it finishes if each is allowed so many milliseconds."""
    times = [sorted((row.seconds or 0) * 1e3 for row in rows if row.finished) for rows in by_engine.values()]
    every, lines = list(chain(*times)), []
    for colour, (engine, own) in enumerate(zip(by_engine, times, strict=True) if every else ()):
        points = [
            (min(every) / 1.5, 0),
            *((ms, n) for n, ms in enumerate(own, 1)),
            (max(every) * 1.2, len(own)),
        ]
        lines.append(Curve(engine, colour, [Step(ms, n, n, n) for ms, n in thinned(points, 500)]))
    return curves.staircases("Instances solved against time", lines, "ms allowed for each instance")


def _value_against_time(rows: Sequence[Row], colours: Mapping[str, int], where: str) -> str:
    """An engine that gives one answer, at its end, is a dot."""
    # A history is in the engine's units, and a row's value in the puzzle's, which may differ.
    same_units = all(
        row.value in (history[-1][1] for history in row.histories) for row in rows if row.histories
    )
    lines = []
    for row in rows:
        histories = row.histories or (((row.seconds or 0, row.value, None),),) * same_units
        lines.append(Curve(row.engine, colours[row.engine], _steps(histories, row.seconds or 0), dotted=True))
    title = f"Value against time{where}" + ", in the engines' own units" * (not same_units)
    seeded = any(row.seeds for row in rows)
    return curves.staircases(title + ": the median and the range over seeds" * seeded, lines, "ms")


def _steps(histories: Sequence[History], end: float) -> list[Step]:
    """The runs' values at each time from when all have one."""
    runs = [
        [(at, y) for at, value, _ in history if (y := sortable(value)) is not None] for history in histories
    ]
    if not runs or not all(runs):
        return []
    start = max(run[0][0] for run in runs)
    steps = []
    for now in thinned(sorted({max(start, at) for at, _ in chain([(end, 0)], *runs)}), 300):
        values = [run[bisect_right(run, now, key=lambda point: point[0]) - 1][1] for run in runs]
        steps.append(Step(now * 1e3, median(values), min(values), max(values)))
    return steps
