"""How far repaired boards are from fair ones: against rejection, and on dense boards against a long mix.

Given a file name, it also draws repaired boards beside long-mixed ones.
"""

import sys

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import minewright
from minewright import Board
from minewright.engine.making.kernels.mix import MOVES_PER_ROUND, mix
from minewright.engine.shape import Shape
from minewright.engine.workspace import workspace

MEASURES = ("3BV", "openings", "mines on the border", "mines in the 4×4 corners", "neighbours of a mine mined")
# width, height, mines; boards; moves for each mine in the long mix
DENSE = [((30, 16, 170), 2000, 200), ((30, 16, 240), 600, 1000), ((100, 100, 2500), 200, 30)]
SHAPES = {"hexagons": Shape("hex"), "a torus": Shape(wrap="both")}


def repaired(size: tuple[int, int, int], seed: int, shape: Shape | None = None) -> Board:
    width, height, mines = size
    return minewright.generate(
        width=width, height=height, mines=mines, no_guess=True, method="repair", seed=seed, shape=shape
    )


def long_mixed(board: Board, key: int, moves_per_mine: int) -> Board:
    assert board.spec is not None
    space = workspace()
    space.take_spec(board.spec)
    space.take_board(board.width, board.height, board.layout, board.first_click)
    mix(space.field, key, 0, 0, moves_per_mine * board.mines // MOVES_PER_ROUND, 1 << 62)
    return Board(board.width, board.height, space.layout(len(board.layout)), board.first_click)


def as_array(board: Board) -> NDArray[np.float64]:
    return np.frombuffer(board.layout, np.uint8).reshape(board.height, board.width).astype(float)


def measure(board: Board) -> list[float]:
    analysis, mines = minewright.analyze(board), as_array(board)
    corners = mines[np.r_[:4, -4:0]][:, np.r_[:4, -4:0]].sum()
    side_by_side = (mines[1:] * mines[:-1]).sum() + (mines[:, 1:] * mines[:, :-1]).sum()
    shares = np.array([mines.sum() - mines[1:-1, 1:-1].sum(), corners, side_by_side / 2]) / board.mines
    return [analysis.bbbv, analysis.openings, *shares]


def compare(title: str, ours: list[Board], fair: list[Board]) -> None:
    print(f"\n{title}, {len(ours):,} boards each")
    samples = [np.array([measure(board) for board in boards]) for boards in (ours, fair)]
    means, error = [each.mean(0) for each in samples], np.sqrt(sum(each.var(0) / len(each) for each in samples))
    for name, mine, theirs, noise in zip(MEASURES, *means, error, strict=True):
        print(f"  {name:28}{mine:10.4g}{theirs:10.4g}{mine / theirs - 1:+8.1%} ± {2 * noise / theirs:.1%}")


def draw(path: str, samples: list[tuple[str, list[Board], list[Board]]]) -> None:
    figure = Figure(figsize=(12, 5.2), layout="constrained")
    for panels, (name, ours, fair) in zip(figure.subplots(len(samples), 6), samples, strict=True):
        for index, (panel, board) in enumerate(zip(panels, ours[:3] + fair[:3], strict=True)):
            panel.imshow(as_array(board), cmap="Greys", interpolation="nearest")
            panel.set_title(f"{name}, {'repair' if index < 3 else 'long mix'}", fontsize=9)
            panel.set(xticks=[], yticks=[])
    figure.savefig(path, dpi=100)


def compare_with_rejection(name: str, shape: Shape | None, boards: int = 40_000) -> None:
    seeds = range(boards)
    fair = [minewright.generate("expert", no_guess=True, method="rejection", seed=seed, shape=shape) for seed in seeds]
    compare(f"{name}: repair against rejection", [repaired((30, 16, 99), -seed, shape) for seed in seeds], fair)


def main() -> None:
    compare_with_rejection("Expert", None)
    for name, shape in SHAPES.items():
        compare_with_rejection(f"Expert on {name}", shape)
    samples = []
    for size, count, moves in DENSE:
        ours = [repaired(size, seed) for seed in range(count)]
        fair = [long_mixed(repaired(size, -1 - seed), seed, moves) for seed in range(count)]
        samples.append(("{}×{}/{}".format(*size), ours, fair))
        compare(f"{samples[-1][0]}: repair against {moves} more moves a mine", ours, fair)
    if len(sys.argv) > 1:
        draw(sys.argv[1], samples)


if __name__ == "__main__":
    main()
