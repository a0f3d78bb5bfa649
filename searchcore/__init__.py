"""Write a puzzle once as a plain Python class; every engine runs it, compiled to native speed."""

from importlib import import_module
from typing import TYPE_CHECKING

from searchcore.core.errors import InputError, NotCompilable, SearchStopped
from searchcore.core.game import Game
from searchcore.core.limits import Limits
from searchcore.core.local import LocalProblem
from searchcore.core.problem import Problem, State
from searchcore.core.result import Backend, Event, Result, Stats, Status
from searchcore.runtime import catalog as _catalog

# These load on first use, to keep `import searchcore` and the command line quick to start.
_LAZY = {
    "dp": "engines.dp",
    "anytime_beam": "engines.dp.anytime_beam",
    "anytime_astar": "engines.paths.anytime_astar",
    "alpha_beta": "engines.games.alpha_beta",
    "mcts": "engines.games.mcts",
    "minimax": "engines.games.minimax",
    "anneal": "engines.local.anneal",
    "hill_climb": "engines.local.hill_climb",
    "tabu": "engines.local.tabu",
    "all_shortest": "engines.paths.all_shortest",
    "beam": "engines.paths.beam",
    "astar": "engines.paths.best_first",
    "dijkstra": "engines.paths.best_first",
    "greedy": "engines.paths.best_first",
    "bfs": "engines.paths.bfs",
    "bidirectional_astar": "engines.paths.bidirectional_astar",
    "bidirectional_bfs": "engines.paths.bidirectional",
    "dfs": "engines.paths.dfs",
    "explore": "engines.paths.explore",
    "ida_star": "engines.paths.ida_star",
    "iterative_deepening": "engines.paths.iterative_deepening",
    "backtrack": "engines.trees.backtrack",
    "count_solutions": "engines.trees.backtrack",
    "iter_solutions": "engines.trees.each",
    "solve_all": "runtime.workers.batch",
    "check": "lab.check",
    "compare": "lab.compare",
    "match": "lab.games.match",
    "play": "lab.games.play",
    "trace": "lab.trace",
    "PatternDatabase": "patterns",
    "Option": "puzzles.plugins",
    "Puzzle": "puzzles.plugins",
    "Source": "puzzles.source",
    "write_whole": "core.storage",
}
_catalog.MODULES += (f"searchcore.{module}" for module in _LAZY.values() if module.startswith("engines."))
_catalog.DEFERRED |= dict.fromkeys(["lns", "min_conflicts", "cp_sat"], "searchcore.csp")

if TYPE_CHECKING:
    from searchcore.core.storage import write_whole
    from searchcore.engines.dp import dp
    from searchcore.engines.dp.anytime_beam import anytime_beam
    from searchcore.engines.games.alpha_beta import alpha_beta
    from searchcore.engines.games.mcts import mcts
    from searchcore.engines.games.minimax import minimax
    from searchcore.engines.local.anneal import anneal
    from searchcore.engines.local.hill_climb import hill_climb
    from searchcore.engines.local.tabu import tabu
    from searchcore.engines.paths.all_shortest import all_shortest
    from searchcore.engines.paths.anytime_astar import anytime_astar
    from searchcore.engines.paths.beam import beam
    from searchcore.engines.paths.best_first import astar, dijkstra, greedy
    from searchcore.engines.paths.bfs import bfs
    from searchcore.engines.paths.bidirectional import bidirectional_bfs
    from searchcore.engines.paths.bidirectional_astar import bidirectional_astar
    from searchcore.engines.paths.dfs import dfs
    from searchcore.engines.paths.explore import explore
    from searchcore.engines.paths.ida_star import ida_star
    from searchcore.engines.paths.iterative_deepening import iterative_deepening
    from searchcore.engines.trees.backtrack import backtrack, count_solutions
    from searchcore.engines.trees.each import iter_solutions
    from searchcore.lab.check import check
    from searchcore.lab.compare import compare
    from searchcore.lab.games.match import match
    from searchcore.lab.games.play import play
    from searchcore.lab.trace import trace
    from searchcore.patterns import PatternDatabase
    from searchcore.puzzles.plugins import Option, Puzzle
    from searchcore.puzzles.source import Source
    from searchcore.runtime.workers.batch import solve_all
else:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'searchcore' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"searchcore.{_LAZY[name]}"), name)
        return value


def __dir__() -> list[str]:
    return list(__all__)


__all__ = [
    "Backend",
    "Event",
    "Game",
    "InputError",
    "Limits",
    "LocalProblem",
    "NotCompilable",
    "Option",
    "PatternDatabase",
    "Problem",
    "Puzzle",
    "Result",
    "SearchStopped",
    "Source",
    "State",
    "Stats",
    "Status",
    "all_shortest",
    "alpha_beta",
    "anneal",
    "anytime_astar",
    "anytime_beam",
    "astar",
    "backtrack",
    "beam",
    "bfs",
    "bidirectional_astar",
    "bidirectional_bfs",
    "check",
    "compare",
    "count_solutions",
    "dfs",
    "dijkstra",
    "dp",
    "explore",
    "greedy",
    "hill_climb",
    "ida_star",
    "iter_solutions",
    "iterative_deepening",
    "match",
    "mcts",
    "minimax",
    "play",
    "solve_all",
    "tabu",
    "trace",
    "write_whole",
]
