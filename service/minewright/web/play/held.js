// A game that the server holds: the browser learns of a cell only when it is opened, here or by someone else.

import {COVERED, covered, FLAG, isOpen, isSame, toggled, withSymbol} from "../board/rules.js";
import {sleep} from "../dom.js";
import {reporting} from "../panel.js";
import {ask, follow} from "../server.js";
import {isOver} from "./days.js";
import {Outbox} from "./outbox.js";

const LOOK_AT_CLOCK_MS = 250;
const UNSEAL_PAUSE_MS = 3000;
const REACTION_MS = 400;

const plain = ({action, row, col}) => ({action, row, col});

/** Fires "change" whenever there is something new to draw. LocalGame has the same members. */
export class HeldGame extends EventTarget {
  /** The game as the API last gave it, with the news of each move since. */
  state = {id: null, status: "ready", start: null, moves: 0, result: null};
  board = null;
  /** A watcher is not shown a board that others can still play. */
  isHidden = false;
  /** The name to send with each move, for others who play the same game. */
  by = null;
  #shown;
  #outbox = new Outbox();
  #isSending = false;
  #ownMoves;
  #create;
  #signal;
  #beganAt;
  /** The `view` and `status` from before someone else's latest move, and when it came. */
  #beforeNews = null;

  /** Takes a game's `state` from the API and this browser's `record` of it, or the way to `create` one. */
  constructor(geometry, mines, {state, record, create}, signal) {
    super();
    Object.assign(this, {geometry, mines});
    this.#shown = covered(geometry).map((row) => [...row]);
    this.#ownMoves = record?.moves ?? [];
    this.#beganAt = record?.beganAt ?? null;
    this.#create = create;
    this.#signal = signal;
    if (!state) return;
    this.#connect(state);
    reporting(() => this.#sendAll())();
  }

  /** A watcher has only the `watch_id`. */
  get id() {
    return this.state.id ?? this.state.watch_id;
  }

  get status() {
    return this.state.status;
  }

  get ending() {
    return this.state.ending ?? null;
  }

  get start() {
    return this.state.start;
  }

  get guesses() {
    return this.state.guesses;
  }

  get rules() {
    return {flags_protect: this.state.flags_protect, lives: this.state.lives};
  }

  /** Flags show at once, before the server has answered. */
  get view() {
    const shown = this.#shown.map((row) => [...row]);
    for (const {row, col, shows} of this.#outbox.moves)
      if (shows && [COVERED, FLAG].includes(shown[row][col])) shown[row][col] = shows;
    return shown.map((row) => row.join(""));
  }

  get pending() {
    return this.#outbox.moves.filter(({action, row, col}) => action === "reveal" && this.#shown[row][col] === COVERED);
  }

  /** Whether a reveal or a chord is on its way. */
  get isOpening() {
    return this.#outbox.moves.some(({action}) => action !== "flag");
  }

  get exploded() {
    return this.state.result?.outcome.exploded ?? null;
  }

  /** Until the end, only those that this browser made. */
  get moves() {
    return this.state.result?.moves.map(plain) ?? this.#ownMoves;
  }

  get seconds() {
    return this.#beganAt && !this.ending ? Math.max(0, Date.now() - this.#beganAt) / 1000 : (this.state.seconds ?? 0);
  }

  get record() {
    return {id: this.id, beganAt: this.#beganAt, moves: this.moves, seconds: this.state.seconds};
  }

  /** The server tells of another tab's moves, and keeps the clock. */
  catchUp() {
    return false;
  }

  async play(move) {
    if (this.status === "ready" && this.#isSending) return;
    const was = this.view[move.row][move.col];
    if (this.#isOvertaken(move, was)) return;
    this.#outbox.add({...move, was, shows: move.action === "flag" ? toggled(was) : undefined});
    this.dispatchEvent(new Event("change"));
    await this.#sendAll();
  }

  async resign() {
    this.#hear(await ask((api) => api.resign(this.id), this.#signal));
  }

  async refresh() {
    this.#hear(await ask((api) => api.game(this.id), this.#signal));
  }

  /** As the server's rule for `seen`, for a move by someone else that has shown too briefly for the player to notice. */
  #isOvertaken({action, row, col}, symbol) {
    const {view, status, at = 0} = this.#beforeNews ?? {};
    return Date.now() - at < REACTION_MS && (view[row][col] !== symbol || (status === "ready" && action === "reveal"));
  }

  #connect(state) {
    if (state.started_at) this.#beganAt ??= Date.parse(state.started_at);
    if (state.id) this.#outbox.attach(state.id);
    this.#hear(state);
    const listener = ({data}) => {
      const isOthers = data.moves > this.state.moves && !this.#outbox.moves.length;
      if (isOthers) this.#beforeNews = {view: this.view, status: this.status, at: Date.now()};
      this.#hear(data);
    };
    if (!this.ending) reporting(follow)((api) => api.watchGame(this.id), listener, this.#signal);
    if (state.daily) reporting(() => this.#awaitMidnight())();
  }

  /** Midnight ends a sealed game and gives out its board. This device's clock may be early, so it keeps asking. */
  async #awaitMidnight() {
    while (!this.state.result?.board) {
      const isDue = isOver(this.state.daily);
      if (isDue) await this.refresh();
      await sleep(isDue ? UNSEAL_PAUSE_MS : LOOK_AT_CLOCK_MS, this.#signal);
    }
  }

  /** One request is under way at a time. If one is refused, the moves that were to follow it are dropped too. */
  async #sendAll() {
    if (this.#isSending) return;
    this.#isSending = true;
    try {
      if (!this.id) this.#connect(await this.#create());
      const next = () => this.#outbox.next((moves) => ({seen: this.state.moves, moves: this.#stillMeant(moves)}));
      for (let request = next(); request; request = next()) await this.#send(request);
    } catch (error) {
      if (error.name === "AbortError") return;
      this.#outbox.clear();
      if (error.code === "out_of_step") {
        this.state.moves = 0; // the server may have lost some, and then its game is no old news
        await this.refresh();
      }
      if (!this.ending) throw error;
    } finally {
      this.#isSending = false;
      this.dispatchEvent(new Event("change"));
    }
  }

  /** Leaves out moves on a cell that someone else has flagged or unflagged while they waited to be sent. */
  #stillMeant(moves) {
    let view = this.#shown.map((row) => row.join(""));
    return moves.filter((move) => {
      const symbol = view[move.row][move.col];
      if (isOpen(symbol)) return true;
      if (symbol === move.was && move.shows) view = withSymbol(view, move, move.shows);
      return symbol === move.was;
    });
  }

  /** `ask` repeats the very same request through an outage. */
  async #send({key, seen, moves}) {
    const answer = await ask((api) => api.move(this.id, {key, seen, by: this.by}, moves.map(plain)), this.#signal);
    if (this.#hasMissedMoves(answer, moves)) await this.refresh();
    this.#ownMoves.push(...moves.map(plain));
    this.#outbox.removeFirst();
    this.#hear({...answer, by: answer.by ?? this.state.by});
  }

  /** Whether someone else may have moved first, untold by the stream so far. A move that did nothing is a sign. */
  #hasMissedMoves(answer, moves) {
    if (answer.moves <= this.state.moves) return false;
    const isIdle = (move) => !isOpen(move.was) && !answer.changed.some((cell) => isSame(cell, move));
    return answer.moves !== this.state.moves + moves.length || moves.some(isIdle);
  }

  /** Takes a whole game, or what some moves changed. Answers and events come in any order, so old news is ignored. */
  #hear({view, changed, ...news}) {
    const isOld = news.moves < this.state.moves || (this.ending && !["won", "lost"].includes(news.status));
    if (isOld) return this.dispatchEvent(new Event("change"));
    if (view !== undefined) this.isHidden = view === null;
    if (view) this.#shown = view.map((row) => [...row]);
    for (const {row, col, value} of changed ?? []) this.#shown[row][col] = value;
    this.state = {...this.state, ...news};
    if (this.status === "playing") this.#beganAt ??= Date.now() - 1000 * this.state.seconds;
    if (["won", "lost"].includes(this.status)) {
      this.state.ending ??= this.status === "won" ? "cleared" : "mine"; // a moves answer gives only the status
      this.#outbox.clear();
    }
    this.dispatchEvent(new Event("change"));
  }
}
