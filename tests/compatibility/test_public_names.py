"""Every public name, argument and flag of release e0ecf97 is still there, and means the same call."""

import json
from pathlib import Path

import pytest

from tests.compatibility import surface

RELEASE = Path(__file__).with_name("e0ecf97")


def breaks(old, new):
    """The parameters that keep some call of the old signature from meaning the same under the new."""
    now = {name: (place, kind, default) for place, (name, kind, default) in enumerate(new)}
    faults = []
    for place, (name, kind, default) in enumerate(old):
        if kind.startswith("VAR_"):
            faults += [name] * all(kind != other for _, other, _ in new)
            continue
        new_place, new_kind, new_default = now.get(name, (None, None, None))
        same_call = new_kind in (kind, "POSITIONAL_OR_KEYWORD") and (
            kind == "KEYWORD_ONLY" or new_place == place
        )
        faults += [name] * (not same_call or default not in (None, new_default))
    known = {name for name, _, _ in old}
    needed = [name for name, kind, default in new if default is None and not kind.startswith("VAR_")]
    return faults + [name for name in needed if name not in known]


def test_names_and_signatures():
    old, new = json.loads((RELEASE / "names.json").read_text()), surface.names()
    assert sorted(old.keys() - new.keys()) == []
    assert {name: faults for name in old if (faults := breaks(old[name], new[name]))} == {}


def test_flags():
    old, new = json.loads((RELEASE / "flags.json").read_text()), surface.flags()
    assert sorted(old.keys() - new.keys()) == []
    for flag, (count, choices) in old.items():
        assert count == new[flag][0], flag
        assert not new[flag][1] or (choices and set(choices) <= set(new[flag][1])), flag


@pytest.mark.parametrize(
    ("changed", "faults"),
    [
        (lambda a, b=1, more=0, *, c=2, d=3: 0, []),
        (lambda a, b=1: 0, ["c"]),
        (lambda a, b=5, *, c=2: 0, ["b"]),
        (lambda a, more=0, b=1, *, c=2: 0, ["b"]),
        (lambda a, *, b=1, c=2: 0, ["b"]),
        (lambda a, /, b=1, *, c=2: 0, ["a"]),
        (lambda a, b=1, *, c=2, d: 0, ["d"]),
    ],
)
def test_a_changed_signature_is_caught(changed, faults):
    assert breaks(surface.parameters(lambda a, b=1, *, c=2: 0), surface.parameters(changed)) == faults
