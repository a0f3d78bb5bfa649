"""What "auto" does once a class has a loaded kernel."""

from searchcore import Problem, bfs
from searchcore.runtime import dispatch


def line(size):
    class Line(Problem):
        def __init__(self, goal):
            self.onward, self.goal = {at: [at + 1] for at in range(size)}, goal

        def initial(self):
            return 0

        def is_goal(self, state):
            return state == self.goal

        def successors(self, state):
            for there in self.onward[state]:
                yield there, there, 1

    for _ in range(2):
        assert bfs(Line(3), backend="native").value == 3
    return Line


def test_it_goes_native_at_once(monkeypatch):
    monkeypatch.setattr(dispatch, "_QUICK_SECONDS", 60)
    result = bfs(line(10)(3))
    assert (result.backend, result.value) == ("native", 3)


def test_a_short_search_over_large_data_stays_in_python():
    result = bfs(line(200_000)(3))
    assert (result.backend, result.value, result.reason) == ("python", 3, None)
