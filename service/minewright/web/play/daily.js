// The dailies. Nothing is playable until the day's board has come, and from then on everything names its date.

import {damagedLink, linkTo, randomText, Refusal} from "../address.js";
import {loadGeometry} from "../board/geometry.js";
import {spelled} from "../dom.js";
import {showCall} from "../panel.js";
import {isAttempt, recall, recallGame, remember} from "../saved.js";
import {ask, askForLink} from "../server.js";
import {boardOf, choiceLink, KINDS, presets} from "./choice.js";
import {HeldGame} from "./held.js";
import {LocalGame} from "./local.js";
import {SHAPES} from "./shapes.js";

const DAY_MS = 86_400_000;
const MAX_SEED_LENGTH = 128;
const RANKED_REFUSALS = {
  unauthorized:
    "This server takes ranked games only from the site that runs it: naming a player needs its API key, " +
    "which this page does not have. The other dailies and earlier ranked days are open to all.",
  not_found: "The server has lost your attempt at this day. The board opens for practice when the day ends.",
};

/** Gives a setup, as those of setups.js do. `start` is the first click that a classic daily's link holds. */
export async function openDaily(asked, start, signal) {
  const {kind, size: difficulty} = asked;
  const query = kind === "ranked" ? {series: "ranked", difficulty} : {mode: kind, difficulty};
  const day = await fetchDay(asked.date, query, signal);
  const choice = {...asked, date: day.date};
  const savedAs = choiceLink(choice);
  const title = `${kind === "no_guess" ? "Daily" : `${KINDS[kind].title} daily`}, ${spelled(day.date)}`;
  const about = `${KINDS[kind].about} ${SHAPES[choice.shape].about ?? ""}`;
  const setup = {choice, day, title, about, savedAs, link: () => dailyLink(choice)};
  const {mines, ...size} = boardOf(choice);
  const geometry = await loadGeometry(size, signal);
  const record = recallGame(savedAs);
  showCall("dailyOn", day.date, query);

  if (day.id === null) {
    try {
      const state = await todaysAttempt(query, record, signal);
      // Midnight may have come between the two requests.
      if (state.daily.date !== day.date) return openDaily({...asked, date: state.daily.date}, null, signal);
      return {...setup, isRanked: true, game: new HeldGame(geometry, mines, {state, record}, signal)};
    } catch (error) {
      if (!(error.code in RANKED_REFUSALS)) throw error;
      return {...setup, refusal: RANKED_REFUSALS[error.code]};
    }
  }
  if (isAttempt(savedAs)) return {...setup, isRanked: true, game: await pastAttempt(geometry, day, record, signal)};
  if (kind === "ranked") setup.about = "This day is over, so its board is open for practice.";

  const deal = (cell, request = ask) => request((api) => dealDay(api, choice, day, query, cell), signal);
  let board = record?.board ?? null;
  if (kind !== "classic") board ??= size.shape ? await deal(null) : day;
  else if (start) board ??= await deal(readStart(start), askForLink);
  const game = new LocalGame(geometry, mines, {...record, board}, deal);
  return {...setup, game, link: () => dailyLink(choice, kind === "classic" ? game.start : null)};
}

/** The date comes last, so a link that is cut short anywhere is seen to be. */
function dailyLink({kind, shape, size, date}, start = null) {
  return linkTo({
    daily: kind,
    shape: shape === "square" ? null : shape,
    start: start && `${start.row}-${start.col}`,
    size,
    date,
  });
}

/** The link to this browser's ranked attempt of the day before, if it made one. Its own size is looked for first. */
export function linkToDayBefore({size, date}) {
  const before = {mode: "daily", kind: "ranked", shape: "square", date: addDays(date, -1)};
  const played = [size, ...Object.keys(presets.difficulties)].find((size) => isAttempt(choiceLink({...before, size})));
  return played && dailyLink({...before, size: played});
}

export const isOver = (day) => Date.now() >= Date.parse(day.ends_at);

/** Today's date where the server is, worked out from one of its days. */
export function today(day) {
  return addDays(day.date, isOver(day) ? 1 + Math.floor((Date.now() - Date.parse(day.ends_at)) / DAY_MS) : 0);
}

const addDays = (date, days) => new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);

function readStart(text) {
  const [, row, col] = text.match(/^(\d+)-(\d+)$/) ?? [];
  if (!row) throw damagedLink();
  return {row: Number(row), col: Number(col)};
}

function fetchDay(date, query, signal) {
  if (!date) return ask((api) => api.daily(query), signal);
  return askForLink((api) => api.dailyOn(date, query), signal, {
    not_yet_published: new Refusal("That day's board is not out yet."),
    not_found: new Refusal("There is no daily for that day."),
  });
}

/** The series are of squares. The day's own board seeds the other shapes, so no one knows those early either. */
function dealDay(api, choice, day, query, first_click) {
  if (choice.shape === "square") return api.dailyOn(day.date, {...query, ...first_click});
  const rule = choice.kind === "classic" ? {first_click, safety: "cell"} : {no_guess: true};
  return api.createBoard({...boardOf(choice), ...rule, seed: day.id.slice(0, MAX_SEED_LENGTH)});
}

/** The game's id is all that is needed to play it, so it stays in this browser and out of the link. */
function todaysAttempt(daily, record, signal) {
  const request = {daily, player: guestName(), flags_protect: true};
  showCall("createGame", request);
  return ask((api) => (record?.id ? api.game(record.id) : api.createGame(request)), signal);
}

/** Once the server has forgotten an attempt, it is made again from the moves that this browser kept. */
async function pastAttempt(geometry, day, record, signal) {
  try {
    const state = await ask((api) => api.game(record.id), signal);
    return new HeldGame(geometry, day.mines, {state, record}, signal);
  } catch (error) {
    if (error.code !== "not_found") throw error;
    return new LocalGame(geometry, day.mines, {...record, board: day, stoppedBy: "time"});
  }
}

/** The page has no accounts. A name that cannot be guessed keeps others out of this browser's one attempt. */
function guestName() {
  if (!recall("player")) remember("player", `guest-${randomText(13)}`);
  return recall("player");
}
