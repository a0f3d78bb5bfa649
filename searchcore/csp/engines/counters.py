"""A model as counters, by which local search can tell at once what a change of one variable would break.

A *counter* has a total, which is to stay within a range. A constraint becomes a *rule*: some counters, and a
*member* for each of its variables. A member looks its variable's value up in a table, and then either

- adds `amount` times what it found to the rule's one counter, as the terms of a sum do; or
- adds `amount` to `span` counters from the one that it found, as a task does to the times at which it runs.

Any other constraint is *judged* in Python. Where its combinations are few, its counter is a sum that numbers
them, and each verdict is kept in a memo.
"""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from searchcore.csp.arguments import capped_product, common_denominator, exact
from searchcore.csp.constraints import Agree, AllDifferent, Constraint, Linear, Predicate, Table
from searchcore.csp.engines.shared import Reader, rule_of
from searchcore.csp.global_constraints import Count, Cumulative, Element, Implies, NoOverlap, Regular
from searchcore.csp.looks import Look
from searchcore.csp.pools import LARGEST

if TYPE_CHECKING:
    from searchcore.csp.problem import CSP

UNKNOWN = -1
"""In a memo: not judged yet."""

_WORST = 127
_MOST_LISTED = 200_000
"""The longest table, and the most counters of one rule."""
_MOST_IN_MEMOS = 1 << 25
_STEP_WORK, _JUDGING_WORK, _FEWEST_TRIES = 30_000, 10, 8
"""A step tries only as many values as let it read about so many counters, to keep it short."""


class Sheet(NamedTuple):
    """The arrays that a search works on. Item `i + 1` of an array of starts is where the run of `i` ends."""

    # By variable.
    size: array[int]
    tries: array[int]
    first: array[int]
    """The value to start from, or -1 for a random one."""
    choice: array[int]
    member_start: array[int]
    members: array[int]
    # By rule, and then by member.
    rule_start: array[int]
    variable: array[int]
    counter: array[int]
    amount: array[int]
    span: array[int]
    table_start: array[int]
    """Or -1 where a value's own number serves."""
    tables: array[int]
    # By counter.
    rule: array[int]
    low: array[int]
    high: array[int]
    """If this is below `low`, the total may be anything but `low`."""
    unit: array[int]
    """The most that one step of one variable adds, by which sums of unlike sizes are compared."""
    memo_start: array[int]
    """0 if the counter is not judged, and -1 if it has no memo."""
    total: array[int]
    weight: array[int]
    place: array[int]
    broken: array[int]
    memo: array[int]


class _TooLarge(Exception):
    """A constraint's own form does not fit, so it is to be judged."""


class Counters(Reader):
    def __init__(self, csp: CSP, look: Look) -> None:
        super().__init__(csp, look)
        self.names = csp.variables
        self._sheet = Sheet(*(array("b" if name == "memo" else "q") for name in Sheet._fields))
        self._sheet.memo.append(UNKNOWN)
        self._sheet.first.extend([-1] * len(self._domains))
        self.judged: dict[int, tuple[Constraint, list[int]]] = {}
        self._shared: dict[Any, int] = {}
        self.is_impossible = not all(self._domains)
        for constraint in () if self.is_impossible else csp.constraints:
            self._look()
            if not constraint.variables:
                self.is_impossible |= not constraint.holds()
                continue
            try:
                _FORMS.get(rule_of(constraint), Counters._any)(self, constraint)
            except _TooLarge:
                self._any(constraint)

    def start_cheaply(self, costs: Mapping[Any, Any]) -> None:
        """Start each variable that has a cost for each unit at its cheapest value."""
        for name, cost in self._watched(costs.items()):
            if cost and name in self._numbers:
                domain = self._domain(name)
                self._sheet.first[self._numbers[name]] = domain.index(
                    min(domain) if cost > 0 else max(domain)
                )

    def sheet(self) -> Sheet:
        """The finished arrays. Call it once."""
        sheet = self._sheet
        sheet.rule_start.append(len(sheet.variable))
        degree, work = [0] * len(self._domains), [1] * len(self._domains)
        for variable, counter, span in zip(
            self._watched(sheet.variable), sheet.counter, sheet.span, strict=True
        ):
            degree[variable] += 1
            work[variable] += (
                _JUDGING_WORK * len(self.judged[counter][1]) if counter in self.judged else span or 1
            )
        sheet.member_start.extend(accumulate(degree, initial=0))
        sheet.members.extend(sheet.variable)
        free = list(sheet.member_start)
        for member, variable in enumerate(self._watched(sheet.variable)):
            sheet.members[free[variable]] = member
            free[variable] += 1
        sheet.size.extend(map(len, self._domains))
        sheet.tries.extend(
            map(min, sheet.size, (max(_FEWEST_TRIES, _STEP_WORK // w) for w in self._watched(work)))
        )
        sheet.choice.frombytes(bytes(8 * len(degree)))
        for state in sheet.total, sheet.weight, sheet.place, sheet.broken:
            state.frombytes(bytes(8 * len(sheet.low)))
        return sheet

    def values(self) -> list[Any]:
        """The assignment as it stands."""
        return [domain[k] for domain, k in zip(self._domains, self._sheet.choice, strict=True)]

    def judge(self, counter: int) -> int:
        self._look()
        (constraint, scope), choice = self.judged[counter], self._sheet.choice
        return min(_WORST, _distance(constraint, [self._domains[v][choice[v]] for v in scope]))

    def _listed(self, name: Any) -> Iterable[Any]:
        if len(domain := self._domain(name)) > _MOST_LISTED:
            raise _TooLarge
        self._look()
        return self._watched(domain)

    def _rule(self, count: int, low: int, high: int, unit: int = 1, memo: int = 0) -> int:
        """Begin a rule of `count` counters, and give the number of the first."""
        if count > _MOST_LISTED:
            raise _TooLarge
        sheet = self._sheet
        columns = sheet.rule, sheet.low, sheet.high, sheet.unit, sheet.memo_start
        for column, item in zip(columns, (len(sheet.rule_start), low, high, unit, memo), strict=True):
            column.extend(array("q", [item]) * count)
        sheet.rule_start.append(len(sheet.variable))
        return len(sheet.low) - count

    def _member(self, name: Any, counter: int, amount: int, span: int = 0, table: int = -1) -> None:
        sheet = self._sheet
        sheet.variable.append(self._numbers[name])
        sheet.counter.append(counter)
        sheet.amount.append(amount)
        sheet.span.append(span)
        sheet.table_start.append(table)

    def _table(self, items: Iterable[int]) -> int:
        start = len(self._sheet.tables)
        self._sheet.tables.extend(self._watched(items))
        return start

    def _any(self, constraint: Constraint) -> None:
        domains, memo = list(map(self._domain, self._watched(constraint.variables))), self._sheet.memo
        combinations = capped_product(map(len, domains), _MOST_LISTED)
        meaning = getattr(constraint, "function", None) if rule_of(constraint) is Predicate else constraint
        key = id(meaning), *map(id, domains)
        if key not in self._shared and combinations <= min(_MOST_LISTED, _MOST_IN_MEMOS - len(memo)):
            self._shared[key] = len(memo)
            memo.extend(array("b", [UNKNOWN]) * combinations)
        counter, stride = self._rule(1, 0, 0, memo=self._shared.get(key, -1)), int(key in self._shared)
        self.judged[counter] = constraint, [self._numbers[name] for name in constraint.variables]
        for name, domain in zip(self._watched(constraint.variables), domains, strict=True):
            self._member(name, counter, stride)
            stride *= len(domain)

    def _sum(self, terms: dict[Any, Any], relation: str, total: Any) -> None:
        """A variable adds what its term lists for its value, or else its term times its value's number."""
        denominators, size, widest = {total.denominator}, abs(total), 0
        for name, term in self._watched(terms.items()):
            if isinstance(term, list):
                denominators.add(common_denominator(term))
                size += (step := max(map(abs, term)))
            else:
                denominators.add(term.denominator)
                size += (step := abs(term)) * len(self._domain(name))
            widest = step if step > widest else widest
        scale = math.lcm(*denominators)
        if size * scale >= LARGEST:
            raise _TooLarge
        goal = int(total * scale)
        low = goal + (relation == ">") if "<" not in relation else -LARGEST
        high = goal - (relation in ("<", "!=")) if ">" not in relation else LARGEST
        counter = self._rule(1, low, high, max(1, int(widest * scale)))
        for name, term in self._watched(terms.items()):
            if isinstance(term, list):
                self._member(name, counter, 1, table=self._table(int(number * scale) for number in term))
            else:
                self._member(name, counter, int(term * scale))

    def _linear(self, linear: Linear) -> None:
        terms: dict[Any, Any] = {}
        total = linear.total
        for name, weight in zip(self._watched(linear.variables), linear.weights, strict=True):
            if isinstance(domain := self._domain(name), range):
                terms[name], total = weight * domain.step, total - weight * domain.start
            else:
                terms[name] = [weight * exact(value) for value in self._listed(name)]
        self._sum(terms, linear.relation, total)

    def _count(self, count: Count) -> None:
        terms: dict[Any, Sequence[Any]] = {}
        counted = set(count.counted)
        for name in count.variables:
            is_total = count.named and name == count.total
            terms[name] = [
                int(name in counted and value == count.value) - (exact(value) if is_total else 0)
                for value in self._listed(name)
            ]
        self._sum(terms, count.relation, 0 if count.named else exact(count.total))

    def _timeline(self, tasks: Iterable[tuple[Any, int, int, int]], capacity: int) -> None:
        """A counter for each time. A task is a variable, what is added to it, a duration and a demand."""
        tasks = [task for task in self._watched(tasks) if task[2] and task[3]]
        first, end, load = math.inf, -math.inf, capacity
        for name, offset, duration, demand in self._watched(tasks):
            domain = self._domain(name)
            times = (domain[0], domain[-1]) if _is_run(domain) else list(self._listed(name))
            if not all(isinstance(time, int) for time in times):
                raise _TooLarge
            first, end = min(first, min(times) + offset), max(end, max(times) + offset + duration)
            load += demand
        if not tasks:
            return
        if load >= LARGEST:
            raise _TooLarge
        counter = self._rule(int(end - first), 0, capacity)
        for name, offset, duration, demand in self._watched(tasks):
            domain = self._domain(name)
            table = -1 if _is_run(domain) else self._table(time - domain[0] for time in domain)
            self._member(name, counter + domain[0] + offset - int(first), demand, duration, table)

    def _different(self, group: AllDifferent) -> None:
        if all(_is_run(self._domain(name)) for name in self._watched(group.variables)):
            offsets = group.offsets or [0] * len(group.variables)
            return self._timeline(((v, k, 1, 1) for v, k in zip(group.variables, offsets, strict=True)), 1)
        keys = [
            [group.key(p, value) for value in self._listed(name)] for p, name in enumerate(group.variables)
        ]
        return self._keyed(group.variables, keys, [1] * len(keys), 1)

    def _keyed(self, names: Sequence[Any], keys: list[list[Any]], amounts: Sequence[int], most: int) -> None:
        """A counter for each key. Each variable has a list of its values' keys."""
        numbers: dict[Any, int] = {}
        tables = []
        for listed in keys:
            self._look()
            tables.append([numbers.setdefault(key, len(numbers)) for key in self._watched(listed)])
        counter = self._rule(len(numbers), 0, most)
        for name, table, amount in zip(names, tables, amounts, strict=True):
            self._member(name, counter, amount, 1, self._table(table))

    def _matched(self, names: Sequence[Any], labels: Sequence[dict[Any, Any]]) -> None:
        """Two variables have equal labels: one adds to its label's counter, and the other takes away."""
        keys = [
            [(0, own[value]) if value in own else (side, None) for value in self._listed(name)]
            for side, name, own in zip((1, 2), names, labels, strict=True)
        ]
        self._keyed(names, keys, (1, -1), 0)

    def _agree(self, agree: Agree) -> None:
        self._matched(
            agree.variables, [agree.labels(p, self._listed(v)) for p, v in enumerate(agree.variables)]
        )

    def _element(self, element: Element) -> None:
        if element.named or element.index == element.result:
            return self._any(element)
        results = {value: value for value in self._listed(element.result)}
        return self._matched((element.index, element.result), (element.items, results))

    def _no_overlap(self, machine: NoOverlap) -> None:
        self._timeline(((v, 0, d, 1) for v, d in zip(machine.variables, machine.durations, strict=True)), 1)

    def _cumulative(self, resource: Cumulative) -> None:
        tasks = zip(resource.variables, resource.durations, resource.demands, strict=True)
        self._timeline(((name, 0, duration, demand) for name, duration, demand in tasks), resource.capacity)


_FORMS: dict[type, Callable[[Counters, Any], None]] = {
    Agree: Counters._agree,
    AllDifferent: Counters._different,
    Count: Counters._count,
    Cumulative: Counters._cumulative,
    Element: Counters._element,
    Linear: Counters._linear,
    NoOverlap: Counters._no_overlap,
}


def _is_run(domain: Sequence[Any]) -> bool:
    return isinstance(domain, range) and domain.step == 1


def _distance(constraint: Any, values: Sequence[Any]) -> int:
    """0 if the constraint holds. Otherwise how many variables must change, or 1 if that is hard to say."""
    if constraint.holds(*values):
        return 0
    rule = rule_of(constraint)
    if rule is Table:
        return min(
            (sum(a != b for a, b in zip(row, values, strict=True)) for row in constraint.rows), default=1
        )
    if rule is Implies:
        named, inner = dict(zip(constraint.variables, values, strict=True)), constraint.constraint
        return _distance(inner, [named[name] for name in inner.variables])
    if rule is not Regular:
        return 1
    changes = {constraint.start: 0}
    for value in values:
        before, changes = changes, {}
        for state, so_far in before.items():
            for symbol, following in constraint.transitions[state].items():
                changes[following] = min(changes.get(following, _WORST), so_far + (symbol != value))
    return min((changes[state] for state in constraint.accepting if state in changes), default=1)
