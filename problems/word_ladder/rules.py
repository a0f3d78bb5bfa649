"""A ladder as a problem over numbered words, where `links` holds the numbers one letter away from each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from searchcore import Problem

Links = Sequence[Sequence[int]]


class Ladder(Problem[int, str]):
    """A state is a word's number, and an action is the word stepped to."""

    obstacle = None

    def __init__(self, words: Sequence[str], links: Links, start: int, end: int) -> None:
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


class LadderFromOutside(Ladder):
    """The start is not in the dictionary. It takes the next number, and no step leads back to it."""

    def __init__(self, words: Sequence[str], links: Links, start: str, near: Sequence[int], end: int) -> None:
        super().__init__(words, links, len(words), end)
        self.start_word, self.first_steps = start, list(near)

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
