"""Make a molecule from one electron, by undoing replacements."""

import re

from searchcore import Problem


class Molecules(Problem):
    def __init__(self, text):
        rules, self.medicine = text.strip().split("\n\n")
        self.rules = re.findall(r"(\w+) => (\w+)", rules)

    def initial(self):
        return self.medicine

    def is_goal(self, molecule):
        return molecule == "e"

    def successors(self, molecule):
        for src, dst in self.rules:
            i = -1
            while True:
                try:
                    i = molecule.index(dst, i + 1)
                except ValueError:
                    break
                yield "%s => %s" % (src, dst), molecule[:i] + molecule[i:].replace(dst, src, 1), 1
