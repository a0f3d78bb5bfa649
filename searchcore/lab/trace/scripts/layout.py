"""Where a model's variables lie in its drawing, which is found by drawing it with one variable changed."""

from __future__ import annotations

from collections.abc import Iterable

from searchcore.csp import CSP, AllDifferent
from searchcore.lab.trace.pictures import Pictures

_MOST_VARIABLES = 1000
"""Each costs one drawing, so a larger model gets no marks on its board."""


class Layout:
    def __init__(self, problem: CSP, pictures: Pictures) -> None:
        self._problem, self._pictures, self._start = problem, pictures, problem.initial()
        self._places: dict[int, list[tuple[int, int]]] = {}

    def cells(self, variables: Iterable[int]) -> list[tuple[int, int]]:
        """The cells that show these variables."""
        if not self._pictures.has_cells or len(self._start.domains) > _MOST_VARIABLES:
            return []
        return [place for variable in variables for place in self._cells_of(variable)]

    def boxes(self) -> list[tuple[int, int, int, int]]:
        """`(top, left, height, width)` of each block of cells that must all differ: Sudoku's boxes."""
        numbers, boxes = {name: place for place, name in enumerate(self._problem.variables)}, []
        for constraint in self._problem.constraints:
            if isinstance(constraint, AllDifferent):
                cells = self.cells(numbers[name] for name in constraint.variables)
                if cells and len(cells) == len(constraint.variables):
                    (top, bottom), (left, right) = (
                        (min(axis), max(axis) + 1) for axis in zip(*cells, strict=True)
                    )
                    height, width = bottom - top, right - left
                    if min(height, width) > 1 and height * width == len(cells):
                        boxes.append((top, left, height, width))
        return boxes

    def _cells_of(self, variable: int) -> list[tuple[int, int]]:
        if variable not in self._places:
            start, pictures = self._start, self._pictures
            domains = list(start.domains)
            values = domains[variable]
            domains[variable] = frozenset([next(iter(values))] if len(values) > 1 else ())
            try:
                changed = pictures.sketch(start._replace(domains=tuple(domains)))
            except Exception:  # no search makes such a state, so a drawing need not cope with it
                self._places[variable] = []
            else:
                differences = changed.items() ^ pictures.changes(pictures.number(start)).items()
                self._places[variable] = sorted({place for place, _ in differences})
        return self._places[variable]
