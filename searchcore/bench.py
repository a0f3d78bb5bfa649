"""Quick timings: of any call, and of every installed puzzle's example."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence

from searchcore.core.errors import InputError

__all__ = ["main", "time_call"]


def time_call(fn: Callable[[], object], repeat: int = 5) -> float:
    """The best of `repeat` timings of `fn()`, in seconds."""
    if repeat < 1:
        raise InputError(f"repeat must be 1 or more, not {repeat!r}")
    timings = []
    for _ in range(repeat):
        started = time.perf_counter()
        fn()
        timings.append(time.perf_counter() - started)
    return min(timings)


def main(argv: Sequence[str] | None = None) -> int:
    """`searchcore bench`: print each solver's best time on its puzzle's example, and give 0.

    A usage error ends in `SystemExit(2)`, as with any argparse program.
    """
    import sys

    from searchcore.cli import bench, common

    try:
        return bench.main(list(sys.argv[1:] if argv is None else argv))
    except InputError as error:
        common.warn(str(error))
        raise SystemExit(common.BAD_INPUT) from None


if __name__ == "__main__":
    raise SystemExit(main())
