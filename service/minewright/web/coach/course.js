// The course. Each pattern comes first in its plain form, and then in positions from real games, where flags hide it.

import {damagedLink, linkTo, rename} from "../address.js";
import {loadGeometry} from "../board/geometry.js";
import {bringIntoView, draw, legend, moveCursor, resize} from "../board/grid.js";
import {onIntent} from "../board/input.js";
import {COVERED, FLAG, isOpen, isSame, tally, toggled, withSymbol} from "../board/rules.js";
import {byId, capitalized, count, fill, make, onKeys} from "../dom.js";
import {actions, button, caption, reporting, say, showCall} from "../panel.js";
import {recall, remember} from "../saved.js";
import {ask} from "../server.js";
import {showTab} from "../tabs.js";
import {describeHint} from "./hint.js";
import {layoutWith, PLAIN} from "./lessons.js";

const END = "end";
const MOST_TO_FIND = 3;

export async function showCourse(address, signal) {
  showTab("learn");
  caption("Learn the patterns");
  const {patterns} = await ask((api) => api.patterns(), signal);
  const name = address.learn || (unsolved(patterns)[0]?.name ?? END);
  showLessons(patterns, name);
  if (name === END) return showEnd(patterns);
  const index = patterns.findIndex((pattern) => pattern.name === name);
  const example = Number(address.example ?? 1);
  if (index < 0 || !Number.isSafeInteger(example) || example < 1) throw damagedLink();
  rename(linkTo({learn: name, example}));

  const position = await fetchExample(name, example, signal);
  const {view, mines} = position;
  const geometry = await loadGeometry({width: view[0].length, height: view.length}, signal);
  const left = `${count(mines - tally(view, [FLAG]), "mine")} left to find`;
  caption(`The ${spoken(name)} pattern`, `Lesson ${index + 1} of ${patterns.length}, ${left}`);
  resize(geometry);
  new Lesson({patterns, index, example, geometry, ...position}, signal).begin();
}

async function fetchExample(name, example, signal) {
  const plain = example === 1 && PLAIN[name];
  if (plain) {
    showCall("hint", plain.view, plain.mines);
    return {...plain, isPlain: true, hint: await ask((api) => api.hint(plain.view, plain.mines), signal)};
  }
  const query = {seed: String(example)};
  showCall("pattern", name, query);
  return ask((api) => api.pattern(name, query), signal);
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
    if (!this.#step.safe.some((safe) => isSame(safe, cell))) return this.#explainMiss(cell);
    if (!this.#found.some((found) => isSame(found, cell))) this.#found.push(cell);
    if (this.#stillToFind) return this.#pose();
    if (!this.#counts) return this.#answer("Right. Now try one with no help.", "won", false);
    if (this.#given.isPlain) return this.#answer("Right!", "won", false);
    // One cell alone may be luck, so it takes a second example in a row.
    const before = recall("lastRight");
    const isLearnt = this.#found.length > 1 || (before?.name === this.#name && before.example !== this.#given.example);
    remember("lastRight", {name: this.#name, example: this.#given.example});
    if (isLearnt) remember("solved", [...new Set([...solved(), this.#name])]);
    showLessons(this.#given.patterns, this.#name);
    this.#answer(isLearnt ? "Right!" : "Right! One more, to show that it was not luck.", "won", isLearnt);
  }

  get #stillToFind() {
    return Math.min(this.#step.safe.length, MOST_TO_FIND) - this.#found.length;
  }

  #pose() {
    const {patterns, index, view} = this.#given;
    const {clues, needs} = this.#step;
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
      actions(button("Show me", () => this.#giveAway())),
    ]);
    this.#light(marks, [...clues, ...this.#step.safe], needs);
  }

  /** The server proves a cell that is certain. For any other, a layout with a mine on it shows that it is not. */
  async #explainMiss(cell) {
    const {view, mines, hint, geometry} = this.#given;
    const chance = hint.probabilities[cell.row][cell.col];
    this.#noteHelp();
    this.#asking = new AbortController();
    const signal = AbortSignal.any([this.#signal, this.#asking.signal]);
    const hintFor = (rows, more) => ask((api) => api.hint(rows, mines, more), signal);
    const retry = actions(
      button("Try again", () => this.#pose(), ".primary"),
      button("Show me", () => this.#giveAway()),
    );
    if (chance === 0 || chance === 1) {
      const light = (marks, focus) => this.#light(marks, focus);
      const {body, begin} = describeHint(await hintFor(view, {cell}), light, {
        lesson: this.#name,
        own: {played: [cell]},
      });
      say(
        chance ? "That cell is a mine." : "That cell is safe, but not by this pattern alone.",
        [...body, retry],
        "lost",
      );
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
    const light = (marks, focus) => this.#light(marks, focus, this.#step.needs);
    const {body, begin} = describeHint(hint, light, {lesson: this.#name});
    this.#isAnswered = true;
    say(text, [...body, actions(...links)], tone);
    begin();
  }

  #light(marks, focus, needs) {
    this.#picture = {marks, needs};
    draw({...this.#picture, view: this.#view});
    bringIntoView(focus);
  }
}

function showEnd(patterns) {
  const [left, link] = [unsolved(patterns), (href, label) => actions(make("a.button.primary", {href}, label))];
  rename(linkTo({learn: END}));
  caption("The end of the course", `${patterns.length - left.length} of ${patterns.length} lessons solved`);
  if (left.length) {
    const text = "A lesson is solved when you find its pattern in a real game, at the first try and with no help.";
    return say(`${count(left.length, "lesson")} to go.`, [
      make("p", text),
      link(linkTo({learn: left[0].name}), `Go to ${spoken(left[0].name)}`),
    ]);
  }
  const text =
    "You have found every pattern in a real game. A hard board needs several of them, and a hint names each.";
  say(
    "You have finished the course!",
    [make("p", text), link("#mode=no_guess&level=hard&shape=square", "Play a hard board")],
    "won",
  );
}

const solved = () => recall("solved") ?? [];

/** An example counts only for a player who has had no help with it, on this visit or an earlier one. */
const wasHelped = (name, example) => Boolean(recall("helped")?.includes(`${name}/${example}`));

const nextExample = (name, after) => (wasHelped(name, after + 1) ? nextExample(name, after + 1) : after + 1);

const unsolved = (patterns) => patterns.filter(({name}) => !solved().includes(name));

const spoken = (name) => name.replace(/(?<=[a-z])-/g, " ");

function showLessons(patterns, current) {
  fill(
    byId("lessons"),
    patterns.map(({name}) => {
      const tick = solved().includes(name) && make("span.tick", {role: "img", ariaLabel: "solved"}, " ✓");
      return make(
        "a.chip",
        {href: linkTo({learn: name}), ariaCurrent: name === current ? "page" : null},
        capitalized(spoken(name)),
        tick,
      );
    }),
  );
  byId("lessons").querySelector("[aria-current]")?.scrollIntoView({block: "nearest", inline: "nearest"});
}
