"""Recursion and exceptions compile, and give Python's answers."""

import sys

from tests.compiler.harness import STEPPED_ASIDE, Compiled, agree


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def is_even(n):
    return n == 0 or is_odd(n - 1)


def is_odd(n):
    return n != 0 and is_even(n - 1)


def subsets(items):
    if not items:
        yield ()
        return
    for rest in subsets(items[1:]):
        yield rest
        yield (items[0], *rest)


def test_recursion():
    def flood(i):
        seen, calls = set(), 0

        def visit(x, y):
            nonlocal calls
            calls += 1
            if (x, y) not in seen and 0 <= x < 3 * i and 0 <= y < 5:
                seen.add((x, y))
                for dx, dy in (0, 1), (1, 0), (0, -1), (-1, 0):
                    visit(x + dx, y + dy)

        visit(0, 0)
        return seen, calls

    agree(flood, lambda i: (fibonacci(4 * i), is_even(i), list(subsets(tuple(range(i))))))


def test_a_recursion_deeper_than_pythons_steps_aside():
    compiled = Compiled([is_even])
    assert compiled(0, 301) is False
    assert compiled(0, 2 * sys.getrecursionlimit()) is STEPPED_ASIDE


class Stuck(Exception):
    pass


def descend(n, log):
    try:
        if n == 0:
            raise Stuck("at the bottom")
        return descend(n - 1, log)
    finally:
        log.append(n)


def test_exceptions():
    def clauses(i):
        log = []
        for k in range(3):
            try:
                log.append(
                    [[1][i], 6 // (k - 1), {0: 1}[k]] if i < 2 else [int("1x"[: i - 1]), (1, 2).index(k)]
                )
            except (IndexError, ZeroDivisionError):
                log.append([-1])
                continue
            except LookupError:
                break
            except ValueError:
                log.append([-3])
            else:
                log.append([-4])
            finally:
                log.append([k])
        return log

    def through_recursion(i):
        log = []
        try:
            return descend(i, log)
        except Stuck:
            return log

    def consumer_is_not_the_generator(i):
        def items():
            try:
                yield i
            except KeyError:
                yield -1

        try:
            return [{0: 5}[item] for item in items()]
        except KeyError:
            return "outside"

    agree(clauses, through_recursion, consumer_is_not_the_generator)


def test_an_overflow_is_never_caught():
    def caught(i):
        try:
            return (1 << i).bit_length()
        except Exception:
            return -1

    compiled = Compiled([caught])
    assert [compiled(0, i) for i in (3, 100, 600, 700)] == [4, 101, 601, STEPPED_ASIDE]
