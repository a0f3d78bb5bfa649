"""The cheapest journey with at most so many flights."""

from dataclasses import dataclass

from searchcore import Problem


@dataclass
class Flights(Problem):
    fares: dict[str, dict[str, float]]
    origin: str
    destination: str
    max_legs: int
    taxes: dict[str, float]

    def initial(self):
        return (self.origin, 0)

    def is_goal(self, state):
        airport, _ = state
        return airport == self.destination

    def successors(self, state):
        airport, legs = state
        if legs >= self.max_legs:
            return []
        return [
            ((airport, to), (to, legs + 1), fare + self.taxes.get(to, 0.0))
            for to, fare in self.fares[airport].items()
        ]
