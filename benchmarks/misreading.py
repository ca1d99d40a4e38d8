"""Write random grids in every documented style, half of them with a damaged cell, and count how they are read.

Arguments: how many grids (100,000), and the first seed (0). `make misreadings` runs this.
"""

import sys
from collections import Counter

from tests.plain.misreading import KINDS, trial

_OUTCOMES = ("read", "refused", "misread")


def main(grids: int = 100_000, first_seed: int = 0) -> bool:
    counts = Counter[tuple[str, bool, str]]()
    for seed in range(first_seed, first_seed + grids):
        tried = trial(seed)
        outcome = "misread" if tried.is_misread else "read" if tried.read else "refused"
        counts.update([(tried.kind, tried.is_damaged, outcome), ("all", tried.is_damaged, outcome)])
        if tried.is_misread:
            print(f"seed {seed}: {tried}", flush=True)
    print(f"{'':<18}", *(f"{outcome:>8}" for outcome in _OUTCOMES))
    for kind in (*KINDS, "all"):
        for is_damaged in (False, True):
            figures = (f"{counts[kind, is_damaged, outcome]:>8,}" for outcome in _OUTCOMES)
            print(f"{kind:<10}{'damaged' if is_damaged else 'sound':<8}", *figures)
    return not any(outcome == "misread" for _, _, outcome in counts)


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
