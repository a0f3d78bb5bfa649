"""A ladder as a problem over numbered words, where `links` holds the numbers one letter away from each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from searchcore import Problem


class Ladder(Problem[int, str]):
    """A state is a word's number, and an action is the word stepped to."""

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
