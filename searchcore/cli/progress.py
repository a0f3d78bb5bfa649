"""The progress bar of a batch. It shows on a terminal only, and only once the batch proves long."""

from __future__ import annotations

import sys
from collections.abc import Callable
from time import monotonic
from typing import Any, Self

DELAY_SECONDS = 0.5
REDRAW_SECONDS = 0.1


class Progress:
    """`total()` gives the number of instances, or an estimate, or `None` if there is no telling."""

    def __init__(self, total: Callable[[], float | None]) -> None:
        self._total = total
        self._wanted = sys.stderr is not None and sys.stderr.isatty()
        self._due = monotonic() + DELAY_SECONDS
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.hide()

    def show(self, done: int) -> None:
        """Draw the bar, unless it was drawn a moment ago."""
        if not self._wanted or monotonic() < self._due:
            return
        total = self._total()
        if total is not None and done >= total:
            return
        if self._bar is None:
            self._bar = _new_bar()
        self._bar.update(self._bar.task_ids[0], completed=done, total=total)
        self._bar.start()
        self._bar.console.show_cursor()  # a killed run must not leave it hidden
        self._bar.refresh()
        self._due = monotonic() + REDRAW_SECONDS

    def hide(self) -> None:
        """Take the bar off the screen, before other text is written there."""
        if self._bar is not None and self._bar.live.is_started:
            self._bar.stop()


def _new_bar() -> Any:
    from rich import console, progress

    bar = progress.Progress(
        progress.TextColumn("{task.completed:,} done"),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=None)
    return bar
