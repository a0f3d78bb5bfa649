"""A grid as text and as a picture."""

from __future__ import annotations

import io

from problems.sudoku.rules import BOXES, Grid

_CELL = 48
_MARGIN = 12


def one_line(grid: Grid) -> str:
    """The digits as one string; above 9x9, the numbers with spaces between."""
    return ("" if len(grid) <= 9 else " ").join(str(digit) for row in grid for digit in row)


def format_grid(grid: Grid) -> str:
    """A row a line, with rules between the boxes. `parse_grid` reads it back."""
    size = len(grid)
    (height, width), pad = BOXES[size], len(str(size))
    lines = []
    for number, row in enumerate(grid):
        cells = [str(digit or ".").rjust(pad) for digit in row]
        boxes = [" ".join(cells[left : left + width]) for left in range(0, size, width)]
        if number and number % height == 0:
            lines.append("-+-".join("-" * len(box) for box in boxes))
        lines.append(" | ".join(boxes))
    return "\n".join(lines)


def picture(givens: Grid, grid: Grid) -> bytes:
    """A PNG with the givens in black and the other digits in blue."""
    from PIL import Image, ImageDraw, ImageFont

    size = len(grid)
    (height, width), end = BOXES[size], _MARGIN + size * _CELL
    image = Image.new("RGB", (end + _MARGIN, end + _MARGIN), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(_CELL * 0.6)
    for row in range(size):
        for col in range(size):
            x, y = _MARGIN + col * _CELL, _MARGIN + row * _CELL
            pen.rectangle((x, y, x + _CELL, y + _CELL), "#eeeeee" if givens[row][col] else "white", "#999999")
            if grid[row][col]:
                colour = "black" if givens[row][col] else "#1f5fbf"
                pen.text((x + _CELL / 2, y + _CELL / 2), str(grid[row][col]), colour, font, "mm")
    for at in range(_MARGIN, end + 1, height * _CELL):
        pen.line((_MARGIN - 1, at, end + 1, at), "black", 3)
    for at in range(_MARGIN, end + 1, width * _CELL):
        pen.line((at, _MARGIN, at, end), "black", 3)
    png = io.BytesIO()
    image.save(png, "PNG")
    return png.getvalue()
