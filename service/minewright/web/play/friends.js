// Playing with others by a link: starting a race or a game for several, and inviting players and watchers.

import {go, linkTo} from "../address.js";
import {byId, fill, make} from "../dom.js";
import {actions, button, copyLink, notify} from "../panel.js";
import {recall, remember, rememberGame} from "../saved.js";
import {ask} from "../server.js";
import {adviceFor, specOf} from "./choice.js";
import {unfold} from "./form.js";

const MAX_NAME_LENGTH = 32;
const RACE_TERMS = {seats: 2, begin: "ready", finish_within: 60, flags_protect: true};

/** The buttons under a board that has not been dealt. A race has one board for all, so it cannot forgive a guess. */
export function offerCompany(choice, signal) {
  return actions(
    choice.mode !== "forgiving" && button("Race a friend", () => startRace(choice, signal)),
    button("Play together", () => startTogether(choice, signal)),
  );
}

export async function startRace(choice, signal) {
  const request = {...specOf(choice), no_guess: choice.mode === "no_guess", ...RACE_TERMS};
  notify("Finding a board…");
  const {id} = await ask((api) => api.createRace(request), signal).catch(adviceFor(choice));
  rememberGame(linkTo({race: id}), {choice});
  go(linkTo({race: id}));
}

async function startTogether(choice, signal) {
  const {id} = await ask((api) => api.createGame({...specOf(choice), flags_protect: true}), signal);
  rememberGame(linkTo({together: id}), {choice});
  unfold(false);
  go(linkTo({together: id}));
}

/** Whoever gets this link can play the game, so from then on it is played together here too. */
export function linkToPlay({game, choice}) {
  return button("Link to play", () => {
    const link = linkTo({together: game.id});
    if (location.hash !== link) {
      rememberGame(link, {...game.record, choice});
      go(link, {replace: true});
    }
    return copyLink(link);
  });
}

export const linkToWatch = ({game}) => button("Link to watch", () => copyLink(linkTo({watch: game.state.watch_id})));

export const linkToWatchRace = (race) => button("Link to watch", () => copyLink(linkTo({race: race.state.watch_id})));

/** Shows these buttons, and anything `more`, from when the server has the game until it ends. */
export function offerLinks(kind, links, ...more) {
  const {game, signal} = kind;
  const offer = [actions(...links.map((link) => link(kind))), ...more];
  const show = () => {
    const isWanted = Boolean(game.id) && !game.ending;
    if (isWanted !== offer[0].isConnected) fill(byId("summary"), isWanted && offer);
  };
  game.addEventListener("change", show, {signal});
  show();
}

/** For what others will feel and cannot be taken back, as its button is just under the board. */
export function confirmFirst(question, {label, action}, otherwise) {
  const yes = button(label, () => {
    notify();
    return action();
  });
  const no = button(otherwise, () => notify());
  notify(question && make("p", question), actions(yes, no));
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
