"""The rows that a run of the benchmarks gives, and the Markdown and JSON that they are written as."""

import json

import attrs


@attrs.frozen
class Ratio:
    """Two times for the same work. The ratio is the peer's over ours, and the target is its least."""

    work: str
    seconds: float
    peer: str
    peer_seconds: float
    target: float | None = None

    HEADINGS = ("Work", "searchcore", "Peer", "Its time", "Ratio", "Target")

    def cells(self):
        ratio = self.peer_seconds / self.seconds
        target = "" if self.target is None else verdict(show(self.target, "x"), ratio >= self.target)
        return self.work, show(self.seconds), self.peer, show(self.peer_seconds), show(ratio, "x"), target


@attrs.frozen
class Processes:
    """A puzzle's times as whole processes, and as one warm call on each back end."""

    work: str
    python: float
    cold: float
    warm: float
    python_call: float
    native_call: float | None
    release_call: float | None = None

    HEADINGS = ("Class", "Python", "Empty cache", "At most", "Warm cache", "At most", "Native call's gain")

    def allowed(self):
        """The most that the default back end may take, with an empty cache and with a warm one."""
        return 2 * self.python + 0.3, 1.3 * self.python + 0.2

    def cells(self):
        cells = [self.work, show(self.python)]
        for seconds, most in zip((self.cold, self.warm), self.allowed(), strict=True):
            cells += show(seconds), verdict(show(most), seconds <= most)
        return *cells, show(self.python_call / self.native_call, "x") if self.native_call else "steps aside"


@attrs.frozen
class Figure:
    """Any other measurement: a number in a unit, or words."""

    work: str
    value: float | str = ""
    unit: str = "s"
    at_most: float | None = None
    at_least: float | None = None

    HEADINGS = ("Figure", "Measured", "Target")

    def cells(self):
        target = ""
        if self.at_most is not None:
            target = verdict(f"at most {show(self.at_most, self.unit)}", self.value <= self.at_most)
        if self.at_least is not None:
            target = verdict(f"at least {show(self.at_least, self.unit)}", self.value >= self.at_least)
        return self.work, self.value if isinstance(self.value, str) else show(self.value, self.unit), target


def markdown(rows):
    """A table for each kind of row."""
    tables = []
    for kind in Processes, Ratio, Figure:
        if body := [row.cells() for row in rows if isinstance(row, kind)]:
            lines = [kind.HEADINGS, ["---"] * len(kind.HEADINGS), *body]
            tables.append("".join(f"| {' | '.join(cells)} |\n" for cells in lines))
    return "\n".join(tables)


def write(rows, path):
    """Write the tables to `path`, and the unrounded numbers beside it as JSON."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(markdown(rows), encoding="utf-8")
    records = [{"kind": type(row).__name__.lower(), **attrs.asdict(row)} for row in rows]
    path.with_suffix(".json").write_text(json.dumps(records, indent=1), encoding="utf-8")


def show(value, unit="s"):
    if unit == "s" and abs(value) < 1:
        value, unit = (value * 1e3, "ms") if abs(value) >= 1e-3 else (value * 1e6, "µs")
    number = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return number + unit if unit in ("x", "%", "") else f"{number} {unit}"


def verdict(target, met):
    return f"{target}: {'met' if met else '**MISSED**'}"
