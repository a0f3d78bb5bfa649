"""Derive a string in the MIU system, keeping below a length."""

from searchcore import Problem


class MIU(Problem):
    def __init__(self, theorem, longest=20):
        self.theorem = theorem
        self.longest = longest

    def initial(self):
        return "MI"

    def is_goal(self, s):
        return s == self.theorem

    def rewrites(self, s):
        if s.endswith("I"):
            yield 1, s + "U"
        yield 2, s + s[1:]
        for i in range(len(s)):
            if s[i : i + 3] == "III":
                yield 3, s[:i] + "U" + s[i + 3 :]
            if s[i : i + 2] == "UU":
                yield 4, s[:i] + s[i + 2 :]

    def successors(self, s):
        return [(rule, t, 1) for rule, t in self.rewrites(s) if len(t) <= self.longest]
