"""Word ladders, against networkx and a textbook function."""

import random
from collections import defaultdict, deque
from itertools import combinations
from string import ascii_lowercase

import networkx as nx
import pytest

import searchcore
from problems import word_ladder
from tests.data import DATA


def five_letter_words():
    if (file := DATA / "words" / "enable1.txt").is_file():
        return [word for word in file.read_text().split() if len(word) == 5]
    rng = random.Random(5)
    return sorted({"".join(rng.choices("abcdefghi", k=5)) for _ in range(9000)})


def test_five_hundred_ladders(race):
    """Random pairs of connected words, to lists of words. The index and the graph are built before."""
    words = five_letter_words()
    groups = defaultdict(list)
    for word in words:
        for at in range(5):
            groups[word[:at], word[at + 1 :]].append(word)
    graph = nx.Graph(pair for group in groups.values() for pair in combinations(group, 2))
    connected, rng = sorted(max(nx.connected_components(graph), key=len)), random.Random(0)
    pairs = [rng.sample(connected, 2) for _ in range(500)]
    lexicon = word_ladder.Lexicon(words)
    problems = (word_ladder.problem(*pair, lexicon) for pair in pairs)
    answers = race(
        "500 word ladders",
        ours=lambda: [word_ladder.solve_bidirectional(a, b, lexicon, backend="native") for a, b in pairs],
        peers={"networkx": lambda: [nx.bidirectional_shortest_path(graph, a, b) for a, b in pairs]},
        target=8,
        rounds=15,
        nodes=sum(searchcore.bidirectional_bfs(each, backend="native").stats.expanded for each in problems),
    )
    assert list(map(len, answers["searchcore"])) == list(map(len, answers["networkx"]))
    assert all(nx.is_path(graph, ladder) for ladder in answers["searchcore"])


def textbook(start, end, words):
    """Breadth-first search that tries every letter in every place, as a course would write it."""
    unseen, queue = set(words) - {start}, deque([[start]])
    while queue:
        ladder = queue.popleft()
        word = ladder[-1]
        if word == end:
            return ladder
        for at in range(len(word)):
            for letter in ascii_lowercase:
                near = word[:at] + letter + word[at + 1 :]
                if near in unseen:
                    unseen.remove(near)
                    queue.append([*ladder, near])
    return None


@pytest.mark.parametrize("backend", ["auto", "python"])
def test_tiny_ladder(race, backend):
    """A thousand calls from a plain list, so each builds its index. A third of its speed is the target."""
    words = ["hot", "dot", "dog", "lot", "log", "cog"]
    answers = race(
        f"hit to cog, 1000 calls, {backend}",
        ours=lambda: [word_ladder.solve("hit", "cog", words, backend=backend) for _ in range(1000)],
        peers={"textbook": lambda: [textbook("hit", "cog", words) for _ in range(1000)]},
        target=1 / 3,
        rounds=15,
    )
    assert answers["searchcore"] == answers["textbook"]
