"""Plots in HTML and SVG whose text is laid out by the browser, so that it is readable at any width."""

from __future__ import annotations

from collections.abc import Iterable

from searchcore.lab.pages.tables import html_text

GREEN, RED = 2, 3
_COLOURS = ("#3b7dd8", "#e8833a", "#2fa57c", "#d4546a", "#8b6fd1", "#b39a2d", "#37a9c4", "#c867b4", "#7f8b99")


def gallery(figures: Iterable[str]) -> str:
    return f'<div class="plots">{"".join(figures)}</div>'


def figure(title: str, content: str, wide: bool = False) -> str:
    return f"<figure{' class=wide' * wide}><figcaption>{html_text(title)}</figcaption>{content}</figure>"


def unit_line(unit: str, logarithmic: bool) -> str:
    return f"<p>{html_text(unit)}{' (log scale)' * logarithmic}</p>"


def colour(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)]


def is_dashed(number: int) -> bool:
    """Lines are told apart by dashes once the colours have all been used."""
    return number // len(_COLOURS) % 2 == 1
