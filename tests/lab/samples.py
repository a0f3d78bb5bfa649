"""Small problems, and text that would do harm if a page, a spreadsheet or a terminal acted on it."""

import json
import re

import attrs

from searchcore import Game, LocalProblem, Problem

HOSTILE = "=1+1 </script><img src=x onerror=window.hacked=1><b>[red]a|b*$x$\x1b[2J"
SHOWN = HOSTILE.replace("\x1b", "\\x1b")


@attrs.frozen
class Stairs(Problem):
    """Climb by one step for 2 or by three for 5."""

    top: int

    def initial(self):
        return 0

    def is_goal(self, state):
        return state == self.top

    def successors(self, state):
        if state + 1 <= self.top:
            yield 1, state + 1, 2
        if state + 3 <= self.top:
            yield 3, state + 3, 5

    def heuristic(self, state):
        return self.top - state

    def exact(self, state):
        return (self.top - state) // 3 * 5 + (self.top - state) % 3 * 2


def benchmark_json(times, processor="Some CPU"):
    """What pytest-benchmark writes, cut down to a few fields. `times` maps (group, solver) to seconds."""
    return {
        "machine_info": {"node": "secret-host", "cpu": {"brand_raw": processor, "count": 4}},
        "datetime": "2025-01-02T03:04:05.678+00:00",
        "benchmarks": [
            {
                "group": group,
                "name": f"test[{solver}]",
                "fullname": f"test_{group}.py::test[{solver}]",
                "extra_info": {"solver": solver, "nodes": 1234},
                "stats": {"min": seconds, "median": 2 * seconds, "rounds": 5},
            }
            for (group, solver), seconds in times.items()
        ],
    }


@attrs.frozen
class Textbook(Game):
    """Two plies, whose leaves are those of the alpha-beta example in Russell and Norvig's textbook."""

    leaves: tuple = ((3, 12, 8), (2, 4, 6), (14, 5, 2))

    def initial(self):
        return ()

    def player(self, state):
        return len(state) % 2

    def successors(self, state):
        for move in range(3):
            yield "abc"[move], (*state, move)

    def outcome(self, state):
        return self.leaves[state[0]][state[1]] if len(state) == 2 else None


@attrs.frozen
class Shuffled(LocalProblem):
    """Sort a list by swaps. The cost is how far its items are from home."""

    size: int = 8

    def initial(self, rng):
        return rng.sample(range(self.size), self.size)

    def cost(self, items):
        return sum(abs(item - place) for place, item in enumerate(items))

    def propose(self, items, rng):
        return rng.randrange(self.size), rng.randrange(self.size)

    def apply(self, items, move):
        i, j = move
        items[i], items[j] = items[j], items[i]


def trace_data(recorded):
    """What a trace's page holds."""
    page = recorded if isinstance(recorded, str) else recorded.to_html()
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])
