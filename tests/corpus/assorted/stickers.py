"""The fewest stickers whose letters spell a message."""

from collections import Counter

from searchcore import Problem


class Stickers(Problem):
    def __init__(self, stickers, message):
        self.stickers = {word: Counter(word) for word in stickers}
        self.message = message

    def initial(self):
        return "".join(sorted(self.message.replace(" ", "")))

    def is_goal(self, missing):
        return not missing

    def successors(self, missing):
        need = Counter(missing)
        for word, letters in self.stickers.items():
            if missing[0] in letters:
                yield word, "".join(sorted((need - letters).elements())), 1
