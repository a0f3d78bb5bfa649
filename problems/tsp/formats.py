"""Reading TSPLIB files and tables of points, checking a caller's data, and drawing tours."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import dropwhile, islice
from math import cos, isqrt, radians, sin, tau
from numbers import Integral, Real
from typing import Any

from problems.tsp.rules import Cities, Geographical, Globe, Plane, PseudoEuclidean, Rounded, RoundedUp, Table
from searchcore import InputError, Source

MOST_CITIES, MOST_IN_A_MATRIX = 10_000_000, 10_000
_LARGEST = 10**11
"""With coordinates and distances up to this, the length of any tour fits in 64 bits."""

_METRICS = {"EUC_2D": Rounded, "CEIL_2D": RoundedUp, "ATT": PseudoEuclidean, "GEO": Geographical}
_LAYOUTS: dict[str, Callable[[int, int], range]] = {
    "FULL_MATRIX": lambda row, n: range(n),
    "UPPER_ROW": lambda row, n: range(row + 1, n),
    "LOWER_ROW": lambda row, n: range(row),
    "UPPER_DIAG_ROW": lambda row, n: range(row, n),
    "LOWER_DIAG_ROW": lambda row, n: range(row + 1),
}
"""The columns that a layout lists for each row."""
for _by_rows, _by_columns in ("UPPER", "LOWER"), ("LOWER", "UPPER"):
    _LAYOUTS[f"{_by_columns}_COL"] = _LAYOUTS[f"{_by_rows}_ROW"]
    _LAYOUTS[f"{_by_columns}_DIAG_COL"] = _LAYOUTS[f"{_by_rows}_DIAG_ROW"]

_SECTIONS = ("NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION")
_KEYWORD = re.compile(
    r"(NAME|TYPE|COMMENT|DIMENSION|CAPACITY|EOF|\w+_(?:TYPE|FORMAT|SECTION))\b\s*[:=]?\s*(.*)", re.IGNORECASE
)
_NAME = {"name": ["city", "id", "label", "place", "stop", "node", "location", "point"]}
_FLAT = {"x": ["x coordinate", "x coord", "easting"], "y": ["y coordinate", "y coord", "northing"]}
_ROUND = {"longitude": ["lon", "lng", "long"], "latitude": ["lat"]}

_LINE, _DOT = "#3b7dd8", "#d1495b"
_SVG_SIDE, _MOST_DOTS = 400, 2000

Rows = list[tuple[int, list[str]]]


def read(source: Source) -> Cities:
    """The one instance in a file."""
    source.longest_line = 1 << 28  # a matrix may be on one line
    top = (_KEYWORD.match(text) for _, text in islice(source.lines(), 200))
    if any(found and ("_" in found[1] or found[1].upper() == "DIMENSION") for found in top):
        return _tsplib(source)
    return _points(source)


def _tsplib(source: Source) -> Cities:
    fields, sections = _parts(source)

    def choice(key: str, allowed: Iterable[str], default: str | None = None) -> str:
        line, text = fields.get(key, (None, default))
        if text is None:
            raise source.error(f"it has no {key}; give one of {', '.join(allowed)}", 1)
        word = [*text.upper().split(), ""][0]
        if word not in allowed:
            raise source.error(f"{key} {text!r:.40} is not supported; it may be {', '.join(allowed)}", line)
        return word

    def section(name: str) -> tuple[int, Rows]:
        if name not in sections:
            raise source.error(f"it has no {name}", max(line for line, _ in fields.values()))
        return sections[name]

    choice("TYPE", ["TSP"], "TSP")
    metric = choice("EDGE_WEIGHT_TYPE", [*_METRICS, "EXPLICIT"])
    if "DIMENSION" not in fields:
        raise source.error("it has no DIMENSION, which is the number of cities", 1)
    most = MOST_IN_A_MATRIX if metric == "EXPLICIT" else MOST_CITIES
    n = source.integer(*fields["DIMENSION"][::-1], least=1, most=most)
    if metric != "EXPLICIT":
        names, points = _nodes(source, n, *section("NODE_COORD_SECTION"))
        points = [(y, x) for x, y in points] if metric == "GEO" else points
        return Cities(names, _METRICS[metric](points), points)
    table = _weights(source, n, choice("EDGE_WEIGHT_FORMAT", _LAYOUTS), *section("EDGE_WEIGHT_SECTION"))
    if drawn := sections.get("DISPLAY_DATA_SECTION") or sections.get("NODE_COORD_SECTION"):
        nodes = sorted(zip(*_nodes(source, n, *drawn), strict=True))
        return Cities([name for name, _ in nodes], table, [point for _, point in nodes])
    return Cities(range(1, n + 1), table)


def _parts(source: Source) -> tuple[dict[str, tuple[int, str]], dict[str, tuple[int, Rows]]]:
    """Each keyword's line and value, and each section's line and rows."""
    fields: dict[str, tuple[int, str]] = {}
    sections: dict[str, tuple[int, Rows]] = {}
    rows: Rows | None = None
    lines = source.lines()
    for line, text in lines:
        if not (found := text[0].isalpha() and _KEYWORD.match(text)):
            if rows is not None:
                rows.append((line, text.split()))
            continue
        key, rows = found[1].upper(), None
        if key == "EOF":
            for line, text in lines:
                if (more := _KEYWORD.match(text)) and more[1].upper() != "EOF":
                    raise source.error("another instance follows EOF; give each its own file", line)
        elif key in sections or (key in fields and key != "COMMENT" and fields[key][1] != found[2]):
            raise source.error(f"{key} comes twice; give each instance its own file", line)
        elif key in _SECTIONS:
            rows = [(line, found[2].split())] if found[2] else []
            sections[key] = line, rows
        elif key.endswith("_SECTION") and fields.get("TYPE", (0, "TSP"))[1].upper().startswith("TSP"):
            raise source.error(f"{key} is not supported", line)
        else:
            fields[key] = line, found[2]
    return fields, sections


def _nodes(source: Source, n: int, start: int, rows: Rows) -> tuple[list[int], list[tuple[float, float]]]:
    lines: dict[int, int] = {}
    points = []
    for line, cells in rows:
        if len(cells) != 3:
            raise source.error(f"expected a city's number, x and y, found {' '.join(cells)!r:.60}", line)
        if (earlier := lines.setdefault(source.integer(cells[0], line), line)) != line:
            raise source.error(f"city {cells[0]} is on line {earlier} too", line)
        points.append((_coordinate(source, cells[1], line), _coordinate(source, cells[2], line)))
    if len(points) != n:
        last = rows[min(n, len(rows) - 1)][0] if rows else start
        raise source.error(f"DIMENSION is {n:,}, but the section lists {len(points):,} cities", last)
    return list(lines), points


def _coordinate(source: Source, cell: str, line: int, plain: bool = True) -> float:
    """If it is `plain`, a point can only be a decimal point."""
    try:
        value = float(cell if plain and "_" not in cell else "")
    except ValueError:
        value = float(source.number(cell, line))
    if not abs(value) <= _LARGEST:
        raise source.error(
            f"expected a number from -{_LARGEST:.0e} to {_LARGEST:.0e}, found {cell:.40}", line
        )
    return value


def _weights(source: Source, n: int, layout: str, start: int, rows: Rows) -> Table:
    columns, found = _LAYOUTS[layout], sum(len(cells) for _, cells in rows)
    if found != (wanted := sum(len(columns(row, n)) for row in range(n))):
        cause = f"a {layout} of {n:,} cities has {wanted:,} distances, but the section lists {found:,}"
        raise source.error(cause, rows[-1][0] if rows else start)
    entries: list[Any] = [0] * (n * n)
    places = ((a, b) for a in range(n) for b in columns(a, n))
    for line, cells in rows:
        for cell, (a, b) in zip(cells, places, strict=False):
            value: Any = source.number(cell, line)
            if a == b:
                continue
            value = value if type(value) is int else float(value)
            if fault := _fault(value, entries[a * n + b] if layout == "FULL_MATRIX" and b < a else value):
                raise source.error(f"the distance from city {a + 1} to city {b + 1} {fault}", line)
            entries[a * n + b] = entries[b * n + a] = value
    return Table(n, entries)


def _fault(value: Any, back: Any) -> str | None:
    if not (isinstance(value, Real) and 0 <= float(value) <= _LARGEST):
        return f"is {value!r:.40}; it must be from 0 to {_LARGEST:.0e}"
    return None if value == back else f"is {value}, but the way back is {back}; they must be equal"


def _points(source: Source) -> Cities:
    """A table with a header, or rows of `x y` or of `name x y`."""
    axes = next((axes for axes in (_FLAT, _ROUND) if source.has_table(axes | _NAME, ["name"])), None)
    rows = source.whole_table(axes | _NAME, ["name"]) if axes else _bare_rows(source)
    names: list[Any] = []
    points = []
    for line, (x, y, name) in rows:
        point = _coordinate(source, x, line, False), _coordinate(source, y, line, False)
        if axes is _ROUND and not (abs(point[0]) <= 360 and abs(point[1]) <= 90):
            raise source.error(f"latitude {y:.20} and longitude {x:.20} are not degrees on the globe", line)
        points.append(point)
        names.append(int(name) if re.fullmatch("0|[1-9][0-9]{0,17}", name) else name or len(points))
    if len(names) > 2 and str(names[-1]).lower().rstrip(":") in ("total", "totals", "sum"):
        del names[-1], points[-1]
    if not points:
        raise source.error("found no cities; give a TSPLIB file, or rows of x and y")
    if len(set(names)) < len(names):
        names = [f"{name} ({row})" for row, name in enumerate(names, 1)]
    gap = Globe([(radians(x), radians(y)) for x, y in points]) if axes is _ROUND else Plane(points)
    return Cities(names, gap, points)


def _bare_rows(source: Source) -> Iterator[tuple[int, tuple[str, ...]]]:
    every = list(source.rows(decimals=True))
    rows = list(dropwhile(lambda row: _is_title(row[1], len(every[-1][1])), every))
    count = rows.pop(0) if len(rows) > 1 and len(rows[0][1]) == 1 else None
    if count and source.integer(count[1][0], count[0]) != len(rows):
        raise source.error(f"this says {count[1][0]} cities, but {len(rows):,} follow", count[0])
    seen: set[str] = set()
    for line, cells in rows:
        if len(cells) not in (2, 3) or len(cells) != len(rows[0][1]):
            wanted = "a name, x and y" if len(rows[0][1]) == 3 else "x and y"
            raise source.error(f"expected {wanted}, found {' '.join(cells)!r:.60}", line)
        name = cells[0] if len(cells) == 3 else ""
        if name and (name in seen or re.fullmatch(r"-\d+|-?\d*[.,]\d+", name)):
            raise source.error(f"{name:.40} cannot name this city; add a header such as name,x,y", line)
        seen.add(name)
        yield line, (*cells[-2:], name)


def _is_title(cells: list[str], width: int) -> bool:
    """A first city with a slip in it is no title: it must be reported, not left out."""
    numeric = [cell.lstrip("+-.\u2212")[:1].isdecimal() for cell in cells]
    return not any(numeric) or not (numeric[0] or len(cells) == width or all(numeric[-2:]))


def from_points(points: Any) -> Cities:
    """A caller's `(x, y)` pairs, or a dict of them by name."""
    try:
        named = dict(points if hasattr(points, "keys") else enumerate(points))
    except TypeError:
        raise InputError(f"expected (x, y) points or a file's name, not {points!r:.60}") from None
    pairs = []
    for name, point in named.items():
        pair = tuple(point) if isinstance(point, Iterable) else ()
        if len(pair) != 2 or not all(isinstance(v, Real) and abs(float(v)) <= _LARGEST for v in pair):
            raise InputError(f"city {name!r} must be two numbers up to {_LARGEST:.0e}, not {point!r:.60}")
        pairs.append((float(pair[0]), float(pair[1])))
    if not pairs:
        raise InputError("there are no cities")
    return Cities(list(named), Plane(pairs), pairs)


def from_matrix(matrix: Any) -> Cities:
    """A caller's symmetric matrix. Its diagonal is not read."""
    try:
        rows = [list(row) for row in (matrix.tolist() if hasattr(matrix, "tolist") else matrix)]
    except TypeError:
        rows = []
    if not rows or any(len(row) != len(rows) for row in rows):
        raise InputError("distances must be a square matrix, with a row for each city")
    entries = []
    for a, row in enumerate(rows):
        for b, value in enumerate(row):
            if a != b and (fault := _fault(value, rows[b][a])):
                raise InputError(f"the distance from city {a} to city {b} {fault}")
            entries.append(0 if a == b else int(value) if isinstance(value, Integral) else float(value))
    return Cities(range(len(rows)), Table(len(rows), entries))


def png(cities: Cities, order: Sequence[int], caption: str) -> bytes:
    from PIL import Image, ImageDraw, ImageFont

    side, margin, fine = min(max(800, 8 * isqrt(len(order))), 3000), 30, 2  # drawn finer, for smooth lines
    places = _places(cities, side * fine, margin * fine)
    width, height = (max(place[axis] for place in places) + margin * fine for axis in (0, 1))
    image = Image.new("RGB", (max(width, 360 * fine), height + 10 * fine), "white")
    pen, radius = ImageDraw.Draw(image), fine * (3.5 if len(order) <= 200 else 2)
    pen.line([places[city] for city in (*order, order[0])], _LINE, fine + (len(order) <= _MOST_DOTS))
    for x, y in places if len(places) <= _MOST_DOTS else ():
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), _DOT)
    pen.text((margin * fine, height - 12 * fine), caption, "#333", ImageFont.load_default(14 * fine))
    data = io.BytesIO()
    image.reduce(fine).save(data, "PNG")
    return data.getvalue()


def svg(cities: Cities, path: Sequence[int], marked: Sequence[int]) -> str:
    """A line along a path, and a dot on the `marked` cities unless they are very many."""
    places = _places(cities, _SVG_SIDE, 6)
    width, height = (max(place[axis] for place in places) + 6 for axis in (0, 1))
    line = " ".join("{},{}".format(*places[city]) for city in path)
    dots = "".join("M{} {}h0".format(*places[city]) for city in marked if len(marked) <= _MOST_DOTS)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">'
        f'<polyline points="{line}" fill="none" stroke="{_LINE}" stroke-width="1.5"/>'
        f'<path d="{dots}" stroke="{_DOT}" stroke-width="4" stroke-linecap="round"/></svg>'
    )


def _places(cities: Cities, side: int, margin: int) -> list[tuple[int, int]]:
    """Pixels, with y upwards. Cities that have only distances go round a circle."""
    n = len(cities)
    xs, ys = zip(*cities.points or [(sin(tau * i / n), cos(tau * i / n)) for i in range(n)], strict=True)
    left, top, extent = min(xs), max(ys), max(max(xs) - min(xs), max(ys) - min(ys)) or 1
    return [
        (margin + round((x - left) / extent * side), margin + round((top - y) / extent * side))
        for x, y in zip(xs, ys, strict=True)
    ]
