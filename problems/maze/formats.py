"""Reading mazes drawn in text, and Moving AI maps and scenarios; drawing routes as text and pictures."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from problems.maze.rules import Maze
from problems.maze.terrain import Cell, MazeError, Terrain, check_size
from searchcore import InputError, Source

Lines = Sequence[tuple[int, str]]

STARTS, GOALS = "SAsa", "GEBgeb"

_UNKNOWN = re.compile(f"[^#. 1-9{STARTS}{GOALS}]")
_START, _GOAL = re.compile(f"[{STARTS}]"), re.compile(f"[{GOALS}]")
_COSTS = bytes.maketrans(f"#123456789. {STARTS}{GOALS}".encode(), bytes(range(10)) + b"\1" * 12)

_MAP_UNKNOWN = re.compile("[^.GS@OTWgsotw]")
_MAP_COSTS = bytes.maketrans(b".GSgs@OTWotw", b"\1" * 5 + b"\0" * 7)
_MAP_AFLOAT = bytes.maketrans(b".GWgw@OTSots", b"\1" * 5 + b"\0" * 7)
_MAP_HEADER = re.compile(r"(type|height|width)\s+(\S+)", re.IGNORECASE)
_VERSION = re.compile(r"version[\s,;]+(\S+)", re.IGNORECASE)
_COMMENTS = ("#", "//", ";", "(")
_WORD = re.compile(r"[^\W\d_]{3}")
_REMARK = re.compile(r"(?<=\S)\s++(#|//|;|\()\s*+[^\W\d_]{2}.*")

_SYMBOLS = b"#.23456789".ljust(256, b"+")
_WALL, _GROUND, _MUD, _WATER = (38, 42, 54), (247, 245, 240), (150, 105, 60), (185, 225, 235)
_ROUTE, _FIRST, _LAST = (40, 120, 230), (30, 165, 80), (220, 50, 50)
_PICTURE_SIDE = 1000


def parse_maze(text: str) -> Maze:
    """A 4-way maze from its drawing.

    `#` is wall, `.` or a space is open, and `1` to `9` is mud that costs so much to enter. `S` or `A` is the
    start; `G`, `E` or `B` is the goal. Short rows are padded with wall, and empty lines are skipped.
    """
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return _drawn_maze([(number, row) for number, line in enumerate(lines, 1) if (row := line.rstrip("\t"))])


def _drawn_maze(lines: Lines) -> Maze:
    rows = [row for _, row in lines]
    width = max(map(len, rows), default=0)
    check_size(len(rows), width)
    if all(map(str.isspace, rows)):
        raise MazeError("the maze is empty")
    rows = [row.ljust(width, "#") for row in rows]
    whole = "".join(rows)
    if found := _UNKNOWN.search(whole):
        row, col = divmod(found.start(), width)
        raise MazeError(f"unknown character {found[0]!r} in column {col + 1}", lines[row][0])

    def marker(pattern: re.Pattern[str], name: str, letters: str) -> Cell:
        if not (first := pattern.search(whole)):
            raise MazeError(f"the maze has no {name}; mark it with {letters}", lines[0][0])
        if second := pattern.search(whole, first.end()):
            cause = f"a second {name} {second[0]!r}; the first is on line {lines[first.start() // width][0]}"
            raise MazeError(cause, lines[second.start() // width][0])
        return divmod(first.start(), width)

    start, goal = marker(_START, "start", "S or A"), marker(_GOAL, "goal", "G, E or B")
    terrain = Terrain.from_rows([row.encode().translate(_COSTS) for row in rows], diagonal=False)
    return Maze(terrain, start, goal, tuple(rows))


def read_mazes(source: Source) -> Iterator[Maze | InputError]:
    """The drawn mazes in a file."""
    return source.parse_each(_drawings(source), _drawn_maze)


def _drawings(source: Source) -> Iterator[tuple[int, Lines]]:
    """An empty line or a title parts two mazes, if there are markers for two."""
    lines: list[tuple[int, str]] = []
    marked: set[re.Pattern[str]] = set()
    for block in _blocks(source):
        markers = {marker for marker in (_START, _GOAL) if any(marker.search(row) for _, row in block)}
        if len(marked) + len(markers) > 2:
            yield lines[0][0], lines
            lines, marked = [], set()
        lines += block
        marked |= markers
    yield lines[0][0] if lines else 1, lines


def _blocks(source: Source) -> Iterator[Lines]:
    """Runs of rows, between empty lines, titles and comments."""
    block: list[tuple[int, str]] = []
    width = 0
    for number, line in source.lines((), strip=False, blank=True):
        row = line.rstrip("\t")
        if row and not (_UNKNOWN.search(row) and _is_prose(row)):
            block.append((number, row))
            width = max(width, len(row))
            check_size(len(block), width, number)
        elif block:
            yield _without_remarks(block)
            block, width = [], 0
    if block:
        yield _without_remarks(block)


def _is_prose(line: str) -> bool:
    """Whether a line that is no row is a comment or a title, rather than a row with a slip in it."""
    if line.lstrip().startswith(("//", ";")):
        return True
    words = _REMARK.sub("", line).lstrip("# ")
    letters = {char for char in words if char.isalpha()}.difference(STARTS, GOALS)
    return "#" not in words and len(letters) >= 2 and words.count(".") <= 1 and bool(_WORD.search(words))


def _without_remarks(block: Lines) -> Lines:
    """Spaces and `#` are cells too, so remarks are cut only if that leaves rows of one length."""
    cut = [(number, _REMARK.sub("", row) if _UNKNOWN.search(row) else row) for number, row in block]
    return cut if len({len(row) for _, row in cut}) == 1 else block


def parse_map(text: str) -> Maze:
    """An 8-way maze from a Moving AI map, from its first open cell to its last: see `Maze.between`.

    `.` and `G` are open, and `@`, `O` and `T` blocked. Water, `W`, can be entered only from water, and
    swamp, `S`, only from land.
    """
    return read_map(Source.from_text(text))


def is_map(source: Source) -> bool:
    return any(_MAP_HEADER.fullmatch(line) for _, line in islice(source.lines(_COMMENTS), 20))


def read_map(source: Source) -> Maze:
    try:
        lines = source.lines(_COMMENTS)
        height, width = _map_size(lines, source)
        rows = _map_rows(lines, height, width)
    except InputError as error:
        raise MazeError(error.cause, error.line, source.name) from None
    terrain = Terrain.from_rows([row.translate(_MAP_COSTS) for row in rows], diagonal=True)
    if any(b"W" in row.upper() for row in rows):
        terrain.afloat = Terrain.from_rows([row.translate(_MAP_AFLOAT) for row in rows], diagonal=True).costs
    for costs in terrain.costs, terrain.afloat or b"":
        if 1 in costs:
            return Maze(terrain, terrain.cell(costs.index(1)), terrain.cell(costs.rindex(1)))
    raise MazeError("the map has no open cell", None, source.name)


def _map_size(lines: Iterable[tuple[int, str]], source: Source) -> tuple[int, int]:
    size: dict[str, int] = {}
    for number, line in lines:
        if line.lower() == "map" and size:
            if len(size) < 2:
                raise MazeError("the header must give both the height and the width", number)
            check_size(size["height"], size["width"], number)
            return size["height"], size["width"]
        if not (field := _MAP_HEADER.fullmatch(line)):
            continue
        name, value = field[1].lower(), field[2]
        if name != "type":
            size[name] = source.integer(value, number, least=1)
        elif value.lower() != "octile":
            raise MazeError(f"only maps of type octile can be read, not {value!r:.40}", number)
    raise MazeError('expected a header of "type octile", "height H", "width W" and "map"', 1)


def _map_rows(lines: Iterable[tuple[int, str]], height: int, width: int) -> list[bytes]:
    rows: list[bytes] = []
    number = None
    for number, line in lines:
        if found := _MAP_UNKNOWN.search(line):
            raise MazeError(f"unknown character {found[0]!r} in column {found.start() + 1}", number)
        if len(line) != width:
            raise MazeError(f"this row has {len(line)} cells, but the header says {width}", number)
        if len(rows) == height:
            raise MazeError(f"the header says {height} rows, and this is one more", number)
        rows.append(line.encode())
    if len(rows) < height:
        raise MazeError(f"the map ends after {len(rows)} rows, but the header says {height}", number)
    return rows


def parse_scenarios(text: str, maze: Maze) -> list[tuple[Maze, float]]:
    """`(maze, published length)` for each line of a Moving AI scenario file for that map."""
    scenarios = []
    for scenario in read_scenarios(Source.from_text(text), maze):
        if isinstance(scenario, InputError):
            raise MazeError(scenario.cause, scenario.line)
        scenarios.append(scenario)
    return scenarios


def read_scenarios(source: Source, maze: Maze) -> Iterator[tuple[Maze, float] | InputError]:
    return source.parse_each(_scenario_rows(source), lambda cells: _scenario(cells, source, maze))


def _scenario_rows(source: Source) -> Iterator[tuple[int, list[str]]]:
    source.longest_line, begun = 100_000, False
    for number, line in source.lines(("#", "//", "(")):
        bare = line.replace('"', " ").strip(" \t,;")
        if version := _VERSION.fullmatch(bare):
            if version[1] not in ("1", "1.0", "1,0"):
                raise MazeError("only scenario files of version 1 can be read", number, source.name)
        elif bare and (begun or len(re.findall(r"\d+", bare)) > 4):  # above the first may be a title
            begun = True
            yield number, re.split(r"[\s;]+" if bare.count(",") < 8 else r"[\s,]+", bare)
    if not begun:
        raise MazeError("found no scenario", None, source.name)


def _scenario(cells: list[str], source: Source, maze: Maze) -> tuple[Maze, float]:
    if len(cells) < 9:
        fields = "bucket, map, width, height, start x and y, goal x and y, length"
        raise MazeError(f"expected 9 fields ({fields}), found {len(cells)}")
    # Counted from the end, since the map's name may hold spaces.
    width, height, start_x, start_y, goal_x, goal_y = (source.integer(cell) for cell in cells[-7:-1])
    if (width, height) != (maze.width, maze.height):
        sizes = f"{width} wide and {height} high, but this one is {maze.width} by {maze.height}"
        raise MazeError(f"the scenario is for a map {sizes}")
    try:
        length = float(cells[-1].replace(",", "."))
    except ValueError:
        raise MazeError(f"expected a length, found {cells[-1]!r:.40}") from None
    return maze.between((start_y, start_x), (goal_y, goal_x)), length


def render_path(maze: Maze, cells: Iterable[Cell]) -> str:
    """The maze as text, with `*` on the route. The start and the goal keep their letters."""
    rows = [bytearray(row, "ascii") for row in rows_of(maze)]
    for row, col in _between_ends(maze, cells):
        rows[row][col] = ord("*")
    return b"\n".join(rows).decode()


def render_png(maze: Maze, cells: Iterable[Cell] = ()) -> bytes:
    """A PNG picture: dark walls, mud in browns, and a blue route from a green start to a red goal."""
    import numpy as np
    from PIL import Image, ImageDraw

    def by_rows(places: Any) -> Any:
        return places[1:].reshape(-1, terrain.stride)[1:-1, :-1]

    terrain = maze._terrain
    grid, least = by_rows(terrain.array()), terrain.least
    shades = np.linspace(_GROUND, _MUD, 9).round()
    palette = np.vstack([_WALL, shades, _WATER, _ROUTE, _FIRST, _LAST]).astype(np.uint8)
    water, route, start, goal = range(len(palette) - 4, len(palette))
    colours = (grid > 0).astype(np.uint8)
    if (spread := grid.max().item() - least) > 0:
        mud = grid > least
        colours[mud] += np.ceil((grid[mud] - least) / spread * 8).astype(np.uint8)
    if terrain.afloat is not None:
        colours[by_rows(np.frombuffer(terrain.afloat, np.uint8)) > grid] = water
    for cell in _between_ends(maze, cells):
        colours[cell] = route

    scale = max(1, min(32, _PICTURE_SIDE // max(grid.shape)))
    image = Image.fromarray(colours.repeat(scale, axis=0).repeat(scale, axis=1))
    image.putpalette(palette.tobytes())
    margin = max(0, (9 - scale) // 2)  # so that the ends can be found on a large map
    for (row, col), colour in ((maze.goal, goal), (maze.start, start)):
        left, top, side = col * scale - margin, row * scale - margin, scale + 2 * margin - 1
        ImageDraw.Draw(image).rectangle((left, top, left + side, top + side), fill=colour)
    picture = io.BytesIO()
    image.save(picture, "PNG")
    return picture.getvalue()


def rows_of(maze: Maze) -> list[str]:
    """The maze as it was drawn, or else in the same signs: `~` is water, and `+` any other cost."""
    if maze._text is not None:
        return list(maze._text)
    terrain = maze._terrain
    costs = terrain.costs
    if not isinstance(costs, bytes):
        costs = bytes(int(cost) if cost < 10 and cost % 1 == 0 else 10 for cost in costs.tolist())
    signs = bytearray(costs.translate(_SYMBOLS))
    for place, cost in enumerate(terrain.afloat or b""):
        if cost > costs[place]:
            signs[place] = ord("~")
    signs[terrain.place(maze.goal)], signs[terrain.place(maze.start)] = b"GS"
    firsts = (terrain.place((row, 0)) for row in range(maze.height))
    return [signs[first : first + maze.width].decode() for first in firsts]


def _between_ends(maze: Maze, cells: Iterable[Cell]) -> list[Cell]:
    route = [(row, col) for row, col in cells]
    for cell in route:
        if maze.cost(cell) is None:
            raise MazeError(f"the route crosses {cell}, which is a wall or off the board")
    return [cell for cell in route if cell not in (maze.start, maze.goal)]
