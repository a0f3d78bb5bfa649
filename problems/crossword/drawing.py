"""A filled grid as a numbered picture."""

from __future__ import annotations

import io
from typing import Any

from problems.crossword.grid import BLOCK, EMPTY, Pattern, numbers_of, slots_of

_CELL = 56
_MARGIN = 8
_WIDE_FONTS = ("DejaVuSans.ttf", "Arial Unicode.ttf", "arial.ttf")


def picture(pattern: Pattern, fill: Pattern, suffix: str = ".png") -> bytes:
    """The picture, in the format that `suffix` names or else PNG. Letters placed beforehand are shaded."""
    from PIL import Image, ImageDraw

    size = len(pattern[0]) * _CELL + 2 * _MARGIN + 1, len(pattern) * _CELL + 2 * _MARGIN + 1
    image = Image.new("RGB", size, "white")
    pen, numbers, plain = ImageDraw.Draw(image), numbers_of(slots_of(pattern)), "".join(fill).isascii()
    large, small = _font(_CELL * 0.56, plain), _font(_CELL * 0.23, True)
    for i, row in enumerate(fill):
        for j, cell in enumerate(row):
            x, y = _MARGIN + j * _CELL, _MARGIN + i * _CELL
            shade = {BLOCK: "black", EMPTY: "white"}.get(pattern[i][j], "#e4ecf7")
            pen.rectangle((x, y, x + _CELL, y + _CELL), shade, "black")
            if (i, j) in numbers:
                pen.text((x + 3, y + 1), str(numbers[i, j]), "black", small)
            if cell not in (BLOCK, EMPTY):
                pen.text((x + _CELL / 2, y + _CELL * 0.82), cell, "black", large, "ms")
    data = io.BytesIO()
    kind = Image.registered_extensions().get(suffix, "PNG")
    image.save(data, kind if kind in Image.SAVE else "PNG")
    return data.getvalue()


def _font(size: float, ascii_only: bool) -> Any:
    """Pillow's own font, unless the letters need one of the system's."""
    from PIL import ImageFont

    for name in () if ascii_only else _WIDE_FONTS:
        try:
            return ImageFont.truetype(name, size)
        except OSError:
            continue
    return ImageFont.load_default(size)
