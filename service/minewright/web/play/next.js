// Going on together: whoever asks first starts the next game or race, and the others are invited to it.

import {go, linkTo, readAddress, Refusal} from "../address.js";
import {make} from "../dom.js";
import {actions, button, callTab, notify} from "../panel.js";
import {recallGame, rememberGame} from "../saved.js";
import {ask, poll} from "../server.js";

/** The server keeps the terms. `choice` is only what the form is to show. */
export async function goToNext({game, choice}, signal) {
  notify("Finding a board…");
  const {has_next: isInvited} = await ask((api) => api.game(game.id), signal);
  const {id, race} = await ask((api) => api.nextGame(game.id), signal).catch(explainFullRace);
  const link = linkTo(race ? {race} : {together: id});
  rememberGame(link, {...recallGame(link), id, choice});
  go(link);
  if (!isInvited) notify("Whoever played with you is invited.");
}

/** For a game that has ended. The invitation follows the player to its review. */
export async function inviteToNext(kind, text) {
  const signal = untilAnotherGame();
  const {game} = kind;
  if (!game.state.has_next) {
    for await (const state of poll((api) => api.game(game.id), signal)) if (state.has_next) break;
  }
  if (signal.aborted) return;
  const join = button("Join", () => goToNext(kind, signal), ".primary");
  const invite = () => notify(actions(make("p", text), join));
  addEventListener("hashchange", invite, {signal});
  invite();
  callTab(text);
}

function untilAnotherGame() {
  const leaving = new AbortController();
  const isReview = (address) => "review" in address || "fewest" in address;
  addEventListener("hashchange", () => isReview(readAddress()) || leaving.abort(), {signal: leaving.signal});
  return leaving.signal;
}

function explainFullRace(error) {
  throw error.code === "out_of_step" ? new Refusal("The next race has no seat left.") : error;
}
