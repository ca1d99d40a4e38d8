"""What a game played with `best_move` costs. Its win rates here are rough: `win_rates.py` measures those."""

import sys

from benchmarks.win_rates import Chunk, play
from minewright.engine.measuring.simulation import wilson

GAMES = 3000
TARGET_SECONDS = 0.005
TARGET_RATES = {"expert-corner": 0.407, "expert-opening": 0.54}


def main() -> bool:
    held = True
    for setting, target in TARGET_RATES.items():
        _, won, seconds = play(Chunk("bench", setting, "best-move", 0), GAMES)
        rate = wilson(won.bit_count(), GAMES)
        print(
            f"best move, {setting:16}{seconds / GAMES * 1e3:6.2f} ms a game (target {TARGET_SECONDS * 1e3:g})"
            f"  wins {rate.low:.1%} to {rate.high:.1%} of {GAMES:,} (target {target:.1%})"
        )
        held &= seconds / GAMES <= TARGET_SECONDS and rate.high >= target
    return held


if __name__ == "__main__":
    sys.exit(not main())
