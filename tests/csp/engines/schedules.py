"""Rosters and projects of any size, each with a check of its rules that shares nothing with the model."""

import random
from itertools import pairwise, product

from searchcore.csp import CSP, Cumulative, Linear

EARLY, LATE, NIGHT = SHIFTS = range(3)


class Roster(CSP):
    """`(person, day, shift)` is 1 if that shift is worked. With `hours`, shifts differ in length, and each
    person's total must lie in a narrow band, which the linear relaxation captures less well."""

    def __init__(self, seed, people=12, days=14, needed=(3, 3, 2), hours=(1, 1, 1)):
        super().__init__()
        chance, staff, period = random.Random(seed), range(people), range(days)
        self.people, self.days, self.needed, self.hours = people, days, needed, hours
        self.costs = {cell: chance.randint(0, 9) for cell in product(staff, period, SHIFTS)}
        mean = days * sum(n * h for n, h in zip(needed, hours, strict=True)) // people
        self.least, self.most, self.nights = mean - min(hours) // 4 - 1, mean + min(hours) // 4 + 1, days // 3
        for cell in self.costs:
            self.add_variable(cell, range(2))
        for day, shift in product(period, SHIFTS):
            self.add(Linear([(person, day, shift) for person in staff], "==", needed[shift]))
        for person in staff:
            load = {(person, day, shift): hours[shift] for day, shift in product(period, SHIFTS)}
            self.add(Linear(load, ">=", self.least))
            self.add(Linear(load, "<=", self.most))
            self.add(Linear([(person, day, NIGHT) for day in period], "<=", self.nights))
            for day in period:
                self.add(Linear([(person, day, shift) for shift in SHIFTS], "<=", 1))
            for day in period[1:]:
                self.add(Linear([(person, day - 1, NIGHT), (person, day, EARLY)], "<=", 1))
            for day in period[:-5]:
                self.add(Linear(list(product([person], range(day, day + 6), SHIFTS)), "<=", 5))
        self.set_objective(self.costs)

    def checked_cost(self, solution):
        worked = [cell for cell, value in solution.items() if value]
        weeks = [["-"] * self.days for _ in range(self.people)]
        for person, day, shift in worked:
            assert weeks[person][day] == "-"
            weeks[person][day] = "ELN"[shift]
        for column in zip(*weeks, strict=True):
            assert tuple(map(column.count, "ELN")) == self.needed
        for line in map("".join, weeks):
            assert "NE" not in line
            assert line.count("N") <= self.nights
            assert max(map(len, line.split("-"))) <= 5
            assert self.least <= sum(self.hours["ELN".index(s)] for s in line if s != "-") <= self.most
        return sum(map(self.costs.get, worked))


def project(seed, tasks=30):
    """Tasks with precedences that share two resources, to be finished soon."""
    chance, csp = random.Random(seed), CSP()
    durations = [chance.randint(1, 10) for _ in range(tasks)]
    for name in [*range(tasks), "end"]:
        csp.add_variable(name, range(sum(durations) + 1))
    for task in range(tasks):
        later = range(task + 1, tasks)
        for following in [*chance.sample(later, min(1, len(later))), "end"]:
            csp.add(Linear({following: 1, task: -1}, ">=", durations[task]))
    for _ in range(2):
        csp.add(Cumulative(range(tasks), durations, [chance.randint(0, 8) for _ in durations], 14))
    csp.set_objective(["end"])
    return csp


def random_jobs(seed, jobs, machines):
    chance = random.Random(seed)
    return [
        [(m, chance.randint(1, 99)) for m in chance.sample(range(machines), machines)] for _ in range(jobs)
    ]


def checked_makespan(jobs, starts):
    """The makespan of a job shop's schedule, which must break no rule."""
    spans = [
        [(machine, start, start + duration) for (machine, duration), start in zip(job, own, strict=True)]
        for job, own in zip(jobs, starts, strict=True)
    ]
    assert all(a[2] <= b[1] for job in spans for a, b in pairwise([(None, 0, 0), *job]))
    busy = sorted(span for job in spans for span in job if span[1] < span[2])
    assert all(a[0] != b[0] or a[2] <= b[1] for a, b in pairwise(busy))
    return max((end for job in spans for _, _, end in job), default=0)
