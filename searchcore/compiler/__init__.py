"""The compiler from Python to machine code. It knows nothing of search."""
