"""Users' own classes, native against the Python back end.

Each figure is one whole warm call of the engine on the large instance: converting the problem's data and
replaying the path are in it; compiling and building the instance are not.
"""

from functools import partial
from statistics import geometric_mean

import pytest

from tests.corpus import CORPUS, STEPS_ASIDE


@pytest.mark.parametrize(("group", "target"), [("tuples", 25), ("everyday", 20)])
def test_native_against_python(race, record, group, target):
    entries = [entry for entry in CORPUS if entry.group == group]
    ratios = []
    for entry in entries:
        if entry.name in STEPS_ASIDE:
            continue
        run = partial(entry.run, entry.problem("large"))
        answers = race(
            f"{group}: {entry.name}",
            ours=partial(run, "native"),
            peers={"python back end": partial(run, "python")},
            rounds=2,
            nodes=run("native").stats.expanded,
        )
        native, python = answers["searchcore"], answers["python back end"]
        assert (native.status, native.value) == (python.status, python.value)
        ratios.extend(race.ratios.values())
    if ratios:
        mean = geometric_mean(ratios)
        record(
            f"{group}: {len(ratios)} of {len(entries)} compile; geometric mean {mean:.3g}x "
            f"(target {target}x: {'met' if mean >= target else 'MISSED'})"
        )
