"""`cp_sat`: its limits, its reports and its refusals. `test_mixed_models` checks its answers."""

import subprocess
import sys
import threading

import pytest

from problems import job_shop
from searchcore import InputError, Limits, Status
from searchcore.csp import AllDifferent, Linear, Predicate, cp_sat
from tests.csp.engines.schedules import Roster, checked_makespan, random_jobs
from tests.csp.models import model, queens

JOBS = random_jobs(0, 20, 15)


def test_each_better_answer_is_reported_in_the_callers_thread():
    roster, heard = Roster(0, people=6, days=7, needed=(1, 2, 1)), []
    result = cp_sat(roster, "max", on_improve=lambda r: heard.append((r, threading.current_thread())))
    values = [roster.checked_cost(r.solution) for r, _ in heard]
    assert values == sorted(set(values)) == [value for _, value, _ in result.history]
    assert {thread for _, thread in heard} == {threading.current_thread()}
    assert (result.value, result.bound, result.optimal) == (values[-1], values[-1], True)


def test_a_cancel_leaves_the_best_so_far_and_a_bound():
    cancel = threading.Event()
    result = cp_sat(
        job_shop.problem(JOBS), "min", limits=Limits(cancel=cancel), on_improve=lambda _: cancel.set()
    )
    assert (result.status, result.optimal) == (Status.CANCELLED, False)
    assert result.bound < result.value == checked_makespan(JOBS, result.solution)


def test_an_exception_in_on_improve_ends_the_search():
    with pytest.raises(ZeroDivisionError):
        cp_sat(job_shop.problem(JOBS), "min", on_improve=lambda _: 1 / 0)


@pytest.mark.parametrize(("limits", "reason"), [(Limits(seconds=0.2), "time"), (Limits(nodes=20), "nodes")])
def test_limits(limits, reason):
    result = cp_sat(queens(14), "count", limits=limits)
    assert (result.status, result.optimal) == (Status.LIMIT, False)
    assert f"{reason} limit" in result.reason


def test_a_limit_holds_while_a_table_is_made():
    cancel, calls = threading.Event(), []
    slow = Predicate(lambda *values: calls.append(values) or cancel.set(), "ab")
    result = cp_sat(model(dict.fromkeys("ab", range(900)), slow), limits=Limits(cancel=cancel))
    assert (result.status, len(calls)) == (Status.CANCELLED, 1)


def test_a_subclass_with_its_own_rule_is_not_taken_for_its_base():
    class Equal(AllDifferent):
        def holds(self, a, b):
            return a == b

    assert cp_sat(model(dict.fromkeys("ab", range(3)), Equal("ab")), "count").value == 3


def test_trivial_models():
    assert cp_sat(model({})).solution == {}
    assert cp_sat(model({"a": []})).status is Status.UNSOLVABLE
    assert cp_sat(model({}, Linear([], "==", 1))).status is Status.UNSOLVABLE


@pytest.mark.parametrize(
    ("csp", "arguments", "complaint"),
    [
        (model(dict.fromkeys("abc", range(101)), Predicate(max, "abc")), {}, "Predicate.* as a table"),
        (model({"a": range(3)}, Linear({"a": 2**70}, "==", 1)), {}, "64 bits"),
        (queens(4), {"parameters": {"no_such": 1}}, "no parameter no_such"),
        (queens(4), {"objective": "best"}, "objective must be"),
        (queens(4), {"objective": "min"}, "set_objective"),
        (queens(4), {"threads": -1}, "threads"),
    ],
)
def test_refusals(csp, arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        cp_sat(csp, **arguments)


def test_without_or_tools_the_message_names_the_extra():
    script = "import sys; sys.modules['ortools'] = None; from searchcore.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", script, "solve", "nonogram", "--engine", "cp_sat"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode != 0
    assert 'pip install "searchcore[ortools]"' in done.stdout + done.stderr
    assert "Traceback" not in done.stderr
