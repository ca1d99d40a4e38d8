// What this browser remembers: a few settings, and its latest games. Where storage is refused, it lasts until a reload.

import {packMoves, randomText, unpackMoves} from "./address.js";

const MAX_GAMES = 40;
const SECRET_LENGTH = 24;
// Several services may share one origin, each under its own path.
const PREFIX = `minewright:1:${new URL("..", import.meta.url).pathname}:`;
const unstored = new Map();

/** `storage` is "sessionStorage" for what belongs to one of the browser's tabs. */
export function recall(name, storage = "localStorage") {
  try {
    return JSON.parse(unstored.get(name) ?? window[storage].getItem(PREFIX + name));
  } catch {
    return null;
  }
}

/** Null forgets. */
export function remember(name, value, storage = "localStorage") {
  unstored.delete(name);
  try {
    if (value === null) window[storage].removeItem(PREFIX + name);
    else window[storage].setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    unstored.set(name, JSON.stringify(value));
  }
}

/** The page has no accounts. The server knows this browser again by text that no one else can guess. */
export function ownSecret(purpose) {
  const name = `secret:${purpose}`;
  if (!recall(name)) remember(name, randomText(SECRET_LENGTH));
  return recall(name);
}

/** Moves are stored as a review's link holds them, or in older records as a list. */
export function recallGame(link) {
  const record = recall(`game${link}`);
  return typeof record?.moves === "string" ? {...record, moves: unpackMoves(record.moves)} : record;
}

/** Each game has an entry of its own, so that two tabs keep two games. */
export function rememberGame(link, record) {
  const links = [link, ...(recall("games") ?? []).filter((other) => other !== link)];
  for (const oldest of links.splice(MAX_GAMES)) if (!isAttempt(oldest)) remember(`game${oldest}`, null);
  remember("games", links);
  remember(`game${link}`, record && {...record, moves: record.moves && packMoves(record.moves)});
}

/** Calls `listener` whenever another of the browser's tabs saves this game. `link()` names it. */
export function onSavedElsewhere(link, listener, signal) {
  addEventListener("storage", ({key}) => key === `${PREFIX}game${link()}` && listener(), {signal});
}

/** An attempt at a ranked daily cannot be played again, so it is never dropped to make room. */
export const isAttempt = (link) => link.includes("kind=ranked") && Boolean(recall(`game${link}`)?.id);
