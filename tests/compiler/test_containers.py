"""Tuples, lists, strings, sets, dicts and itertools give Python's answers, without stepping aside."""

import itertools

from tests.compiler.harness import compare_expressions


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def test_tuples_and_lists(tmp_path):
    expressions = lines("""
        s[i]
        s[i:j]
        s[::-1]
        s[i:j:2]
        s[j:i:-1]
        s[:i] + (j,) + s[i + 1 :]
        (*s, i, *s[:j])
        list(s)[i:j] + [j]
        [i] * j
        s * j
        s.index(i)
        s.index(1, j)
        s.count(j)
        (i in s, i not in s[1:], i in [1, 2], i in {3, 4})
        (s < (3, 1, i), s == (i, j), s[:2] >= (i, j), list(s) == [i])
        sorted(s)
        sorted(enumerate(s), key=lambda p: p[1] % 3, reverse=True)
        tuple(reversed(s))
        tuple(x * i for x in s if x != j)
        [[x + y for x in s] for y in range(j)]
        (min(s), max(s, key=lambda x: -x))
        min(s, default=None)
        (any(x > i for x in s), all(x > i for x in s))
        list(zip(s, s[1:], (i, j, i)))
        list(zip(*[s, s[::-1], s][:j]))
        list(map(abs, filter(None, s)))
        next((k for k, x in enumerate(s, 1) if x == i), -1)
        next(x for x in s if x > i)
        [y for x in s if (y := x * 2) > i]
        bytes(s)[i:]
        bisect.bisect_left(sorted(s), i)
        functools.reduce(operator.xor, s, i)
        tuple(a + b for a, b in zip((i, j), (1, -1)))
        (i, j, 2.5)[i]
    """)
    rows = list(
        itertools.product([(), (3, 1, 4, 1, 5, 9), (2, 2, 0, 7, 1)], [-7, -1, 0, 1, 3], [-2, 0, 2, 9])
    )
    assert compare_expressions(tmp_path, "s, i, j", expressions, rows) == []


def test_itertools(tmp_path):
    expressions = lines("""
        list(itertools.product(s, range(n)))
        list(itertools.product(s, repeat=n))
        list(itertools.product((0, 1), repeat=2))
        list(itertools.combinations(s, 2))
        list(itertools.combinations(s, n))
        list(itertools.combinations_with_replacement(s, n))
        list(itertools.permutations(s))
        list(itertools.permutations(s, 2))
        list(itertools.permutations(s, n))
        list(itertools.chain(s, (n,), range(n)))
        list(itertools.chain.from_iterable(range(x) for x in s))
        list(itertools.pairwise(s))
        list(itertools.accumulate(s))
        list(itertools.accumulate(s, max, initial=n))
        list(itertools.islice(itertools.count(5), n))
        list(itertools.islice(s, 1, None, 2))
    """)
    rows = list(itertools.product([[3, 1, 4, 1], [2], []], range(4)))
    assert compare_expressions(tmp_path, "s, n", expressions, rows) == []


def test_strings(tmp_path):
    expressions = lines("""
        s[i]
        s[i:] + t + s[:i]
        (s == t, s < t, s[:1] == "a", s[i:] == "")
        (t in s, s[:1] in "abc", s in ("ab", "c"))
        (s.lower(), s.upper())
        (s.isupper(), s.islower(), s.isdigit(), s.isalpha(), s.isalnum(), s.isspace())
        [c.lower() for c in s if c.isupper()]
        (s.find(t), s.rfind(t), s.count(t), s.count("a"))
        s.index(t)
        (s.startswith(t), s.endswith(t), s.startswith(("a", "12")), s.startswith(t, i))
        s.replace(t, "<>")
        s.replace("a", t, i)
        s.split(t)
        t.join(sorted(s))
        (s.strip(), s.strip("ab"), s.zfill(5))
        chr(ord(s[0]) + i)
        int(s[:3])
        f"{s}-{i}"
        s[::-1] * i
        {c: k for k, c in enumerate(s)}
    """)
    rows = list(itertools.product(["abaab", "", "A1 b ", "-12", "XY"], ["ab", "", "aa"], [-1, 0, 2, 7]))
    assert compare_expressions(tmp_path, "s, t, i", expressions, rows) == []


def test_letters_beyond_ascii_are_right_or_left_to_python(tmp_path):
    expressions = ["s.lower()", "s.isalpha()", "s[::-1]", "ord(s[0])"]
    aside = compare_expressions(tmp_path, "s", expressions, [("Éß😀",), ("İx",)])
    assert {label for label, _ in aside} == {"s.lower()", "s.isalpha()"}


def test_sets(tmp_path):
    expressions = lines("""
        (x in a, x in frozenset(b), len(a), bool(b))
        a | {x}
        frozenset(b) - {x}
        (a & frozenset(b), frozenset(b) & a, a ^ frozenset(b), a - frozenset(b))
        (a <= frozenset(b), frozenset(b) < a, a == frozenset(b), frozenset(b) == frozenset(b[::-1]))
        (a.isdisjoint(b), a.issuperset(b), a.issubset(b))
        a.union(b, [x])
        {y for y in b if y != x}
        sorted(a)
        list(a)
        frozenset({frozenset(b), frozenset([x])})
        {None, x}
    """)
    for pool in ([1, -2, 5, 9], [(0, 1), (1, 0), (-1, 4), (0, 0)], ["ab", "", "b", "abc"]):
        sets = [frozenset(pool[:3]), frozenset(pool[2:]), frozenset()]
        rows = list(itertools.product(sets, [pool[1:3] * 2, pool, []], pool))
        assert compare_expressions(tmp_path, "a, b, x", expressions, rows) == []


def test_large_sets(tmp_path):
    pool = [(x * 7 % 101, x % 3) for x in range(200)]
    rows = [(frozenset(pool), pool, (x, y)) for x in range(-1, 102, 3) for y in range(3)]
    assert compare_expressions(tmp_path, "a, b, x", ["x in a", "x in set(b)"], rows) == []


def test_dicts(tmp_path):
    expressions = lines("""
        d[k]
        (d.get(k), d.get(k, 0), k in d, len(d))
        (list(d), list(d.items()), sum(d.values()))
        dict(d).get(k)
        {key: value * 2 for key, value in d.items() if key != k}
        min(d, key=d.get)
    """)
    for keys in ([3, -1, 8], [(1, "a"), (2, "bc"), (1, "b")], ["x", "yy", ""], [0.5, 2, None]):
        rows = [(dict(zip(keys[:2], [7, 4], strict=True)), k) for k in keys]
        assert compare_expressions(tmp_path, "d, k", expressions, rows) == []


def test_equal_keys_of_different_types_find_each_other(tmp_path):
    expressions = ["float(n) in s", "(n > 0) in s", "WORDS.get(chr(97 + n))", "tuple(range(n)) in ROWS"]
    prelude = "WORDS = {'a': 1, 'bb': 2}\nROWS = frozenset(tuple(range(k)) for k in range(1, 20))\n"
    rows = [(frozenset({1, 2}), n) for n in range(4)]
    assert compare_expressions(tmp_path, "s, n", expressions, rows, prelude) == []
