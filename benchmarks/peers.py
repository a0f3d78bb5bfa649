"""Choosing a peer's best set-up."""

import timeit


def fastest_prover(solvers, best):
    """The name of the quickest solver that proves the optimum, from one run of each."""
    times = {}
    for name, solve in solvers.items():
        started = timeit.default_timer()
        if solve() == best:
            times[name] = timeit.default_timer() - started
    return min(times, key=times.get)
