"""What every other package builds on: problems, results, limits and errors."""

import time

IMPORTED_NS = time.time_ns()
"""When searchcore was imported: a file of it that is newer may not be the code that is running."""
