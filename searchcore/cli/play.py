"""`searchcore play`: a person against an engine."""

from __future__ import annotations

from functools import partial
from typing import Any

from searchcore.cli import common
from searchcore.cli.games import parse_with_game
from searchcore.core.problem import hook
from searchcore.lab.games.play import play
from searchcore.puzzles.job import Job


def main(argv: list[str]) -> int:
    parser = common.Parser("play", "Play a game against an engine, which has a second a move by default.")
    add = parser.add_argument
    add("--engine", default="alpha_beta", metavar="E", help="such as alpha_beta:depth=4, mcts or random")
    add("--second", action="store_true", help="take the side of player 1, who usually moves second")
    args, job, game = parse_with_game(parser, argv)
    play(
        game,
        args.engine,
        person=int(args.second),
        seed=args.seed,
        backend=args.backend,
        limits=common.limits(args),
        show=partial(_drawn, job, game) if job.puzzle.draw and not hook(game, "show") else None,
        say=partial(print, flush=True),
    )
    return 0


def _drawn(job: Job, game: Any, state: Any) -> str:
    assert job.puzzle.draw is not None
    return "\n".join(" ".join(map(str, row)) for row in job.call(job.puzzle.draw, game, state))
