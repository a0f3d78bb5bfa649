"""Sort amphipods into their rooms. A state is the hallway and each room, top first, as strings."""

from searchcore import Problem

ENERGY = {"A": 1, "B": 10, "C": 100, "D": 1000}
DOORS = (2, 4, 6, 8)


def put(text, i, ch):
    return text[:i] + ch + text[i + 1 :]


class Burrow(Problem):
    def __init__(self, rooms):
        self.rooms = tuple(rooms)
        self.depth = len(rooms[0])

    def initial(self):
        return "." * 11, self.rooms

    def is_goal(self, state):
        return all(room == kind * self.depth for kind, room in zip("ABCD", state[1]))

    def successors(self, state):
        hall, rooms = state
        for i, pod in enumerate(hall):
            if pod == ".":
                continue
            r = "ABCD".index(pod)
            lo, hi = sorted((i, DOORS[r]))
            if all(c == pod for c in rooms[r]) and put(hall, i, ".")[lo : hi + 1].strip(".") == "":
                steps = hi - lo + self.depth - len(rooms[r])
                after = rooms[:r] + (pod + rooms[r],) + rooms[r + 1 :]
                yield (pod, "home"), (put(hall, i, "."), after), steps * ENERGY[pod]
        for r, room in enumerate(rooms):
            if room.count("ABCD"[r]) == len(room):
                continue
            pod = room[0]
            after = rooms[:r] + (room[1:],) + rooms[r + 1 :]
            for step in (-1, 1):
                i = DOORS[r]
                while 0 <= i < len(hall) and hall[i] == ".":
                    if i not in DOORS:
                        steps = abs(i - DOORS[r]) + self.depth - len(room) + 1
                        yield (pod, i), (put(hall, i, pod), after), steps * ENERGY[pod]
                    i += step
