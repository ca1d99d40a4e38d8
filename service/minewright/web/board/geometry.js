// A geometry is what /v1/shapes says of a board, with its `shape`: which cells touch, and the outline of each.

import {ask} from "../server.js";

const GAP = 0.04; // around each cell, as a share of its size

let latest = {};

/** Takes anything with a `width`, a `height` and perhaps a `shape`: a spec, a board, a game or a puzzle. */
export async function loadGeometry({width, height, shape = null}, signal) {
  const request = {width, height, shape};
  const key = JSON.stringify(request);
  if (latest.key !== key) latest = {key, geometry: {...(await ask((api) => api.shape(request), signal)), shape}};
  return latest.geometry;
}

/**
 * Where to draw each cell, in units that give it the area of a square cell. A cell's box is a square about its centre,
 * `side` across, and its `polygon` cuts it out of that. Null where the cells are squares in rows, which CSS lays out.
 */
export function layOut({outlines}) {
  const sample = outlines.find(Boolean);
  if (!sample || sample.length === 4) return null;
  const unit = Math.sqrt(areaOf(sample));
  const side = (2 * Math.max(...offsetsOf(sample).map((offset) => Math.hypot(...offset)))) / unit;
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => rangeOf(outlines.flat().filter(Boolean), axis));
  const share = (length) => `${(50 + (100 * (1 - 2 * GAP) * length) / (unit * side)).toFixed(1)}%`;
  const place = (outline) => {
    const [x, y] = centreOf(outline);
    const corners = offsetsOf(outline).map((offset) => offset.map(share).join(" "));
    return {x: (x - left) / unit, y: (y - top) / unit, polygon: `polygon(${corners})`};
  };
  const places = outlines.map((outline) => outline && place(outline));
  return {columns: (right - left) / unit, rows: (bottom - top) / unit, side, places};
}

function centreOf(outline) {
  return [0, 1].map((axis) => outline.reduce((sum, corner) => sum + corner[axis], 0) / outline.length);
}

function offsetsOf(outline) {
  const [middleX, middleY] = centreOf(outline);
  return outline.map(([x, y]) => [x - middleX, y - middleY]);
}

function areaOf(outline) {
  const strips = outline.map(([x, y], index) => x * outline.at(index - 1)[1] - y * outline.at(index - 1)[0]);
  return Math.abs(strips.reduce((sum, strip) => sum + strip)) / 2;
}

function rangeOf(corners, axis) {
  const widened = ([low, high], corner) => [Math.min(low, corner[axis]), Math.max(high, corner[axis])];
  return corners.reduce(widened, [Infinity, -Infinity]);
}
