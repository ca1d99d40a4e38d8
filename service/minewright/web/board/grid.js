// Drawing the board. Each screen says all that should show, and only the cells that differ are touched.

import {byId, make, percent} from "../dom.js";
import {recall, remember} from "../saved.js";
import {layOut} from "./geometry.js";
import {
  around,
  cellsShowing,
  COVERED,
  covered,
  FLAG,
  HOLE,
  isOpen,
  isSame,
  KNOWN_MINE,
  KNOWN_SAFE,
  numberOf,
} from "./rules.js";
import {getPlace, scrollTo, setPlace} from "./scroll.js";

/** The marks that a cell can carry, each a class in board.css, with what a screen reader and the legend call it. */
export const MARKS = {
  "exploded": "exploded mine",
  "mine": "mine",
  "start": "start here",
  "safe": "safe",
  "guess": "best guess",
  "mined": "certain mine",
  "supposed": "possible mine",
  "counted": "cell that it counts",
  "wrong-flag": "wrong flag",
  "wrong-dot": "wrong dot",
  "clue": "number to look at",
  "played": "this move",
  "pending": "being opened",
};
const HIDES_CHANCE = ["safe", "mined", "exploded", "pending"];
const LARGE_CELLS = 2500;
const MOST_IN_VIEW = 50;
const SYMBOLS = {
  [COVERED]: "covered",
  [FLAG]: "flagged",
  [KNOWN_MINE]: "mine that was hit",
  [KNOWN_SAFE]: "marked safe",
  [HOLE]: "no cell",
  0: "blank",
};

const board = byId("board");
let geometry = null;
let cells = [];
let rows = [];
let touched = [];
const drawn = new WeakMap();

export let cursor = {row: 0, col: 0};

export function elementAt({row, col}) {
  return col >= 0 && col < geometry?.width ? cells[row * geometry.width + col] : undefined;
}

/** The next cell that way, across any holes and any edge that joins another. It may be off the board. */
export function nextCell({row, col}, [down, across]) {
  const {width, height, shape} = geometry;
  const wrap = shape?.wrap ?? "none";
  const next = {
    row: wrap === "both" ? (row + down + height) % height : row + down,
    col: wrap === "none" ? col + across : (col + across + width) % width,
  };
  return elementAt(next)?.dataset.shows === HOLE ? nextCell(next, [down, across]) : next;
}

/** Makes room for a board of this geometry, or for none. */
export function resize(wanted) {
  byId("game").classList.toggle("empty", !wanted);
  board.setAttribute("aria-busy", false);
  if (!wanted) return;
  if (wanted !== geometry) build(wanted);
  const offCentre = ({row, col}) => Math.hypot(row - (wanted.height >> 1), col - (wanted.width >> 1));
  const nearer = (one, other) => (offCentre(other) < offCentre(one) ? other : one);
  moveCursor(cellsShowing(covered(wanted), COVERED).reduce(nearer));
  setPlace();
}

/**
 * `marks` gives the cells for each name in MARKS. `chances` are a hint's probabilities.
 * `needs` gives, for each cell of `marks.clue`, how many mines it has yet to find.
 */
export function draw({view, marks = {}, chances = null, needs = []}) {
  const looks = view.map(() => ({}));
  for (const name of Object.keys(MARKS)) {
    for (const {row, col} of marks[name] ?? [])
      looks[row][col] = {names: [...new Set(looks[row][col]?.names).add(name)]};
  }
  for (const [index, {row, col}] of (marks.clue ?? []).entries()) looks[row][col].need = needs[index];
  view.forEach((symbols, row) => {
    if (!hasChanged(rows[row], `${symbols} ${JSON.stringify(looks[row])} ${chances?.[row]}`)) return;
    [...symbols].forEach((symbol, col) => {
      const [element, {names = [], need = null} = {}] = [elementAt({row, col}), looks[row][col]];
      const showsChance = symbol === COVERED && !names.some((name) => HIDES_CHANCE.includes(name));
      const chance = showsChance ? (chances?.[row][col] ?? null) : null;
      if (hasChanged(element, `${symbol} ${names} ${chance} ${need}`)) paint(element, symbol, names, chance, need);
    });
  });
}

export function moveCursor(cell) {
  const element = elementAt(cell);
  if (!element) return;
  elementAt(cursor)?.removeAttribute("data-cursor");
  cursor = cell;
  element.setAttribute("data-cursor", "");
  board.setAttribute("aria-activedescendant", element.id);
  showTouching(cell);
}

/** On a board with a shape it is not plain which cells a number counts, so they are shaded. Null shades none. */
export function showTouching(cell) {
  const isWanted = cell && geometry.shape && isOpen(elementAt(cell).dataset.shows);
  for (const element of touched) element.removeAttribute("data-touched");
  touched = isWanted ? around(geometry, cell).map(elementAt) : [];
  for (const element of touched) element.setAttribute("data-touched", "");
}

/**
 * If the cells cannot all show, those that are listed first do, and it gives those that are left out of sight.
 * Their neighbours come next, as a number is no use without them.
 */
export function bringIntoView(wanted) {
  const first = wanted.slice(0, MOST_IN_VIEW);
  const hidden = scrollTo([...first, ...first.flatMap((cell) => around(geometry, cell))].map(elementAt));
  return first.filter((cell) => hidden.includes(elementAt(cell)));
}

/** Notes where the player is on the board whenever they leave it. `link()` names the game. */
export function keepPlace(link, signal) {
  const keep = () => remember(`place${link()}`, {...getPlace(), cursor}, "sessionStorage");
  signal.addEventListener("abort", keep);
  addEventListener("pagehide", keep, {signal});
  document.addEventListener("visibilitychange", keep, {signal}); // a phone may drop a hidden tab with no other word
}

/** Goes back to the place that was kept or, if this tab of the browser has none, to `cell`. */
export function returnToPlace(link, cell) {
  const place = recall(`place${link}`, "sessionStorage");
  if (place) setPlace(place);
  else if (cell) bringIntoView([cell]);
  moveCursor(place?.cursor ?? cell ?? cursor);
}

/** A key to the marks that are in use, drawn as they are on the board. */
export function legend(marks) {
  const swatch = (name) => {
    const element = make(`span.cell.${name}`, {ariaHidden: "true"}, name === "clue" && "1");
    element.dataset.shows = {"clue": "1", "wrong-flag": FLAG, "wrong-dot": KNOWN_SAFE}[name] ?? COVERED;
    return element;
  };
  const used = Object.keys(MARKS).filter((name) => marks[name]?.length);
  return make(
    "ul.legend",
    {ariaLabel: "What the colours mean"},
    used.map((name) => make("li", swatch(name), MARKS[name])),
  );
}

/** A small picture of a position on squares. */
export function miniature(view, marks) {
  const cellAt = (row, col) => {
    const element = make("span");
    const names = Object.keys(marks).filter((name) => marks[name].some((cell) => isSame(cell, {row, col})));
    paint(element, view[row][col], names, null, null);
    return element;
  };
  const lines = view.map((symbols, row) =>
    make(
      "div",
      [...symbols].map((_, col) => cellAt(row, col)),
    ),
  );
  return make("div.miniature", {ariaHidden: "true"}, lines);
}

function build(wanted) {
  geometry = wanted;
  const {width, height, shape} = geometry;
  const layout = layOut(geometry);
  cells = Array.from({length: width * height}, (_, index) => {
    const [row, col] = [Math.floor(index / width), index % width];
    const element = make("div", {id: `cell-${row}-${col}`, role: "gridcell"});
    Object.assign(element.dataset, {row, col});
    element.toggleAttribute("data-first-half", col < width >> 1);
    const place = layout?.places[index];
    if (place) element.style.cssText = `--x: ${place.x}; --y: ${place.y}; clip-path: ${place.polygon}`;
    return element;
  });
  rows = Array.from({length: height}, (_, row) =>
    make("div", {role: "row"}, cells.slice(row * width, (row + 1) * width)),
  );
  for (const row of rows.slice(0, height >> 1)) row.toggleAttribute("data-first-half");
  board.style.cssText = `--columns: ${layout?.columns ?? width}; --rows: ${layout?.rows ?? height}`;
  if (layout) board.style.setProperty("--box", layout.side);
  board.className = layout ? "tiled" : cells.length > LARGE_CELLS ? "large" : "";
  board.dataset.wrap = shape?.wrap ?? "none";
  board.replaceChildren(...rows);
}

function hasChanged(element, look) {
  const before = drawn.get(element);
  drawn.set(element, look);
  return look !== before;
}

function paint(element, symbol, names, chance, need) {
  const number = isOpen(symbol) ? numberOf(symbol) : null;
  const isReduced = need !== null && need !== number;
  const classes = [...names, chance !== null && "chance", chance === 0 && "no-chance", isReduced && "reduced"];
  element.className = ["cell", ...classes.filter(Boolean)].join(" ");
  element.dataset.shows = symbol;
  element.textContent = chance === null ? number : percent(chance);
  if (chance !== null) element.style.setProperty("--chance", chance);
  if (isReduced) element.dataset.need = need;

  const words = names.filter((name) => name !== "mine" || !names.includes("exploded")).map((name) => MARKS[name]);
  if (chance !== null) words.push(`${percent(chance)}% chance of a mine`);
  if (isReduced) words.push(`needs ${need} more`);
  if (symbol !== COVERED || !words.length) words.unshift(SYMBOLS[symbol] ?? number);
  element.setAttribute("aria-label", words.join(", "));
}
