"""The travelling salesman problem with time windows: a plain class, its files, and didppy's model of it."""

import math

from searchcore import Problem


def members(bits):
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


class TimeWindows(Problem):
    """A state is the stops still to make, as bits; the place; and the time. Place 0 is the depot."""

    def __init__(self, travel, opens, closes):
        places = range(len(travel))
        self.travel, self.opens, self.closes = travel, opens, closes
        self.soonest = shortest_times(travel)
        self.least_in = [min(travel[i][j] for i in places if i != j) for j in places]
        self.least_out = [min(travel[i][j] for j in places if i != j) for i in places]

    def initial(self):
        return (1 << len(self.travel)) - 2, 0, self.opens[0]

    def is_goal(self, state):
        return state[0] == 0 and state[1] == 0

    def successors(self, state):
        left, here, time = state
        for stop in members(left or 1):
            arrival = max(time + self.travel[here][stop], self.opens[stop])
            rest, soonest = left & ~(1 << stop), self.soonest[stop]
            if arrival <= self.closes[stop] and all(
                arrival + soonest[j] <= self.closes[j] for j in members(rest)
            ):
                yield stop, (rest, stop, arrival), self.travel[here][stop]

    def heuristic(self, state):
        left, here, _ = state
        entering, leaving = self.least_in[0], self.least_out[here]
        for stop in members(left):
            entering += self.least_in[stop]
            leaving += self.least_out[stop]
        return max(entering, leaving) if left or here else 0

    def stage(self, state):
        return -state[0].bit_count()

    def dominance(self, state):
        left, here, time = state
        return (left, here), time


def shortest_times(travel):
    """Floyd and Warshall: rounded times need not keep the triangle inequality."""
    times = [list(row) for row in travel]
    for k, through in enumerate(times):
        for row in times:
            row[:] = [min(direct, row[k] + onward) for direct, onward in zip(row, through, strict=True)]
    return times


def read(path):
    """`(travel, opens, closes)` from a file: the size, the matrix, and a window for each place.

    The stops are numbered by their closing times, so that either model tests the most urgent deadline first.
    """
    words = [word for line in path.read_text().splitlines() for word in line.split("#")[0].split()]
    kind = float if any("." in word for word in words) else int
    size, numbers = int(words[0]), [kind(word) for word in words[1:]]
    opens, closes = (numbers[size * size + side :: 2][:size] for side in (0, 1))
    order = [0, *sorted(range(1, size), key=closes.__getitem__)]
    travel = [[numbers[i * size + j] for j in order] for i in order]
    return travel, [opens[i] for i in order], [closes[i] for i in order]


def didppy_model(tour):
    """With all that the class knows: time as a resource, a deadline for every stop left, and both bounds."""
    import didppy

    size, is_float = len(tour.travel), isinstance(tour.opens[0], float)
    model = didppy.Model(float_cost=is_float)
    table = model.add_float_table if is_float else model.add_int_table
    resource = model.add_float_resource_var if is_float else model.add_int_resource_var
    to_come = (didppy.FloatExpr if is_float else didppy.IntExpr).state_cost()
    place = model.add_object_type(number=size)
    left = model.add_set_var(object_type=place, target=list(range(1, size)))
    here = model.add_element_var(object_type=place, target=0)
    time = resource(target=tour.opens[0], less_is_better=True)
    travel, soonest = table(tour.travel), table(tour.soonest)
    for stop in range(1, size):
        arrival = time + travel[here, stop]
        visit = didppy.Transition(
            name=str(stop),
            cost=travel[here, stop] + to_come,
            preconditions=[left.contains(stop), arrival <= tour.closes[stop]],
            effects=[(left, left.remove(stop)), (here, stop), (time, didppy.max(arrival, tour.opens[stop]))],
        )
        model.add_transition(visit)
        model.add_state_constr(~left.contains(stop) | (time + soonest[here, stop] <= tour.closes[stop]))
    model.add_base_case([left.is_empty(), time + travel[here, 0] <= tour.closes[0]], cost=travel[here, 0])
    least_in, least_out = table(tour.least_in), table(tour.least_out)
    model.add_dual_bound(least_in[left] + tour.least_in[0])
    model.add_dual_bound(least_out[left] + least_out[here])
    return model


def reaches(value, best_known):
    """The published values are rounded to two decimals."""
    return value is not None and (value <= best_known or math.isclose(value, best_known, abs_tol=0.0051))
