"""The typed front end: Python source in, LLVM IR out. `program.translate` is the way in."""
