"""The game itself: no I/O and no framework."""
