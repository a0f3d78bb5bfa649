"""Plan a degree in the fewest semesters."""

from dataclasses import dataclass, field
from itertools import combinations
from math import ceil

from searchcore import Problem


@dataclass
class Degree(Problem):
    courses: list[str]
    prerequisites: dict[str, list[str]] = field(default_factory=dict)
    per_semester: int = 3

    def initial(self):
        return frozenset()

    def is_goal(self, passed):
        return passed.issuperset(self.courses)

    def successors(self, passed):
        ready = [c for c in self.courses if c not in passed and passed >= set(self.prerequisites.get(c, []))]
        for load in combinations(ready, min(self.per_semester, len(ready))):
            yield ", ".join(load), passed.union(load), 1

    def chain(self, course, passed):
        """How many semesters it takes to pass a course, with no limit on the load."""
        if course in passed:
            return 0
        return 1 + max((self.chain(c, passed) for c in self.prerequisites.get(course, [])), default=0)

    def heuristic(self, passed):
        left = len(self.courses) - len(passed)
        return max(ceil(left / self.per_semester), *(self.chain(c, passed) for c in self.courses))
