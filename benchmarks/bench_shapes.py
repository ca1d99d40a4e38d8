"""No-guess boards of other shapes, against Tatham's Mines on squares: Debian's has no other grid."""

import itertools
import random
from functools import partial

import minewright
from benchmarks import bench
from minewright import Shape

SHAPES = {"torus": Shape(wrap="both"), "hexagons": Shape("hex"), "triangles": Shape("triangle")}


def _from_anywhere(times: int, width: int, height: int, mines: int, shape: Shape) -> "bench.Timer":
    clicks = itertools.cycle([(random.randrange(height), random.randrange(width)) for _ in range(times)])
    spec = {"width": width, "height": height, "mines": mines, "no_guess": True, "shape": shape}
    return partial(bench.timed, lambda: minewright.generate(**spec, first_click=next(clicks)), times)


def main() -> None:
    for name, shape in SHAPES.items():
        minewright.generate("expert", no_guess=True, shape=shape)
        if bench.TATHAM:
            ours, theirs = _from_anywhere(4000, 30, 16, 99, shape), partial(bench.tatham, "30x16n99", 200)
            bench.race(f"no-guess 30×16/99, {name}", ours, bench.tatham_version(), theirs)
    minewright.generate("beginner", no_guess=True, method="repair", shape=SHAPES["hexagons"])
    seconds = _from_anywhere(10, 100, 100, 2500, SHAPES["hexagons"])()
    print(f"{'no-guess 100×100/2500, hexagons':34}{bench.duration(seconds):>10}")


if __name__ == "__main__":
    main()
