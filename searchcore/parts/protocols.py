"""What a loop may ask of its part: the data structures of one search, and the problem behind them.

A *node* is a state with the path that reached it. A loop only hands nodes back to their part.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

SOLVED, EXHAUSTED, STOPPED, CYCLE, EVEN, UNEVEN = range(6)
"""How a loop ended: with its answer, with nothing left to try, or at a limit. The rest are for `dp`, where
a graph is *even* if all paths to a state have the same number of steps."""


class Outcome(NamedTuple):
    """What a loop that looks for a path returns. After a stop, `node` is the most promising one."""

    ending: int
    node: Any = None
    optimal: bool = False
    bound: Any = None


class Route(NamedTuple):
    """A path as a result holds it."""

    cost: Any
    states: tuple[Any, ...]
    actions: tuple[Any, ...]


class Call(Protocol):
    """What a Python part knows of the call that it serves."""

    problem: Any
    observer: Any
    due: int

    def stopped(self, expanded: int, wanted: int = 0) -> bool:
        """Whether a limit has been reached. Ask once `expanded` is `due`."""


class Space(Protocol):
    """What every part has: the problem's hooks, the limits and the counts."""

    def is_goal(self, state: Any, /) -> bool: ...

    def heuristic(self, state: Any) -> Any:
        """An int or a float, which may be infinite; 0 if the problem has none."""

    def lower_bound(self, state: Any) -> Any:
        """The heuristic, or 0 where that is greater."""

    def prune(self, state: Any) -> None:
        """Count a state that the loop will not pursue."""

    def stopped(self) -> bool:
        """Whether a limit or a cancel ends the search. Ask before each expansion."""


class Tree(Space, Protocol):
    """The states reached so far. `node`, `state` and `cost` are those of the node last popped."""

    node: Any
    state: Any
    cost: Any

    def children(self, reopening: bool) -> Iterator[tuple[Any, Any]]:
        """Expand that node, or at first give the starts: `(state, cost)` for each state that is new.

        If `reopening`, a state that is now reached more cheaply counts as new.
        """

    def pop(self) -> bool:
        """Go to the next node that waits. False if there is none."""


class Frontier(Tree, Protocol):
    """A tree whose nodes wait by priority: the least first, and among equals the newest."""

    priority: Any

    def push(self, state: Any, cost: Any, priority: Any) -> Any:
        """Make a node of the child just given."""


class Survey(Frontier, Protocol):
    """A frontier that reports the distance to each state."""

    def settle(self) -> None:
        """Note that the current node's cost is final."""


class Ties(Frontier, Protocol):
    """A frontier that remembers every step that ties for the cheapest way to a state. It ignores `key`."""

    def accept(self) -> None:
        """Note that the current node is a goal."""


class Queue(Tree, Protocol):
    """A tree whose nodes wait in the order that they were made."""

    def push(self, state: Any, cost: Any) -> Any:
        """Make a node of the child just given."""

    def close(self) -> None:
        """Take no more children, and end with the current layer."""

    def is_even(self) -> bool:
        """Whether every step seen so far had the same weight."""


class Beam(Tree, Protocol):
    """A tree whose children are candidates, until the loop has chosen the next layer among them."""

    def offer(self, state: Any, cost: Any, priority: Any) -> Any:
        """Make a candidate of the child just given."""

    def ranked(self, reopening: bool) -> Iterator[Any]:
        """Take the candidates whose states are still new: the least priority first, then the oldest."""

    def keep(self, candidate: Any) -> Any:
        """Make a node of a candidate."""

    def drop(self, candidate: Any) -> None: ...


class Sides(Space, Protocol):
    """Two trees, from the starts and back from the goals, which grow a layer at a time. It ignores `key`."""

    met: bool

    def width(self, backward: bool) -> int:
        """The size of a side's last layer."""

    def turn_to(self, backward: bool) -> None:
        """Begin on a side's last layer."""

    def pop(self) -> bool:
        """Go to the layer's next node. False if there is none."""

    def children(self, reopening: bool) -> Iterator[tuple[Any, Any]]:
        """Expand that node, giving the states that are new to its side."""

    def push(self, state: Any) -> bool:
        """Add the child just given to its side. True if the other side has it too."""

    def meet(self, state: Any) -> None: ...

    def is_even(self) -> bool:
        """Whether every step seen so far had the same weight."""

    def step_weight(self) -> Any:
        """That weight; 0 before any step."""


class Path(Space, Protocol):
    """One path, for passes that go deeper each time. `state` and `cost` are those of its end."""

    state: Any
    cost: Any

    def restart(self) -> Any:
        """Begin a pass. Gives the least priority that the last one cut off: 0 at first, `None` for none."""

    def children(self) -> Iterator[tuple[Any, Any]]:
        """Expand the end, or at first give the starts: `(state, cost)`, less any step straight back."""

    def push(self, state: Any, cost: Any) -> None:
        """Have the child just given wait its turn, after its elder siblings."""

    def cut_off(self, state: Any, priority: Any) -> None:
        """Leave the child just given to a later pass."""

    def pop(self) -> bool:
        """Move the end to the next child that repeats no state, backing up as needed. False if none."""

    def length(self) -> int:
        """The number of states on the path."""


class Walk(Space, Protocol):
    """A depth-first walk over simple paths. Its mode is `(goal, whether to remember dead ends)`."""

    def nodes(self) -> Iterator[tuple[Any, Any]]:
        """`(state, cost)` of each node that outlives `propagate`. Accept, prune or expand each."""

    def accept(self) -> None:
        """Keep the node as the answer, or as one of them."""

    def expand(self) -> None: ...

    def hope(self, state: Any, cost: Any) -> Any:
        """The best that a path through the state could weigh, by the problem's bound for the goal."""


class Recurrence(Protocol):
    """What the parts of `dp` share. Their mode is the objective, and everything in them is minimised.

    A *cost* is a weight, negated when maximising. A *floor* is a proved lower bound on a cost.
    """

    bounded: bool
    """Whether the problem has a bound for the objective."""
    top: Any
    """A cost above all others."""
    value: Any
    """The least cost, or the total, found so far."""
    floor: Any

    def stopped(self) -> bool: ...


class Memo(Recurrence, Protocol):
    """The stack of a memoized recursion. `value`, `floor` and `cutoff` are those of its top state.

    `floor` is the least among the steps that were given up on. The *child* is the state last stepped to.
    """

    cutoff: Any
    step_cost: Any
    tries: int
    """How often the child has failed to beat a cutoff; -1 if it is on the stack."""
    depth: int

    def step(self) -> bool:
        """Step to the next unsolved child, adding solved ones into `value`. False if none is left."""

    def child_floor(self) -> Any:
        """The floor of the way on through the child."""

    def skip(self, floor: Any) -> None: ...

    def open(self, cutoff: Any) -> None:
        """Put the child on the stack."""

    def close(self, solved: bool) -> None:
        """Take the top state off the stack, and remember its value if `solved`, or else its floor."""


class Stages(Recurrence, Protocol):
    """The states of unfinished stages, with one entry for all the ways to each. `floor` is the search's."""

    def is_goal(self, state: Any, /) -> bool: ...

    def restart(self) -> None:
        """Begin a sweep."""

    def children(self) -> Iterator[tuple[Any, Any]]:
        """Expand the state last popped, or at first give the starts: `(state, cost or share so far)`."""

    def arrive(self, goal: Any, cost: Any) -> None:
        """Count the child just given into `value`."""

    def offer(self, state: Any, cost: Any) -> None:
        """Put the child just given in its stage."""

    def pop(self) -> bool:
        """Go to the next state of this stage whose floor is under `value`. False if there is none."""

    def next_stage(self, width: int) -> bool:
        """Open the next stage, with its `width` most promising undominated states, or all for 0.

        False if none is left. `floor` then rises to the least floor that the sweep dropped.
        """

    def interrupted(self) -> bool:
        """Whether it was a limit that kept the next stage from opening."""


class Backlog(Protocol):
    """The states that a backward search has reached, by distance, and the table that it fills."""

    distance: int

    def pop(self) -> bool:
        """Go to a nearest state whose key is not settled. False if there is none."""

    def settle(self) -> None:
        """Enter that state's distance in the table."""

    def expand(self) -> None: ...

    def stopped(self) -> bool: ...
