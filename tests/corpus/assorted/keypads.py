"""Type a door code through a chain of robots, each of which works the next one's keypad."""

from searchcore import Problem

NUMERIC = ["789", "456", "123", " 0A"]
ARROWS = [" ^A", "<v>"]
DIRS = dict(zip("^v<>", [(-1, 0), (1, 0), (0, -1), (0, 1)]))


class Panic(Exception):
    pass


def slide(pad, key, arrow):
    r, c = next((r, row.find(key)) for r, row in enumerate(pad) if key in row)
    dr, dc = DIRS[arrow]
    r, c = r + dr, c + dc
    if not (0 <= r < len(pad) and 0 <= c < 3) or pad[r][c] == " ":
        raise Panic
    return pad[r][c]


def press(arms, button):
    """The arms after a press, and what came out at the door."""
    if not arms:
        return "", button
    first, *others = arms
    if button == "A":
        rest, typed = press("".join(others), first)
        return first + rest, typed
    return slide(ARROWS if others else NUMERIC, first, button) + arms[1:], ""


class Keypads(Problem):
    def __init__(self, code, robots=3):
        self.code = code
        self.robots = robots

    def initial(self):
        return "A" * self.robots, ""

    def is_goal(self, state):
        return state[-1] == self.code

    def successors(self, state):
        arms, typed = state
        for button in "<>^vA":
            try:
                moved, out = press(arms, button)
            except Panic:
                continue
            if self.code.startswith(typed + out):
                yield button, (moved, typed + out), 1
