"""Constraint satisfaction: declare variables and constraints, and hand the model to an engine.

>>> from searchcore import backtrack
>>> csp = CSP()
>>> for name in "abc":
...     csp.add_variable(name, range(1, 4))
>>> csp.add(AllDifferent("abc"))
>>> csp.add(Linear({"a": 1, "b": 1, "c": -1}, "==", 4))
>>> csp.add(Predicate(lambda a, b: a < b, "ab"))
>>> backtrack(csp).solution
{'a': 2, 'b': 3, 'c': 1}
"""

from searchcore.csp.batch import Batch
from searchcore.csp.constraints import Agree, AllDifferent, Constraint, Linear, Predicate, Table
from searchcore.csp.engines.cp_sat import cp_sat
from searchcore.csp.engines.lns import lns
from searchcore.csp.engines.min_conflicts import min_conflicts
from searchcore.csp.global_constraints import Count, Cumulative, Element, Implies, NoOverlap, Regular
from searchcore.csp.local_store import LocalStore
from searchcore.csp.model import INFERENCES, VALUE_ORDERS, VARIABLE_ORDERS
from searchcore.csp.problem import CSP
from searchcore.csp.steps import ac3, consistent, node_consistency, order_values, revise, select_variable

__all__ = [
    "CSP",
    "INFERENCES",
    "VALUE_ORDERS",
    "VARIABLE_ORDERS",
    "Agree",
    "AllDifferent",
    "Batch",
    "Constraint",
    "Count",
    "Cumulative",
    "Element",
    "Implies",
    "Linear",
    "LocalStore",
    "NoOverlap",
    "Predicate",
    "Regular",
    "Table",
    "ac3",
    "consistent",
    "cp_sat",
    "lns",
    "min_conflicts",
    "node_consistency",
    "order_values",
    "revise",
    "select_variable",
]
