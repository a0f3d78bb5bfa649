"""Expands the grammar's templates into trees, and keeps the variables, data and definitions that they use."""

import re

from tests.compiler.generator import grammar
from tests.compiler.generator.tree import Node, Series, words

BOUND = {"i": "int", "j": "int", "x": "float", "k": "int", "m": "int", "c": "str", "q": "pair"}
"""The type of each name that a template may bind. A function's parameters are the first three."""

_PLAIN_TYPES = ["int", "int", "float", "bool", "pair", "list"]
_CHOICE = re.compile(r"`([^`]*)`")
_HOLE = re.compile(r"(\$\$?)([A-Za-z_]+)(\d?)(?:<([a-z,]+)>)?")
_PLACES = {
    "a": ("a = ", "", "a"),
    "b": ("b = ", "", "b"),
    "field#": ("p.field# = ", "", "p.field#"),
    "member#": ("p.member# = ", "", "p.member#"),
    "SHARED#": ("Holder.SHARED# = ", "", "p.SHARED#"),
    "GLOBAL#": ("GLOBAL# = ", "", "GLOBAL#"),
    "TABLE#": ("TABLE# = ", "", "TABLE#"),
    "cell#": ("cell# = enclose(", ")", "cell#()"),
}
"""Where data can be: its name, the text before and after its value, and the expression that reads it."""


class Writer:
    """Writes the parts of one module from the rules of a few features.

    A `scope` maps the names that an expression may read to their types. It is None outside the function.
    """

    def __init__(self, random, features, data_share=0.3):
        self.random, self._data_share = random, data_share
        self._focus = [grammar.FEATURES[name] for name in features]
        needed = [grammar.FEATURES[name] for feature in self._focus for name in feature.needs]
        active = [*self._focus, *self._focus, *needed, grammar.FEATURES["core"]]
        self._rules = [rule for feature in active for rule in feature.rules]
        self.types = [type_ for feature in self._focus for type_ in feature.types] or _PLAIN_TYPES
        self.parameters = {name: BOUND[name] for name in "ijx"}
        self.variables, self.declarations, self.definitions = {}, [], []
        self.inputs = {}
        """The type of each piece of outside data, by the expression that reads it."""
        self._defined, self._count = set(), 0

    def focus(self, depth):
        """A statement or an expression from a rule of the chosen features."""
        rules = self.random.choice(self._focus).rules
        [rule] = self.random.choices(rules, [rule.weight for rule in rules])
        type_ = self.random.choice(self.types) if rule.type == "T" else rule.type
        return self._apply(rule, type_, self.parameters, depth)

    def derive(self, type_, scope, depth):
        """A statement, or an expression of a type."""
        wanted = (type_,) if type_ == "stmt" or type_ in grammar.TRANSIENT else (type_, "T")
        rules = [rule for rule in self._rules if rule.type in wanted]
        if type_ == "stmt" and depth <= 0:
            rules = [rule for rule in rules if "$block" not in rule.template]
        elif type_ != "stmt" and (depth <= 0 or not rules or self.random.random() < 0.45):
            return self._leaf(type_, scope)
        return self._apply(self.random.choice(rules), type_, scope, depth - 1)

    def expand(self, type_, template, scope, depth=0, generic="int"):
        """A template with its choices made and its holes filled."""
        template = _CHOICE.sub(lambda choice: self.random.choice(choice[1].split(";")), template)
        template = template.replace("#", self._fresh())
        generics = {"T": generic, "U": self.relative(generic)}
        for name in sorted(words(_HOLE.sub("", template)) & grammar.DEFINITIONS.keys()):
            self.define(name)
        parts, chosen, end = [], {}, 0
        for hole in _HOLE.finditer(template):
            sign, wanted, number, names = hole.groups()
            wanted = generics.get(wanted, wanted)
            inner = scope | {name: BOUND[name] for name in names.split(",")} if names else scope
            if sign == "$$" and (wanted, number) not in chosen:
                chosen[wanted, number] = self._variable(wanted, chosen.values())
            filling = chosen[wanted, number] if sign == "$$" else self._fill(wanted, inner, depth)
            parts += [template[end : hole.start()], filling]
            end = hole.end()
        return Node(type_, (*parts, template[end:]))

    def relative(self, type_):
        """A type that is easily mistaken for this one; now and then, any other."""
        alike = type_ in grammar.KIN and self.random.random() < 0.85
        return self.random.choice(grammar.KIN[type_] if alike else self.types)

    def literal(self, type_):
        """An expression for outside the function."""
        templates = grammar.LITERALS.get(type_, []) + grammar.DATA.get(type_, [])
        return self.expand(type_, self.random.choice(templates), None)

    def shown(self, node):
        """An expression as a value that a kernel can hand to Python as it is."""
        before, _, after = grammar.SHOWN.get(node.type, ["@"])[0].partition("@")
        return Node("lines", (before, node, after))

    def define(self, name):
        if name not in self._defined:
            self._defined.add(name)
            node = self.expand("lines", self.random.choice(grammar.DEFINITIONS[name]), None)
            self.definitions.append(node._replace(name=name))

    def _apply(self, rule, type_, scope, depth):
        generic = type_ if rule.type == "T" else self.random.choice(rule.generics or self.types)
        return self.expand(type_, rule.template, scope, depth, generic)

    def _fill(self, wanted, scope, depth):
        if wanted == "block":
            count = self.random.choice((1, 1, 2))
            return Series(tuple(self.derive("stmt", scope, depth - 1) for _ in range(count)))
        if wanted in grammar.MEMBERS:
            members = self.random.sample(grammar.MEMBERS[wanted], self.random.choice((0, 1, 2, 3)))
            return Series(tuple(self.expand("lines", member, None) for member in members))
        return self.literal(wanted) if scope is None else self.derive(wanted, scope, depth)

    def _leaf(self, type_, scope):
        names = [name for name, held in (scope | self.variables).items() if held == type_]
        if names and self.random.random() < 0.7:
            return Node(type_, (self.random.choice(names + names[-1:]),))
        share = self._data_share / 3 if type_ in BOUND.values() else self._data_share
        outside = type_ not in grammar.LITERALS or self.random.random() < share
        if outside and type_ not in grammar.TRANSIENT:
            return Node(type_, (self._input(type_),))
        return self.expand(type_, self.random.choice(grammar.LITERALS[type_]), scope)

    def _variable(self, type_, taken):
        names = [name for name, held in self.variables.items() if held == type_ and name not in taken]
        if names and self.random.random() < 0.9:
            return self.random.choice(names)
        if type_ in grammar.MUTABLE and self.random.random() < 0.95:  # outside data is read-only
            value = self.expand(type_, self.random.choice(grammar.LITERALS[type_]), self.parameters)
        else:
            value = self._leaf(type_, self.parameters)
        name = f"{type_}{self._fresh()}"
        self.variables[name] = type_
        self.declarations.append(Node("lines", (f"{name} = ", value), name))
        return name

    def _input(self, type_):
        known = [reader for reader, held in self.inputs.items() if held == type_]
        if known and self.random.random() < 0.4:
            return self.random.choice(known)
        value, number = self.literal(type_), self._fresh()
        place = self.random.choice([name for name in _PLACES if name not in self.inputs])
        name, before, after, reader = (part.replace("#", number) for part in (place, *_PLACES[place]))
        self.define("enclose")
        self.definitions.append(Node("lines", (before, value, after), name))
        self.inputs[reader] = type_
        return reader

    def _fresh(self):
        self._count += 1
        return str(self._count)
