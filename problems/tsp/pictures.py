"""Drawing a tour: as a PNG, and as an SVG for the trace page."""

from __future__ import annotations

import io
from collections.abc import Sequence
from math import cos, isqrt, sin, tau

from problems.tsp.cities import Cities

_LINE, _DOT = "#3b7dd8", "#d1495b"
_SVG_SIDE, _MOST_DOTS = 400, 2000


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
