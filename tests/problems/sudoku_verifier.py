"""A check of a Sudoku solution, and a plain solution counter, that share no code with the solver."""

SHAPES = {4: (2, 2), 6: (2, 3), 9: (3, 3), 16: (4, 4), 25: (5, 5)}
HARD = "800000000003600000070090200050007000000045700000100030001000068008500010090000400"
ANSWER = "812753649943682175675491283154237896369845721287169534521974368438526917796318452"


def rows(text):
    return [[int(c) for c in text.replace(".", "0")[at : at + 9]] for at in range(0, 81, 9)]


def facts(row, col, digit, size):
    high, wide = SHAPES[size]
    return {("row", row, digit), ("col", col, digit), ("box", row // high, col // wide, digit)}


def solves(puzzle, answer):
    size, seen = len(puzzle), set()
    for row in range(size):
        for col in range(size):
            digit = answer[row][col]
            if type(digit) is not int or not 1 <= digit <= size or puzzle[row][col] not in (0, digit):
                return False
            seen |= facts(row, col, digit, size)
    return len(seen) == 3 * size * size


def brute_count(puzzle):
    size = len(puzzle)

    def count(at, seen):
        if at == size * size:
            return 1
        row, col = divmod(at, size)
        options = (facts(row, col, d, size) for d in range(1, size + 1) if puzzle[row][col] in (0, d))
        return sum(count(at + 1, seen | new) for new in options if seen.isdisjoint(new))

    return count(0, frozenset())
