// A race: taking a seat, waiting for the start, and the standings above the board.

import {linkTo, randomText, Refusal} from "../../address.js";
import {loadGeometry} from "../../board/geometry.js";
import {bringIntoView, draw, resize} from "../../board/grid.js";
import {covered} from "../../board/rules.js";
import {byId, count, duration, fill, make, nextEvent} from "../../dom.js";
import {actions, button, caption, copyLink, notify, reporting, say, showCall} from "../../panel.js";
import {recallGame, rememberGame} from "../../saved.js";
import {ask, askForLink, follow} from "../../server.js";
import {choiceLike, describeSize} from "../choice.js";
import {showForm} from "../form.js";
import {linkToWatch, nameField, offerLinks, ownName, startRace} from "../friends.js";
import {HeldGame} from "../held.js";
import {SHAPES} from "../shapes.js";
import {Kind} from "./kind.js";

const KEY_LENGTH = 16;

class Racing extends Kind {
  allowsHelp = false;
  #race;

  constructor({race, ...parts}, signal) {
    super(parts, signal);
    this.#race = race;
    race.addEventListener("change", () => this.dispatchEvent(new Event("change")));
  }

  get mainAction() {
    if (!this.game.ending) return {label: "Give up", action: () => this.#offerToResign()};
    return {label: "New race", action: () => startRace(this.choice, this.signal)};
  }

  get headline() {
    const {winner} = this.#race;
    if (this.game.ending !== "cleared") return super.headline;
    if (!winner) return "You cleared the board!";
    return winner.isOwn ? "You won the race!" : `Cleared, but ${winner.name} was first.`;
  }

  begin() {
    offerLinks(this, [linkToWatch]);
  }

  sayPlaying(tip) {
    say("The race is on.", [make("p", tip)]);
  }

  /** It cannot be taken back, and its button is just under the board. */
  #offerToResign() {
    const resign = button("Yes, give up", () => this.game.resign().then(() => notify()));
    const playOn = button("Play on", () => notify());
    notify(actions(resign, playOn));
  }
}

/** Gives a Kind only once the race has started. A visitor with no seat gets none. */
export async function openRace(id, signal) {
  const link = linkTo({race: id});
  const gone = new Refusal("This race has expired, or its link is damaged.");
  const race = new Race(await askForLink((api) => api.race(id), signal, {not_found: gone}), signal);
  const geometry = await loadGeometry(race.state, signal);
  const choice = recallGame(link)?.choice ?? choiceLike(race.state, "no_guess");
  byId("game").dataset.status = "waiting";
  showForm(choice, {isStarted: () => true, hasLevel: false});
  caption("Race", describeSize(race.state));
  showCall("watchRace", id);
  resize(geometry);
  draw({view: covered(geometry)});

  const state = await takeSeat(race, link, signal);
  if (!state) return watchRace(race);
  race.markOwn(state.watch_id);
  if (!race.state.starts_at) {
    const invite = actions(button("Copy the link", () => copyLink(link), ".primary"));
    const text = "Send this page’s link to a friend. The race starts when every seat is taken.";
    say("Waiting for a rival…", [make("p", text), invite]);
    await race.until(({starts_at}) => starts_at);
  }
  draw({view: covered(geometry), marks: {start: [state.start]}});
  bringIntoView([state.start]);
  await countDown(race.startsAt, signal);

  const record = {beganAt: race.startsAt, ...recallGame(link)};
  const game = new HeldGame(geometry, state.mines, {state, record}, signal);
  // The board is given out once everyone has finished.
  race.until(({status}) => status === "finished").then(reporting(() => game.refresh()));
  byId("board").focus({preventScroll: true});
  const about = `Everyone has this board, and the clock is running. ${SHAPES[choice.shape].about ?? ""}`;
  return new Racing({game, choice, title: "Race", about, race, link}, signal);
}

/** Follows a race, and keeps its standings on screen. Fires "change". */
class Race extends EventTarget {
  state;
  /** By this device's clock, which may differ from the server's. */
  startsAt = null;
  #own = null;
  #signal;

  constructor(state, signal) {
    super();
    this.#signal = signal;
    this.#hear(state);
    const listener = ({data}) => this.#hear(data);
    if (state.status !== "finished") reporting(follow)((api) => api.watchRace(state.id), listener, signal);
  }

  /** The player who leads with a cleared board, if there is one yet, and whether that is this browser's. */
  get winner() {
    const [leader] = this.state.players;
    return leader?.status === "won" ? {name: leader.name, isOwn: leader.watch_id === this.#own} : null;
  }

  markOwn(watchId) {
    this.#own = watchId;
    this.#showStandings();
  }

  async until(isSo) {
    while (!isSo(this.state)) await nextEvent(this, "change", this.#signal);
  }

  #hear(state) {
    this.state = state;
    if (state.starts_in) this.startsAt ??= Date.now() + 1000 * state.starts_in;
    else if (state.starts_at) this.startsAt ??= Math.min(Date.now(), Date.parse(state.starts_at));
    this.#showStandings();
    this.dispatchEvent(new Event("change"));
  }

  #showStandings() {
    const {players, seats} = this.state;
    const rows = players.map(({name, watch_id, status, progress, seconds}) => {
      const isOwn = watch_id === this.#own;
      const share = `${Math.floor(100 * progress)}%`;
      return make(
        isOwn ? "li.own" : "li",
        make("span.name", name, isOwn && " (you)"),
        make("progress", {value: progress, ariaLabel: `Cleared by ${name}`}),
        make("span.state", {won: `✓ ${duration(seconds ?? 0)}`, lost: `out at ${share}`}[status] ?? share),
      );
    });
    const free = seats > players.length && make("li", `${count(seats - players.length, "seat")} free`);
    fill(byId("company"), make("ol.standings", {ariaLabel: "Standings"}, rows, free));
  }
}

/** Gives this browser's game in the race, or null if others take every seat. Opening a link never takes one. */
async function takeSeat(race, link, signal) {
  const taken = recallGame(link)?.id;
  if (taken) return ask((api) => api.game(taken), signal);
  if (race.state.starts_at) return null;

  const form = make("form", {onsubmit: (event) => event.preventDefault()});
  fill(form, nameField(), actions(make("button.primary", "Take a seat")));
  say("A race on one board.", [make("p", "The quickest to clear it wins. A mine puts you out."), form]);
  form.querySelector("button").focus({preventScroll: true});
  const isFull = race.until(({starts_at}) => starts_at).then(() => null);
  if (!(await Promise.race([nextEvent(form, "submit", signal), isFull]))) return null;
  try {
    const request = {name: ownName(), key: randomText(KEY_LENGTH)};
    const state = await ask((api) => api.joinRace(race.state.id, request), signal);
    rememberGame(link, {...recallGame(link), id: state.id});
    return state;
  } catch (error) {
    if (error.code !== "out_of_step") throw error;
    return null;
  }
}

async function watchRace(race) {
  if (race.state.status !== "finished") say("Every seat is taken.", [make("p", "You can follow the race from here.")]);
  await race.until(({status}) => status === "finished");
  const play = make("a.button.primary", {href: linkTo({board: race.state.board})}, "Play this board");
  say(race.winner ? `${race.winner.name} won the race.` : "No one cleared the board.", [actions(play)]);
}

async function countDown(startsAt, signal) {
  for (let left; (left = startsAt - Date.now()) > 0; signal.throwIfAborted()) {
    const seconds = Math.ceil(left / 1000);
    say(`Starting in ${seconds}…`, [make("p", "Begin at the cell marked ✕.")]);
    fill(byId("countdown"), seconds);
    await new Promise((resolve) => setTimeout(resolve, left % 1000 || 1000));
  }
  fill(byId("countdown"));
}
