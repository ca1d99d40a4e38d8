"""No-guess boards of other shapes, against Tatham's Mines on squares: Debian's has no other grid."""

from functools import partial

import minewright
from benchmarks.racing import TATHAM, duration, no_guess_from_anywhere, race, tatham, tatham_version

SHAPES = {"torus": {"wrap": "both"}, "hexagons": {"tiling": "hex"}, "triangles": {"tiling": "triangle"}}


def main() -> None:
    for method in ("rejection", "repair"):  # to load the kernels
        minewright.generate("beginner", no_guess=True, method=method, shape=SHAPES["hexagons"])
    for name, shape in SHAPES.items() if TATHAM else ():
        ours, theirs = no_guess_from_anywhere(4000, 30, 16, 99, shape=shape), partial(tatham, "30x16n99", 200)
        race(f"no-guess 30×16/99, {name}", ours, tatham_version(), theirs)
    seconds = no_guess_from_anywhere(10, 100, 100, 2500, shape=SHAPES["hexagons"])()
    print(f"{'no-guess 100×100/2500, hexagons':34}{duration(seconds):>10}")


if __name__ == "__main__":
    main()
