"""A benchmark session as a table and a page, with the change against a baseline."""

from __future__ import annotations

import re

from searchcore.lab import pages
from searchcore.lab.pages import plots
from searchcore.lab.pages.plots import bars
from searchcore.lab.pages.plots.bars import Bar
from searchcore.lab.pages.tables import Cell, Table, amount
from searchcore.lab.report import doubts
from searchcore.lab.report.reading import Benchmark, Session
from searchcore.lab.text import measure, plural

NOISE_PERCENT = 5
"""A smaller change is shown, but not called one."""
_MOST_BARS = 30
_MOST_PLOTS = 40


class Report:
    def __init__(self, session: Session, baseline: Session | None = None) -> None:
        self.session, self.baseline = session, baseline
        self._before = {old.name: old.best for old in baseline.benchmarks} if baseline else {}
        self._workloads: dict[str, list[Benchmark]] = {}
        for benchmark in session.benchmarks:
            self._workloads.setdefault(benchmark.workload, []).append(benchmark)

    def _change(self, benchmark: Benchmark) -> float | None:
        """In per cent of the baseline's best time."""
        before = self._before.get(benchmark.name)
        return 100 * (benchmark.best / before - 1) if before else None

    def table(self) -> Table:
        columns = ["workload", "solver", "best ms", "median ms", "rounds", "nodes"]
        recorded = any(b.value is not None or b.backend for b in self.session.benchmarks)
        columns += ["value", "back end"] * recorded + ["against fastest"]
        rows = []
        for workload, group in self._workloads.items():
            fastest = min(benchmark.best for benchmark in group)
            for benchmark in group:
                ratio = benchmark.best / fastest if workload and fastest and len(group) > 1 else None
                row = [
                    Cell(workload or "-"),
                    Cell(benchmark.solver),
                    amount(benchmark.best, 1e3, "best" * (ratio == 1)),
                    amount(benchmark.median, 1e3, "warn" * doubts.is_uneven(benchmark)),
                    amount(benchmark.rounds),
                    amount(benchmark.nodes),
                ]
                if recorded:
                    backend = Cell(benchmark.backend or "-", tone="bad" * doubts.is_mixed(benchmark))
                    row += _value_cell(benchmark.value), backend
                row.append(amount(None) if ratio is None else Cell(f"{measure(ratio)}x", ratio))
                if self.baseline:
                    row += amount(self._before.get(benchmark.name), 1e3), self._change_cell(benchmark)
                rows.append(row)
        return Table("Benchmarks", columns + ["baseline ms", "change"] * bool(self.baseline), rows, names=2)

    def _change_cell(self, benchmark: Benchmark) -> Cell:
        change = self._change(benchmark)
        if change is None:
            return Cell("-" if benchmark.name in self._before else "new", tone="dim")
        tone = "bad" if change > NOISE_PERCENT else "good" if change < -NOISE_PERCENT else "dim"
        return Cell(f"{change:+,.1f}%", change, tone)

    def remarks(self) -> list[tuple[str, str]]:
        """Sentences about doubtful times and about the baseline, each with its tone."""
        remarks = [(sentence, "warn") for sentence in doubts.sentences(self.session, self.baseline)]
        if self.baseline is None:
            return remarks
        tones = [self._change_cell(b).tone for b in self.session.benchmarks if self._change(b) is not None]
        moved = f"{tones.count('good'):,} faster and {tones.count('bad'):,} slower by over {NOISE_PERCENT}%"
        tone = "good" if tones and "bad" not in tones and not remarks else "warn"
        remarks.append((f"Against the baseline: {moved}, of {len(tones):,}.", tone))
        now, then = self.session.machine, self.baseline.machine
        if others := [name for name in ("Processor", "Cores", "Python") if now.get(name) != then.get(name)]:
            remarks.append((f"The baseline's machine differs: {', '.join(others)}.", "warn"))
        if gone := sorted(self._before.keys() - {benchmark.name for benchmark in self.session.benchmarks}):
            remarks.append((f"Only in the baseline: {doubts.named(gone)}.", "dim"))
        return remarks

    def to_html(self) -> str:
        body = [
            *(pages.banner(*remark) for remark in self.remarks()),
            pages.table_section(self.table()),
            plots.gallery(self._plots()),
            pages.facts_section("Machine", self.session.machine),
        ]
        if self.baseline:
            body.append(pages.facts_section("The baseline's machine", self.baseline.machine))
        sizes = plural(len(self.session.benchmarks), "benchmark"), plural(len(self._workloads), "workload")
        return pages.document("Benchmark report", f"{sizes[0]} in {sizes[1]}.", body)

    def _plots(self) -> list[str]:
        benchmarks = self.session.benchmarks
        colour = {solver: i for i, solver in enumerate(dict.fromkeys(b.solver for b in benchmarks))}
        changes = [
            Bar(b.label, by, plots.RED if by > 0 else plots.GREEN, abs(by) <= NOISE_PERCENT)
            for b in benchmarks
            if (by := self._change(b)) is not None
        ]
        drawn = [
            bars.changes(
                *_largest("Change against the baseline", changes), "change in best time; less is faster"
            )
        ]
        for workload, group in list(self._workloads.items())[:_MOST_PLOTS]:
            times = [Bar(b.solver, b.best * 1e3, colour[b.solver]) for b in group]
            drawn.append(bars.sizes(*_largest(workload or "Best time", times), "ms"))
        nodes = [Bar(b.label, b.nodes, colour[b.solver]) for b in benchmarks if b.nodes]
        drawn.append(bars.sizes(*_largest("Nodes", nodes), "nodes"))
        if len(self._workloads) > _MOST_PLOTS:
            drawn.append(pages.banner(f"Only the first {_MOST_PLOTS} workloads are plotted.", "dim"))
        return drawn


def _value_cell(value: str | None) -> Cell:
    is_number = re.fullmatch(r"-?\d+(\.\d+)?", value or "")
    return amount(None) if value is None else Cell(value, float(value) if is_number else None)


def _largest(title: str, items: list[Bar]) -> tuple[str, list[Bar]]:
    """As many bars as one plot can show, and a title that says if there were more."""
    if len(items) <= _MOST_BARS:
        return title, items
    largest = sorted(items, key=lambda bar: -abs(bar.value))[:_MOST_BARS]
    return f"{title} (the {_MOST_BARS} largest of {len(items):,})", largest
