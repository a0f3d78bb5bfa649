"""A compile keeps to its budget, or steps aside."""

import pytest

from searchcore import NotCompilable, Problem, bfs
from searchcore.compiler.lower import context

MOVES = ((0, 0), (0, 1), (1, 0), (0, -1), (-1, 0))


class Robots(Problem):
    def initial(self):
        return (0, 0), (0, 1), (1, 0), (2, 2)

    def is_goal(self, state):
        return state[3] == (1, 1)

    def successors(self, state):
        p, q, r, s = state
        for a in MOVES:
            for b in MOVES:
                for c in MOVES:
                    for d in MOVES:
                        pairs = (p, a), (q, b), (r, c), (s, d)
                        new = tuple((x + dx, y + dy) for (x, y), (dx, dy) in pairs)
                        if all(0 <= x < 3 and 0 <= y < 3 for x, y in new) and len(set(new)) == 4:
                            yield (a, b, c, d), new, 1


def test_nested_loops_fit_a_small_budget(monkeypatch):
    monkeypatch.setattr(context, "MOST_WRITTEN", 100_000)
    assert bfs(Robots(), backend="native").value == 2


def test_code_past_the_budget_steps_aside(monkeypatch):
    class Fresh(Robots):
        pass

    monkeypatch.setattr(context, "MOST_WRITTEN", 500)
    with pytest.raises(NotCompilable, match="too big"):
        bfs(Fresh(), backend="native")
