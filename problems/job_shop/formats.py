"""Reading job shops, from OR-Library files and from a caller, and drawing their schedules."""

from __future__ import annotations

import colorsys
import io
import itertools
import operator
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from problems.job_shop.rules import Job
from searchcore import InputError, Source
from searchcore.puzzles import as_rows

MOST_OPERATIONS = 100_000
LONGEST_TOTAL = 9_999_999
"""The most that the durations may add up to, since a start time may be anything up to their sum."""

Row = tuple[int, list[str]]
Starts = Sequence[Sequence[int | None]]

_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")
_END = ["-1", "-1"]


def checked(jobs: Iterable[Iterable[Any]]) -> list[Job]:
    """A caller's jobs, as lists of `(machine, duration)`."""
    found: list[Job] = [
        [_operation(pair, j) for pair in as_rows(job, f"operations as job {j}")]
        for j, job in enumerate(as_rows(jobs, "jobs"))
    ]
    if sum(map(len, found)) > MOST_OPERATIONS:
        raise InputError(f"there are more operations than the limit of {MOST_OPERATIONS:,}")
    if (total := sum(duration for job in found for _, duration in job)) > LONGEST_TOTAL:
        raise InputError(
            f"the durations add up to {total:,}, more than {LONGEST_TOTAL:,}; use a larger unit of time"
        )
    return found


def _operation(pair: Any, job: int) -> tuple[Hashable, int]:
    try:
        machine, duration = pair
        machine, duration = machine.item() if hasattr(machine, "item") else machine, operator.index(duration)
        hash(machine)
    except (TypeError, ValueError):
        raise InputError(f"job {job} has {pair!r:.60}; an operation is (machine, whole duration)") from None
    if duration < 0:
        raise InputError(f"job {job} has the negative duration {duration}")
    return machine, duration


def read_shops(source: Source) -> Iterator[list[Job] | InputError]:
    """The jobs of each instance in a file, or an error in place of a malformed one."""
    source.longest_line = 1_000_000
    return source.parse_each(((rows[0][0], rows) for rows in _instances(source)), lambda r: _shop(source, r))


def _instances(source: Source) -> Iterator[list[Row]]:
    """The rows of each instance: a pair of numbers, and what follows it. Text between them is passed over."""
    rows: list[Row] = []
    jobs = machines = 0
    for line, cells in source.rows():
        numbers = [bool(_NUMBER.fullmatch(cell)) for cell in cells]
        is_wanted = len(rows) <= jobs and bool(rows)
        if not all(numbers) and not (is_wanted and 2 * sum(numbers) >= len(cells)):
            continue
        if len(cells) == 2 and all(numbers) and not (is_wanted and (machines == 1 or cells == _END)):
            if rows:
                yield rows
            rows = []
            jobs, machines = (int(float(cell[:20])) for cell in cells)
        if len(rows) > MOST_OPERATIONS:
            raise source.error(f"there are more jobs than the limit of {MOST_OPERATIONS:,}", line)
        rows.append((line, cells))
    if rows:
        yield rows


def _shop(source: Source, rows: list[Row]) -> list[Job]:
    (top, header), *body = rows
    if len(header) != 2:
        raise InputError(f"expected the numbers of jobs and of machines, but found {len(header)} numbers")
    count, machines = (source.integer(cell, top, least=1, most=MOST_OPERATIONS) for cell in header)
    jobs = [_job(source, line, cells, machines) for line, cells in body]
    if len(jobs) != count:
        raise InputError(f"this line promises {count} job{'s' * (count > 1)}, but {len(jobs)} follow it")
    uses = [(machine, line) for job, (line, _) in zip(jobs, body, strict=True) for machine, _ in job]
    if uses and min(uses)[0] == 0 and max(uses)[0] == machines:
        cause = f"there is no machine {machines}: the {machines} machines are numbered from 0"
        raise InputError(cause, max(uses)[1])
    return checked(jobs)


def _job(source: Source, line: int, cells: list[str], machines: int) -> list[tuple[int, int]]:
    if cells[-2:] == _END and len(cells) % 2 == 0:
        while cells[-2:] == _END:
            cells = cells[:-2]
    elif len(cells) != 2 * machines:
        raise InputError(
            f"expected {2 * machines} numbers, a machine and a duration for each step, not {len(cells)};"
            " end a job that has another number of steps with -1 -1",
            line,
        )
    return [
        (source.integer(machine, line, least=0, most=machines), source.integer(duration, line, least=0))
        for machine, duration in zip(cells[::2], cells[1::2], strict=True)
    ]


class _Bar(NamedTuple):
    """An operation on a Gantt chart, whose `row` is its machine's."""

    row: int
    start: int
    end: int
    job: int


def _bars(jobs: Sequence[Job], starts: Starts) -> tuple[list[Hashable], list[_Bar]]:
    """The machines in order, and a bar for each operation that has a start."""
    machines: list[Any] = list(dict.fromkeys(machine for job in jobs for machine, _ in job))
    if all(isinstance(machine, int) for machine in machines):
        machines.sort()
    rows = {machine: row for row, machine in enumerate(machines)}
    return machines, [
        _Bar(rows[machine], start, start + duration, j)
        for j, job in enumerate(jobs)
        for (machine, duration), start in zip(job, starts[j], strict=True)
        if start is not None and duration
    ]


def _colour(job: int) -> str:
    """Hues a golden angle apart, so that no two jobs with near numbers look alike."""
    shade = colorsys.hls_to_rgb((0.58 + 0.382 * job) % 1, 0.62 + 0.07 * (job % 3), 0.6)
    return "#" + bytes(round(255 * part) for part in shade).hex()


def gantt_png(jobs: Sequence[Job], starts: Starts) -> bytes:
    """A Gantt chart: a row for each machine, and a colour and a number for each job."""
    from PIL import Image, ImageDraw, ImageFont

    machines, bars = _bars(jobs, starts)
    makespan = max((bar.end for bar in bars), default=0)
    font, labels = ImageFont.load_default(13), [f"machine {machine}" for machine in machines]
    left, top, width = 20 + round(max(map(font.getlength, labels), default=0)), 34, 1000
    pitch = max(2, min(30, 6000 // max(1, len(machines))))
    bottom, scale = top + pitch * len(machines), width / max(1, makespan)
    image = Image.new("RGB", (left + width + 30, bottom + 30), "white")
    pen = ImageDraw.Draw(image)
    pen.text((left, 10), f"makespan {makespan}", "black", font)
    steps = (factor * 10**power for power in itertools.count() for factor in (1, 2, 5))
    for time in range(0, makespan + 1, next(step for step in steps if 12 * step >= makespan)):
        pen.line((left + time * scale, top, left + time * scale, bottom + 4), "#ddd")
        pen.text((left + time * scale, bottom + 8), str(time), "#333", font, "mt")
    for row, label in enumerate(labels if pitch >= 14 else ()):
        pen.text((left - 10, top + (row + 0.5) * pitch), label, "#333", font, "rm")
    for row, start, end, job in bars:
        x, y, length = left + start * scale, top + row * pitch, (end - start) * scale
        pen.rectangle((x, y + 0.1 * pitch, x + length, y + 0.9 * pitch), _colour(job), "#444")
        if pitch >= 14 and font.getlength(str(job)) + 2 < length:
            pen.text((x + length / 2, y + pitch / 2), str(job), "black", font, "mm")
    data = io.BytesIO()
    image.save(data, "PNG")
    return data.getvalue()


def gantt_svg(jobs: Sequence[Job], starts: Starts) -> str:
    """A small Gantt chart without labels, for the trace page."""
    machines, bars = _bars(jobs, starts)
    scale = 400 / max((bar.end for bar in bars), default=1)
    boxes = "".join(
        f'<rect x="{start * scale:.1f}" y="{12 * row + 1}" width="{(end - start) * scale:.1f}" height="10"'
        f' fill="{_colour(job)}"/>'
        for row, start, end, job in bars
    )
    return f'<svg viewBox="0 0 400 {12 * max(1, len(machines))}">{boxes}</svg>'
