"""Word ladders for scripts and for the command line."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import attrs

from problems.word_ladder.fast import Graph, Lexicon, as_lexicon, fold
from problems.word_ladder.rules import Ladder
from searchcore import (
    Backend,
    InputError,
    Limits,
    Option,
    Puzzle,
    Result,
    Source,
    Status,
    bfs,
    bidirectional_bfs,
)
from searchcore.puzzles import Settled

_ARROWS = {"->", "=>", "\N{RIGHTWARDS ARROW}"}
_COLUMNS = {"start": (), "end": ("goal", "target")}
"""These names differ in length, so a header is never a ladder that someone wants."""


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
    return _rungs(ladder, bfs(ladder, backend=backend, limits=limits))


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
    return _rungs(ladder, bidirectional_bfs(ladder, backend=backend, limits=limits))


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
    result = bidirectional_bfs(ladder, backend=backend, limits=limits)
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
