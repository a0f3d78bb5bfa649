"""Small problems, and text that would do harm if a page, a spreadsheet or a terminal acted on it."""

import attrs

from searchcore import Problem

HOSTILE = "=1+1 </script><img src=x onerror=window.hacked=1><b>[red]a|b*$x$\x1b[2J"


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
