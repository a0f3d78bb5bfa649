"""Sokoban levels in XSB text.

`#` is a wall, `@` the keeper, `$` a box and `.` a target; `+` and `*` are the keeper and a box on a target.
A space, `-` or `_` is floor. Cells are numbered from 1, row by row, and every wall is cell 0.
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
ROW = re.compile(r"[ \t_-]*\**#(?![ \t]*[^\W\d_]{2})|[-_ @+$*.]*#[-_ @+$*.#]*$")
"""A line that belongs to a level: not a title, and not a comment such as `# my levels`."""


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


def parse(rows, first_line=1):
    if sum(map(len, rows)) > MOST_SQUARES:
        raise InputError(f"a level may have at most {MOST_SQUARES:,} squares", first_line)
    marks = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}
    for (r, _), mark in marks.items():
        if mark not in "#@+$*. -_":
            raise InputError(f"{mark!r} is not part of a Sokoban level", first_line + r)

    def find(wanted):
        return [place for place, mark in marks.items() if mark in wanted]

    def steps(place):
        for dr, dc in WAYS:
            near = place[0] + dr, place[1] + dc
            if near not in marks:
                raise InputError("the keeper can walk out of the level", first_line + place[0])
            if marks[near] != "#":
                yield None, near, 1

    if len(keepers := find("@+")) != 1:
        raise InputError(f"a level needs one keeper, and this has {len(keepers)}", first_line)
    places = sorted(explore(Problem.of(keepers[0], steps, bool), backend="python"))
    cells = {place: cell for cell, place in enumerate(places, 1)}
    if walled_off := [place for place in find("$.") if place not in cells]:
        raise InputError("a box or target is walled off from the keeper", first_line + walled_off[0][0])
    boxes, targets = (tuple(cells[p] for p in find(wanted) if p in cells) for wanted in ("$*", ".*+"))
    if not 0 < len(boxes) == len(targets) <= MOST_BOXES:
        found = f"{len(boxes)} and {len(targets)}"
        raise InputError(
            f"a level needs as many boxes as targets, 1 to {MOST_BOXES}; found {found}", first_line
        )
    beside = [tuple(cells.get((r + dr, c + dc), WALL) for dr, dc in WAYS) for r, c in places]
    return Level(tuple(places), ((WALL,) * 4, *beside), cells[keepers[0]], boxes, targets)


def read(source):
    """Each level in a file, or an error in its place. Titles and `;` comments separate levels."""
    lines = ((n, text.partition(";")[0].rstrip()) for n, text in source.lines((), strip=False, blank=True))
    for is_level, group in groupby(lines, lambda line: bool(ROW.match(line[1]))):
        if is_level:
            numbers, rows = zip(*group, strict=True)
            try:
                yield parse(rows, numbers[0])
            except InputError as error:
                yield source.error(error.cause, error.line)
