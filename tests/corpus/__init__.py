"""Puzzles written the way people write them, without regard to what compiles. Never edit one to suit
the compiler.

The "tuples" group keeps to numbers, tuples and frozen records; the "everyday" group uses strings, sets,
dicts and the like; the "assorted" group also reaches for the standard library, exceptions and recursion.
Several restate Advent of Code puzzles (Eric Wastl), with inputs made here.
"""

from collections.abc import Callable
from importlib import import_module

import attrs

import searchcore
from tests.corpus import instances as make


@attrs.frozen
class Entry:
    """A puzzle class with two instances. `answer` is the small one's value, found without the engines.

    `small` and `large` take the class. Most large instances need 30,000 to 150,000 expansions; those
    with costly steps have fewer.
    """

    group: str
    name: str
    class_name: str
    engine: str
    answer: float
    small: Callable
    large: Callable
    options: dict = attrs.Factory(dict)

    def problem(self, size="small"):
        module = import_module(f"tests.corpus.{self.group}.{self.name}")
        return getattr(self, size)(getattr(module, self.class_name))

    def run(self, problem, backend, **more):
        return getattr(searchcore, self.engine)(problem, backend=backend, **self.options, **more)


CORPUS: list[Entry] = []

STEPS_ASIDE = {"twenty_four"}
"""The puzzles that the compiler is known to refuse."""


def _add(place, engine, answer, small, large, **options):
    CORPUS.append(Entry(*place.split("."), engine, answer, small, large, options))


# The tests work out every answer again with networkx. A comment gives the source of a well-known one.
# fmt: off
_add("tuples.decanting.Decanting", "bfs", 7,  # the classic 8, 5 and 3 pints
     lambda P: P([8, 5, 3], [8, 0, 0], 4), lambda P: P([240, 151, 83, 47, 29], [240, 0, 0, 0, 0], 120))
_add("tuples.hanoi.Hanoi", "bfs", 13,  # Frame and Stewart's number for five discs
     lambda P: P(5, pegs=4), lambda P: P(8, pegs=4))
_add("tuples.pancakes.Pancakes", "astar", 7,  # one of the two hardest stacks of six
     lambda P: P((5, 3, 6, 1, 4, 2)), lambda P: P(make.shuffled(range(1, 19), 1)))
_add("tuples.missionaries.Missionaries", "bfs", 11,  # the classic
     lambda P: P(), lambda P: P(15_000, seats=4))
_add("tuples.bridge.Bridge", "dijkstra", 17,  # the classic
     lambda P: P([1, 2, 5, 10]), lambda P: P([1, 2, 4, 5, 7, 9, 10, 12, 15, 16, 19, 22, 25, 27, 30]))
_add("tuples.crucible.Crucible", "astar", 77,
     lambda P: P(make.digits(12), 2, 5), lambda P: P(make.digits(80)))
_add("tuples.wizard.Wizard", "dijkstra", 226,  # poison, then a missile
     lambda P: P(10, 250, 13, 8), lambda P: P(90, 500, 110, 9, hard=True))
_add("tuples.generators.Generators", "bfs", 11,
     lambda P: P([(0, 1), (0, 2)]), lambda P: P([(1, 1), (0, 0), (2, 2), (2, 2), (3, 3)]))
_add("tuples.hike.Hike", "astar", 223.119547588,
     lambda P: P(make.heights(12), (0, 0), (11, 9)), lambda P: P(make.heights(280), (0, 0), (279, 279)))
_add("tuples.knight.Knight", "bfs", 6,  # corner to corner on a chessboard
     lambda P: P(8, (0, 0), (7, 7)), lambda P: P(280, (0, 0), (279, 279)))
_add("tuples.lights_out.LightsOut", "bfs", 5,  # the corners and the centre
     lambda P: P(3, (True,) * 9), lambda P: P(3, tuple(i in (0, 4, 7, 11, 12, 16) for i in range(18))))
_add("tuples.top_spin.TopSpin", "bidirectional_bfs", 9,
     lambda P: P((3, 1, 6, 2, 5, 4)), lambda P: P(make.shuffled(range(12), 2)))
_add("tuples.calculator.Calculator", "bfs", 5,
     lambda P: P(1, 100), lambda P: P(1, 76_543))
_add("tuples.swap_sort.TokenSwap", "ida_star", 9,
     lambda P: P(*make.lattice(2, 3), (5, 4, 3, 2, 1, 0)),
     lambda P: P(*make.lattice(2, 5), make.shuffled(range(10), 2)))
_add("tuples.langford.Langford", "count_solutions", 52,  # 26 pairings and their mirror images
     lambda P: P(7), lambda P: P(9))
_add("tuples.coins.Change", "dp", 292,  # the ways to change a dollar
     lambda P: P([50, 25, 10, 5, 1], 100), lambda P: P([1, 2, 5, 10, 20, 50], 15_000), objective="count")

_add("everyday.hill_climb.HillClimb", "bfs", 38,
     lambda P: P(make.hill(20)), lambda P: P(make.hill(280)))
_add("everyday.reindeer.Reindeer", "dijkstra", 3024,
     lambda P: P(make.field(15)), lambda P: P(make.field(160)))
_add("everyday.vault.Vault", "bfs", 20,
     lambda P: P(make.field(11, marks="abcAB", start="@", end="d")),
     lambda P: P(make.field(29, marks="abcdefgABCDE", start="@", end="h")))
_add("everyday.falling_bytes.FallingBytes", "bfs", 28,
     lambda P: P(15, make.cells(15, 0.3)), lambda P: P(320, make.cells(320, 0.25)))
_add("everyday.risk_map.RiskMap", "dijkstra", 63,
     lambda P: P(make.digits(10)), lambda P: P(make.digits(270)))
_add("everyday.roads.RouteProblem", "astar", 168,
     lambda P: P(*make.road_map(6)), lambda P: P(*make.road_map(220)))
_add("everyday.river.River", "bfs", 7,  # the classic
     lambda P: P(["wolf", "goat", "cabbage"], [("wolf", "goat"), ("goat", "cabbage")]),
     lambda P: P(["wolf", "goat", "cabbage", *(f"sack {i}" for i in range(12))],
                 [("wolf", "goat"), ("goat", "cabbage")], room=2))
_add("everyday.blizzards.Valley", "bfs", 13,
     lambda P: P(make.valley(4, 6)), lambda P: P(make.valley(20, 100)))
_add("everyday.cave_rescue.CaveRescue", "astar", 45,
     lambda P: P(510, (10, 10), margin=8), lambda P: P(7305, (40, 500), margin=40))
_add("everyday.padlock.Padlock", "bfs", 6,
     lambda P: P(["001", "010", "100", "102", "201"], "202"),
     lambda P: P([make.text("0123456789", 5, seed) for seed in range(500)], "37264"))
_add("everyday.frogs.Frogs", "bfs", 15,  # n * (n + 2)
     lambda P: P(3), lambda P: P(7))
_add("everyday.amphipods.Burrow", "dijkstra", 4646,
     lambda P: P(["B", "A", "D", "C"]), lambda P: P(["BC", "DA", "AD", "CB"]))
_add("everyday.blocks.BlocksWorld", "bfs", 3,  # Sussman's anomaly
     lambda P: P(["AC", "B"], ["CBA"]), lambda P: P(["ABCDEFG"], ["CAFBGDE"]))
_add("everyday.hanoi_stacks.Towers", "bfs", 31,  # 2 ** n - 1
     lambda P: P(5), lambda P: P(10))
_add("everyday.ball_sort.BallSort", "bfs", 8,
     lambda P: P(make.tubes("rg")), lambda P: P(make.tubes("rgbyop")))
_add("everyday.vacuum.Vacuum", "astar", 14,
     lambda P: P(make.field(8, marks="***", start="@", end="*")),
     lambda P: P(make.field(20, marks="*" * 9, start="@", end="*")))
_add("everyday.valves.Valves", "dp", 244,
     lambda P: P(*make.pipes(8, 3), minutes=12),
     lambda P: P(*make.pipes(20, 10), minutes=24), objective="max")
_add("everyday.cave_paths.CavePaths", "count_solutions", 67,
     lambda P: P("start-X start-p X-p X-q p-q q-end X-end p-r".split()),
     lambda P: P("start-X start-p X-p X-q X-r p-q Y-q Y-s Y-r Y-t s-t r-u u-X t-end Y-end".split()))
_add("everyday.long_walk.LongWalk", "backtrack", 16,  # a snake through all 15 cells
     lambda P: P(make.forest(3, 5)), lambda P: P(make.forest(4, 6)), objective="max")
_add("everyday.springs.Springs", "dp", 20,  # 6 choose 3
     lambda P: P("?" * 11, [3, 2, 1]),
     lambda P: P(".".join(["???"] * 20 + ["?#?#?"] * 1500), [2] * 20 + [5] * 1500), objective="count")
_add("everyday.towels.Towels", "dp", 21,
     lambda P: P("r, g, b, rg, gbr, bb, brr", make.text("rgb", 30)),
     lambda P: P(", ".join([*"rgbw", *(make.text("rgbw", 2 + i % 4, i) for i in range(40))]),
                 make.text("rgbw", 50_000)))
_add("everyday.knights_tour.KnightsTour", "count_solutions", 2,
     lambda P: P(3, 4), lambda P: P(3, 8))
_add("everyday.map_colours.MapColouring", "count_solutions", 126,  # 2 ** n + 2 * (-1) ** n for a ring
     lambda P: P(make.ring_of_regions(7)), lambda P: P(make.ring_of_regions(15)))
_add("everyday.salesman.Salesman", "astar", 211,
     lambda P: P(*make.cities(7)), lambda P: P(*make.cities(14)))
_add("everyday.microchips.Microchips", "bfs", 11,
     lambda P: P([["HM", "LM"], ["HG"], ["LG"], []]),
     lambda P: P([["AG", "AM"], ["BG", "BM"], ["CG", "CM", "DG", "DM"], ["EG", "EM"]]))
_add("everyday.pegs.PegSolitaire", "backtrack", 13,  # each jump takes one of 14 pegs
     lambda P: P(5), lambda P: P(8, hole=3), memo=True)
_add("everyday.countdown.Countdown", "bfs", 3,
     lambda P: P([25, 7, 3, 2], 170), lambda P: P([100, 75, 50, 25, 8, 3], 9_521))
_add("everyday.miu.MIU", "bfs", 5,
     lambda P: P("MUIIU", longest=10), lambda P: P("MU", longest=24))
_add("everyday.taxi.Taxi", "dijkstra", 11,
     lambda P: P(*make.fares(5, 2)), lambda P: P(*make.fares(12, 7)))
_add("everyday.flights.Flights", "dijkstra", 324.25,
     lambda P: P(*make.airline(40, 5)), lambda P: P(*make.airline(700, 160)))
_add("everyday.rolling_die.RollingDie", "bfs", 14,
     lambda P: P(make.field(10, marks="123456")), lambda P: P(make.field(90, marks="123456" * 150)))
_add("everyday.ricochet.Ricochet", "bfs", 11,
     lambda P: P(6, [(2, 3), (4, 0)], [(0, 0), (5, 5)], (3, 2)),
     lambda P: P(12, make.cells(12, 0.08), [(0, 0), (11, 0), (0, 11)], (4, 7)))
_add("everyday.rings.Rings", "bidirectional_bfs", 6,
     lambda P: P(range(5), [0, 5, 2, 6, 7], "bgrrgbrg", "rrrgggbb"),
     lambda P: P(range(10), [0, 10, 11, 3, *range(12, 18)],
                 "".join(make.shuffled("rrrrrgggggbbbbyyyy")), "rrrrrgggggbbbbyyyy"))
_add("everyday.portals.Portals", "bfs", 9,
     lambda P: P(make.field(15, marks="aabb")), lambda P: P(make.field(300, marks="aabbcc")))
_add("everyday.racetrack.Racetrack", "bfs", 6,
     lambda P: P(make.field(10)), lambda P: P(make.field(50)))
_add("everyday.cryptarithm.Cryptarithm", "count_solutions", 1,  # 9567 + 1085 = 10652
     lambda P: P(["SEND", "MORE"], "MONEY"), lambda P: P(["THIS", "ISA", "GREAT", "TOME"], "WASTER"))

_add("assorted.cubicles.Cubicles", "dijkstra", 11,
     lambda P: P(10, (7, 4)), lambda P: P(1358, (220, 230)))
_add("assorted.homework_tiles.SlidingPuzzle", "astar", 21,  # the hardest board of two by three
     lambda P: P([[4, 5, 0], [1, 2, 3]], [[1, 2, 3], [4, 5, 0]]),
     lambda P: P([[0, 8, 7], [6, 5, 4], [3, 2, 1]], [[1, 2, 3], [4, 5, 6], [7, 8, 0]]))
_add("assorted.gridlock.Gridlock", "bfs", 6,
     lambda P: P("..ABB ..A.C XX.EC DDDE. ....."),
     lambda P: P("AA..B.. C...B.D C.E.BFD XXE..FD ..GGG.. H..I.JJ H..IKK."))
_add("assorted.molecules.Molecules", "bfs", 8,
     lambda P: P(make.chemistry(8)), lambda P: P(make.chemistry(34)))
_add("assorted.geodes.Geodes", "dp", 3,
     lambda P: P([(2, 0, 0), (2, 0, 0), (2, 3, 0), (2, 0, 3)], 13),
     lambda P: P([(4, 0, 0), (2, 0, 0), (3, 14, 0), (2, 0, 7)], 22), objective="max")
_add("assorted.key_hunt.KeyHunt", "dijkstra", 20,
     lambda P: P(make.field(11, marks="abcAB", start="@", end="d")),
     lambda P: P(make.field(31, marks="abcdefghijklABCD", start="@", end="m")))
_add("assorted.twenty_four.TwentyFour", "dp", 4,  # 8 / (3 - 8 / 3)
     lambda P: P([3, 3, 8, 8]), lambda P: P([2, 3, 7, 11, 13]), objective="count")
_add("assorted.mirrors.Mirrors", "dijkstra", 4,
     lambda P: P(make.text("../\\", 144), 12), lambda P: P(make.text("../\\", 14_400), 120))
_add("assorted.stickers.Stickers", "bfs", 4,
     lambda P: P(["with", "example", "science"], "the nice sheep"),
     lambda P: P([make.text("abcdefghijkl", 5, seed) for seed in range(18)], make.text("abcdefghijkl", 42)))
_add("assorted.semesters.Degree", "astar", 7,
     lambda P: P(*make.syllabus(9), per_semester=2), lambda P: P(*make.syllabus(22), per_semester=2))
_add("assorted.dominoes.Dominoes", "dp", 281,  # Kasteleyn's formula
     lambda P: P(4, 6), lambda P: P(14, 10), objective="count")
_add("assorted.keypads.Keypads", "bfs", 68,
     lambda P: P("029A"), lambda P: P("379A", robots=6))
# fmt: on
