"""The grammar, read from `features/*.grammar`. The package's docstring describes the notation."""

import functools
import math
import re
import textwrap
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import attrs

_ENTRY = re.compile(r"^\[(\w+)\]$|^(\w+)(?: (\w+))?:(.*(?:\n+ +.*)*)|^[^#\n].*", re.MULTILINE)


class Rule(NamedTuple):
    """A production. `generics` are the types that `$T` may stand for; if none, any in the program."""

    type: str
    template: str
    generics: list[str]

    @property
    def weight(self):
        """A rule with many alternatives is drawn more often."""
        return math.sqrt(1 + self.template.count(";"))


@attrs.define
class Feature:
    """Productions that are switched on together."""

    rules: list[Rule] = attrs.Factory(list)
    types: list[str] = attrs.Factory(list)
    needs: list[str] = attrs.Factory(list)
    emphasis: float = 1

    @functools.cached_property
    def weight(self):
        return self.emphasis * (10 + sum(rule.weight for rule in self.rules))


FEATURES: dict[str, Feature] = {}
LITERALS, DATA, SHOWN, KIN, DEFINITIONS, CHANGES, MEMBERS = (defaultdict(list) for _ in range(7))
HASHABLE, MUTABLE, TRANSIENT = [], [], []

_TABLES = {
    "literal": LITERALS,
    "data": DATA,
    "show": SHOWN,
    "define": DEFINITIONS,
    "change": CHANGES,
    "member": MEMBERS,
}
_TRAITS = {"hashable": HASHABLE, "mutable": MUTABLE, "transient": TRANSIENT}


def _read(path):
    feature = None
    for entry in _ENTRY.finditer(path.read_text(encoding="utf-8")):
        heading, word, name, text = entry.groups()
        text = textwrap.dedent(text or "").strip()
        if heading:
            feature = FEATURES[heading] = Feature()
        elif word in _TABLES and name:
            _TABLES[word][name].append(text)
        elif word == "kin" and name:
            KIN[name] += text.split()
        elif word in _TRAITS:
            _TRAITS[word] += text.split()
        elif word in ("types", "needs"):
            getattr(feature, word).extend(text.split())
        elif word == "emphasis":
            feature.emphasis = float(text)
        elif word and not name:
            feature.rules.append(Rule(word, text, feature.types))
        else:
            raise ValueError(f"{path.name}: cannot read {entry[0]!r}")


for _path in sorted(Path(__file__).with_name("features").glob("*.grammar")):
    _read(_path)
