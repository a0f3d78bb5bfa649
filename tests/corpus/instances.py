"""Seeded inputs for the corpus."""

import itertools
import math
import random
import string


def shuffled(items, seed=0):
    items = list(items)
    random.Random(seed).shuffle(items)
    return tuple(items)


def digits(size, seed=0):
    rng = random.Random(seed)
    return [[rng.randint(1, 9) for _ in range(size)] for _ in range(size)]


def heights(size):
    import numpy as np  # here, so that the other puzzles' processes are timed without it

    return np.random.RandomState(0).uniform(0, 30, (size, size))


def field(size, walls=0.2, marks="", start="S", end="E", seed=0):
    """A walled square with scattered walls and marks, and clear corners for the start and the end."""
    rng = random.Random(seed)
    inner = range(1, size - 1)
    rows = [["#"] * size for _ in range(size)]
    for r, c in itertools.product(inner, inner):
        in_corner = max(r, c) < 4 or min(r, c) > size - 5
        rows[r][c] = "#" if rng.random() < walls and not in_corner else "."
    rows[1][1], rows[-2][-2] = start, end
    free = [(r, c) for r in inner for c in inner if rows[r][c] == "."]
    for (r, c), mark in zip(rng.sample(free, len(marks)), marks):
        rows[r][c] = mark
    return ["".join(row) for row in rows]


def cells(size, share, seed=0):
    rows = field(size + 2, share, seed=seed)
    return {(x, y) for x in range(size) for y in range(size) if rows[y + 1][x + 1] == "#"}


def hill(size):
    rng = random.Random(0)
    rows = [
        ["z" if rng.random() < 0.1 else chr(97 + (r + c) * 13 // size) for c in range(size)]
        for r in range(size)
    ]
    rows[0][0], rows[-1][-1] = "S", "E"
    return "\n".join("".join(row) for row in rows)


def valley(height, width):
    rng = random.Random(0)
    rows = [
        [rng.choice("<>..." if c in (0, width - 1) else "<>^v..") for c in range(width)]
        for _ in range(height)
    ]
    return ["#." + "#" * width, *("#" + "".join(row) + "#" for row in rows), "#" * width + ".#"]


def forest(height, width):
    """An open rectangle, entered and left at opposite corners."""
    return ["#." + "#" * width, *["#" + "." * width + "#"] * height, "#" * width + ".#"]


def lattice(rows, cols):
    """The edges of a grid graph, and its table of distances."""
    places = list(itertools.product(range(rows), range(cols)))
    table = [[abs(a - c) + abs(b - d) for c, d in places] for a, b in places]
    return [(i, j) for i, j in itertools.combinations(range(len(places)), 2) if table[i][j] == 1], table


def road_map(size):
    """Towns on a lattice, with winding roads between neighbours."""
    rng = random.Random(0)
    places = {f"town {x}/{y}": (10 * x, 10 * y) for x in range(size) for y in range(size)}
    roads = {town: [] for town in places}
    for x, y in itertools.product(range(size), repeat=2):
        for other in (f"town {x + 1}/{y}", f"town {x}/{y + 1}"):
            if other in places:
                km = rng.randint(10, 30)
                roads[f"town {x}/{y}"].append((other, km))
                roads[other].append((f"town {x}/{y}", km))
    return roads, "town 0/0", f"town {size - 1}/{size - 1}", places


def cities(count):
    rng = random.Random(0)
    places = {f"city {i}": (rng.randrange(100), rng.randrange(100)) for i in range(count)}
    return {
        a: {b: math.ceil(math.dist(p, q)) for b, q in places.items()} for a, p in places.items()
    }, "city 0"


def airline(count, legs):
    """Airports in a row, where long hops cost more than their share."""
    rng = random.Random(0)
    codes = ["".join(code) for code in itertools.product(string.ascii_uppercase, repeat=3)][:count]
    fares = {
        code: {
            codes[j]: (j - i) ** 2 + rng.randrange(40) / 4
            for j in rng.sample(range(i - 8, i + 16), 12)
            if 0 <= j < count and j != i
        }
        for i, code in enumerate(codes)
    }
    return fares, codes[0], codes[-1], legs, {code: 2.5 for code in codes[::3]}


def pipes(count, working):
    """A ring of valves with a few chords."""
    rng = random.Random(0)
    names = [letter * 2 for letter in string.ascii_uppercase[:count]]
    tunnels = {name: [names[i - 1], names[(i + 1) % count]] for i, name in enumerate(names)}
    for a, b in zip(names[::4], shuffled(names[2::4])):
        tunnels[a].append(b)
        tunnels[b].append(a)
    flow = dict.fromkeys(names, 0) | {name: rng.randint(2, 25) for name in rng.sample(names[1:], working)}
    return flow, tunnels


def fares(size, count):
    rng = random.Random(0)
    names = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"][:count]
    return size, *({name: (rng.randrange(size), rng.randrange(size)) for name in names} for _ in range(2))


def tubes(colours, seed=0):
    balls = "".join(shuffled(colours * 4, seed))
    return (*(balls[i : i + 4] for i in range(0, len(balls), 4)), "", "")


def ring_of_regions(count):
    return {f"R{i}": [f"R{(i - 1) % count}", f"R{(i + 1) % count}"] for i in range(count)}


def text(alphabet, length, seed=0):
    return "".join(random.Random(seed).choices(alphabet, k=length))


def undirected(links):
    roads = {}
    for a, b, km in links:
        roads.setdefault(a, []).append((b, km))
        roads.setdefault(b, []).append((a, km))
    return roads


def syllabus(count, seed=0):
    """Courses, some of which need an earlier one or two, and then a project and a thesis."""
    rng = random.Random(seed)
    names = [f"CS{101 + i}" for i in range(count)]
    before = {c: rng.sample(names[:i], rng.randint(1, 2)) for i, c in enumerate(names) if i > count // 2}
    return [*names, "project", "thesis"], before | {"project": names, "thesis": ["project"]}


def chemistry(steps, seed=0):
    """Replacement rules, and a molecule that they make."""
    rng = random.Random(seed)
    rules = [("e", "HF"), ("H", "HO"), ("H", "OH"), ("O", "HH"), ("F", "CaF"), ("O", "OCa"), ("Ca", "CaCa")]
    molecule = "e"
    for _ in range(steps):
        old, new = rng.choice([rule for rule in rules if rule[0] in molecule])
        at = rng.choice([i for i in range(len(molecule)) if molecule.startswith(old, i)])
        molecule = molecule[:at] + new + molecule[at + len(old) :]
    return "\n".join(f"{old} => {new}" for old, new in rules) + f"\n\n{molecule}\n"
