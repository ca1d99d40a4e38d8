// Moves that the server has not answered yet. They are stored, so that a reload loses none.

import {randomText} from "../address.js";
import {recall, remember} from "../saved.js";

const KEY_LENGTH = 16;

/** Holds requests, each `{key, seen, moves}`. The server applies a key once, however often it is sent. */
export class Outbox {
  #name = null;
  #requests = [];
  #growing = null;

  get moves() {
    return this.#requests.flatMap(({moves}) => moves);
  }

  /** Stores the requests under this game's id from now on, after any that an earlier visit left. */
  attach(id) {
    this.#name = `unsent:${id}`;
    this.#requests.unshift(...(recall(this.#name) ?? []));
    this.#store();
  }

  /** Moves that are made while a request is under way leave together in the next. */
  add(move) {
    if (!this.#growing) {
      this.#growing = {key: randomText(KEY_LENGTH), moves: [], isDraft: true};
      this.#requests.push(this.#growing);
    }
    this.#growing.moves.push(move);
    this.#store();
  }

  /**
   * The request to send, which never changes from then on. `settle(moves)` gives a draft its `seen` and its `moves`.
   * It also gets a new key, as another tab may have taken up the draft when it had other moves.
   */
  next(settle) {
    const [first] = this.#requests;
    if (!first?.isDraft) return first;
    if (first === this.#growing) this.#growing = null;
    const request = {key: randomText(KEY_LENGTH), ...settle(first.moves)};
    this.#store(this.#requests.splice(0, 1, ...(request.moves.length ? [request] : [])));
    return this.next(settle);
  }

  removeFirst() {
    this.#store(this.#requests.splice(0, 1));
  }

  clear() {
    this.#growing = null;
    this.#store(this.#requests.splice(0));
  }

  /** Requests from another of the browser's tabs are left as they are. */
  #store(removed = []) {
    if (!this.#name) return;
    const own = [...removed, ...this.#requests].map(({key}) => key);
    const all = [...(recall(this.#name) ?? []).filter(({key}) => !own.includes(key)), ...this.#requests];
    remember(this.#name, all.length ? all : null);
  }
}
