"""Sokoban and Rush Hour, written against searchcore's public names."""
