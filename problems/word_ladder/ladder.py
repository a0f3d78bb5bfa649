"""The ladder as a problem, and the functions that solve it."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator

from problems.word_ladder.lexicon import Graph, as_lexicon, fold
from searchcore import Backend, InputError, Limits, Problem, Result, bfs, bidirectional_bfs

_NOWHERE = -1


class Ladder(Problem[int, str]):
    """A state is a word's number, and an action is the word stepped to.

    `obstacle` says why there is no ladder, where that is plain without a search.
    """

    obstacle: str | None = None

    def __init__(self, graph: Graph, start: int, end: int) -> None:
        self.words, self.links, self.start, self.end = graph.words, graph.links, start, end

    def initial(self) -> int:
        return self.start

    def is_goal(self, state: int) -> bool:
        return state == self.end

    def successors(self, state: int) -> Iterator[tuple[str, int, int]]:
        for other in self.links[state]:
            yield self.words[other], other, 1

    def goals(self) -> Iterator[int]:
        if self.end != _NOWHERE:
            yield self.end

    def predecessors(self, state: int) -> Iterator[tuple[str, int, int]]:
        for other in self.links[state]:
            yield self.words[state], other, 1

    def key_range(self) -> int:
        return len(self.links)

    def solution(self, state: int) -> str:
        """The word of any state."""
        return self.words[state]


class _LadderFromOutside(Ladder):
    """The start is not in the dictionary. It takes the next number, and no step leads back to it."""

    def __init__(self, graph: Graph, start: str, end: int) -> None:
        super().__init__(graph, len(graph.words), end)
        self.start_word = start
        self.first_steps = list(graph.near(fold(start)))

    def successors(self, state: int) -> Iterator[tuple[str, int, int]]:
        if state == self.start:
            for other in self.first_steps:
                yield self.words[other], other, 1
        else:
            for other in self.links[state]:
                yield self.words[other], other, 1

    def predecessors(self, state: int) -> Iterator[tuple[str, int, int]]:
        if state != self.start:
            for other in self.links[state]:
                yield self.words[state], other, 1
            if state in self.first_steps:
                yield self.words[state], self.start, 1

    def key_range(self) -> int:
        return self.start + 1

    def solution(self, state: int) -> str:
        return self.start_word if state == self.start else self.words[state]


def problem(start: str, end: str, words: Iterable[str] | None = None) -> Ladder:
    """The ladder for any engine. `result.actions` are the words after the start."""
    first, last = fold(start), fold(end)
    if not first or not last:
        raise InputError("the start and the end must be words, not empty")
    lexicon = as_lexicon(words)
    graph = lexicon._graph(len(first))
    source, target = graph.numbers.get(first), graph.numbers.get(last)
    if source is not None and target is not None:
        return Ladder(graph, source, target)
    if target is not None:
        return _LadderFromOutside(graph, _cased_like(graph.words[target], start), target)
    ladder = Ladder(Graph({first: start.strip()}), 0, 0 if first == last else _NOWHERE)
    if len(first) != len(last):
        ladder.obstacle = f"{start!r} and {end!r} differ in length: {len(first)} and {len(last)} letters"
    elif first != last:
        ladder.obstacle = f"the end word {end!r} is not in the dictionary"
    return ladder


def _cased_like(model: str, word: str) -> str:
    word = unicodedata.normalize("NFC", word.strip())
    cased = word.lower() if model.islower() else word.upper() if model.isupper() else word
    return cased if len(cased) == len(word) else word


def rungs(ladder: Ladder, result: Result[int, str]) -> list[str] | None:
    if result.actions is None:
        result.raise_if_stopped()
        return None
    return [ladder.solution(ladder.start), *result.actions]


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
    return rungs(ladder, bfs(ladder, backend=backend, limits=limits))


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
    return rungs(ladder, bidirectional_bfs(ladder, backend=backend, limits=limits))


def neighbors(word: str, words: Iterable[str] | None = None) -> list[str]:
    """The words in the dictionary that differ from `word` in exactly one letter, sorted."""
    folded = fold(word)
    graph = as_lexicon(words)._graph(len(folded))
    return sorted(graph.words[number] for number in graph.near(folded))
