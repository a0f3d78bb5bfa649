"""Word ladders: from one word to another, changing one letter a step, through words in a dictionary.

>>> solve("hit", "cog", ["hot", "dot", "dog", "lot", "log", "cog"])
['hit', 'hot', 'dot', 'dog', 'cog']

Words match whatever their letter case or Unicode form, and come back as the dictionary spells them.
"""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import attrs

import searchcore
from searchcore import Backend, InputError, Limits, Option, Problem, Puzzle, Result, Source, Status
from searchcore.puzzles import Settled, english_words

__all__ = ["PUZZLE", "Lexicon", "neighbors", "problem", "solve", "solve_bidirectional"]

MAX_WORDS = 10_000_000

_ARROWS = {"->", "=>", "\N{RIGHTWARDS ARROW}"}
_COLUMNS = {"start": (), "end": ("goal", "target")}
"""These names differ in length, so a header is never a ladder that someone wants."""


class Ladder(Problem[int, str]):
    """A state is a word's number, an action is the word stepped to, and `links` holds the next numbers."""

    obstacle = None

    def __init__(self, words: Sequence[str], links: Sequence[Sequence[int]], start: int, end: int) -> None:
        self.words, self.links, self.start, self.end = words, links, start, end

    def initial(self) -> int:
        return self.start

    def is_goal(self, state: int) -> bool:
        return state == self.end

    def successors(self, state: int) -> Iterator[tuple[str, int, int]]:
        for other in self.links[state]:
            yield self.words[other], other, 1

    def goals(self) -> Iterator[int]:
        yield self.end

    def predecessors(self, state: int) -> Iterator[tuple[str, int, int]]:
        for other in self.links[state]:
            yield self.words[state], other, 1

    def key_range(self) -> int:
        return len(self.links)

    def solution(self, state: int) -> str:
        """The word of any state."""
        return self.words[state]


def solve(
    start: str,
    end: str,
    words: Iterable[str] | None = None,
    *,
    backend: Backend = "auto",
    limits: Limits | None = None,
) -> list[str] | None:
    """A shortest ladder by breadth-first search, or `None`. The start need not be in `words`.

    `words` is any collection, a `Lexicon` to index it once for many ladders, or `None` for English.
    """
    ladder = problem(start, end, words)
    return _rungs(ladder, searchcore.bfs(ladder, backend=backend, limits=limits))


def solve_bidirectional(
    start: str,
    end: str,
    words: Iterable[str] | None = None,
    *,
    backend: Backend = "auto",
    limits: Limits | None = None,
) -> list[str] | None:
    """As `solve`, but searching from both ends, which visits far fewer words."""
    ladder = problem(start, end, words)
    return _rungs(ladder, searchcore.bidirectional_bfs(ladder, backend=backend, limits=limits))


def neighbors(word: str, words: Iterable[str] | None = None) -> list[str]:
    """The words in the dictionary that differ from `word` in exactly one letter, sorted."""
    folded = fold(word)
    graph = as_lexicon(words)._graph(len(folded))
    return sorted(graph.words[number] for number in graph.near(folded))


def problem(start: str, end: str, words: Iterable[str] | None = None) -> Ladder | Settled:
    """The ladder for any engine. `result.actions` are the words after the start.

    Its `obstacle` says why there is no ladder, where that is plain without a search.
    """
    first, last = fold(start), fold(end)
    if not first or not last:
        raise InputError("the start and the end must be words, not empty")
    graph = as_lexicon(words)._graph(len(first))
    if first == last and last not in graph.numbers:
        graph = Graph({first: start.strip()})
    if (target := graph.numbers.get(last)) is None:
        lengths = f"{start!r} and {end!r} differ in length: {len(first)} and {len(last)} letters"
        missing = f"the end word {end!r} is not in the dictionary"
        return Settled(start.strip(), obstacle=missing if len(first) == len(last) else lengths)
    if first in graph.numbers:
        return Ladder(graph.words, graph.links, graph.numbers[first], target)
    # A start that is not in the dictionary takes the next number, for this ladder only.
    outside, links = len(graph.links), [*graph.links, graph.near(first)]
    for number in links[outside]:
        links[number] += (outside,)
    return Ladder((*graph.words, _cased_like(graph.words[target], start)), tuple(links), outside, target)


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
        groups = (found.get(word[:at] + word[at + 1 :], ()) for at, found in enumerate(self.groups))
        return tuple(sorted(number for group in groups for number in group))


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


def _cased_like(model: str, word: str) -> str:
    word = unicodedata.normalize("NFC", word.strip())
    cased = word.lower() if model.islower() else word.upper() if model.isupper() else word
    return cased if len(cased) == len(word) else word


def _rungs(ladder: Ladder | Settled, result: Result[int, Any]) -> list[str] | None:
    if result.actions is None:
        result.raise_if_stopped()
        return None
    return [ladder.solution(ladder.initial()), *result.actions]


def _read(
    source: Source, start: str | None, end: str | None, words: Source | None
) -> Iterable[Ladder | Settled | InputError]:
    def ladder(pair: Sequence[str]) -> Ladder | Settled:
        if len(pair) != 2 or not all(map(str.strip, pair)):
            raise InputError("expected two words: a start and an end")
        return problem(pair[0], pair[1], lexicon)

    if (start is None) != (end is None):
        raise InputError("give both --start and --end")
    if start is not None and not source.is_example:
        if words is not None:
            raise InputError("with --start and --end, name only one file: the word list")
        words = source
    lexicon = None if words is None else Lexicon(word for word, _ in words.words())
    if start is not None and end is not None:
        return [problem(start, end, lexicon)]
    source.longest_line = 100_000
    return source.parse_each(source.table(_COLUMNS) if source.has_table(_COLUMNS) else _pairs(source), ladder)


def _pairs(source: Source) -> Iterator[tuple[int, Sequence[str]]]:
    """A first line of several words is a title, unless it is a pair with numbers after it."""
    for count, (line, cells) in enumerate(source.rows(("#", "//", "("))):
        words = [cell for cell in cells if cell not in _ARROWS]
        lengths = {len(word) for word in words if not word.isdecimal()}
        if count or len(words) < 3 or len(lengths) < 2:
            yield line, words


def _solve(ladder: Ladder, backend: Backend, limits: Limits | None) -> Result[int, str]:
    result = searchcore.bidirectional_bfs(ladder, backend=backend, limits=limits)
    if result.status is not Status.UNSOLVABLE:
        return result
    ends = f"{ladder.solution(ladder.start)!r} to {ladder.solution(ladder.end)!r}"
    return attrs.evolve(result, reason=f"no ladder connects {ends}")


PUZZLE = Puzzle(
    "word_ladder",
    _read,
    "cold warm\n",
    summary="from one word to another, one letter at a time",
    options=[
        Option("start", "the first word; it need not be in the dictionary", metavar="WORD"),
        Option("end", "the last word", metavar="WORD"),
        Option("words", "a word list, in place of the English one", type=Source, metavar="FILE"),
    ],
    engine="bidirectional_bfs",
    solve=_solve,
    answer=lambda ladder, result: (result.value, _rungs(ladder, result)),
    show=lambda ladder, result: " -> ".join(_rungs(ladder, result) or ()),
    draw=lambda ladder, state: [ladder.solution(state)],
)
