"""The compiled parts of making and rating puzzles."""
