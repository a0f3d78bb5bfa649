"""A check of a fill that shares no code with the solver."""


def entries(rows):
    lines = [*rows, *("".join(column) for column in zip(*rows, strict=True))]
    return [run for line in lines for run in line.split("#") if len(run) > 1]


def is_fill(pattern, rows, words):
    for given, row in zip(pattern, rows, strict=True):
        if any(b == "#" if a == "_" else a != b for a, b in zip(given, row, strict=True)):
            return False
    found = entries(rows)
    return len(set(found)) == len(found) and all(word in words or word in entries(pattern) for word in found)


def herald(path):
    return [line.strip("()").replace(" ", "").replace("*", "#") for line in path.read_text().splitlines()]
