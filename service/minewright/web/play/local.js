// A game whose layout is in the browser. It needs the server for the deal, and for nothing else.

import {covered, Position} from "../board/rules.js";

const CLOCK_SLACK_SECONDS = 1;

/** Fires "change" whenever there is something new to draw. HeldGame has the same members. */
export class LocalGame extends EventTarget {
  rules = {flags_protect: true, lives: 1};
  guesses = "stand";
  pending = [];
  isOpening = false;
  board = null;
  #position;
  #deal;
  #stoppedBy;
  #earlierSeconds;
  #resumedAt;

  /** `record` is as for `resume`. Where it has no board, `deal` gives one for the first click. */
  constructor(geometry, mines, record, deal) {
    super();
    Object.assign(this, {geometry, mines});
    this.#deal = deal;
    this.resume(record);
  }

  get status() {
    return this.#stoppedBy ? "lost" : this.moves.length ? this.#position.status : "ready";
  }

  get ending() {
    return this.#stoppedBy ?? {won: "cleared", lost: "mine"}[this.status] ?? null;
  }

  get start() {
    return this.board?.first_click ?? null;
  }

  get view() {
    return this.#position?.view ?? covered(this.geometry);
  }

  get exploded() {
    return this.#position?.exploded ?? null;
  }

  get seconds() {
    return this.#earlierSeconds + (this.status === "playing" ? (performance.now() - this.#resumedAt) / 1000 : 0);
  }

  /** What `resume` needs, with the clock stopped. `mine_cells` is long, and repeats the grid. */
  get record() {
    return {board: {...this.board, mine_cells: undefined}, moves: this.moves, seconds: this.seconds};
  }

  /** Goes on from a record. `stoppedBy` is the ending of a game that its moves left unfinished. */
  resume({board = this.board, moves = [], seconds = 0, stoppedBy = null}) {
    Object.assign(this, {board, moves});
    this.#position = board && new Position(board, this.geometry, moves);
    this.#stoppedBy = !this.#position || this.#position.status === "playing" ? stoppedBy : null;
    [this.#earlierSeconds, this.#resumedAt] = [seconds, performance.now()];
    this.dispatchEvent(new Event("change"));
  }

  /** Goes on from the record of another tab, but never sets the clock back. Says whether that tab's clock is behind. */
  catchUp(record) {
    const {moves = [], seconds = 0} = record;
    const isSameGame = this.status === "playing" && moves.length >= this.moves.length;
    const own = isSameGame ? this.seconds : 0;
    if (moves.length !== this.moves.length) this.resume(record);
    if (this.status !== "playing") return false;
    [this.#earlierSeconds, this.#resumedAt] = [Math.max(own, seconds), performance.now()];
    return own > seconds + CLOCK_SLACK_SECONDS;
  }

  async play(move) {
    if (this.pending.length) return;
    if (!this.board) await this.#dealFor(move);
    [this.#earlierSeconds, this.#resumedAt] = [this.seconds, performance.now()];
    this.moves.push(move);
    this.#position.push(move);
    this.dispatchEvent(new Event("change"));
  }

  async #dealFor({row, col}) {
    this.pending = [{row, col}];
    this.dispatchEvent(new Event("change"));
    try {
      this.board = await this.#deal({row, col});
      this.#position = new Position(this.board, this.geometry);
    } finally {
      this.pending = [];
      if (!this.board) this.dispatchEvent(new Event("change"));
    }
  }
}
