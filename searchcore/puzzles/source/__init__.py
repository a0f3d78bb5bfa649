"""The one input layer: a file as people save it reads the same as a clean one."""

from __future__ import annotations

import io
import itertools
import os
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar

from searchcore.core.errors import InputError
from searchcore.puzzles.exact import MOST_ROWS
from searchcore.puzzles.source import cells, decoding
from searchcore.puzzles.source.cells import Columns, Row

if TYPE_CHECKING:
    from decimal import Decimal

__all__ = ["Source"]

R = TypeVar("R")
T = TypeVar("T")

LARGEST_WHOLE = 1 << 30
"""The most bytes that `Source.data` and `Source.text` take in at once. Lines stream without a limit."""

_CHUNK = 1 << 16
_REWIND = 1 << 22
_COMMENTS = ("#", "//")


class Source:
    """A file, or standard input for `"-"`, read lazily.

    UTF-8, UTF-16, UTF-32 and Windows-1252, byte-order marks, every line ending and both Unicode forms of
    an accent all give the same text. Each method starts from the top, so a reader may look at the first
    lines and then choose how to read; a pipe allows that within its first 4 MB. Only `InputError` is raised.

    >>> source = Source.from_text("# sizes\\n3, 5  # litres\\n")
    >>> [(line, [source.integer(cell, line) for cell in row]) for line, row in source.rows()]
    [(2, [3, 5])]
    """

    is_example = False
    """True when the user named no file, and this is the puzzle's own example."""

    longest_line = 100_000_000
    """A line that runs on past so many characters ends the file. A reader of small instances lowers it."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path: str | None = os.fspath(path)
        self.name = "standard input" if self.path == "-" else self.path
        self.position = 0
        """How many bytes the latest pass has read."""
        self._data = b""
        self._pipe: BinaryIO | None = None
        self._kept: list[bytes] | None = []
        self._ended = False
        self._marks: set[str] = set()

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "") -> Source:
        """A source that holds these bytes."""
        source = cls(name)
        source.path, source._data = None, data
        return source

    @classmethod
    def from_text(cls, text: str, name: str = "") -> Source:
        """A source that holds this text."""
        return cls.from_bytes(text.encode("utf-8", "replace"), name)

    def __repr__(self) -> str:
        return f"Source({self.name!r})"

    def __getstate__(self) -> dict[str, Any]:
        """A pipe stays with the process that opened it; a copy has what was kept of it, if that is all."""
        if self._pipe is None:
            return vars(self)
        return vars(self) | {"_pipe": io.BytesIO(), "_kept": self._kept if self._ended else None}

    @property
    def suffix(self) -> str:
        """The end of the file's name in lower case, such as ".csv", or "" if it has none."""
        return os.path.splitext(self.name)[1].lower()

    @property
    def size(self) -> int | None:
        """How many bytes there are; `None` for a pipe or a missing file."""
        if self.path is None:
            return len(self._data)
        return os.path.getsize(self.path) if self.path != "-" and os.path.isfile(self.path) else None

    def error(self, cause: str, line: int | None = None) -> InputError:
        """An error that names this source and the line, to raise or to yield."""
        return InputError(cause, line, self.name)

    def head(self, size: int = 4096) -> bytes:
        """The first bytes, undecoded, for telling a binary format."""
        return decoding.first_bytes(self._chunks(), size)[:size]

    def data(self) -> bytes:
        """All the bytes, undecoded."""
        return b"".join(self._chunks(LARGEST_WHOLE))

    def text(self) -> str:
        """All the text, with a line feed after each line."""
        blocks = decoding.line_blocks(self._chunks(LARGEST_WHOLE), self.name, self.longest_line)
        return "".join("\n".join(lines) + "\n" for _, lines in blocks)

    def blocks(self) -> Iterator[tuple[int, list[str]]]:
        """`(number of the first line, lines)` for runs of untouched lines: the fast way to read."""
        return decoding.line_blocks(self._chunks(), self.name, self.longest_line)

    def lines(
        self, comments: Sequence[str] = _COMMENTS, *, strip: bool = True, blank: bool = False
    ) -> Iterator[tuple[int, str]]:
        """`(line number, text)` for each line that holds data.

        One of `comments` at the start of a line or after white space starts a comment: pass `()` where `#`
        is a cell. Pass `strip=False` where a space is a cell, and `blank=True` to get blank lines too.
        """
        markers = (comments,) if isinstance(comments, str) and comments else tuple(comments)
        for first, lines in self.blocks():
            joined = "\n".join(lines)
            remark = cells.remark_pattern(markers) if any(mark in joined for mark in markers) else None
            for number, text in enumerate(lines, first):
                if remark and (found := remark.search(text)) and not cells.ERROR_VALUE.match(text):
                    text = text[: found.start()]
                    if not text.strip():
                        continue
                if strip:
                    text = text.strip()
                if text or blank:
                    yield number, text

    def rows(
        self, comments: Sequence[str] = _COMMENTS, *, decimals: bool = False
    ) -> Iterator[tuple[int, list[str]]]:
        """`(line number, cells)` for each line with data, split at spaces, tabs, commas or semicolons.

        Cells may be quoted. With `decimals`, a comma is a decimal mark on a line where something else
        separates the cells, as in `1,5 2,25`.
        """
        rows = ((number, cells.split(text, decimals)) for number, text in self.lines(comments))
        if decimals:
            rows = self._noting_marks(rows)  # type: ignore[assignment]
        return (row for row in rows if row[1])

    def number_rows(self) -> Iterator[tuple[int, list[str]]]:
        """`rows` for one instance made of numbers, without the title above them, and up to ten million."""
        rows = self._limited(self.rows(decimals=True))
        for line, row in itertools.islice(rows, 20):
            numeric = [cell.lstrip("+-.\u2212")[:1].isdecimal() for cell in row]
            has_slip = cells.ERROR_VALUE.match(row[0]) or (len(row) > 2 and all(numeric[1:]))
            if numeric[0] or has_slip:  # a slip in the first cell makes no title
                return itertools.chain([(line, row)], rows)
        return rows

    def has_table(self, columns: Columns, optional: Collection[str] = ()) -> bool:
        """Whether there is a header near the top that names these columns and is not a comment."""
        return self._table(columns, optional) is not None

    def table(self, columns: Columns, optional: Collection[str] = ()) -> Iterator[Row | InputError]:
        """`(line number, cells)` for each row of a delimited table, or an `InputError` for a broken row.

        `columns` maps each wanted column to its other names, as in `{"weight": ["size"], "value": []}`. The
        cells come in that order, with "" for a missing one. The header may follow a title, and its columns
        may be in any order and letter case, among others.
        """
        rows = self._table(columns, optional) or self._table(columns, optional, commented=True)
        if rows is None:
            wanted = ", ".join(column for column in columns if column not in optional)
            raise self.error(f"found no header that names the columns {wanted}", 1)
        yield from rows

    def whole_table(self, columns: Columns, optional: Collection[str] = ()) -> Iterator[Row]:
        """`table` for a file that is one instance: a broken row is raised, as are more than ten million."""
        return self._limited(self.table(columns, optional))

    def words(self, *, phrases: bool = False) -> Iterator[tuple[str, float | None]]:
        """`(entry, its score or None)` for each entry of a word list, in any of the usual layouts.

        With `phrases`, as in a crossword's list, a short line with spaces is always one entry.
        """
        from searchcore.puzzles.source import words

        return words.entries(self, phrases)

    def parse_each(
        self, records: Iterable[tuple[int, R] | InputError], parse: Callable[[R], T]
    ) -> Iterator[T | InputError]:
        """`parse(record)` for each `(line number, record)`. An `InputError` costs only its own record."""
        for record in records:
            if isinstance(record, InputError):
                yield self._placed(record)
                continue
            try:
                yield parse(record[1])
            except InputError as error:
                yield self._placed(error, record[0])

    def number(self, cell: str, line: int | None = None) -> int | Decimal:
        """A cell's exact value: an `int` if it is whole.

        Decimal commas and grouped thousands are understood. `1,234` is an error unless other cells from
        `rows` or `table` show which mark the file uses.
        """
        if cell.isdecimal() and len(cell) < 100:
            return int(cell)
        from searchcore.puzzles.source import numbers

        try:
            return numbers.parse(cell, self._marks)
        except ValueError as error:
            raise self.error(str(error), line) from None

    def integer(
        self, cell: str, line: int | None = None, *, least: int | None = None, most: int | None = None
    ) -> int:
        """A cell's value as a whole number. Give `most` for a size, to refuse it before allocating."""
        value = self.number(cell, line)
        if not isinstance(value, int):
            raise self.error(f"expected a whole number, found {cell!r:.40}", line)
        if least is not None and value < least:
            raise self.error(f"expected {least:,} or more, found {cell:.40}", line)
        if most is not None and value > most:
            raise self.error(f"{cell:.40} is past the limit of {most:,}", line)
        return value

    def _placed(self, error: InputError, line: int | None = None) -> InputError:
        error.source, error.line = error.source or self.name, error.line or line
        return error

    def _spool(self, copy: BinaryIO) -> None:
        """Empty a pipe into an open file, and read that from now on. For the command line."""
        copy.writelines(self._chunks())
        copy.flush()
        self.path, self._pipe = copy.name, None

    def _limited(self, rows: Iterable[Any]) -> Iterator[Any]:
        for count, row in enumerate(rows):
            if isinstance(row, InputError):
                raise row
            if count > MOST_ROWS + 1:  # two rows may be a count and a total; `as_rows` holds the exact limit
                raise self.error(f"there are more rows than the limit of {MOST_ROWS:,}", row[0])
            yield row

    def _table(
        self, columns: Columns, optional: Collection[str], commented: bool = False, title_lines: int = 0
    ) -> Iterator[Row | InputError] | None:
        numbered = itertools.chain.from_iterable(enumerate(lines, first) for first, lines in self.blocks())
        lines = itertools.islice(numbered, title_lines, None)
        table = cells.find_table(lines, columns, optional, commented, self.error)
        return table and self._noting_marks(table.rows(lines, self.error), table.separator == ";")

    def _noting_marks(self, rows: Iterator[Any], semicolons: bool = False) -> Iterator[Any]:
        """The same rows, once the first of them have shown which decimal mark the file uses."""
        from searchcore.puzzles.source import numbers

        first = list(itertools.islice(rows, 1000))
        sample = (cell for row in first if not isinstance(row, InputError) for cell in row[1][:100])
        self._marks = numbers.decimal_marks(sample)
        if semicolons and not self._marks:  # such files often come from where a point groups thousands
            self._marks = {".", ","}
        yield from first
        yield from rows

    def _chunks(self, most: int | None = None) -> Iterator[bytes]:
        position = 0
        try:
            known = self.size or 0
            for chunk in self._read():
                self.position = position = position + len(chunk)
                if most is not None and max(position, known) > most:
                    raise self.error(f"this kind of file may hold at most {most:,} bytes")
                yield chunk
        except OSError as error:
            raise self.error(f"cannot read it: {error.strerror or error}") from None

    def _read(self) -> Iterator[bytes]:
        if self.path is None:
            yield from (self._data[at : at + _CHUNK] for at in range(0, len(self._data), _CHUNK))
        elif self.path == "-" or (os.path.exists(self.path) and not os.path.isfile(self.path)):
            yield from self._read_pipe()
        elif "\0" in self.path:
            raise self.error("a file's name cannot hold a NUL character")
        else:
            with open(self.path, "rb") as file:
                yield from iter(lambda: file.read(_CHUNK), b"")

    def _read_pipe(self) -> Iterator[bytes]:
        """What earlier passes read, and then the rest as it arrives."""
        if self._pipe is None:
            self._pipe = _standard_input() if self.path == "-" else open(self.name, "rb")  # noqa: SIM115
        if self._kept is None:
            raise self.error("a pipe this long cannot be read twice; save it to a file first")
        read, index, size = getattr(self._pipe, "read1", self._pipe.read), 0, 0
        while True:
            if self._kept is not None and index < len(self._kept):
                chunk = self._kept[index]
            elif self._ended or not (chunk := read(_CHUNK)):
                self._ended = True  # a terminal would wait for another Ctrl-D
                return
            elif self._kept is not None and size < _REWIND:
                self._kept.append(chunk)
            else:
                self._kept = None
            index, size = index + 1, size + len(chunk)
            yield chunk


def _standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise OSError("it is closed")
    if hasattr(sys.stdin, "buffer"):
        return sys.stdin.buffer
    return io.BytesIO(sys.stdin.read().encode("utf-8", "replace"))
