"""From lines to cells: remarks, separators, quotes, and tables with a header."""

from __future__ import annotations

import csv
import functools
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence

from searchcore.core.errors import InputError

SEPARATORS = ("\t", ";", ",", "|", " ")
TITLE_LINES = 50
"""A header is looked for in this many lines that are neither blank nor comments."""

_TRIMMINGS = re.compile(
    r"(?i)^item[\W_]*+(?=\w)|(?:[\W_]+(?:in[\W_]+)?|(?-i:(?<=[a-z])(?=[A-Z])))"
    r"(?:[km]?g|grams|kilos|lbs?|pounds|oz|tons|usd|eur|euros|gbp|dollars|cents|pts|s|sec|ms|min|h|hours|utc)$"
)

Lines = Iterator[tuple[int, str]]
Row = tuple[int, tuple[str, ...]]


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


def _without_unit(cell: str) -> str:
    """The label of a column such as `weight_kg`, `item weight` or `Value in USD`, less the trimmings."""
    return label(_TRIMMINGS.sub("", cell[:200]))


class Table:
    """A delimited table's header: where the wanted columns are, and how the rows below it are split."""

    def __init__(self, separator: str, header: list[str], places: list[int | None], needed: int) -> None:
        self.separator = separator
        self.width = max(place for place, cell in enumerate(header, 1) if cell)
        self.places = places
        self._header = header
        self._needed = needed

    @classmethod
    def find(
        cls, lines: Lines, columns: Mapping[str, Sequence[str]], optional: Collection[str], commented: bool
    ) -> Table | None:
        """Read up to the first line that names all the columns. Whatever is above it is a title.

        With `commented`, that line may start with `#`.
        """
        names = {column: [label(name) for name in (column, *aliases)] for column, aliases in columns.items()}
        seen = 0
        for number, text in lines:
            if (comment := re.match(r"\s*(?:#|//)+(?![,;\t])\s*", text)) and not commented:
                continue
            text = text[comment.end() :] if comment else text
            if 0 < len(text) < 100_000 and (table := cls._from_header(text, number, names, optional)):
                return table
            seen += bool(text.strip())
            if seen >= TITLE_LINES:
                break
        return None

    @classmethod
    def _from_header(
        cls, text: str, number: int, names: Mapping[str, list[str]], optional: Collection[str]
    ) -> Table | None:
        text = re.sub(r"(?<=[^\s,;|])\s+(?:# |//).*", "", text)
        for separator in [mark for mark in SEPARATORS if mark in text] or [","]:
            header = _delimited(text, separator)
            plain, wanted = (
                [label(cell) for cell in header],
                {name for each in names.values() for name in each},
            )
            labels = [
                name if name in wanted or (bare := _without_unit(cell)) in plain else bare
                for name, cell in zip(plain, header, strict=True)
            ]
            found = {
                column: next((name for name in aliases if name in labels), None)
                for column, aliases in names.items()
            }
            if any(found.values()) and all(found[column] or column in optional for column in names):
                if twice := next((name for name in found.values() if name and labels.count(name) > 1), None):
                    raise InputError(f"two columns are named {twice!r}; rename one", number)
                places = {column: labels.index(name) if name else None for column, name in found.items()}
                needed = [place or 0 for column, place in places.items() if column not in optional]
                return cls(separator, header, list(places.values()), max(needed, default=0) + 1)
        return None

    def rows(self, lines: Lines) -> Iterator[Row | InputError]:
        """The wanted cells of each row below the header."""
        separator, width, places = self.separator, self.width, self.places
        # A short row may lack cells at its end that nobody wants; spaces cannot show which cell is absent.
        needed = width if separator == " " else self._needed
        for number, text in lines:
            if ("#" in text or "//" in text) and self._is_comment(text):
                continue
            if '"' in text:
                text = self._whole_record(self._without_remark(text), lines)
            if "#" in text or "//" in text:
                text = self._without_remark(text)
            cells = _delimited(text, separator)
            if not any(cells) or cells == self._header or (separator == "|" and not text.strip("|-: ")):
                continue
            if text.startswith("#"):
                yield InputError('is this a row or a comment? Quote the cell, or write "# " first', number)
            elif '"' in text and self._is_open(text):
                yield InputError("a quotation mark is never closed", number)
            elif len(cells) > width and any(cells[max(width, len(self._header)) :]):
                hint = "; a number with a decimal comma needs quotes" if separator == "," else ""
                yield InputError(f"this row has {len(cells)} cells, but the header has {width}{hint}", number)
            elif len(cells) < needed:
                yield InputError(f"this row has {len(cells)} cells, but the header has {width}", number)
            else:
                cells += [""] * (width - len(cells))
                yield number, tuple(["" if place is None else cells[place] for place in places])

    def _is_comment(self, text: str) -> bool:
        """A row whose first cell is a name such as `#1` is not taken for a comment."""
        if 0 not in self.places and re.match(r"#\w", text):
            return len(_delimited(text, self.separator)) != self.width
        return text.lstrip(" ").startswith(("#", "//"))

    def _without_remark(self, text: str) -> str:
        """A marker starts a remark only once the row is complete, since `Room #4` is a fair cell."""
        for marker in remark_pattern(("#", "//")).finditer(text):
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
