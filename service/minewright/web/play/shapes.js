// The shapes on offer. Each gives the API's `shape` for a board of some size.
// `ratingShare` scales the rating that a difficulty asks for, where cells share too few neighbours to reach it.

export const SHAPES = {
  square: {title: "Squares", of: () => null},
  hex: {title: "Hexagons", about: "Each cell touches six others.", ratingShare: 0.5, of: () => ({tiling: "hex"})},
  triangle: {
    title: "Triangles",
    about: "Each cell touches twelve others: all that share a corner with it.",
    of: () => ({tiling: "triangle"}),
  },
  torus: {title: "Torus", about: "Each edge of the board joins the one opposite.", of: () => ({wrap: "both"})},
  heart: {title: "Heart", of: masked((x, y) => isInHeart(1.16 * x, 0.12 - 1.14 * y))},
  diamond: {title: "Diamond", of: masked((x, y) => Math.abs(x) + Math.abs(y) <= 1.12)},
  ring: {title: "Ring", of: masked((x, y) => Math.hypot(x, y) <= 1.05 && Math.hypot(x, y) >= 0.33)},
};

/** The name in SHAPES of a board's shape, if it has one. */
export function nameOfShape({width, height, shape}) {
  const traits = (given) => `${given?.tiling ?? "square"} ${given?.wrap ?? "none"} ${given?.mask ?? ""}`;
  if (shape?.neighbours) return undefined;
  return Object.keys(SHAPES).find((name) => traits(SHAPES[name].of({width, height})) === traits(shape));
}

/** `isInside(x, y)` takes a cell's centre, with the board running from -1 to 1 across and down. */
function masked(isInside) {
  const centres = (length) => Array.from({length}, (_, index) => (2 * index + 1) / length - 1);
  return ({width, height}) => ({
    mask: centres(height).map((y) => centres(width).reduce((row, x) => row + (isInside(x, y) ? "#" : "-"), "")),
  });
}

function isInHeart(x, y) {
  return (x ** 2 + y ** 2 - 1) ** 3 <= x ** 2 * y ** 3;
}
