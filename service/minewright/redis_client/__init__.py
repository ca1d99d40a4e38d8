"""The connection to Redis that jobs, games and dailies share, and its health."""
