// The course. Each pattern comes first in its plain form, and then in positions from real games, where flags hide it.

import {damagedLink, linkTo, rename} from "../address.js";
import {loadGeometry} from "../board/geometry.js";
import {bringIntoView, draw, legend, moveCursor, resize} from "../board/grid.js";
import {onIntent} from "../board/input.js";
import {COVERED, FLAG, isOpen, isSame, tally, toggled, withSymbol} from "../board/rules.js";
import {count, make, onKeys} from "../dom.js";
import {actions, button, caption, reporting, say, showCall} from "../panel.js";
import {recall, remember} from "../saved.js";
import {ask} from "../server.js";
import {showTab} from "../tabs.js";
import {describeHint} from "./hint.js";
import {addUpMines, layoutWith, PLAIN} from "./lessons.js";
import {END, markSolved, showEnd, showLessons, spoken, unsolved} from "./progress.js";

const MOST_TO_FIND = 3;
const MOST_TRIES = 8; // nine examples of the mine count in ten can be added up

export async function showCourse(address, signal) {
  showTab("learn");
  caption("Learn the patterns");
  const {patterns} = await ask((api) => api.patterns(), signal);
  const name = address.learn || (unsolved(patterns)[0]?.name ?? END);
  showLessons(patterns, name);
  if (name === END) return showEnd(patterns, signal);
  const index = patterns.findIndex((pattern) => pattern.name === name);
  const example = Number(address.example ?? 1);
  if (index < 0 || !Number.isSafeInteger(example) || example < 1) throw damagedLink();
  rename(linkTo({learn: name, example}));

  const position = await chooseExample(name, example, signal);
  const {view, mines, geometry} = position;
  const left = `${count(mines - tally(view, [FLAG]), "mine")} left to find`;
  caption(`The ${spoken(name)} pattern`, `Lesson ${index + 1} of ${patterns.length}, ${left}`);
  resize(geometry);
  new Lesson({patterns, index, example, ...position}, signal).begin();
}

/** An example of the mine count is passed over unless a player could add it up. */
async function chooseExample(name, example, signal) {
  for (let tries = 1; ; tries++) {
    const position = await fetchExample(name, tries > 1 ? `${example}.${tries}` : String(example), signal);
    const {view, hint} = position;
    const geometry = await loadGeometry({width: view[0].length, height: view.length}, signal);
    const steps = hint.steps.at(-1).rule === "count" ? addUpMines(view, geometry, hint.steps.at(-1)) : hint.steps;
    if (steps || tries === MOST_TRIES) return {...position, geometry, hint: {...hint, steps: steps ?? hint.steps}};
  }
}

async function fetchExample(name, seed, signal) {
  const plain = seed === "1" && PLAIN[name];
  if (plain) {
    showCall("hint", plain.view, plain.mines);
    return {...plain, isPlain: true, hint: await ask((api) => api.hint(plain.view, plain.mines), signal)};
  }
  showCall("pattern", name, {seed});
  return ask((api) => api.pattern(name, {seed}), signal);
}

class Lesson {
  #given;
  #name;
  #step;
  #signal;
  #view;
  #picture = {};
  #found = [];
  #isAnswered = false;
  #asking = new AbortController();

  constructor(given, signal) {
    this.#given = given;
    this.#name = given.patterns[given.index].name;
    this.#step = given.hint.steps.at(-1);
    this.#signal = signal;
    this.#view = given.view;
  }

  begin() {
    const act = reporting((intent, cell) => this.#act(intent, cell));
    onIntent(act, this.#signal);
    onKeys({h: () => this.#giveAway()}, this.#signal);
    this.#pose();
    moveCursor(this.#step.clues[0] ?? {row: 0, col: 0});
  }

  get #counts() {
    return !wasHelped(this.#name, this.#given.example);
  }

  #noteHelp() {
    remember("lastRight", null);
    if (this.#counts) remember("helped", [...(recall("helped") ?? []), `${this.#name}/${this.#given.example}`]);
  }

  async #act(intent, cell) {
    const shown = this.#view[cell.row][cell.col];
    if (intent === "flag" && !isOpen(shown)) {
      this.#view = withSymbol(this.#view, cell, toggled(shown));
      return draw({...this.#picture, view: this.#view});
    }
    if (intent !== "open" || shown !== COVERED || this.#isAnswered) return;
    this.#asking.abort();
    if (!this.#given.hint.safe.some((safe) => isSame(safe, cell))) return this.#explainMiss(cell);
    if (!this.#found.some((found) => isSame(found, cell))) this.#found.push(cell);
    if (this.#stillToFind) return this.#pose();
    if (!this.#counts) return this.#answer("Right. Now try one with no help.", "won", false);
    if (this.#given.isPlain) return this.#answer("Right!", "won", false);
    // One cell alone may be luck, so it takes a second example in a row.
    const before = recall("lastRight");
    const isLearnt = this.#found.length > 1 || (before?.name === this.#name && before.example !== this.#given.example);
    remember("lastRight", {name: this.#name, example: this.#given.example});
    if (isLearnt) markSolved(this.#name);
    showLessons(this.#given.patterns, this.#name);
    this.#answer(isLearnt ? "Right!" : "Right! One more, to show that it was not luck.", "won", isLearnt);
  }

  get #stillToFind() {
    return Math.min(this.#step.safe.length, MOST_TO_FIND) - this.#found.length;
  }

  #pose() {
    const {patterns, index, view} = this.#given;
    const {clues, needs, counted} = this.#step;
    const numbers = clues.map(({row, col}) => Number(view[row][col]));
    const sums = numbers.flatMap((number, at) =>
      number === needs[at] ? [] : `${number} − ${number - needs[at]} = ${needs[at]}`,
    );
    const subtraction =
      `Each flag beside a number is one of its mines, so take those off first: ${[...new Set(sums)].join(", ")}. ` +
      "The small numbers show what is left.";
    const cells = count(this.#stillToFind, this.#found.length ? "more cell" : "cell");
    const marks = {clue: clues, safe: this.#found};
    say(`${this.#found.length ? "Yes. " : ""}Open ${cells} that must be safe.`, [
      sums.length > 0 && make("p", subtraction),
      make("p", patterns[index].text),
      counted &&
        make("p", `Add up what the lit numbers need, and compare it with the ${this.#step.mines_left} left to find.`),
      actions(button("Show me", () => this.#giveAway())),
    ]);
    this.#light(marks, [...this.#found.slice(-1), ...clues, ...this.#step.safe]);
  }

  /** The server proves that a cell is a mine. For any other, a layout with a mine on it shows that it is not. */
  async #explainMiss(cell) {
    const {view, mines, hint, geometry} = this.#given;
    this.#noteHelp();
    this.#asking = new AbortController();
    const signal = AbortSignal.any([this.#signal, this.#asking.signal]);
    const hintFor = (rows, more) => ask((api) => api.hint(rows, mines, more), signal);
    const retry = actions(
      button("Try again", () => this.#pose(), ".primary"),
      button("Show me", () => this.#giveAway()),
    );
    if (hint.probabilities[cell.row][cell.col] === 1) {
      const {body, begin} = this.#describe(await hintFor(view, {cell}), [cell]);
      say("That cell is a mine.", [...body, retry], "lost");
      return begin();
    }
    const marks = {...(await layoutWith(cell, view, this.#step.clues, geometry, hintFor)), played: [cell]};
    const reason = make(
      "p.step",
      "Here is one way for the mines to lie that fits the lit numbers. It has a mine on your cell.",
    );
    say("That cell could be a mine.", [reason, legend(marks), retry], "lost");
    this.#light(marks, [cell, ...marks.supposed]);
  }

  #giveAway() {
    if (this.#isAnswered) return;
    this.#asking.abort();
    this.#noteHelp();
    this.#answer("Here is how it goes.", "", false);
  }

  #answer(text, tone, isLearnt) {
    const {patterns, index, example, hint, isPlain} = this.#given;
    const next = patterns[index + 1]?.name;
    const another = [
      isPlain ? "Find it in a real game" : "Another example",
      linkTo({learn: this.#name, example: nextExample(this.#name, example)}),
    ];
    const onward = [next ? "Next lesson" : "Finish the course", linkTo({learn: next ?? END})];
    const links = (isLearnt ? [onward, another] : [another]).map(([label, href], place) =>
      make(place ? "a.button" : "a.button.primary", {href}, label),
    );
    const others = this.#found.filter((cell) => !this.#step.safe.some((safe) => isSame(safe, cell)));
    const aside = others.length > 0 && make("p", "You saw further than the pattern alone, which goes like this.");
    const {body, begin} = this.#describe(hint, others);
    this.#isAnswered = true;
    say(text, [aside, ...body, actions(...links)], tone);
    begin();
  }

  #describe(hint, played) {
    return describeHint(hint, (marks, focus) => this.#light(marks, focus), {lesson: this.#name, own: {played}});
  }

  /** The pattern's own numbers show what they still need. */
  #light(marks, focus) {
    const {clues, needs} = this.#step;
    this.#picture = {marks, needs: marks.clue.map((clue) => needs[clues.indexOf(clue)])};
    draw({...this.#picture, view: this.#view});
    return bringIntoView(focus);
  }
}

/** An example counts only for a player who has had no help with it, on this visit or an earlier one. */
const wasHelped = (name, example) => Boolean(recall("helped")?.includes(`${name}/${example}`));

const nextExample = (name, after) => (wasHelped(name, after + 1) ? nextExample(name, after + 1) : after + 1);
