"""From lines to cells: remarks, separators, quotes, and tables with a header."""

from __future__ import annotations

import csv
import functools
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from searchcore.core.errors import InputError

SEPARATORS = ("\t", ";", ",", "|", " ")
TITLE_LINES = 50
"""A header is looked for in this many lines that are neither blank nor comments."""

_TRIMMINGS = re.compile(
    r"(?i)^item[\W_]*+(?=\w)|(?:[\W_]+(?:in[\W_]+)?|(?-i:(?<=[a-z])(?=[A-Z])))"
    r"(?:[km]?g|grams|kilos|lbs?|pounds|oz|tons|usd|eur|euros|gbp|dollars|cents|pts|s|sec|ms|min|h|hours|utc)$"
)
_COMMENT = re.compile(r"^\s*(?:#|//)+(?![,;\t])\s*")

ERROR_VALUE = re.compile(r"\s*#(?:\w/\w|NV|[¡¿]?[^\W\da-z][^\sa-z,;!?]+[!?])(?= *(?:[,;|\t]|$)| +[-+.#\d])")
"""A cell such as `#N/A` or `#DIV/0!`, which is a spreadsheet's failed formula, and starts no comment."""

Lines = Iterator[tuple[int, str]]
Row = tuple[int, tuple[str, ...]]
Columns = Mapping[str, Sequence[str]]
Error = Callable[[str, int], InputError]


@functools.cache
def remark_pattern(comments: tuple[str, ...]) -> re.Pattern[str]:
    """Finds a comment marker that starts a line or follows white space."""
    return re.compile(rf"(?:^|(?<=\s))(?:{'|'.join(map(re.escape, comments))})")


def split(text: str, decimals: bool) -> list[str]:
    """The cells of a line that has no header to go by. An empty cell between two others is kept."""
    if '"' in text:
        bare = re.sub(r'"[^"]*"', "", text)
        cells = _delimited(text, next((mark for mark in "\t;," if mark in bare), " "))
    elif "," not in text and ";" not in text:
        return text.split()
    elif decimals and (";" in text or re.search(r"[^,\s]\s+[^,\s]", text)) and ", " not in text:
        cells = re.split(r"\s*;\s*|\s+", text)
    else:
        cells = re.split(r"\s*[,;]\s*|\s+", text)
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _delimited(text: str, separator: str) -> list[str]:
    if '"' not in text:
        return text.split() if separator == " " else [cell.strip() for cell in text.split(separator)]
    if separator == " ":
        text = text.strip()
    try:
        return [cell.strip() for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True))]
    except csv.Error:
        return [text]


def label(cell: str) -> str:
    """A column's name without case, accents, punctuation or a unit in brackets."""
    plain = unicodedata.normalize("NFKD", re.sub(r"[(\[].*", "", cell[:200]).casefold())
    return "".join(filter(str.isalnum, plain))


def _labels(header: list[str], wanted: set[str]) -> list[str]:
    """Each cell's label. One such as `weight_kg` or `Value in USD` loses its unit, unless that has a twin."""
    plain = list(map(label, header))
    bare = (label(_TRIMMINGS.sub("", cell[:200])) for cell in header)
    return [
        full if full in wanted or short in plain else short for full, short in zip(plain, bare, strict=True)
    ]


def find_table(
    lines: Lines, columns: Columns, optional: Collection[str], commented: bool, error: Error
) -> Table | None:
    """Read up to the first line that names all the columns. With `commented`, it may start with `#`."""
    names = {column: [label(name) for name in (column, *aliases)] for column, aliases in columns.items()}
    wanted, needed = set().union(*names.values()), set(columns).difference(optional)
    for number, text in _headings(lines, commented):
        for separator in [mark for mark in SEPARATORS if mark in text] or [","]:
            header = _delimited(text, separator)
            labels = _labels(header, wanted)
            places = {c: labels.index(name) for c in names for name in reversed(names[c]) if name in labels}
            if places and needed <= places.keys():
                for name in (labels[place] for place in places.values() if labels.count(labels[place]) > 1):
                    raise error(f"two columns are named {name!r}; rename one", number)
                width = max(place for place, cell in enumerate(header, 1) if cell)
                # Spaces cannot show which cell is absent from a short row.
                least = width if separator == " " else max(map(places.__getitem__, needed), default=0) + 1
                needs_first = any(places[column] == 0 for column in needed)
                return Table(separator, header, list(map(places.get, columns)), width, least, needs_first)
    return None


def _headings(lines: Lines, commented: bool) -> Lines:
    """The lines that may be a header, without their remarks."""
    texts = ((number, text) for number, text in lines if commented or not _COMMENT.match(text))
    bare = ((number, text) for number, line in texts if (text := _COMMENT.sub("", line)).strip())
    for number, text in islice(bare, TITLE_LINES):
        if len(text) < 100_000:
            yield number, re.sub(r"(?<=[^\s,;|])\s+(?:# |//).*", "", text)


class Table(NamedTuple):
    """Where a header has the wanted columns. A row has `width` cells, but may stop after the `least`."""

    separator: str
    header: list[str]
    places: list[int | None]
    width: int
    least: int
    needs_first: bool

    def rows(self, lines: Lines, error: Error) -> Iterator[Row | InputError]:
        """The wanted cells of each row below the header."""
        separator, width, places = self.separator, self.width, self.places
        for number, text in lines:
            if ("#" in text or "//" in text) and self._is_comment(text):
                continue
            if '"' in text:
                text = self._whole_record(self._without_remark(text), lines)
            if "#" in text or "//" in text:
                text = self._without_remark(text)
            cells = _delimited(text, separator)
            if not any(cells) or cells == self.header or (separator == "|" and not text.strip("|-: ")):
                continue
            if text.startswith("#") and not ERROR_VALUE.match(text):
                yield error('is this a row or a comment? Quote the cell, or write "# " first', number)
            elif '"' in text and self._is_open(text):
                yield error("a quotation mark is never closed", number)
            elif len(cells) < self.least or any(cells[len(self.header) :]):
                spilled = separator == "," and len(cells) > width
                hint = "; a number with a decimal comma needs quotes" if spilled else ""
                yield error(f"this row has {len(cells)} cells, but the header has {width}{hint}", number)
            else:
                cells += [""] * (width - len(cells))
                yield number, tuple(["" if place is None else cells[place] for place in places])

    def _is_comment(self, text: str) -> bool:
        """A full row is not taken for a comment if its first cell may be a name, such as `#1`."""
        if ERROR_VALUE.match(text):
            return False
        if not self.needs_first and re.match(r"#\d" if 0 in self.places else r"#\w", text):
            return len(_delimited(text, self.separator)) != self.width
        return text.lstrip(" ").startswith(("#", "//"))

    def _without_remark(self, text: str) -> str:
        """A marker starts a remark only once the row is complete, since `Room #4` is a fair cell."""
        first_cell = ERROR_VALUE.match(text)
        for marker in remark_pattern(("#", "//")).finditer(text, first_cell.end() if first_cell else 0):
            before = text[: marker.start()]
            cells = _delimited(before, self.separator)
            if not self._is_open(before) and len(cells) >= self.width:
                return before
        return text

    def _is_open(self, text: str) -> bool:
        """Whether the text ends inside a quoted cell. A mark within a cell, as in `5" nail`, opens none."""
        start = rf'(?:^|(?<={re.escape(self.separator)})) *"'
        return any(not cell[1] for cell in re.finditer(start + r'(?:[^"]|"")*+("?)', text))

    def _whole_record(self, text: str, lines: Lines) -> str:
        for _ in range(100):
            if not self._is_open(text) or (following := next(lines, None)) is None:
                break
            text += " " + following[1]
        return text
