// The rules, as /v1/replays applies them. They run in the browser so that a click needs no request.
// They know nothing of shapes: a geometry, from /v1/shapes, says which cells touch.

export const COVERED = "?";
export const FLAG = "F";
export const KNOWN_MINE = "K";
export const KNOWN_SAFE = "S";
export const HOLE = "-";
export const MINE = "*";

/** Numbers from 10 up are written "a" to "q". */
export const isOpen = (symbol) => /^[0-9a-q]$/.test(symbol);
export const numberOf = (symbol) => parseInt(symbol, 36);
export const isSame = (one, other) => one.row === other.row && one.col === other.col;
export const toggled = (symbol) => ({[COVERED]: FLAG, [FLAG]: COVERED})[symbol] ?? symbol;
export const tally = (rows, symbols) => [...rows.join("")].filter((symbol) => symbols.includes(symbol)).length;

export function covered({width, height, shape}) {
  return shape?.mask?.map((row) => row.replaceAll("#", COVERED)) ?? Array(height).fill(COVERED.repeat(width));
}

/** The cells of a view, or of a board's grid, that show `symbol`. */
export function cellsShowing(rows, symbol) {
  return rows.flatMap((text, row) => [...text].flatMap((shown, col) => (shown === symbol ? [{row, col}] : [])));
}

export function withSymbol(rows, {row, col}, symbol) {
  return rows.with(row, rows[row].slice(0, col) + symbol + rows[row].slice(col + 1));
}

export function around({width, neighbours}, {row, col}) {
  return neighbours[row * width + col].map((index) => ({row: Math.floor(index / width), col: index % width}));
}

/** A board from the API, and the moves made on it so far. */
export class Position {
  exploded = null;
  #board;
  #geometry;
  #shown;
  #safeLeft;
  #flagsProtect;
  #lives;

  constructor(board, geometry, moves = [], {flags_protect = true, lives = 1} = {}) {
    this.#board = board;
    this.#geometry = geometry;
    this.#shown = covered(geometry).map((row) => [...row]);
    this.#safeLeft = tally(this.view, [COVERED]) - board.mines;
    this.#flagsProtect = flags_protect;
    this.#lives = lives;
    for (const move of moves) this.push(move);
  }

  get status() {
    return this.exploded ? "lost" : this.#safeLeft ? "playing" : "won";
  }

  get view() {
    return this.#shown.map((row) => row.join(""));
  }

  /** Says whether the move changed anything. */
  push({action, row, col}) {
    const [before, safeLeft, lives] = [this.#shown[row][col], this.#safeLeft, this.#lives];
    if (action === "flag") this.#shown[row][col] = toggled(before);
    else this.#reveal(action === "chord" ? this.#chorded({row, col}) : [{row, col}]);
    return before !== this.#shown[row][col] || safeLeft !== this.#safeLeft || lives !== this.#lives;
  }

  #chorded(cell) {
    const [symbol, near] = [this.#shown[cell.row][cell.col], around(this.#geometry, cell)];
    const unflagged = near.filter(({row, col}) => ![FLAG, KNOWN_MINE].includes(this.#shown[row][col]));
    return isOpen(symbol) && near.length - unflagged.length === numberOf(symbol) ? unflagged : [];
  }

  #reveal(queue) {
    for (const {row, col} of queue) {
      const shown = this.#shown[row][col];
      if (shown !== COVERED && (shown !== FLAG || this.#flagsProtect)) continue;
      const truth = this.#board.grid[row][col];
      if (truth === MINE) {
        if (--this.#lives > 0) this.#shown[row][col] = KNOWN_MINE;
        else this.exploded ??= {row, col};
        continue;
      }
      this.#shown[row][col] = truth;
      this.#safeLeft--;
      if (truth === "0") queue.push(...around(this.#geometry, {row, col}));
    }
  }
}

/** What to draw once a game is over: flags on every mine after a win; after a loss, the mines, if they are known. */
export function finalPicture({status, view, exploded}, board) {
  if (status === "won") return {view: view.map((row) => row.replaceAll(COVERED, FLAG)), marks: {}};
  const flags = board ? cellsShowing(view, FLAG) : [];
  const marks = {
    "mine": cellsShowing(board?.grid ?? [], MINE).filter(({row, col}) => view[row][col] === COVERED),
    "wrong-flag": flags.filter(({row, col}) => board.grid[row][col] !== MINE),
    "exploded": exploded ? [exploded] : [],
  };
  return {view, marks};
}
