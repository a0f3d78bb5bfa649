"""A generator of random typed programs, on which native code must equal Python or step aside.

There are three kinds of program. A *function* is called on several rows of arguments; five share a compile.
A *history* is a function and a series of changes to its data, globals and classes, with a run after each,
through the kernel in memory or through the disk cache. A *walk* is a problem whose states hold generated
values, which `explore` lists on both back ends. Results must have the same types and values throughout,
except that a NumPy scalar may come back as the equal Python number. Where Python raises, or writes to
outside data, native code must step aside. A crash of the compiler, a segfault and a hang are findings too.

Hypothesis seeds each program. A finding is made smaller by cutting its derivation tree, and not by
Hypothesis, because every trial costs a compile.

Running it
----------

    make fuzz FUNCTIONS=20000 SEED=1 JOBS=2
    make fuzz ARGS="--only records enums --histories 500 --walks 0"
    PYTHONPATH=. python .fuzz/seed1_001_records.py

Each finding is written to `.fuzz/` as a script, which fails until the fault is mended. The run ends with
its counts and the commonest reasons for stepping aside. `ARGS=--help` lists the options and the features.

Adding a construct
------------------

Add a line under a `[feature]` in `features/*.grammar`, or start a new feature. A function uses `core` and
one or two other features, so a construct that steps aside hides little. A template that needs several
lines starts on the next line, indented.

    int: len($list)            a rule for an expression of a type; `T` is every type
    stmt: $$list.append($int)  a rule for a statement
    types: list                what `$T` may be in this feature; by default, a type of the other one
    needs: lists               another feature, whose rules may fill the holes of this one
    emphasis: 2                this feature is drawn twice as often as its size would have it
    literal list: [$int, 2]    a plain value of a type. The first is the simplest, and has no holes
    data list: [0] * 40        the same, but only as an argument, an attribute, a global or a cell
    show deque: list(@)        how a function returns a value of the type
    kin list: tuple deque      the types that are easily mistaken for it
    define helper: ...         a definition, added to any module that mentions its name
    member methods: ...        a method or the like; `$methods` is a few of them
    change helper: ...         a statement of a history, for a definition or for data (`@`) of a type
    hashable: tuple            types for states. `mutable` ones are local; `transient` ones are never stored

In a template:

    $int                       any expression of the type
    $int<k,m>                  one that may read names that the template binds (see `writer.BOUND`)
    $$list, $$list2            a local variable, the same throughout the template, and another one
    $T, $U                     one type throughout the template, and one of its kin
    $block                     one or two statements
    `+;-;*`                    one of these
    name#                      a name that no other template uses

No rule may let the order of a set show. A loop should end; a call that takes too many steps is left out.
"""
