"""Puzzles as plug-ins: what a puzzle tells the command line.

The least a puzzle needs is a name, a reader and an example::

    def read(source):
        return source.parse_each(source.rows(), lambda cells: Jugs(*map(source.integer, cells)))

    PUZZLE = Puzzle("jugs", read, example="3 5 4")

Every function that a `Puzzle` holds is also given, by keyword, the options that it names. With
`options=[Option("limit", "the most litres", type=int)]`, write `def read(source, limit)` or
`def show(problem, result, limit)`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import attrs

if TYPE_CHECKING:
    from searchcore.core.result import Result

__all__ = ["Option", "Puzzle"]


def _identifier(name: str) -> str:
    return name.lstrip("-").replace("-", "_")


@attrs.frozen
class Option:
    """A command-line option of one puzzle. `Option("min_score", ...)` is `--min-score`.

    Attributes:
        type: Turns the text into a value, or raises `ValueError`. `bool` makes a flag. `Source` makes a
            second input file, such as a word list.
        default: The value when the option is left out.
        bare: If not `None`, the value when the option is given alone, as in `--count` for `--count 2`.
        write: Makes this an output file: `write(problem, result)` gives the bytes to put there.
    """

    name: str = attrs.field(converter=_identifier)
    help: str = ""
    type: Callable[[str], Any] = attrs.field(default=str, kw_only=True)
    default: Any = attrs.field(default=None, kw_only=True)
    choices: Sequence[Any] | None = attrs.field(default=None, kw_only=True)
    metavar: str | None = attrs.field(default=None, kw_only=True)
    bare: Any = attrs.field(default=None, kw_only=True)
    write: Callable[..., bytes] | None = attrs.field(default=None, kw_only=True)


@attrs.frozen
class Puzzle:
    """A kind of puzzle, for `searchcore solve`, `check`, `compare`, `trace` and `bench`.

    Attributes:
        read: `read(source)` lazily yields a `Problem` for each instance in a `Source`, or an `InputError`
            in place of one that is malformed. Raising an `InputError` ends the file. It may yield a
            `LocalProblem` instead. To choose by the engine, `read(source, engine=None)` is given the name of
            the first one that the user asked for.
        example: The text of a small file, read when the user names none (`source.is_example` is then
            true), or a `Problem`. A puzzle driven by options alone, such as `--n 8`, can leave it empty
            and ignore the source.
        opening: For a game whose example is a late position: the text that `play` and `match` read instead.
        summary: One line for `searchcore list` and `--help`.
        engine: The default engine: a name, or `(name, keyword arguments)` such as
            `("dp", {"objective": "max"})`, or a function `engine(problem)` that gives either.
        engines: The names of the engines that answer this puzzle's question. Left out, they are worked out
            from the default engine and the problem's hooks.
        unsolvable: `unsolvable(problem)` gives the reason why there is no solution, where that is known
            without searching, or else `None`.
        solve: `solve(problem, backend, limits)` gives the `Result` where that takes more than one call of
            an engine. It is used unless the user picks an engine. If it also names `executor` or `threads`,
            it is given the workers of `--jobs` when there is only one instance, and otherwise `None` or 1. If
            it names `on_improve`, it is given a function to pass on to the engine.
        answer: `answer(problem, result)` gives the `(value, solution)` to report, or
            `(value, solution, bound)`. Left out, they are the result's own. Like `show` and `png`, it is
            called only for a solution, or for the best one found before a limit.
        show: `show(problem, result)` gives the text for people.
        png: `png(problem, result)` gives the bytes of a picture.
        draw: `draw(problem, state)` gives one state for the trace page, as rows of cells: a list of
            strings, or of lists of short strings. "#" is a wall, "." and " " are empty, and "x" is ruled out,
            unless other small letters appear. It may instead give the text of an SVG image.
        locate: `locate(problem, state)` gives the `(row, col)` of a state that is a place on a fixed board.
            The trace page then draws the board once and colours the frontier on it.
        solve_many: For files of very many small instances. The reader may then yield a picklable sequence
            of problems (a chunk, which may build each only when asked), and
            `solve_many(chunk, backend, limits)` gives a dict of columns with an entry for each: "status"
            (of `Status`), "value" and "solution" (as reported), and optionally "reason", "optimal",
            "expanded" and "generated"; and under "backend", one name for all. Limits hold for each
            instance. If it gives `None`, or the user picks an engine, they are solved one at a time.
    """

    name: str
    read: Callable[..., Iterable[Any]] | None = None
    example: Any = ""
    opening: str | None = attrs.field(default=None, kw_only=True)
    summary: str = attrs.field(default="", kw_only=True)
    options: Sequence[Option] = attrs.field(default=(), kw_only=True)
    engine: str | tuple[str, Mapping[str, Any]] | Callable[..., Any] = attrs.field(
        default="astar", kw_only=True
    )
    engines: Sequence[str] | None = attrs.field(default=None, kw_only=True)
    unsolvable: Callable[..., str | None] | None = attrs.field(default=None, kw_only=True)
    solve: Callable[..., Result[Any, Any]] | None = attrs.field(default=None, kw_only=True)
    answer: Callable[..., tuple[Any, ...]] | None = attrs.field(default=None, kw_only=True)
    show: Callable[..., str] | None = attrs.field(default=None, kw_only=True)
    png: Callable[..., bytes] | None = attrs.field(default=None, kw_only=True)
    draw: Callable[..., Any] | None = attrs.field(default=None, kw_only=True)
    locate: Callable[..., tuple[int, int]] | None = attrs.field(default=None, kw_only=True)
    solve_many: Callable[..., Mapping[str, Any] | None] | None = attrs.field(default=None, kw_only=True)
