"""Joining machine code to Python: loading it, caching it, and converting its data."""
