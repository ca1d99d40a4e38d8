// Before a race: taking a seat, inviting a rival, and saying that you are ready.

import {go} from "../address.js";
import {count, make} from "../dom.js";
import {actions, button, callTab, copyLink, notify, reporting, say} from "../panel.js";
import {choiceLink} from "./choice.js";
import {linkToWatchRace, nameField, ownName} from "./friends.js";

/** Ends once the countdown has begun, and it is known whether this browser has a seat. */
export function waitForCountdown({race, seat, choice, link}, signal) {
  const lobby = new Lobby(race, seat, choice, link);
  const begun = new AbortController();
  return new Promise((resolve) => {
    const update = () => {
      if (!race.startsAt || seat.isChanging) return lobby.update();
      begun.abort();
      notify();
      resolve();
    };
    const listening = {signal: AbortSignal.any([signal, begun.signal])};
    for (const source of [race, seat]) source.addEventListener("change", update, listening);
    update();
  });
}

/** "Ann", or "3 rivals". */
export const nameRivals = (players) => (players.length === 1 ? players[0].name : count(players.length, "rival"));

class Lobby {
  #race;
  #seat;
  #choice;
  #link;
  #said = null;

  constructor(race, seat, choice, link) {
    [this.#race, this.#seat, this.#choice, this.#link] = [race, seat, choice, link];
  }

  /** No one is asked before there is a rival: they would say yes, and then leave the tab to send the link. */
  update() {
    const {own, rivals, state} = this.#race;
    if (this.#seat.isChanging) return this.#say("One moment…");
    if (!this.#seat.game) return rivals.length < state.seats ? this.#offerSeat() : this.#sayFull();
    if (own?.ready && !rivals.length) return reporting(() => this.#seat.takeAfresh())();
    if (!rivals.length || state.begin === "full") return this.#awaitRival();
    return own?.ready ? this.#awaitReady() : this.#askIfReady();
  }

  #offerSeat() {
    const take = reporting(() => this.#seat.take(ownName()));
    const onsubmit = (event) => {
      event.preventDefault();
      take();
    };
    const form = make("form", {onsubmit}, nameField(), actions(make("button.primary", "Take a seat")));
    this.#say("A race on one board.", make("p", "The quickest to clear it wins. A mine puts you out."), form);
    if (form.isConnected) form.querySelector("button").focus({preventScroll: true});
  }

  #sayFull() {
    this.#say("Every seat is taken.", make("p", "You can follow the race from here."));
  }

  #awaitRival() {
    const when = this.#race.state.begin === "full" ? "every seat is taken" : "you have both said that you are ready";
    const invite = button("Copy the link", () => copyLink(this.#link), ".primary");
    this.#say(
      "Waiting for a rival…",
      make("p", `Send this page’s link to a friend. The race starts when ${when}.`),
      actions(invite, this.#leaveButton(), linkToWatchRace(this.#race)),
    );
  }

  #askIfReady() {
    const {rivals} = this.#race;
    const here = `${nameRivals(rivals)} ${rivals.length === 1 ? "is" : "are"} here.`;
    const ready = button("I’m ready", () => this.#seat.sayReady(), ".primary");
    this.#say(`${here} Are you ready?`, actions(ready, this.#leaveButton()), make("p", this.#rules()));
    callTab(here);
    if (!ready.isConnected) return;
    notify();
    ready.focus({preventScroll: true});
  }

  #awaitReady() {
    const slow = this.#race.rivals.filter(({ready}) => !ready);
    const text = "Stay on this page: the countdown begins as soon as they are.";
    this.#say(`Waiting for ${nameRivals(slow)} to be ready…`, make("p", text), actions(this.#leaveButton()));
  }

  #rules() {
    const {finish_within} = this.#race.state;
    const limit = finish_within === null ? "" : ` After a win, the others have ${count(finish_within, "second")}.`;
    return `The countdown begins when everyone is.${limit}`;
  }

  #leaveButton() {
    return button("Leave", async () => {
      await this.#seat.leave();
      go(choiceLink(this.#choice));
    });
  }

  /** Words that still hold stay on screen, and with them a name that is half typed. */
  #say(text, ...more) {
    if (text !== this.#said) say(text, more);
    this.#said = text;
  }
}
