"""The figures that steer the player."""

import numpy as np
from msgspec import Struct

from minewright.engine.kernels.records import Array
from minewright.engine.reasoning.kernels import traits


class Strategy(Struct, frozen=True):
    """Users get STRONGEST. The others measure what each part of it is worth."""

    weights: Array  # for each trait: its weight, and what lateness adds to that
    deeper_weights: Array  # the same, where the deeper look's traits follow
    tosses: bool = True
    shortlist: int = 4  # the most cells to look deeper at
    close: float = 0.035  # how near the best score they must be
    layouts: int = 1000  # the most to search exactly
    search_steps: int = 10_000_000  # of about 2 ns


# Each trait's weight and what lateness adds to it; then those two for the deeper look. benchmarks.fit_play fits them.
_WEIGHTS = {
    traits.RISK: (0.2545, -0.1675, 0.2537, -0.0516),
    traits.IN_TOSS: (0.6504, -0.1893, 0.6788, -0.2315),
    traits.BY_TOSS: (0.5989, -0.1001, 0.5509, -0.1179),
    traits.UNSEEN: (-0.0086, 0.0036, -0.0045, -0.0081),
    traits.NEIGHBOURS: (-0.0023, 0.0043, -0.0017, 0.0017),
    traits.UNSEEN_NEIGHBOURS: (0.0029, -0.0064, 0.0030, -0.0068),
    traits.DEAD: (-0.2941, 0.0038, -0.2660, 0.0065),
    traits.NEXT_RISK: (0.1352, -0.1308, 0.1471, -0.1532),
    traits.STUCK: (-0.0183, 0.0199, -0.0041, -0.0086),
    traits.STUCK_RISK: (-0.6711, 0.1897, -0.2359, 0.2109),
    traits.STUCK_SECOND_RISK: (-0.4248, -0.0222, -0.0654, -0.1735),
    traits.ONE: (-0.0126, 0.0078, -0.0019, -0.0030),
    traits.ONE_RISK: (-0.3504, 0.0728, -0.1563, -0.1018),
    traits.TWO_RISK: (-0.1605, -0.0074, -0.1133, -0.1480),
    traits.MANY_RISK: (-0.1389, -0.0342, -0.4203, -0.0123),
    traits.STALL: (-0.0073, 0.0148, -0.0043, 0.0036),
    traits.STALL_RISK: (-0.2103, 0.1403, -0.1647, 0.1619),
    traits.OUTWARD: (-0.0146, 0.0248, -0.0067, 0.0126),
    traits.WASTED: (-0.0027, -0.0001, -0.0073, 0.0036),
    traits.DOUBT: (-0.0194, -0.0083, -0.0214, 0.0204),
}
_SEQUEL_WEIGHTS = [(0.7706, -0.1557), (0.7169, -0.1541), (0.6097, 0.1558), (-0.0744, 0.0109)]

_TABLE = np.array([_WEIGHTS[trait] for trait in range(traits.TRAITS)])
STRONGEST = Strategy(_TABLE[:, :2].copy(), np.vstack((_TABLE[:, 2:], _SEQUEL_WEIGHTS)))
