"""`python -m problems.crossword STRUCTURE WORDS [OUT.png]`, as in CS50's project."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence

from problems.crossword import Crossword, CrosswordCreator, problem
from searchcore import InputError, SearchStopped


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m problems.crossword", description="Fill a crossword grid."
    )
    parser.add_argument("structure", help="the grid")
    parser.add_argument("words", help="the word list")
    parser.add_argument("output", nargs="?", help="a picture, or an .ipuz file, to write")
    arguments = parser.parse_args(argv)
    try:
        crossword = Crossword(arguments.structure, arguments.words)
        creator = CrosswordCreator(crossword)
        assignment = creator.solve()
        if assignment is None:
            print("No solution.")
            if obstacle := problem(crossword._pattern, crossword._list).obstacle:
                print(obstacle)
            return 1
        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(errors="replace")
        creator.print(assignment)
        if arguments.output:
            creator.save(assignment, arguments.output)
    except (InputError, SearchStopped) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 3
    except OSError as error:
        print(f"error: cannot write {arguments.output or 'the grid'}: {error.strerror}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
