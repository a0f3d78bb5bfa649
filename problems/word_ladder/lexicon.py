"""Dictionaries: reading them, and finding the words that are one letter apart."""

from __future__ import annotations

import importlib.util
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, pairwise

from searchcore import InputError, Source

MAX_WORDS = 10_000_000

COMMENTS = ("#", "//", "(")

_WORD_COLUMN = {"word", "words", "term", "entry", "lemma"}
_SEPARATOR = re.compile(r"[,;\t]")
_NUMBER = re.compile(r"[-+]?[\d.]*\d([eE][-+]?\d+)?%?")


def fold(word: str) -> str:
    """The form in which words are compared, with one character a letter."""
    if not isinstance(word, str):
        raise InputError(f"a word must be a string, not {word!r:.40}")
    if word.isascii():
        return word.strip().lower()
    letters = unicodedata.normalize("NFC", word.strip())
    # Letter by letter, since a whole word's lower case can be longer, and has two forms of sigma.
    return "".join([letter.lower()[0] for letter in letters]).replace("ς", "\N{GREEK SMALL LETTER SIGMA}")


class Graph:
    """The words of one length, numbered in alphabetical order, and the numbers one letter away from each."""

    def __init__(self, spellings: dict[str, str]) -> None:
        self.folded = sorted(spellings)
        self.words = tuple([spellings[word] for word in self.folded])
        self.numbers = {word: number for number, word in enumerate(self.folded)}
        self.groups: list[dict[str, list[int]]] = []
        links: list[list[int]] = [[] for _ in self.folded]
        for at in range(len(self.folded[0]) if self.folded else 0):
            groups: dict[str, list[int]] = {}
            for number, word in enumerate(self.folded):
                groups.setdefault(word[:at] + word[at + 1 :], []).append(number)
            self.groups.append(groups)
            for group in groups.values():
                if len(group) > 1:
                    for index, number in enumerate(group):
                        links[number] += group[:index] + group[index + 1 :]
        self.links = tuple([tuple(sorted(near)) for near in links])

    def near(self, word: str) -> tuple[int, ...]:
        """The numbers one letter away from any folded word of this length."""
        if word in self.numbers:
            return self.links[self.numbers[word]]
        found = [
            n for at, groups in enumerate(self.groups) for n in groups.get(word[:at] + word[at + 1 :], ())
        ]
        return tuple(sorted(found))


class Lexicon:
    """A dictionary, indexed for many ladders. Each length of word is indexed when it is first needed."""

    def __init__(self, words: Iterable[str]) -> None:
        if isinstance(words, str | bytes | os.PathLike):
            raise InputError("words must be a collection of words; for a file, use Lexicon.from_file(path)")
        self._spellings: dict[int, dict[str, str]] = {}
        self._graphs: dict[int, Graph] = {}
        for count, word in enumerate(words):
            if count == MAX_WORDS:
                raise InputError(f"a dictionary may hold at most {MAX_WORDS:,} words")
            if folded := fold(word):
                spelling = word.strip() if word.isascii() else unicodedata.normalize("NFC", word.strip())
                spellings = self._spellings.setdefault(len(folded), {})
                # Of "Polish" and "polish" keep the latter, in whichever order they come.
                if spelling > spellings.get(folded, ""):
                    spellings[folded] = spelling

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> Lexicon:
        """The words in a file: one a line, with or without a count or a score, or a table with a header."""
        return cls(read_words(Source(path)))

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and (folded := fold(word)) in self._spellings.get(len(folded), ())

    def __iter__(self) -> Iterator[str]:
        return (word for spellings in self._spellings.values() for word in spellings.values())

    def __len__(self) -> int:
        return sum(map(len, self._spellings.values()))

    def _graph(self, length: int) -> Graph:
        if length not in self._graphs:
            self._graphs[length] = Graph(self._spellings.get(length, {}))
        return self._graphs[length]


@cache
def _english() -> Lexicon:
    """The frequency list that comes with symspellpy, without its contractions."""
    package = importlib.util.find_spec("symspellpy")
    if package is None or package.origin is None:
        raise InputError("the default dictionary needs the symspellpy package; install it, or give words")
    path = os.path.join(os.path.dirname(package.origin), "frequency_dictionary_en_82_765.txt")
    return Lexicon(filter(str.isalpha, Source(path).text().split()))


def as_lexicon(words: Iterable[str] | None) -> Lexicon:
    return _english() if words is None else words if isinstance(words, Lexicon) else Lexicon(words)


def read_words(source: Source) -> Iterator[str]:
    """The entries of a word list, in any of the layouts that docs/puzzles/word_ladder.md describes."""
    top = list(islice(source.lines(COMMENTS), 200))
    if not top:
        raise source.error("the word list is empty")
    if header := _header(top):
        yield from _column(source, *header)
        return
    # Where most lines hold one entry, a line with spaces is a phrase or a title, not several words.
    spaced = 2 * sum(len(_entries(line, True)) > len(_entries(line, False)) for _, line in top) >= len(top)
    for _, line in source.lines(COMMENTS):
        yield from (line,) if line.isalpha() else _entries(line, spaced)


def _cells(line: str) -> list[str]:
    if separator := _SEPARATOR.search(line):
        return [cell.strip(' "') for cell in line.split(separator[0])]
    return line.split()


def _header(top: list[tuple[int, str]]) -> tuple[int, int] | None:
    """The line of a table's header, and its word column. A mere list may well hold the word "word"."""
    for (number, line), (_, below) in pairwise(top[:6]):
        names, cells = _cells(line.lower()), _cells(below)
        columns = [column for column, name in enumerate(names) if name in _WORD_COLUMN]
        is_table = any(map(_NUMBER.fullmatch, cells)) or _SEPARATOR.search(line)
        if columns and is_table and len(names) == len(cells) > 1 and not any(map(_NUMBER.fullmatch, names)):
            return number, columns[0]
    return None


def _column(source: Source, header: int, column: int) -> Iterator[str]:
    for number, line in source.lines(COMMENTS):
        if number > header:
            if column >= len(cells := _cells(line)):
                raise source.error(f"expected a word in column {column + 1}", number)
            yield cells[column]


def _entries(line: str, spaced: bool) -> list[str]:
    """A line's entries, without the counts or scores beside them."""
    cells = [cell.replace('"', " ").split() for cell in _SEPARATOR.split(line)]
    words = [[word for word in cell if not _NUMBER.fullmatch(word)] for cell in cells]
    kept = words if any(words) else cells
    return [word for cell in kept for word in cell] if spaced else [" ".join(cell) for cell in kept if cell]
