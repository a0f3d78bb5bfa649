"""What puzzle adapters share. The built-in puzzles are made of these, `Puzzle` and `Source`."""

from searchcore.puzzles.answers import Settled, count_symmetric, listing
from searchcore.puzzles.chunks import Chunk
from searchcore.puzzles.english import english_words
from searchcore.puzzles.exact import Exact, as_rows, whole_number
from searchcore.puzzles.pictures import Tile, grid_picture

__all__ = [
    "Chunk",
    "Exact",
    "Settled",
    "Tile",
    "as_rows",
    "count_symmetric",
    "english_words",
    "grid_picture",
    "listing",
    "whole_number",
]
