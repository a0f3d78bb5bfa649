"""What `play` and `match` share: finding the game that the command line names."""

from __future__ import annotations

import argparse
from typing import Any

from searchcore.cli import common
from searchcore.core.errors import InputError
from searchcore.core.game import Game
from searchcore.puzzles.job import Job
from searchcore.puzzles.source import Source


def parse_with_game(parser: common.Parser, argv: list[str]) -> tuple[argparse.Namespace, Job, Game[Any, Any]]:
    """Add the options that both commands have, and parse. The game is the first of FILE, if there is one."""
    seed = "the seed of every random choice (default 0)"
    parser.add_argument("--seed", type=int, default=0, metavar="N", help=seed)
    common.add_backend(parser)
    common.add_limits(parser, each="move")
    args, job, source = common.parse_with_puzzle(parser, argv)
    if source is None and job.puzzle.opening is not None:
        source = Source.from_text(job.puzzle.opening)
    game: Any = next(job.problems(source))
    if isinstance(game, InputError):
        raise game
    if not isinstance(game, Game):
        raise InputError(f"{job.puzzle.name} is not a game for two players; use `searchcore solve`")
    return args, job, game
