"""What loops are made of. A part holds one search: the problem, the data structures, the counts and limits.

Each class in `python` says what its methods do, and its twin in `native` does the same on packed states.
A *node* is a state with the path that reached it. A loop only hands nodes back to their part.
"""
