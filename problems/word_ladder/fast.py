"""Dictionaries, indexed so that the words one letter apart are found once for many ladders."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

from searchcore import InputError, Source
from searchcore.puzzles import english_words

MAX_WORDS = 10_000_000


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
        """The words in a file: one or more a line, with or without scores, a table, or JSON."""
        return cls(word for word, _ in Source(path).words())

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


def fold(word: str) -> str:
    """The form in which words are compared, with one character a letter."""
    if not isinstance(word, str):
        raise InputError(f"a word must be a string, not {word!r:.40}")
    if word.isascii():
        return word.strip().lower()
    letters = unicodedata.normalize("NFC", word.strip())
    # Letter by letter, since a whole word's lower case can be longer, and has two forms of sigma.
    return "".join([letter.lower()[0] for letter in letters]).replace("ς", "\N{GREEK SMALL LETTER SIGMA}")


def as_lexicon(words: Iterable[str] | None) -> Lexicon:
    return _english() if words is None else words if isinstance(words, Lexicon) else Lexicon(words)


@cache
def _english() -> Lexicon:
    return Lexicon(english_words())
