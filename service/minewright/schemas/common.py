"""What every topic's structs are built from."""

from minewright.engine.fields import Request, about
from minewright.engine.spec import Count, Difficulty, SeedText, Side

__all__ = ["MAX_BODY_BYTES", "Count", "Difficulty", "Request", "SeedText", "Side", "about"]

MAX_BODY_BYTES = 4 * 1024 * 1024
