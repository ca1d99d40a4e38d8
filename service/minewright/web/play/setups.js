// From an address to the game that it names. Each way gives a setup:
//
//   game, choice   what is played, and what the form shows
//   title, about   its words
//   link()         its address, under which it is also saved unless `savedAs` is given
//   day, race      what it is part of
//   isRanked       it counts for something: one attempt, and no help
//   isFresh        it came from the form, and is dealt at the first click
//   isShared       it did not come from this browser's form
//   isTogether     others play it too
//   isWatched      someone else is playing it
//
// One that cannot be played has a `refusal` and no game.

import {go, linkTo, Refusal} from "../address.js";
import {loadGeometry} from "../board/geometry.js";
import {count, make, spelled} from "../dom.js";
import {actions, button, say, showCall} from "../panel.js";
import {recallGame} from "../saved.js";
import {ask, askForLink} from "../server.js";
import {adviceFor, boardOf, choiceLike, choiceLink, LEVELS, MODES, specOf} from "./choice.js";
import {HeldGame} from "./held.js";
import {LocalGame} from "./local.js";
import {SHAPES} from "./shapes.js";

const GUESS_RULES = {
  stand: "",
  forgive: MODES.forgiving.about,
  strict: "When no cell is certain, any guess that could be safe is safe. Guess sooner, and it is a mine.",
};

/** A board that is dealt at the first click. From then on its link names the board, or the server's game. */
export function openFresh(choice, geometry, signal) {
  const [spec, {mines}] = [specOf(choice), boardOf(choice)];
  const setup = {choice, ...words(choice), isFresh: true};
  if (choice.mode === "forgiving") {
    const request = {...spec, flags_protect: true};
    showCall("createGame", request);
    const game = new HeldGame(geometry, mines, {create: () => ask((api) => api.createGame(request), signal)}, signal);
    return {...setup, game, link: () => (game.id ? linkTo({game: game.id}) : choiceLink(choice))};
  }
  showCall("createBoard", spec);
  const deal = (first_click) => {
    showCall("createBoard", {...spec, first_click});
    return ask((api) => api.createBoard({...spec, first_click}), signal, searchProgress()).catch(adviceFor(choice));
  };
  const game = new LocalGame(geometry, mines, {}, deal);
  return {...setup, game, link: () => (game.board ? linkTo({board: game.board.id}) : choiceLink(choice))};
}

/** A board that this browser has played is resumed. Any other is described by its analysis, never by the form. */
export async function openBoard(id, signal) {
  const link = linkTo({board: id});
  const record = recallGame(link) ?? {board: await askForLink((api) => api.board(id), signal)};
  const {board} = record;
  const game = new LocalGame(await loadGeometry(board, signal), board.mines, record);
  showCall("board", id);
  if (record.choice) {
    const choice = {shape: "square", ...record.choice};
    return {game, choice, ...words(choice), link: () => link};
  }
  const {no_guess} = board.analysis;
  const choice = choiceLike(board, no_guess ? "no_guess" : "classic");
  const needs = no_guess ? "no guessing" : no_guess === false ? "needs a guess" : "may need a guess";
  const title = record.practiceOf ? `Practice: ${record.practiceOf}` : `Shared board, ${needs}`;
  return {game, choice, title, about: SHAPES[choice.shape].about, isShared: true, link: () => link};
}

/** `address` has one field: `game`, `together` or `watch`. */
export async function openHeld(address, signal) {
  const [link, [id]] = [linkTo(address), Object.values(address)];
  const gone = new Refusal("This game has expired, or its link is damaged.");
  const state = await askForLink((api) => api.game(id), signal, {not_found: gone});
  const game = new HeldGame(await loadGeometry(state, signal), state.mines, {state, record: recallGame(link)}, signal);
  const isForgiving = state.guesses === "forgive";
  const choice = choiceLike(state, isForgiving ? "forgiving" : (recallGame(link)?.choice?.mode ?? "classic"));
  const about = [GUESS_RULES[state.guesses], SHAPES[choice.shape].about].join(" ");
  const setup = {game, choice, about, isShared: true, link: () => link};
  showCall(state.id ? "game" : "watchGame", id);
  if (!state.id) return {...setup, title: "Watching a game", isWatched: true};
  if ("together" in address && !state.player) return {...setup, title: "Playing together", isTogether: true};
  if (isForgiving && !state.player) return {...setup, ...words(choice), isShared: false};
  // A site made this game, and one with a player's name on it may count for something.
  const name = state.daily ? `Daily, ${spelled(state.daily.date)}` : "Shared game";
  const title = state.player ? `${name}, for ${state.player}` : name;
  return {
    ...setup,
    title,
    about: `The server keeps the mines and the clock. ${about}`,
    isRanked: Boolean(state.player),
  };
}

function words({mode, level, shape}) {
  const isLevelled = mode === "no_guess";
  return {
    title: MODES[mode].title + (isLevelled ? `, ${LEVELS[level].title.toLowerCase()}` : ""),
    about: [MODES[mode].about, isLevelled ? LEVELS[level].about : "", SHAPES[shape].about].join(" "),
  };
}

/** A listener for a search that has become a job. Leaving the screen cancels the job. */
function searchProgress() {
  const began = performance.now();
  const [bar, time] = [make("progress", {ariaLabel: "Search"}), make("p", {ariaLive: "off"})];
  return ({progress}) => {
    if (progress) bar.value = progress;
    const seconds = Math.round((performance.now() - began) / 1000);
    time.textContent = `${count(seconds, "second")} so far. Boards like this one are rare.`;
    if (!bar.isConnected) say("Searching for a board…", [bar, time, actions(button("Stop", () => go(location.hash)))]);
  };
}
