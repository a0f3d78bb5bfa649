"""What every script is made of: a tree of nodes, the marks that change them, and the steps between stops."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from searchcore.core.result import Event
from searchcore.lab.text import fact, plural
from searchcore.lab.trace.pictures import Pictures
from searchcore.lab.trace.recording import Recording

OPEN, CLOSED, PRUNED, UNDONE, GOAL = range(5)
"""A node's tone, which the page turns into a colour."""


class Script:
    """A subclass reads each event in `tell`.

    A *mark* is `(tone, node, state, note)`, as numbers. A *step* is `(end of its marks, first node of its
    pass, *counts)`, and its caption is about its first mark. A search that starts again begins a new *pass*,
    and the page then shows only the nodes of that one.
    """

    kind: ClassVar[str]
    legend: ClassVar[dict[str, str]]
    """What each of the page's colours means."""
    counters: ClassVar[tuple[str, ...]]

    def __init__(self, recording: Recording, pictures: Pictures) -> None:
        self.recording, self.problem, self.pictures = recording, recording.problem, pictures
        self.parents: list[int] = []
        self.states: list[int] = []
        """The latest of each node."""
        self.marks: list[tuple[int, int, int, int]] = []
        self.steps: list[list[int]] = []
        self.counts = dict.fromkeys(self.counters, 0)
        self.backward: set[int] = set()
        """The nodes that were reached from a goal."""
        self._first, self._cut = 0, ""

    def write(self) -> None:
        events = self.recording.events
        for told, event in enumerate(events):
            if self.pictures.full:
                self._cut = (
                    f"The trace is cut after {plural(told, 'event')}, whose pictures fill the page; "
                    "a larger --max-events would not help."
                )
                break
            self.tell(event, self.pictures.number(event.state))
        self.step()
        if self.recording.cut and not self._cut:
            self._cut = (
                f"The trace is cut after {plural(len(events), 'event')}; "
                "raise --max-events (max_events in Python) to see more."
            )

    def tell(self, event: Event, state: int) -> None:
        raise NotImplementedError

    def node(self, parent: int) -> int:
        """A new node. A root's parent is -1."""
        self.parents.append(parent)
        self.states.append(-1)
        return len(self.parents) - 1

    def mark(self, tone: int, node: int, state: int, say: str, facts: Mapping[str, Any], **more: Any) -> int:
        note = {"say": say, "facts": {name: fact(value) for name, value in facts.items()}, **more}
        self.states[node] = state
        self.marks.append((tone, node, state, self.pictures.note(note)))
        return len(self.marks) - 1

    def step(self) -> None:
        """End the current step, if it has a mark."""
        if len(self.marks) > (self.steps[-1][0] if self.steps else 0):
            self.steps.append([len(self.marks), self._first, *self.counts.values()])

    def new_pass(self) -> None:
        self.step()
        self._first = len(self.parents)

    def data(self, solution: Sequence[int]) -> dict[str, Any]:
        """`solution` numbers its states. If the search ends elsewhere, a `closing` step shows it."""
        line = self._line(solution)
        return {
            "kind": self.kind,
            "legend": self.legend,
            "counters": self.counters,
            "parents": self.parents,
            "marks": [item for mark in self.marks for item in mark],
            "steps": self.steps,
            "line": line,
            "closing": bool(solution) and bool(self._cut or not self._ends_on(line)),
            "told": self.recording.told,
            "cut": self._cut,
        }

    def _ends_on(self, line: Sequence[int]) -> bool:
        return bool(self.marks) and self.marks[-1][0] == GOAL and self.marks[-1][1] in line

    def _line(self, solution: Sequence[int]) -> list[int]:
        """The nodes of the last pass that lie on the solution, from either end."""
        depths = {-1: -1}
        for node in range(self._first, len(self.parents)):
            depth = depths.get(self.parents[node], len(solution)) + 1
            if (
                depth < len(solution)
                and self.states[node] == solution[~depth if node in self.backward else depth]
            ):
                depths[node] = depth
        return list(depths)[1:]


def details(event: Event, *names: str) -> dict[str, Any]:
    """Those of these details that the event has."""
    return {name: event.details[name] for name in names if name in event.details}


def because(say: str, event: Event) -> str:
    reason = event.details.get("reason")
    return f"{say}: {fact(reason, 200)}" if reason else say
