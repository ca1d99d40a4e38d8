// Following a race, whether from a seat or as a watcher.

import {Refusal} from "../address.js";
import {nextEvent} from "../dom.js";
import {reporting} from "../panel.js";
import {ask, askForLink, follow, poll} from "../server.js";
import {showStandings} from "./standings.js";

/** `id` is the race's own, or its watch id. `startsAt` is as an earlier visit had it, if there was one. */
export async function followRace(id, signal, startsAt = null) {
  const gone = new Refusal("This race has expired, or its link is damaged.");
  const race = new Race(await askForLink((api) => api.race(id), signal, {not_found: gone}), startsAt, signal);
  showStandings(race, signal);
  return race;
}

/** Fires "change". */
class Race extends EventTarget {
  state;
  /** By this device's clock, which may differ from the server's. */
  startsAt;
  #ownWatchId = null;
  #signal;

  constructor(state, startsAt, signal) {
    super();
    this.startsAt = startsAt;
    this.#signal = signal;
    this.#hear(state);
    if (this.isOver) return;
    const listener = ({data}) => this.#hear(data);
    reporting(follow)((api) => api.watchRace(state.watch_id), listener, signal);
    reporting(() => this.#followWhileHidden())();
  }

  get isOver() {
    return this.state.status === "finished";
  }

  /** This browser's player. */
  get own() {
    return this.state.players.find(({watch_id}) => watch_id === this.#ownWatchId);
  }

  get rivals() {
    return this.state.players.filter(({watch_id}) => watch_id !== this.#ownWatchId);
  }

  get winner() {
    return this.state.players.find(({status}) => status === "won");
  }

  /** Who won, in words, or null while that is open. */
  get outcome() {
    const {winner} = this;
    if (!winner) return this.isOver ? "No one cleared the board." : null;
    return `${winner === this.own ? "You" : winner.name} won the race.`;
  }

  /** One of the server's times, by this device's clock. The race must have its `starts_at`. */
  localTime(time) {
    return this.startsAt + Date.parse(time) - Date.parse(this.state.starts_at);
  }

  markOwn(watchId) {
    this.#ownWatchId = watchId;
    this.dispatchEvent(new Event("change"));
  }

  async refresh() {
    this.#hear(await ask((api) => api.race(this.state.watch_id), this.#signal));
  }

  async until(isSo) {
    while (!isSo(this)) await nextEvent(this, "change", this.#signal);
  }

  /** A hidden tab has no stream, yet it must be called when a rival comes. */
  async #followWhileHidden() {
    const look = (api) => document.hidden && api.race(this.state.watch_id);
    for await (const state of poll(look, this.#signal)) {
      if (state && document.hidden) this.#hear(state);
      if (this.isOver) return;
    }
  }

  /** Answers and events come in any order, but no race goes back to before its countdown or its end. */
  #hear(state) {
    if (this.state && (this.isOver || (this.state.starts_at && !state.starts_at))) return;
    this.state = state;
    if (state.starts_in) this.startsAt ??= Date.now() + 1000 * state.starts_in;
    else if (state.starts_at) this.startsAt ??= Math.min(Date.now(), Date.parse(state.starts_at));
    this.dispatchEvent(new Event("change"));
  }
}
