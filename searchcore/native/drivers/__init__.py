"""The Python side of each kernel: it prepares the arguments and turns the outcome into a result."""
