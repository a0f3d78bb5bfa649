"""Quick timings: of any call, and of every installed puzzle's example."""

from __future__ import annotations

from collections.abc import Sequence

from searchcore.core.errors import InputError
from searchcore.lab.timing import time_call

__all__ = ["main", "time_call"]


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
