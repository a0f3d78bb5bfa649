"""SEND + MORE = MONEY and its kin, a letter at a time from the units column."""

from searchcore import Problem


class Cryptarithm(Problem):
    def __init__(self, terms, total):
        self.terms = terms
        self.total = total
        words = [*terms, total]
        self.leading = {word[0] for word in words}
        columns = (word[-i] for i in range(1, len(total) + 1) for word in words if i <= len(word))
        self.letters = "".join(dict.fromkeys(columns))

    def initial(self):
        return ()

    def value(self, word, digits):
        number = 0
        for letter in word:
            number = 10 * number + digits[self.letters.index(letter)]
        return number

    def is_goal(self, digits):
        if len(digits) < len(self.letters):
            return False
        return sum(self.value(word, digits) for word in self.terms) == self.value(self.total, digits)

    def propagate(self, digits):
        known = self.letters[: len(digits)]
        for n in range(1, len(self.total) + 1):
            ends = [word[-n:] for word in self.terms]
            if any(letter not in known for word in ends + [self.total[-n:]] for letter in word):
                break
            if sum(self.value(w, digits) for w in ends) % 10**n != self.value(self.total[-n:], digits):
                return None
        return digits

    def successors(self, digits):
        if len(digits) < len(self.letters):
            letter = self.letters[len(digits)]
            for d in range(1 if letter in self.leading else 0, 10):
                if d not in digits:
                    yield (letter, d), (*digits, d), 1

    def solution(self, digits):
        return dict(zip(self.letters, digits))
