"""Plain classes for the local engines, as a user would write them."""

from searchcore import LocalProblem


class TwoOpt(LocalProblem):
    """A tour, changed by reversing a random stretch."""

    def __init__(self, gaps):
        self.gaps = gaps

    def initial(self, rng):
        return rng.sample(range(len(self.gaps)), len(self.gaps))

    def cost(self, tour):
        return sum(self.gaps[tour[i - 1]][tour[i]] for i in range(len(tour)))

    def propose(self, tour, rng):
        i, j = rng.randrange(1, len(tour)), rng.randrange(1, len(tour))
        return min(i, j), max(i, j)

    def delta(self, tour, move):
        i, j = move
        a, b, c, d = tour[i - 1], tour[i], tour[j], tour[(j + 1) % len(tour)]
        return self.gaps[a][c] + self.gaps[b][d] - self.gaps[a][b] - self.gaps[c][d]

    def apply(self, tour, move):
        i, j = move
        tour[i : j + 1] = tour[i : j + 1][::-1]


class Assignment(LocalProblem):
    """Quadratic assignment: a site for each facility. A move swaps the sites of two."""

    def __init__(self, flows, gaps):
        self.flows, self.gaps, self.n = flows, gaps, len(flows)
        back_flows, back_gaps = transposed(flows), transposed(gaps)
        if flows == back_flows:  # then one pass covers the flows both ways
            self.passes = [(flows, summed(gaps, back_gaps))]
        elif gaps == back_gaps:
            self.passes = [(summed(flows, back_flows), gaps)]
        else:
            self.passes = [(flows, gaps), (back_flows, back_gaps)]

    def initial(self, rng):
        return rng.sample(range(self.n), self.n)

    def cost(self, sites):
        pairs = ((i, j) for i in range(self.n) for j in range(self.n))
        return sum(self.flows[i][j] * self.gaps[sites[i]][sites[j]] for i, j in pairs)

    def propose(self, sites, rng):
        i, j = rng.randrange(self.n), rng.randrange(self.n)
        return (i, j) if i != j else None

    def moves(self, sites):
        for i in range(self.n):
            for j in range(i):
                yield i, j

    def delta(self, sites, move):
        (i, j), f, g = move, self.flows, self.gaps
        a, b = sites[i], sites[j]
        change = (f[i][i] - f[j][j]) * (g[b][b] - g[a][a]) + (f[i][j] - f[j][i]) * (g[b][a] - g[a][b])
        for f, g in self.passes:
            fi, fj, ga, gb = f[i], f[j], g[a], g[b]
            for k, c in enumerate(sites):
                change += (fi[k] - fj[k]) * (gb[c] - ga[c])
            change -= (fi[i] - fj[i]) * (gb[a] - ga[a]) + (fi[j] - fj[j]) * (gb[b] - ga[b])
        return change

    def apply(self, sites, move):
        i, j = move
        sites[i], sites[j] = sites[j], sites[i]


def transposed(matrix):
    return [list(column) for column in zip(*matrix, strict=True)]


def summed(first, second):
    return [[x + y for x, y in zip(a, b, strict=True)] for a, b in zip(first, second, strict=True)]
