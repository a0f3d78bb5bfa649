"""The parts as they are compiled with a loop and a problem. Each is the twin of one in `parts.python`."""
