"""Engines for two-player games."""
