"""One call of an engine: its limits, and the choice of back end."""
