// A race, from its link to its end.

import {linkTo} from "../../address.js";
import {loadGeometry} from "../../board/geometry.js";
import {bringIntoView, draw, resize} from "../../board/grid.js";
import {covered} from "../../board/rules.js";
import {byId, make, sleep} from "../../dom.js";
import {actions, callTab, caption, reporting, say, showCall} from "../../panel.js";
import {recallGame, rememberGame} from "../../saved.js";
import {choiceLike, describeSize} from "../choice.js";
import {showForm, unfold} from "../form.js";
import {confirmFirst, linkToWatchRace, offerLinks, startRace} from "../friends.js";
import {HeldGame} from "../held.js";
import {nameRivals, waitForCountdown} from "../lobby.js";
import {goToNext, inviteToNext} from "../next.js";
import {followRace} from "../race.js";
import {Seat} from "../seat.js";
import {SHAPES} from "../shapes.js";
import {Kind} from "./kind.js";

class Racing extends Kind {
  allowsHelp = false;
  #race;

  constructor({race, ...parts}, signal) {
    super(parts, signal);
    this.#race = race;
  }

  get mainAction() {
    if (!this.game.ending) return {label: "Give up", action: () => this.#offerToResign()};
    return {label: "New race", action: () => (this.#race.isOver ? goToNext(this, this.signal) : this.#offerToLeave())};
  }

  get headline() {
    const {winner, own} = this.#race;
    if (this.game.ending !== "cleared") return super.headline;
    if (!winner) return "You cleared the board!";
    return winner === own ? "You won the race!" : `Cleared, but ${winner.name} was first.`;
  }

  get outcome() {
    return this.game.ending === "cleared" ? null : this.#race.outcome;
  }

  begin() {
    offerLinks(this, [() => linkToWatchRace(this.#race)]);
    this.#race.addEventListener("change", () => this.dispatchEvent(new Event("change")));
    if (!this.game.ending) callTab("The race is on.");
    reporting(() => this.#seeItOut())();
  }

  sayReady() {
    if (this.#race.winner) this.#sayBeaten();
    else super.sayReady();
  }

  sayPlaying(tip) {
    if (this.#race.winner) this.#sayBeaten();
    else say("The race is on.", [make("p", tip)]);
  }

  async #seeItOut() {
    const race = this.#race;
    await race.until(({outcome}) => outcome);
    callTab(race.outcome);
    if (!this.game.ending && !race.isOver) this.#sayBeaten();
    await race.until(({isOver}) => isOver);
    await this.game.refresh(); // the board is given out once everyone has finished
    await inviteToNext(this, "A new race is waiting for you.");
  }

  #sayBeaten() {
    say(this.#race.outcome, [make("p", "You can still finish the board in the time that is left.")]);
  }

  #offerToResign() {
    confirmFirst(null, {label: "Yes, give up", action: () => this.game.resign()}, "Play on");
  }

  #offerToLeave() {
    const playing = this.#race.rivals.filter(({ending}) => !ending);
    if (!playing.length) return this.#race.until(({isOver}) => isOver).then(() => goToNext(this, this.signal));
    const text = `Wait for ${nameRivals(playing)} to finish, and you can race again.`;
    confirmFirst(text, {label: "Race someone else", action: () => startRace(this.choice, this.signal)}, "Wait");
  }
}

/** `id` is the race's own, or its watch id. Gives a Kind only once the race has started, and only to a racer. */
export async function openRace(id, signal) {
  const link = linkTo({race: id});
  const race = await followRace(id, signal, recallGame(link)?.beganAt);
  const geometry = await loadGeometry(race.state, signal);
  const choice = recallGame(link)?.choice ?? choiceLike(race.state, "no_guess");
  byId("game").dataset.status = "waiting";
  showForm(choice, {isStarted: () => true, hasLevel: false});
  unfold(false);
  caption("Race", describeSize(race.state));
  showCall("watchRace", race.state.watch_id);
  resize(geometry);
  draw({view: covered(geometry)});
  if (id === race.state.watch_id) return watchRace(race, "You are watching a race.");

  const seat = new Seat(race, id, signal);
  await seat.restore();
  await waitForCountdown({race, seat, choice, link}, signal);
  const state = seat.game;
  if (!state) return watchRace(race, "Every seat is taken.");
  rememberGame(link, {...recallGame(link), beganAt: race.startsAt});
  byId("game").dataset.status = "starting";
  draw({view: covered(geometry), marks: {start: [state.start]}});
  bringIntoView([state.start]);
  await countDown(race.startsAt, signal);

  const game = new HeldGame(geometry, state.mines, {state, record: recallGame(link)}, signal);
  byId("board").focus({preventScroll: true});
  const about = `Everyone has this board, and the clock is running. ${SHAPES[choice.shape].about ?? ""}`;
  return new Racing({game, choice, title: "Race", about, race, link}, signal);
}

async function watchRace(race, headline) {
  say(headline, [make("p", "You can follow it above. The board stays hidden until everyone has finished.")]);
  await race.until(({outcome}) => outcome);
  callTab(race.outcome);
  say(race.outcome, [make("p", "The board stays hidden until the others have finished.")]);
  await race.until(({isOver}) => isOver);
  const {board, players} = race.state;
  const play = make("a.button.primary", {href: linkTo({board})}, "Play this board");
  const games = players.map(({name, watch_id}) => make("a.chip", {href: linkTo({watch: watch_id})}, `${name}’s game`));
  say(race.outcome, [actions(play), make("div.chips", games)]);
}

async function countDown(startsAt, signal) {
  for (let left = startsAt - Date.now(); left > 0; left = startsAt - Date.now()) {
    const text = `Starting in ${Math.ceil(left / 1000)}…`;
    say(text, [make("p", "Begin at the cell marked ✕.")]);
    callTab(text);
    await sleep(left % 1000 || 1000, signal);
  }
}
