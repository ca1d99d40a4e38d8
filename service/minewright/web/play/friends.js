// Playing with others by a link: starting a race or a game for several, and inviting players and watchers.

import {go, linkTo} from "../address.js";
import {byId, fill, make} from "../dom.js";
import {actions, button, copyLink, notify} from "../panel.js";
import {recall, remember, rememberGame} from "../saved.js";
import {ask} from "../server.js";
import {adviceFor, specOf} from "./choice.js";

const MAX_NAME_LENGTH = 32;

/** The buttons under a board that has not been dealt. A race has one board for all, so it cannot forgive a guess. */
export function offerCompany(choice, signal) {
  return actions(
    choice.mode !== "forgiving" && button("Race a friend", () => startRace(choice, signal)),
    button("Play together", () => startTogether(choice, signal)),
  );
}

export async function startRace(choice, signal) {
  const request = {...specOf(choice), no_guess: choice.mode === "no_guess", seats: 2, flags_protect: true};
  notify("Finding a board…");
  const {id} = await ask((api) => api.createRace(request), signal).catch(adviceFor(choice));
  rememberGame(linkTo({race: id}), {choice});
  go(linkTo({race: id}));
}

export async function startTogether(choice, signal) {
  const {id} = await ask((api) => api.createGame({...specOf(choice), flags_protect: true}), signal);
  rememberGame(linkTo({together: id}), {choice});
  go(linkTo({together: id}));
}

/** Whoever gets this one can play the game. */
export const linkToPlay = (game) => button("Link to play", () => copyLink(linkTo({together: game.id})));

export const linkToWatch = (game) => button("Link to watch", () => copyLink(linkTo({watch: game.state.watch_id})));

/** Shows these buttons, and anything `more`, from when the server has the game until it ends. */
export function offerLinks({game, signal}, links, ...more) {
  const offer = [actions(...links.map((link) => link(game))), ...more];
  const show = () => {
    const isWanted = Boolean(game.id) && !game.ending;
    if (isWanted !== offer[0].isConnected) fill(byId("summary"), isWanted && offer);
  };
  game.addEventListener("change", show, {signal});
  show();
}

export function nameField(onChange) {
  const oninput = ({target}) => {
    remember("name", target.value.trim() || null);
    onChange?.(ownName());
  };
  const field = make("input", {value: ownName(), maxLength: MAX_NAME_LENGTH, autocomplete: "nickname", oninput});
  return make("label.naming", "Your name", field);
}

export function ownName() {
  if (!recall("name")) remember("name", `Guest ${10 + Math.floor(90 * Math.random())}`);
  return recall("name");
}
