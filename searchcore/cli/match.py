"""`searchcore match`: one engine against another."""

from __future__ import annotations

from itertools import count

from searchcore.cli import common, records
from searchcore.cli.games import parse_with_game
from searchcore.cli.progress import Progress
from searchcore.lab.contender import split_names
from searchcore.lab.games.match import match

SCHEMA = 1


def main(argv: list[str]) -> int:
    parser = common.Parser("match", "Play two engines against each other, with alternating sides.")
    add, positive = parser.add_argument, common.at_least(1)
    engines = "two, such as alpha_beta:depth=4 mcts random"
    add("--engines", nargs="+", default=["alpha_beta", "mcts"], metavar="E", help=engines)
    add("--games", type=positive, default=100, metavar="N", help="games to play (default 100)")
    opening = "random moves that open each pair of games"
    add("--random-moves", type=common.at_least(0), metavar="N", help=opening)
    add("--max-moves", type=positive, default=10_000, metavar="N", help="moves until a game is drawn")
    add("--json", action="store_true", help="print one line of JSON, with every game")
    args, _, game = parse_with_game(parser, argv)
    with Progress(lambda: args.games) as progress:
        done = count(1)
        result = match(
            game,
            split_names(args.engines),
            args.games,
            seed=args.seed,
            random_moves=args.random_moves,
            max_moves=args.max_moves,
            backend=args.backend,
            limits=common.limits(args),
            on_game=lambda _: progress.show(next(done)),
        )
    summary = {
        name: getattr(result, name) for name in ("engines", "wins", "draws", "losses", "score", "interval")
    }
    games = [each._asdict() for each in result.games]
    print(records.to_json({"schema": SCHEMA, **summary, "games": games}) if args.json else result)
    return 0
