// This browser's seat in a race. All its tabs share the one, and a reload at any moment keeps it.

import {linkTo} from "../address.js";
import {reporting} from "../panel.js";
import {onSavedElsewhere, ownSecret, recallGame, rememberGame} from "../saved.js";
import {ask} from "../server.js";

/** Fires "change". The race's record has the `name` from before the seat is asked for, and then its game's `id`. */
export class Seat extends EventTarget {
  /** Its game, as the API gave it, or null. */
  game = null;
  #changesUnderWay = 0;
  #race;
  #raceId;
  #link;
  #signal;
  // The server gives the same seat to whoever asks again with the same key and name.
  #key = ownSecret("seat");

  constructor(race, raceId, signal) {
    super();
    [this.#race, this.#raceId, this.#link, this.#signal] = [race, raceId, linkTo({race: raceId}), signal];
    const restore = reporting(() => this.restore());
    onSavedElsewhere(() => this.#link, restore, signal);
  }

  get isChanging() {
    return this.#changesUnderWay > 0;
  }

  /** Takes up what an earlier visit, or another tab, has done or begun. Opening a link takes no seat by itself. */
  async restore() {
    const {id, name} = recallGame(this.#link) ?? {};
    if (id && id === this.game?.id) return;
    await this.#change(() => (id ? this.#load(id) : name ? this.#join(name) : null));
  }

  async take(name) {
    this.#save({name: recallGame(this.#link)?.name ?? name});
    await this.restore();
  }

  async sayReady() {
    await ask((api) => api.readySeat(this.game.id), this.#signal);
    await this.#race.refresh();
  }

  async leave() {
    await this.#change(() => this.#free());
  }

  /** The API has no other way to take back "ready". */
  async takeAfresh() {
    const {name} = this.#race.own;
    await this.#change(async () => {
      await this.#free(name);
      return this.#join(name);
    });
  }

  /** `work` gives the seat's game from then on. */
  async #change(work) {
    this.#changesUnderWay++;
    this.dispatchEvent(new Event("change"));
    try {
      this.game = await work();
      this.#race.markOwn(this.game?.watch_id);
    } finally {
      this.#changesUnderWay--;
      this.dispatchEvent(new Event("change"));
    }
  }

  async #load(id) {
    const game = await ask((api) => api.game(id), this.#signal);
    const wasFreed = game.ending && !this.#race.state.players.some(({watch_id}) => watch_id === game.watch_id);
    if (!wasFreed) return game;
    this.#save({id: undefined, name: undefined});
    return null;
  }

  async #join(name) {
    let game = null;
    try {
      game = await ask((api) => api.joinRace(this.#raceId, {name, key: this.#key}), this.#signal);
      this.#save({id: game.id});
    } catch (error) {
      if (error.name === "AbortError") throw error;
      this.#save({name: undefined});
      if (error.code !== "out_of_step") throw error;
    }
    await this.#race.refresh();
    return game;
  }

  async #free(nextName) {
    await ask((api) => api.resign(this.game.id), this.#signal);
    this.#save({id: undefined, name: nextName});
    return null;
  }

  #save(fields) {
    rememberGame(this.#link, {...recallGame(this.#link), ...fields});
  }
}
