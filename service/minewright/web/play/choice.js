// A choice is what the tabs and the form say: {mode, size, width, height, mines, side, level, shape, kind, date}.

import {damagedLink, linkTo, Refusal} from "../address.js";
import {COVERED, covered, tally} from "../board/rules.js";
import {capitalized, count} from "../dom.js";
import {recall, remember} from "../saved.js";
import {ask} from "../server.js";
import {nameOfShape, SHAPES} from "./shapes.js";

export const MODES = {
  no_guess: {
    title: "No guessing",
    about: "Logic alone clears this board: there is always a cell that you can prove safe.",
  },
  classic: {title: "Classic", about: "The mines are dealt at random, so you may have to guess."},
  forgiving: {
    title: "Forgiving",
    about: "When no cell is certain, any guess that could be safe is safe. Guess sooner, and you take your chances.",
  },
  daily: {title: "Daily"},
  puzzle: {title: "Puzzle"},
};

export const KINDS = {
  no_guess: {title: "No guessing", about: "Everyone gets this board and this start, and logic alone clears it."},
  classic: {
    title: "Classic",
    about: "Everyone gets this board, and a mine under your first click is moved. You may have to guess.",
  },
  ranked: {
    title: "Ranked",
    about: "One attempt, no hints, and the server keeps the mines and the clock. Logic alone clears it.",
  },
};

// A board has room for more thought the more mines it has, so the harder levels ask for a rating in proportion.
export const LEVELS = {
  easy: {
    title: "Easy",
    about: "One number at a time is enough.",
    spec: () => ({logic: "single"}),
    puzzle: {logic: "single"},
  },
  medium: {
    title: "Medium",
    about: "Expect to compare neighbouring numbers.",
    // A custom board may have too few mines ever to need it.
    spec: (_, isPreset) => (isPreset ? {min_logic: "subset"} : {logic: "subset"}),
    puzzle: {logic: "subset", min_logic: "subset"},
  },
  hard: {
    title: "Hard",
    about: "Expect to stop and think several times.",
    spec: (mines) => ({min_rating: 4 + Math.round(Math.min(mines, 130) / 10)}),
    puzzle: {logic: "overlap", min_logic: "overlap"},
  },
  fiendish: {
    title: "Fiendish",
    about: "Expect long chains of reasoning, again and again.",
    spec: (mines) => ({min_rating: 8 + Math.round(Math.min(mines, 130) / 3)}),
    puzzle: {logic: "exact", min_logic: "exact"},
  },
};

export const PUZZLE_SIDES = {7: "Small", 10: "Medium", 14: "Large", 17: "Huge"};

const SPARSE = 0.15; // mines to a cell
const SIDES = ["width", "height", "mines"];
const DEFAULTS = {
  mode: "no_guess",
  size: innerWidth < 600 ? "beginner" : "intermediate",
  side: "10",
  level: "medium",
  shape: "square",
  kind: "no_guess",
};
// Friends compare their dailies, so the first that they see must not depend on the device.
const DAILY_DEFAULTS = {size: "intermediate"};
const CUSTOM = {width: 20, height: 14, mines: 50};

export let presets = null;

export async function loadPresets(signal) {
  presets ??= await ask((api) => api.presets(), signal);
}

/** What the address leaves out is as the player last had it. But a day with no shape is one of squares. */
export function readChoice(address) {
  const defaults = {...DEFAULTS, ...CUSTOM, ...(address.mode === "daily" && DAILY_DEFAULTS)};
  const choice = {...defaults, ...recall(settingsOf(address.mode)), date: null, ...address};
  if (choice.mode === "daily") {
    if (choice.size === "custom") choice.size = "expert";
    if (choice.kind === "ranked" || (address.date && !address.shape)) choice.shape = "square";
  }
  const sizes = {...presets.difficulties, custom: CUSTOM};
  const known = {mode: MODES, level: LEVELS, kind: KINDS, size: sizes, side: PUZZLE_SIDES, shape: SHAPES};
  if (Object.entries(known).some(([name, values]) => !Object.hasOwn(values, choice[name]))) throw damagedLink();
  if (choice.date !== null && !/^\d{4}-\d\d-\d\d$/.test(choice.date)) throw damagedLink();
  return choice;
}

export function rememberChoice({date, ...choice}) {
  remember(settingsOf(choice.mode), choice);
  remember("mode", choice.mode);
}

/** Dailies and puzzles each have settings of their own. The other tabs share theirs. */
const settingsOf = (mode) => (["daily", "puzzle"].includes(mode) ? `choice:${mode}` : "choice");

export function choiceLink({mode, size, side, level, shape, kind, date, ...sides}) {
  if (mode === "daily") return linkTo({mode, kind, size, shape: date && shape === "square" ? null : shape, date});
  if (mode === "puzzle") return linkTo({mode, level, side, shape});
  const custom = size === "custom" ? Object.fromEntries(SIDES.map((name) => [name, sides[name]])) : {};
  return linkTo({mode, level: mode === "no_guess" ? level : null, size, ...custom, shape});
}

/** `{width, height, mines, shape}`. A preset keeps its share of mines where a mask leaves fewer cells. */
export function boardOf(choice) {
  const preset = presets.difficulties[choice.size];
  const [width, height, mines] = SIDES.map((name) => Number((preset ?? choice)[name]));
  const shape = SHAPES[choice.shape].of({width, height});
  const share = preset ? cellsOf({width, height, shape}) / (width * height) : 1;
  return {width, height, mines: Math.round(mines * share), shape};
}

/** The choice that gives boards most like this one. */
export function choiceLike(board, mode) {
  const {width, height, mines} = board;
  const shape = nameOfShape(board) ?? "square";
  const isLike = (size) => SIDES.every((name) => boardOf({size, shape})[name] === board[name]);
  const size = Object.keys(presets.difficulties).find(isLike);
  return readChoice({mode, shape, ...(size ? {size} : {size: "custom", width, height, mines})});
}

export function describeSize(board) {
  const {size, shape} = choiceLike(board, "classic");
  const name = size === "custom" ? `${board.width}×${board.height}` : capitalized(size);
  return `${name}${shape === "square" ? "" : ` ${SHAPES[shape].title.toLowerCase()}`}, ${count(board.mines, "mine")}`;
}

/** The `title` and `about` of a game of this choice. */
export function wordsFor({mode, level, shape}) {
  const isLevelled = mode === "no_guess";
  return {
    title: MODES[mode].title + (isLevelled ? `, ${LEVELS[level].title.toLowerCase()}` : ""),
    about: [MODES[mode].about, isLevelled ? LEVELS[level].about : "", SHAPES[shape].about].join(" "),
  };
}

/** The request for a board or a game of this choice. */
export function specOf(choice) {
  const isPreset = choice.size !== "custom";
  const {shape, ...size} = boardOf(choice);
  const spec = {...(isPreset && !shape?.mask ? {difficulty: choice.size} : size), ...(shape && {shape})};
  if (choice.mode === "forgiving") return {...spec, guesses: "forgive"};
  if (choice.mode !== "no_guess") return spec;
  const terms = LEVELS[choice.level].spec(size.mines, isPreset);
  terms.min_rating &&= Math.round(terms.min_rating * (SHAPES[choice.shape].ratingShare ?? 1));
  return {...spec, ...terms};
}

/** A handler for a request's refusal, which says what to change where no such board was found. */
export function adviceFor(choice) {
  return (error) => {
    if (!["search_exhausted", "invalid_request"].includes(error.code)) throw error;
    const board = boardOf(choice);
    // Few mines leave nothing to think about, and many leave no way through.
    const advice =
      board.mines / cellsOf(board) < SPARSE && choice.level !== "easy"
        ? "Choose an easier difficulty, or more mines."
        : "Choose another difficulty, a larger board or fewer mines.";
    throw new Refusal(`No such board was found. ${advice}`);
  };
}

/** What to change, for each field of a custom size that is wrong, or null. The room for mines needs the `geometry`. */
export function mistakesIn(choice, geometry = null) {
  if (choice.size !== "custom") return null;
  const isWithin = (name, most) => /^\s*\d+\s*$/.test(choice[name]) && choice[name] >= 1 && choice[name] <= most;
  const mistakes = {};
  for (const side of ["width", "height"]) {
    if (!isWithin(side, presets.limits[side])) mistakes[side] = `Use a whole number from 1 to ${presets.limits[side]}.`;
  }
  if (mistakes.width || mistakes.height)
    return isWithin("mines", Infinity) ? mistakes : {...mistakes, mines: "Use a whole number."};
  const cells = cellsOf(boardOf(choice));
  if (cells && !geometry) return null;
  // The first click and its neighbours hold no mine.
  const room = cells && cells - 1 - geometry.neighbours.reduce((most, near) => Math.max(most, near?.length ?? 0), 0);
  if (room < 1) return {mines: "No mine fits: make the board larger."};
  return isWithin("mines", room) ? null : {mines: `Use a whole number from 1 to ${room}.`};
}

const cellsOf = (board) => tally(covered(board), [COVERED]);
