"""Hypothesis strategies for the three kinds of program. Each program is a module that stands alone."""

import warnings
from typing import NamedTuple

import hypothesis
from hypothesis import strategies as st

from tests.compiler.generator import grammar, tree
from tests.compiler.generator.tree import Node, Series
from tests.compiler.generator.writer import Writer

_IMPORTS = {
    **{name: f"import {name}" for name in ("array", "attrs", "bisect", "collections", "copy", "dataclasses")},
    **{name: f"import {name}" for name in ("datetime", "decimal", "enum", "fractions", "functools")},
    **{name: f"import {name}" for name in ("heapq", "itertools", "math", "operator", "types", "typing")},
    "nx": "import networkx as nx",
    "np": "import numpy as np",
    "States": "from tests.compiler.generator.native import States",
    "Problem": "from searchcore import Problem",
}
_HOLDER = "class Holder:\n    pass\np, a, b = Holder(), None, None"
_EDGES = (2**31, -(2**31) - 1, 2**53 + 1, 2**62, 2**63 - 1, -(2**63), 255, 64, 1000)
_FLOATS = (0.0, -0.0, 1.0, 2.0, 0.5, -1.5, 2.5, 0.1, 2.675, 3.0, -7.25, 1e-9, 1e16)
_ROUTES = ("memory", "memory", "disk", "reload")
_KEEPSAKES = (
    *[("0", "0")] * 3,
    ("None", "held"),
    ("()", "kept + (held,)"),
    ("frozenset()", "kept | {held}"),
    ("0", "kept * -100_000 + i"),
)
"""The last field of a walk's first state, and of each later one."""
_WAYS_TO_STEP = (("", "yield ", ""), ("", "yield ", ""), ("steps = []", "steps.append", "return steps"))
_ATTEMPTS = 10
_GENERATING = hypothesis.settings(
    database=None,
    deadline=None,
    derandomize=False,
    phases=[hypothesis.Phase.generate],
    suppress_health_check=list(hypothesis.HealthCheck),
)


class Program(NamedTuple):
    kind: str
    features: tuple[str, ...]
    tree: Node

    @property
    def source(self):
        return tree.source(self.tree)


def sample(strategy, count, seed):
    """This many different programs from a strategy. The same seed gives the same ones."""
    found = {}

    def keep(program):
        if _is_python(source := program.source):
            found[source] = program

    for attempt in range(_ATTEMPTS):
        if len(found) < count:
            settings = hypothesis.settings(_GENERATING, max_examples=count - len(found) + 2)
            hypothesis.seed(f"{seed} {attempt}")(settings(hypothesis.given(strategy)(keep)))()
    return list(found.values())[-count:]  # the first is Hypothesis's simplest, whatever the seed


@st.composite
def functions(draw, features):
    """A function `f(i, j, x, p, a, b)`, its data, and `ROWS` of values for its first three parameters."""
    chosen, random = draw(_ingredients(features))
    writer = Writer(random, chosen)
    return Program("function", chosen, _module(writer, _function(writer)))


@st.composite
def histories(draw, features):
    """A function, and a generator `changes` that alters what it reads, and yields how to run it again."""
    chosen, random = draw(_ingredients(features))
    if "settings" in features and random.random() < 0.4:
        chosen = tuple(dict.fromkeys(("settings", *chosen[1:])))
    writer = Writer(random, chosen, data_share=0.6)
    function = _function(writer)
    routes = random.choices(_ROUTES, k=random.randint(2, 4))
    steps = [Node("lines", (_change(writer, function), f"\nyield {route!r}")) for route in routes]
    changes = Node("lines", ("def changes():\n    ", Series(tuple(steps), empty="yield from ()")))
    return Program("history", chosen, _module(writer, function, changes))


@st.composite
def walks(draw, features):
    """A problem `Walk`. A state holds its depth, a generated value, and something made of the last one."""
    fitting = [name for name in features if set(grammar.FEATURES[name].types) & set(grammar.HASHABLE)]
    chosen, random = draw(_ingredients(fitting or features))
    writer = Writer(random, chosen)
    type_ = random.choice([type_ for type_ in writer.types if type_ in grammar.HASHABLE] or grammar.HASHABLE)
    types = [type_, type_, writer.relative(type_) if random.random() < 0.4 else type_]
    scope = writer.parameters | {"held": type_}
    values = [writer.derive(held, scope, 1) for held in types if held in grammar.HASHABLE]
    first, kept = random.choice(_KEEPSAKES)
    before, step, after = random.choice(_WAYS_TO_STEP)
    steps = Series(
        tuple(Node("lines", (f"{step}((0, (i + 1, ", value, f", {kept}), 1))")) for value in values)
    )
    walk = (
        "class Walk(Problem):\n    def initial(self):\n        return 0, ",
        writer.literal(type_),
        f", {first}\n    def is_goal(self, state):\n        return False"
        "\n    def successors(self, state):"
        "\n        i, held, kept = state\n        j, x = 1 - i, i / 2\n        ",
        Series(tuple(writer.declarations), empty=""),
        f"\n        {before}\n        if i < 3:\n            ",
        steps,
        f"\n        {after}",
    )
    return Program("walk", chosen, _module(writer, Node("lines", walk)))


KINDS = {"function": functions, "walk": walks, "history": histories}


@st.composite
def _ingredients(draw, features):
    """One or two features, the larger ones more often, and the source of every other choice."""
    random = draw(st.randoms(use_true_random=True))
    weights = [grammar.FEATURES[name].weight for name in features]
    chosen = random.choices(features, weights, k=random.choice((1, 1, 2)))
    return tuple(dict.fromkeys(chosen)), random


def _function(writer):
    random, body, results = writer.random, [], []
    for _ in range(random.choice((1, 2, 2))):
        node = writer.focus(random.choice((0, 1, 1, 1, 2)))
        if node.type == "stmt":
            body.append(node)
        else:
            results.append(writer.shown(node))
    results += [writer.shown(Node(type_, (name,))) for name, type_ in writer.variables.items()]
    rows = [(i, random.randint(-4, 9), random.choice(_FLOATS)) for i in range(5)]
    rows.append((random.randrange(8), random.choice(_EDGES), random.choice(_FLOATS)))
    parts = (
        "def f(i, j, x, p, a, b):\n    ",
        Series(tuple(writer.declarations), empty=""),
        "\n    ",
        Series(tuple(body), empty=""),
        "\n    return (",
        Series(tuple(Node("lines", (result, ",")) for result in results), " ", ""),
        f")\nROWS = {rows}",
    )
    return Node("lines", parts)


def _change(writer, function):
    """A statement that gives some data another value or type, changes it in place, or edits a definition."""
    random = writer.random
    edits = [edit for node in writer.definitions for edit in grammar.CHANGES.get(node.name, ())]
    if edits and (not writer.inputs or random.random() < 0.6):
        drawn = [
            writer.expand("lines", edit, None) for edit in random.choices(edits, k=random.choice((1, 5)))
        ]
        read = tree.words(tree.text(function))
        return max(drawn, key=lambda edit: len(read & tree.words(tree.text(edit))))  # the likeliest to matter
    if not writer.inputs:
        return "pass"
    reader, type_ = random.choice(list(writer.inputs.items()))
    if type_ in grammar.CHANGES and random.random() < 0.4:
        return writer.expand("lines", random.choice(grammar.CHANGES[type_]).replace("@", reader), None)
    if reader.endswith("()"):
        target = f"{reader[:-2]}.__closure__[0].cell_contents"
    elif reader.startswith("p.SHARED"):
        target = random.choice((reader, reader.replace("p.", "Holder.")))
    else:
        target = reader if "." in reader else f"globals()[{reader!r}]"
    # A set in place of a sequence would let its order show.
    ordered = [kin for kin in grammar.KIN.get(type_, ()) if "set" in type_ or "set" not in kin]
    new = random.choice(ordered) if ordered and random.random() < 0.6 else type_
    return Node("lines", (f"{target} = ", writer.literal(new)))


def _module(writer, *code):
    imports = Series(tuple(Node("lines", (line,), name) for name, line in _IMPORTS.items()), empty="")
    parts = [imports, _HOLDER, Series(tuple(writer.definitions), empty=""), *code]
    return Node("lines", tuple(piece for part in parts for piece in (part, "\n")))


def _is_python(source):
    """The grammar does not know every rule of syntax, such as where a walrus may stand."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "<generated>", "exec")
    except SyntaxError:
        return False
    return True
