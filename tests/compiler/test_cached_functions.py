"""A cached function has a real cache in compiled code."""

import functools

import pytest

from searchcore import NotCompilable, Problem, dijkstra
from tests.compiler.harness import Compiled, agree


@functools.cache
def routes(x, y):
    return 1 if x == 0 or y == 0 else routes(x - 1, y) + routes(x, y - 1)


@functools.lru_cache(maxsize=2)
def spelled_out(n):
    return {k: [str(k)] * k for k in range(n % 30)}


def test_caches_are_real():
    """Without its cache, each of these recursions would take years."""

    def nested(i):
        @functools.cache
        def ways(n):
            return 1 if n < 2 else ways(n - 1) + ways(n - 2)

        return ways(70 + i)

    agree(nested, lambda i: routes(30, 30 + i), lambda i: [len(spelled_out(k // 3)) for k in range(200 * i)])


class Tolls(Problem):
    def initial(self):
        return 0

    def is_goal(self, n):
        return n == 300

    def successors(self, n):
        junk = [str(k) for k in range(n % 40)]  # overwrites what the last step built
        yield "on", n + 1, sum(len("".join(row)) for row in self.row(n % 20).values()) + len(junk)

    @functools.cache  # noqa: B019
    def row(self, n):
        return {k: [str(k)] * k for k in range(n)}


def test_a_cache_outlives_the_memory_of_a_step():
    assert dijkstra(Tolls(), backend="native").value == dijkstra(Tolls(), backend="python").value


def test_changing_a_cached_value_is_refused():
    with pytest.raises(NotCompilable, match="what a cache holds"):
        Compiled([lambda i: spelled_out(i).pop(0)])(0, 1)
