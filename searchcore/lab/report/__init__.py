"""Pages from pytest-benchmark's JSON."""
