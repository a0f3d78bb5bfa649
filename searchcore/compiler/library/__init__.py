"""Python's builtins and methods, written in the Python that compiles. They are inlined, never run."""
