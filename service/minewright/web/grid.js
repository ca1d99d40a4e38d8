// Drawing the board, and turning the mouse, touch and keys into two intents: open a cell, or flag it.

import {COVERED, FLAG} from "./game.js";

const HOLD_MS = 350;
const ARROWS = {ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1]};
const LABELS = {[COVERED]: "covered", [FLAG]: "flagged", 0: "blank"};

export class Grid {
  #element;
  #cells = [];
  #marks = [];
  #cursor = {row: 0, col: 0};

  constructor(element, {open, flag}) {
    this.#element = element;
    this.#listenToPointers(open, flag);
    this.#listenToKeys(open, flag);
  }

  reset({width, height}) {
    this.#marks = [];
    this.#cells = Array.from({length: height}, (_, row) => Array.from({length: width}, (_, col) => makeCell(row, col)));
    this.#element.style.setProperty("--columns", width);
    this.#element.style.setProperty("--rows", height);
    this.#element.replaceChildren(...this.#cells.map(makeRow));
    this.moveCursor({row: height >> 1, col: width >> 1});
  }

  set busy(busy) {
    this.#element.setAttribute("aria-busy", busy);
  }

  draw(game, cells) {
    for (const {row, col} of cells) show(this.#cells[row][col], game.shown[row][col]);
  }

  /** Gives cells a class from game.css, until the marks are cleared. */
  mark(name, cells) {
    for (const {row, col} of cells) {
      this.#cells[row][col].classList.add(name);
      this.#marks.push([this.#cells[row][col], name]);
    }
  }

  clearMarks() {
    for (const [element, name] of this.#marks.splice(0)) element.classList.remove(name);
  }

  /** Writes each covered cell's chance of a mine on it, or wipes them all given null. */
  showChances(rows) {
    this.#cells.forEach((cells, row) => cells.forEach((element, col) => {
      if (element.dataset.shows !== COVERED) return;
      const chance = rows?.[row][col] ?? null;
      element.classList.toggle("chance", chance !== null);
      element.style.setProperty("--chance", chance);
      element.textContent = chance === null ? "" : percent(chance);
    }));
  }

  moveCursor({row, col}) {
    const element = this.#cells[row]?.[col];
    if (!element) return;
    this.#element.querySelector(".cursor")?.classList.remove("cursor");
    this.#cursor = {row, col};
    element.classList.add("cursor");
    this.#element.setAttribute("aria-activedescendant", element.id);
  }

  scrollTo({row, col}) {
    this.#cells[row][col].scrollIntoView({block: "nearest", inline: "center"});
  }

  #listenToPointers(open, flag) {
    let hold, held = false;
    const on = (type, handle) => this.#element.addEventListener(type, (event) => {
      const {row, col} = event.target.dataset;
      if (row !== undefined) handle({row: Number(row), col: Number(col)}, event);
    });
    on("pointerdown", (cell, event) => {
      held = false;
      this.moveCursor(cell);
      if (event.button === 2) flag(cell);
      else if (event.pointerType !== "mouse") hold = setTimeout(() => { held = true; flag(cell); }, HOLD_MS);
    });
    for (const type of ["pointerup", "pointercancel", "pointerout"]) on(type, () => clearTimeout(hold));
    on("click", (cell) => held || open(cell));
    on("auxclick", (cell, event) => event.button === 1 && /\d/.test(event.target.dataset.shows) && open(cell));
    on("contextmenu", (_, event) => event.preventDefault());
  }

  #listenToKeys(open, flag) {
    this.#element.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key in ARROWS) {
        const [down, across] = ARROWS[event.key];
        this.moveCursor({row: this.#cursor.row + down, col: this.#cursor.col + across});
        this.scrollTo(this.#cursor);
      } else if (event.key === " " || event.key === "Enter") open(this.#cursor);
      else if (event.key.toLowerCase() === "f") flag(this.#cursor);
      else return;
      event.preventDefault();
    });
  }
}

/** Only certainty shows as 0 or 100. */
export function percent(chance) {
  return chance === 0 || chance === 1 ? 100 * chance : Math.min(99, Math.max(1, Math.round(100 * chance)));
}

function makeCell(row, col) {
  const element = Object.assign(document.createElement("div"), {className: "cell", id: `cell-${row}-${col}`});
  element.setAttribute("role", "gridcell");
  Object.assign(element.dataset, {row, col});
  show(element, COVERED);
  return element;
}

function makeRow(cells) {
  const row = document.createElement("div");
  row.setAttribute("role", "row");
  row.append(...cells);
  return row;
}

function show(element, symbol) {
  element.dataset.shows = symbol;
  element.classList.remove("chance");
  element.textContent = symbol in LABELS ? "" : symbol;
  element.setAttribute("aria-label", LABELS[symbol] ?? symbol);
}
