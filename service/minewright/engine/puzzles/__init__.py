"""Puzzles: some numbers are given, nothing more is revealed, and logic alone finds the one layout."""
