"""The engines and their Python back ends, one algorithm a file."""
