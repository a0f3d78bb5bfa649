"""Pictures of grids whose cells hold a few characters."""

from __future__ import annotations

import io
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

_WIDE_FONTS = ("DejaVuSans.ttf", "Arial Unicode.ttf", "arial.ttf")
_PAGE_WIDTH = 1000


class Tile(NamedTuple):
    """One cell: its text, its colour, the text's colour, and a small label in its corner."""

    text: str = ""
    fill: str = "white"
    ink: str = "black"
    corner: str = ""


Grid = Sequence[Sequence[Tile]]


def grid_picture(
    grids: Grid | Mapping[str, Grid],
    *,
    side: int = 48,
    boxes: tuple[int, int] | None = None,
    suffix: str = ".png",
) -> bytes:
    """A picture of rows of tiles, or of several grids of one shape, each under its caption.

    `side` is a cell's size in pixels, and `boxes` the height and width of blocks of cells to draw a heavy
    line around. The format is the one that `suffix` names, or else PNG.
    """
    from PIL import Image, ImageDraw

    panels, gap = (grids, 22) if isinstance(grids, Mapping) else ({"": grids}, 8)
    first = next(iter(panels.values()))
    width, height = max(map(len, first)) * side + gap, len(first) * side + gap
    across = min(len(panels), max(1, _PAGE_WIDTH // width))
    image = Image.new("RGB", (across * width + gap, -(-len(panels) // across) * height + gap), "white")
    texts = "".join(tile.text for rows in panels.values() for row in rows for tile in row)
    longest = max(len(tile.text) for row in first for tile in row)
    large = _font(side * min(0.56, 1.4 / max(longest, 1)), texts.isascii())
    pen, small, heading = ImageDraw.Draw(image), _font(side * 0.23), _font(14)
    for place, (caption, rows) in enumerate(panels.items()):
        left, top = gap + place % across * width, gap + place // across * height
        pen.text((left, top - 3), caption, "#333", heading, "ls")
        cells = [(r, c, tile) for r, row in enumerate(rows) for c, tile in enumerate(row)]
        for row, col, tile in cells:
            x, y = left + col * side, top + row * side
            pen.rectangle((x, y, x + side, y + side), tile.fill, "#777")
            pen.text((x + 3, y + 1), tile.corner, tile.ink, small)
            pen.text((x + side / 2, y + side * 0.55), tile.text, tile.ink, large, "mm")
        for row, col, _ in cells:
            if boxes and row % boxes[0] == col % boxes[1] == 0:
                x, y = left + col * side, top + row * side
                pen.rectangle(
                    (x - 1, y - 1, x + boxes[1] * side + 1, y + boxes[0] * side + 1), None, "black", 3
                )
    data, kind = io.BytesIO(), Image.registered_extensions().get(suffix, "PNG")
    image.save(data, kind if kind in Image.SAVE else "PNG")
    return data.getvalue()


def _font(size: float, ascii_only: bool = True) -> Any:
    """Pillow's own font, unless the letters need one of the system's."""
    from PIL import ImageFont

    for name in () if ascii_only else _WIDE_FONTS:
        try:
            return ImageFont.truetype(name, size)
        except OSError:
            continue
    return ImageFont.load_default(size)
