// The dailies. Nothing is playable until the day's board has come, and from then on everything names its date.

import {damagedLink, go, linkTo, Refusal, rename} from "../../address.js";
import {loadGeometry} from "../../board/geometry.js";
import {byId, make, spelled} from "../../dom.js";
import {actions, caption, say, showCall} from "../../panel.js";
import {isAttempt, ownSecret, recallGame, rememberGame} from "../../saved.js";
import {ask, askForLink} from "../../server.js";
import {boardOf, choiceLink, KINDS, presets} from "../choice.js";
import {addDays, isOver, today} from "../days.js";
import {setLatestDay, showForm} from "../form.js";
import {linkToWatch, offerLinks} from "../friends.js";
import {HeldGame} from "../held.js";
import {LocalGame} from "../local.js";
import {SHAPES} from "../shapes.js";
import {Chosen, DAY_ENDED} from "./kind.js";

const MAX_SEED_LENGTH = 128;
const RANKED_REFUSALS = {
  unauthorized:
    "Today’s ranked board is kept for the players of the site that runs this server, so it takes no guests. " +
    "The other dailies and earlier ranked days are open to all.",
  not_found: "The server has lost your attempt at this day. The board opens for practice when the day ends.",
};

/** A daily that is played in the browser, as often as the player likes. */
class Daily extends Chosen {
  constructor({day, ...parts}, signal) {
    super(parts, signal);
    this.day = day;
  }

  get link() {
    return dailyLink(this.choice, this.choice.kind === "classic" ? this.game.start : null);
  }

  get savedAs() {
    return choiceLink(this.choice);
  }

  get showsRating() {
    return this.choice.kind !== "classic";
  }

  get mainAction() {
    return {label: "Start over", action: () => this.#startOver()};
  }

  get againAction() {
    return {label: "Play it again", action: () => this.#startOver()};
  }

  tick() {
    setLatestDay(today(this.day));
    Object.assign(byId("newer"), {hidden: !isOver(this.day), href: choiceLink({...this.choice, date: null})});
  }

  #startOver() {
    rememberGame(this.savedAs, {});
    go(this.savedAs, {replace: true});
  }
}

/** This browser's one attempt at a ranked daily, which the server holds. */
class Attempt extends Daily {
  allowsHelp = false;
  #dayBefore = linkToDayBefore(this.choice);

  get mainAction() {
    return {label: "New game"};
  }

  get againAction() {
    return {label: "Practise it", action: () => this.#practise()};
  }

  begin() {
    super.begin();
    offerLinks(this, [linkToWatch]);
  }

  tick() {
    super.tick();
    Object.assign(byId("older"), {hidden: !this.#dayBefore || isOver(this.day), href: this.#dayBefore});
  }

  sayPlaying(tip) {
    say("Your one attempt is under way.", [make("p", tip)]);
  }

  /** Practice has a link and a record of its own, so the attempt stays as it is. */
  #practise() {
    const {board} = this.game;
    rememberGame(linkTo({board: board.id}), {board, practiceOf: this.title});
    go(linkTo({board: board.id}));
  }
}

/** An attempt that the server has forgotten. It is shown from this browser's record, and has nothing to add to that. */
class RecordedAttempt extends Attempt {
  get headline() {
    return this.game.ending === "time" ? DAY_ENDED : super.headline;
  }

  save() {
    this.leadTabHere();
  }
}

/** `start` is the first click that a classic daily's link holds. */
export async function openDaily(asked, start, signal) {
  const {kind, size: difficulty} = asked;
  const query = kind === "ranked" ? {series: "ranked", difficulty} : {mode: kind, difficulty};
  const day = await fetchDay(asked.date, query, signal);
  const choice = {...asked, date: day.date};
  const title = `${kind === "no_guess" ? "Daily" : `${KINDS[kind].title} daily`}, ${spelled(day.date)}`;
  const parts = {choice, day, title, about: `${KINDS[kind].about} ${SHAPES[choice.shape].about ?? ""}`};
  showCall("dailyOn", day.date, query);
  if (day.id === null) return openTodaysAttempt(parts, query, signal);
  if (isAttempt(choiceLink(choice))) return openPastAttempt(parts, signal);
  if (kind === "ranked") parts.about = "This day is over, so its board is open for practice.";

  // A day that its owner has pinned may have any shape, and has its start even if it is a classic one.
  const isAsServed = choice.shape === "square";
  const size = isAsServed ? day : boardOf(choice);
  const record = recallGame(choiceLink(choice));
  const deal = (cell, request = ask) => request((api) => dealDay(api, choice, day, query, cell), signal);
  let board = record?.board ?? (isAsServed && day.first_click ? day : null);
  if (kind !== "classic") board ??= await deal(null);
  else if (start) board ??= await deal(readStart(start), askForLink);
  const game = new LocalGame(await loadGeometry(board ?? size, signal), size.mines, {...record, board}, deal);
  return new Daily({...parts, game}, signal);
}

/** The game's id is all that is needed to play it, so it stays in this browser and out of the link. */
async function openTodaysAttempt(parts, daily, signal) {
  const {choice, day, title} = parts;
  const geometry = await loadGeometry(day, signal);
  const record = recallGame(choiceLink(choice));
  const request = {daily, guest: ownSecret("guest"), flags_protect: true};
  showCall("createGame", {...request, guest: "…"});
  try {
    const state = await ask((api) => (record?.id ? api.game(record.id) : api.createGame(request)), signal);
    // Midnight may have come between the two requests.
    if (state.daily.date !== day.date) return openDaily({...choice, date: state.daily.date}, null, signal);
    return new Attempt({...parts, game: new HeldGame(geometry, day.mines, {state, record}, signal)}, signal);
  } catch (error) {
    if (!(error.code in RANKED_REFUSALS)) throw error;
    showForm(choice);
    rename(dailyLink(choice));
    caption(title);
    const other = make("a.button.primary", {href: dailyLink({...choice, kind: "no_guess"})}, "Play the open daily");
    say("Ranked play is closed here.", [make("p", RANKED_REFUSALS[error.code]), actions(other)], "problem");
  }
}

/** Once the server has forgotten an attempt, it is made again from the moves that this browser kept. */
async function openPastAttempt(parts, signal) {
  const {choice, day} = parts;
  const geometry = await loadGeometry(day, signal);
  const record = recallGame(choiceLink(choice));
  try {
    const state = await ask((api) => api.game(record.id), signal);
    return new Attempt({...parts, game: new HeldGame(geometry, day.mines, {state, record}, signal)}, signal);
  } catch (error) {
    if (error.code !== "not_found") throw error;
    const game = new LocalGame(geometry, day.mines, {...record, board: day, stoppedBy: "time"});
    return new RecordedAttempt({...parts, game}, signal);
  }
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
function linkToDayBefore({size, date}) {
  const before = {mode: "daily", kind: "ranked", shape: "square", date: addDays(date, -1)};
  const played = [size, ...Object.keys(presets.difficulties)].find((size) => isAttempt(choiceLink({...before, size})));
  return played && dailyLink({...before, size: played});
}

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
