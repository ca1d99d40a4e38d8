// The rules, played in the browser so that a click needs no request. /v1/replays confirms the result.

export const COVERED = "?";
export const FLAG = "F";

export class Game {
  board = null; // from the API, once the layout is known
  moves = [];
  exploded = null;
  flags = 0;
  #revealed = 0;
  #startedAt = null;
  #endedAt = null;

  constructor({width, height, mines}) {
    Object.assign(this, {width, height, mines});
    this.shown = Array.from({length: height}, () => Array(width).fill(COVERED));
  }

  get status() {
    if (this.exploded) return "lost";
    return this.board && this.#revealed === this.width * this.height - this.mines ? "won" : "playing";
  }

  get view() {
    return this.shown.map((row) => row.join(""));
  }

  get seconds() {
    return this.#startedAt === null ? 0 : ((this.#endedAt ?? performance.now()) - this.#startedAt) / 1000;
  }

  /** Makes a move, and returns the cells that it changed. */
  play(action, cell) {
    this.#startedAt ??= performance.now();
    this.moves.push({action, ...cell});
    const changed = action === "flag" ? this.#flag(cell) : this.#reveal(action === "chord" ? this.#chorded(cell) : [cell]);
    if (this.status !== "playing") this.#endedAt = performance.now();
    return changed;
  }

  #flag({row, col}) {
    const shown = this.shown[row][col];
    if (shown !== COVERED && shown !== FLAG) return [];
    this.shown[row][col] = shown === FLAG ? COVERED : FLAG;
    this.flags += shown === FLAG ? -1 : 1;
    return [{row, col}];
  }

  #chorded(cell) {
    const neighbours = this.#around(cell);
    const flags = neighbours.filter(({row, col}) => this.shown[row][col] === FLAG).length;
    return String(flags) === this.shown[cell.row][cell.col] ? neighbours : [];
  }

  #reveal(queue) {
    const changed = [];
    for (const {row, col} of queue) {
      if (this.shown[row][col] !== COVERED) continue;
      const truth = this.board.grid[row][col];
      if (truth === "*") {
        this.exploded ??= {row, col};
        continue;
      }
      this.shown[row][col] = truth;
      this.#revealed++;
      changed.push({row, col});
      if (truth === "0") queue.push(...this.#around({row, col}));
    }
    return changed;
  }

  #around({row, col}) {
    return [-1, 0, 1]
      .flatMap((down) => [-1, 0, 1].map((across) => ({row: row + down, col: col + across})))
      .filter((near) => this.shown[near.row]?.[near.col] !== undefined && (near.row !== row || near.col !== col));
  }
}
