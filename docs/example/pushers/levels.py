"""Sokoban levels in XSB text.

`#` is a wall, `@` the keeper, `$` a box and `.` a target; `+` and `*` are the keeper and a box on a target.
A space, `-` or `_` is floor. Cells are numbered from 1, row by row, and every wall is cell 0.
In run-length form, `3#` is `###`, `2(# )` is `# # `, and `|` ends a row.
"""

import re
from itertools import groupby

import attrs

from searchcore import InputError, Problem, explore

WALL = 0
WAYS = ((0, -1), (-1, 0), (0, 1), (1, 0))
"""Left, up, right and down."""

MOST_SQUARES = 10_000
MOST_BOXES = 100
ROW = re.compile(
    r"[ \t_-]*\**#(?![ \t]*[^\W\d_]{2})|[-_ @+$*.\d()|]*#(?!\d+$)[-_ @+$*.#\d()|]*$|[\d(]+#\S*\|"
)
"""A line that belongs to a level: not a title, and not a comment such as `# my levels`."""
WHOLE = re.compile(r"[^@+]*\|[^@+]*[@+].*\|[^|]+$")
RUN = re.compile(r"(\d*)\(([^()]*)\)|(\d+)([^\d()])")


@attrs.frozen
class Level:
    places: tuple[tuple[int, int], ...]  # the row and column of cell 1, cell 2, ...
    beside: tuple[tuple[int, int, int, int], ...]  # each cell's neighbours, in the order of WAYS
    keeper: int
    boxes: tuple[int, ...]
    targets: tuple[int, ...]

    def rows(self, keeper, boxes):
        height, width = (max(axis) + 2 for axis in zip(*self.places, strict=True))
        rows = [["#"] * width for _ in range(height)]
        for cell, (row, col) in enumerate(self.places, 1):
            marks = "@+" if cell == keeper else "$*" if cell in boxes else " ."
            rows[row][col] = marks[cell in self.targets]
        return ["".join(row) for row in rows]


def expanded(line, text):
    """The rows on a line, with their run lengths written out."""
    while run := RUN.search(text):
        count, part = int((run[1] or run[3] or "1")[:9]), run[2] or run[4] or ""
        if len(text) + count * len(part) > 2 * MOST_SQUARES:
            raise InputError(f"a level may have at most {MOST_SQUARES:,} squares", line)
        text = text[: run.start()] + part * count + text[run.end() :]
    return text.rstrip("|").split("|")


def parse(lines):
    """A level from its `(line number, text)` pairs."""
    rows = [(line, row) for line, text in lines for row in expanded(line, text)]
    if sum(len(row) for _, row in rows) > MOST_SQUARES:
        raise InputError(f"a level may have at most {MOST_SQUARES:,} squares")
    marks = {(r, c): mark for r, (_, row) in enumerate(rows) for c, mark in enumerate(row)}
    for (r, _), mark in marks.items():
        if mark not in "#@+$*. -_":
            raise InputError(f"{mark!r} is not part of a Sokoban level", rows[r][0])

    def find(wanted):
        return [place for place, mark in marks.items() if mark in wanted]

    def steps(place):
        for dr, dc in WAYS:
            near = place[0] + dr, place[1] + dc
            if near not in marks:
                raise InputError("the keeper can walk out of the level", rows[place[0]][0])
            if marks[near] != "#":
                yield None, near, 1

    if len(keepers := find("@+")) != 1:
        raise InputError(f"a level needs one keeper, and this has {len(keepers)}")
    places = sorted(explore(Problem.of(keepers[0], steps, bool), backend="python"))
    cells = {place: cell for cell, place in enumerate(places, 1)}
    if walled_off := [place for place in find("$.") if place not in cells]:
        raise InputError("a box or target is walled off from the keeper", rows[walled_off[0][0]][0])
    boxes, targets = (tuple(cells[p] for p in find(wanted) if p in cells) for wanted in ("$*", ".*+"))
    if not 0 < len(boxes) == len(targets) <= MOST_BOXES:
        found = f"{len(boxes)} and {len(targets)}"
        raise InputError(f"a level needs as many boxes as targets, 1 to {MOST_BOXES}; found {found}")
    beside = [tuple(cells.get((r + dr, c + dc), WALL) for dr, dc in WAYS) for r, c in places]
    return Level(tuple(places), ((WALL,) * 4, *beside), cells[keepers[0]], boxes, targets)


def read(source):
    """`(first line number, lines)` for each level. Titles and `;` comments separate levels."""
    source.longest_line = 100_000
    lines = ((n, text.partition(";")[0].rstrip()) for n, text in source.lines((), strip=False, blank=True))
    for is_level, group in groupby(lines, lambda line: bool(ROW.match(line[1]))):
        if is_level:
            # A line of several rows with the keeper among them is a whole level, even beside another.
            for _, part in groupby(group, lambda line: WHOLE.match(line[1]) and line[0]):
                level = list(part)
                yield level[0][0], level
