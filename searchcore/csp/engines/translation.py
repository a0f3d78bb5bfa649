"""A model in CP-SAT's terms. Its variables are integers, so any other value is given a number, its *code*."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from numbers import Number
from typing import Any

from ortools.sat.python import cp_model

from searchcore.core.errors import InputError
from searchcore.csp.arguments import RELATIONS, capped_product, common_denominator, exact
from searchcore.csp.constraints import Agree, AllDifferent, Constraint, Linear, Table
from searchcore.csp.engines.shared import Reader, rule_of
from searchcore.csp.global_constraints import Count, Cumulative, Element, Implies, NoOverlap, Regular
from searchcore.csp.looks import look_for
from searchcore.csp.model import number
from searchcore.csp.problem import CSP
from searchcore.runtime.run import Halted, Run

MOST_COMBINATIONS = 1_000_000
"""A constraint that CP-SAT has no form of becomes a table, if there are no more combinations to try."""

_LARGEST = 2**61
_EXACT_FLOATS = 2**53

Rules = Iterator[Any]
"""The constraints of CP-SAT that together say what one of ours does."""


class Translation(Reader):
    """`model` is the `CpModel`. Each variable that it adds is a function of ours, so counts are the same."""

    def __init__(self, csp: CSP, objective: str | None, run: Run) -> None:
        super().__init__(csp, look_for(lambda: run.stopped(0)))
        self.model: Any = cp_model.CpModel()
        self._run = run
        self._made: dict[Any, Any] = {}
        self._scale, self._maximise = 1, objective == "max"
        distinct = {id(domain): domain for domain in self._domains}.values()
        ends = [value for d in distinct for value in ((d[0], d[-1]) if isinstance(d, range) and d else d)]
        self._spare = 1 + max(
            (code for code in map(_whole, self._watched(ends)) if code is not None), default=0
        )
        others = dict.fromkeys(value for value in self._watched(ends) if _whole(value) is None)
        self._others = {value: self._spare + k for k, value in enumerate(others)}
        self._by_code = {
            id(domain): {self._code(value): value for value in self._watched(domain)}
            for domain in self._watched(distinct)
            if not isinstance(domain, range)
        }
        self._variables = [self._variable(domain) for domain in self._domains]
        if not all(self._domains):
            self.model.add_bool_or([])
            return
        for constraint in csp.constraints:
            self._look()
            list(self._rules(constraint))
        if objective in ("min", "max") and (goal := csp._model.objective):
            total, self._scale = self._sum(goal)
            (self.model.maximize if self._maximise else self.model.minimize)(total)

    def codes(self, solver: Any) -> tuple[int, ...]:
        return tuple(map(solver.value, self._variables))

    def values(self, codes: Sequence[int]) -> list[Any]:
        pairs = zip(self._domains, codes, strict=True)
        return [code if isinstance(d, range) else self._by_code[id(d)][code] for d, code in pairs]

    def bound(self, bound: float) -> Any:
        """CP-SAT's bound in the objective's own units, unless it is too large to be exact."""
        return number(Fraction(round(bound), self._scale)) if abs(bound) < _EXACT_FLOATS else None

    # Variables

    def _code(self, value: Any) -> int | None:
        """`None` if no variable can have the value."""
        code = _whole(value)
        return self._others.get(value) if code is None else code if code < self._spare else None

    def _variable(self, domain: Sequence[Any]) -> Any:
        self._look()
        if not domain:
            return self.model.new_int_var(0, 0, "")
        if not isinstance(domain, range):
            return self._among(self._by_code[id(domain)])
        low, high = sorted((domain[0], domain[-1]))
        variable = self.model.new_int_var(_checked(low), _checked(high), "")
        if abs(domain.step) > 1:
            steps = self.model.new_int_var(0, len(domain) - 1, "")
            self.model.add(variable == low + abs(domain.step) * steps)
        return variable

    def _among(self, codes: Any) -> Any:
        return self.model.new_int_var_from_domain(cp_model.Domain.from_values(sorted(codes)), "")

    def _of(self, name: Any) -> Any:
        return self._variables[self._numbers[name]]

    def _is_whole(self, name: Any) -> bool:
        domain = self._domain(name)
        self._look()
        return isinstance(domain, range) or all(_whole(value) is not None for value in self._watched(domain))

    def _listed(self, name: Any) -> Sequence[Any]:
        if len(domain := self._domain(name)) > MOST_COMBINATIONS:
            raise InputError(f"cp_sat would have to list the values of {name!r}, and there are too many")
        return domain

    def _mapped(self, name: Any, function: Callable[[Any], int]) -> Any:
        """A new variable that is a function of the named one."""
        rows = [(self._code(value), _checked(function(value))) for value in self._watched(self._listed(name))]
        image = self._among({row[1] for row in rows})
        self.model.add_allowed_assignments([self._of(name), image], rows)
        return image

    def _equals(self, name: Any, value: Any) -> Any:
        """A literal that is true exactly when the named variable has the value."""
        self._look()
        variable, code = self._of(name), self._code(value)
        if code is not None and code in (0, 1) and variable.is_boolean:
            return variable if code else ~variable
        if (name, code) not in self._made:
            literal = self._made[name, code] = self.model.new_bool_var("")
            self.model.add(code is not None and variable == code).only_enforce_if(literal)
            self.model.add(code is None or variable != code).only_enforce_if(~literal)
        return self._made[name, code]

    def _sum(self, linear: Linear) -> tuple[Any, int]:
        """The sum times a scale that makes it, and its total, whole; and that scale."""
        terms = []
        for name, weight in zip(linear.variables, linear.weights, strict=True):
            if self._is_whole(name):
                terms.append((self._of(name), weight))
            else:
                unit = common_denominator(map(exact, self._domain(name)))
                whole = self._mapped(name, lambda value: int(exact(value) * unit))  # noqa: B023
                terms.append((whole, Fraction(weight, unit)))
        scale = common_denominator([linear.total, *(weight for _, weight in terms)])
        weights = [_checked(int(weight * scale)) for _, weight in self._watched(terms)]
        return cp_model.LinearExpr.weighted_sum([variable for variable, _ in terms], weights), scale

    # Constraints

    def _rules(self, constraint: Constraint) -> Rules:
        return _FORMS.get(rule_of(constraint), Translation._any)(self, constraint)

    def _any(self, constraint: Constraint) -> Rules:
        domains = list(map(self._domain, constraint.variables))
        if capped_product(map(len, domains), MOST_COMBINATIONS) > MOST_COMBINATIONS:
            raise InputError(
                f"cp_sat needs {constraint!r:.80} as a table, and it has over {MOST_COMBINATIONS:,}"
                " combinations of values; state it with the built-in constraints"
            )
        rows = []
        for row in product(*domains):
            if self._run.interrupted():
                raise Halted
            if constraint.holds(*row):
                rows.append(row)
        return self._allowed(constraint.variables, rows)

    def _allowed(self, names: Sequence[Any], rows: Any) -> Rules:
        coded = [codes for row in self._watched(rows) if None not in (codes := tuple(map(self._code, row)))]
        if names and coded:
            yield self.model.add_allowed_assignments(list(map(self._of, names)), coded)
        else:
            yield self.model.add(bool(coded))

    def _table(self, table: Table) -> Rules:
        return self._allowed(table.variables, table.rows)

    def _linear(self, linear: Linear) -> Rules:
        total, scale = self._sum(linear)
        yield self.model.add(RELATIONS[linear.relation](total, _checked(int(linear.total * scale))))

    def _different(self, group: AllDifferent) -> Rules:
        if not group.offsets:
            keys = list(map(self._of, group.variables))
        elif all(map(self._is_whole, group.variables)):
            keys = [
                self._of(name) + _checked(k)
                for name, k in zip(self._watched(group.variables), group.offsets, strict=True)
            ]
        else:
            seen: dict[Any, int] = {}
            keys = [
                self._mapped(name, lambda value: seen.setdefault(group.key(place, value), len(seen)))  # noqa: B023
                for place, name in enumerate(group.variables)
            ]
        yield self.model.add_all_different(keys)

    def _agree(self, agree: Agree) -> Rules:
        seen: dict[Any, int] = {}

        def label(place: int) -> Any:
            name = agree.variables[place]
            labels = agree.labels(place, self._listed(name))
            return self._mapped(
                name, lambda v: seen.setdefault(labels[v], len(seen)) if v in labels else ~place
            )

        yield self.model.add(label(0) == label(1))

    def _element(self, element: Element) -> Rules:
        chosen = []
        for key, item in element.items.items():
            other = self._of(item) if element.named else self._code(item)
            if other is not None:
                chosen.append(self._equals(element.index, key))
                rule = self.model.add(self._of(element.result) == other)
                rule.only_enforce_if(chosen[-1])
                yield rule
        yield self.model.add_bool_or(chosen)

    def _count(self, count: Count) -> Rules:
        found = cp_model.LinearExpr.sum([self._equals(name, count.value) for name in count.counted])
        wanted = Linear([count.total], "==", 0) if count.named else Linear([], "==", count.total)
        total, scale = self._sum(wanted)
        yield self.model.add(RELATIONS[count.relation](scale * found, total + int(wanted.total * scale)))

    def _regular(self, regular: Regular) -> Rules:
        states = {state: k for k, state in enumerate(regular.transitions)}
        steps = [
            (states[state], code, states[following])
            for state, row in self._watched(regular.transitions.items())
            for value, following in row.items()
            if (code := self._code(value)) is not None
        ]
        if regular.variables and steps and regular.accepting:
            variables, accepting = list(map(self._of, regular.variables)), map(states.get, regular.accepting)
            yield self.model.add_automaton(variables, states[regular.start], list(accepting), steps)
        else:
            yield self.model.add(not regular.variables and regular.holds())

    def _tasks(self, names: Sequence[Any], durations: Sequence[int]) -> list[Any]:
        if odd := [name for name in names if not self._is_whole(name)]:
            raise InputError(f"the start {odd[0]!r} must be a whole number")
        tasks = zip(map(self._of, self._watched(names)), durations, strict=True)
        return [self.model.new_fixed_size_interval_var(s, _checked(d), "") for s, d in tasks if d]

    def _no_overlap(self, machine: NoOverlap) -> Rules:
        yield self.model.add_no_overlap(self._tasks(machine.variables, machine.durations))

    def _cumulative(self, resource: Cumulative) -> Rules:
        demands = [_checked(need) for need, d in zip(resource.demands, resource.durations, strict=True) if d]
        tasks = self._tasks(resource.variables, resource.durations)
        yield self.model.add_cumulative(tasks, demands, _checked(resource.capacity))

    def _implies(self, implies: Implies) -> Rules:
        condition = self._equals(implies.variable, implies.value)
        for rule in self._rules(implies.constraint):
            rule.only_enforce_if(condition)
            yield rule


_FORMS: dict[type, Callable[[Translation, Any], Rules]] = {
    Agree: Translation._agree,
    AllDifferent: Translation._different,
    Count: Translation._count,
    Cumulative: Translation._cumulative,
    Element: Translation._element,
    Implies: Translation._implies,
    Linear: Translation._linear,
    NoOverlap: Translation._no_overlap,
    Regular: Translation._regular,
    Table: Translation._table,
}


def _whole(value: Any) -> int | None:
    """The int that a value equals, if there is one that CP-SAT can hold."""
    real = value.real if issubclass(type(value), Number) else math.nan
    return int(real) if real == real and abs(real) < _LARGEST and value == int(real) else None


def _checked(integer: int) -> int:
    if abs(integer) >= _LARGEST:
        raise InputError("CP-SAT works in 64 bits, and this model needs more; use smaller or rounder numbers")
    return integer
