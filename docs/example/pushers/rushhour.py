"""Rush Hour: slide cars along their lanes until car A reaches the right edge, in the fewest slides.

A *lane* is the row or column that a car moves in, and its *place* is how far along the lane it starts. A
state packs every car's place into one int, three bits a car, so all boards share one compiled kernel.
"""

import re

import attrs

from searchcore import InputError, Problem, Puzzle

SIZE = 6
BOARD = re.compile(r"(?<![\w.])[A-Za-z.]{36}(?![\w.])")


@attrs.frozen
class RushHour(Problem[int, tuple[str, int]]):
    names: str
    covers: tuple[tuple[int, ...], ...]  # for each car, at each place, a bit for each square under it
    walls: int
    start: int

    def initial(self):
        return self.start

    def is_goal(self, state):
        return state & 7 == len(self.covers[0]) - 1

    def successors(self, state):
        taken = self.walls
        for car, covers in enumerate(self.covers):
            taken |= covers[state >> 3 * car & 7]
        for car, covers in enumerate(self.covers):
            place = state >> 3 * car & 7
            others = taken ^ covers[place]
            for step in (-1, 1):
                slide = step
                while 0 <= place + slide < len(covers) and not others & covers[place + slide]:
                    yield (self.names[car], slide), state + (slide << 3 * car), 1
                    slide += step

    def solution(self, state):
        """The board as rows of text."""
        under = {name: self.covers[car][state >> 3 * car & 7] for car, name in enumerate(self.names)}
        under["#"] = self.walls
        text = "".join(next((n for n in under if under[n] >> i & 1), ".") for i in range(SIZE * SIZE))
        return [text[i : i + SIZE] for i in range(0, len(text), SIZE)]


def parse(board):
    """A board from 36 characters, row by row: `o` or `.` is empty, `x` a wall, another letter a car."""
    if not BOARD.fullmatch(board):
        raise InputError("a board is 36 letters or dots")
    if board.isupper() or board.islower():  # with the letter case lost, O and X cannot be cars
        board = board.upper().replace("O", "o").replace("X", "x")
    names = "".join(sorted(set(board) - set("o.x")))
    if not names.startswith("A"):
        raise InputError("the board has no car A")
    covers, start = [], 0
    for car, name in enumerate(names):
        squares = [i for i, letter in enumerate(board) if letter == name]
        (row, col), length = divmod(squares[0], SIZE), len(squares)
        across = squares[-1] // SIZE == row
        stride, place = (1, col) if across else (SIZE, row)
        if length < 2 or squares != list(range(squares[0], squares[0] + length * stride, stride)):
            raise InputError(f"car {name} is not a straight line of two or more squares")
        if name == "A" and not across:
            raise InputError("car A must lie along a row")
        first = sum(1 << i - place * stride for i in squares)
        covers.append(tuple(first << p * stride for p in range(SIZE - length + 1)))
        start |= place << 3 * car
    return RushHour(names, tuple(covers), sum(1 << i for i, c in enumerate(board) if c == "x"), start)


def read(source):
    """One board a line. Numbers around it, such as a known move count, are ignored."""
    source.longest_line = 100_000
    lines = enumerate(source.lines())
    untitled = (line for index, line in lines if index or re.search(r"[A-Za-z.]{20}", line[1]))
    return source.parse_each(untitled, only_board)


def only_board(text):
    if len(boards := BOARD.findall(text)) != 1:
        raise InputError("expected one board of 36 letters or dots")
    return parse(boards[0])


def slides(result):
    """The moves as text: `B+2` slides car B two squares right or down."""
    return " ".join(f"{name}{slide:+}" for name, slide in result.actions)


PUZZLE = Puzzle(
    "rushhour",
    read,
    example="BBoooCDooEoCDAAEoCDooEooFoooGGFoHHHo",
    summary="Slide cars until car A gets out",
    engine="bfs",
    answer=lambda problem, result: (result.value, slides(result)),
    show=lambda problem, result: slides(result),
    draw=lambda problem, state: problem.solution(state),
)
