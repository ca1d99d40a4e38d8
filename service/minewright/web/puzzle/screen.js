// A puzzle: its numbers show from the start, and nothing more is ever opened. The player marks each other cell.

import {damagedLink, go, linkTo, randomText, rename} from "../address.js";
import {loadGeometry} from "../board/geometry.js";
import {bringIntoView, draw, keepPlace, legend, moveCursor, resize, returnToPlace} from "../board/grid.js";
import {howToFlag, isFlagMode, onIntent} from "../board/input.js";
import {cellsShowing, COVERED, FLAG, KNOWN_MINE, KNOWN_SAFE, MINE, tally, withSymbol} from "../board/rules.js";
import {describeHint} from "../coach/hint.js";
import {byId, count, make, onKeys} from "../dom.js";
import {actions, button, caption, notify, reporting, say, showCall} from "../panel.js";
import {choiceLink, LEVELS, readChoice, rememberChoice} from "../play/choice.js";
import {showForm} from "../play/form.js";
import {SHAPES} from "../play/shapes.js";
import {onSavedElsewhere, recallGame, remember, rememberGame} from "../saved.js";
import {ask} from "../server.js";
import {leadTabTo, showTab} from "../tabs.js";
import {fillSheet} from "./sheet.js";

const SEED_LENGTH = 8;
// What a cell shows for as long as a hint's mark on it is of use.
const WANTS_MARK = {"safe": COVERED, "mined": COVERED, "wrong-flag": FLAG, "wrong-dot": KNOWN_SAFE};

/** A puzzle's link holds what it was made from. The seed comes last, so a link that is cut short is seen to be. */
export async function showPuzzle({puzzle: level, seed, ...fields}, signal) {
  if (level !== undefined && seed?.length !== SEED_LENGTH) throw damagedLink();
  const choice = readChoice({mode: "puzzle", ...fields, ...(level !== undefined && {level})});
  seed ??= randomText(SEED_LENGTH);
  const link = linkTo({puzzle: choice.level, shape: choice.shape, side: choice.side, seed});
  showTab("puzzle");
  showForm(choice, {isStarted: () => Boolean(recallGame(link))});
  rememberChoice(choice);
  caption("Puzzle");

  const size = {width: Number(choice.side), height: Number(choice.side)};
  const shape = SHAPES[choice.shape].of(size);
  const request = {...size, ...(shape && {shape}), ...LEVELS[choice.level].puzzle, seed};
  const puzzle = await ask((api) => api.createPuzzle(request), signal);
  resize(await loadGeometry(puzzle, signal));
  rename(link);
  leadTabTo("puzzle", link);
  showCall("createPuzzle", request);
  const title = `Puzzle, ${LEVELS[choice.level].title.toLowerCase()}`;
  caption(title, `${choice.side}×${choice.side}, ${count(puzzle.mines, "mine")}, rating ${puzzle.analysis.rating}`);
  new PuzzleScreen(puzzle, choice, link, signal).begin();

  const printable = reporting(fillSheet)(puzzle, title, SHAPES[choice.shape].about, signal);
  byId("print").addEventListener("click", () => printable.then(() => signal.aborted || print()), {signal});
}

class PuzzleScreen {
  #puzzle;
  #choice;
  #link;
  #signal;
  #view;
  #lit = {};
  #asking = new AbortController();

  constructor(puzzle, choice, link, signal) {
    this.#puzzle = puzzle;
    this.#choice = choice;
    this.#link = link;
    this.#signal = signal;
  }

  begin() {
    const signal = this.#signal;
    const giveHint = reporting(() => this.#giveHint());
    Object.assign(byId("new-game"), {textContent: "New", disabled: false});
    byId("new-game").addEventListener("click", () => go(choiceLink(this.#choice)), {signal});
    byId("hint").addEventListener("click", giveHint, {signal});
    onKeys({n: () => byId("new-game").click(), h: () => byId("hint").click()}, signal);
    onIntent((intent, cell) => this.#mark(intent, cell), signal);
    const load = () => this.#show(recallGame(this.#link)?.view ?? this.#puzzle.clues);
    onSavedElsewhere(() => this.#link, load, signal);
    load();
    byId("flag-mode").addEventListener("click", load, {signal});
    keepPlace(() => this.#link, signal);
    returnToPlace(this.#link);
  }

  /** The marks that the solution does not bear out. */
  get #mistakes() {
    const isMine = ({row, col}) => this.#puzzle.solution[row][col] === MINE;
    return {
      "wrong-flag": cellsShowing(this.#view, FLAG).filter((cell) => !isMine(cell)),
      "wrong-dot": cellsShowing(this.#view, KNOWN_SAFE).filter(isMine),
    };
  }

  /** The total is known, so every mine or every safe cell will do. */
  get #isFull() {
    const {mines, solution} = this.#puzzle;
    return tally(this.#view, [FLAG]) >= mines || tally(this.#view, [KNOWN_SAFE]) >= tally(solution, [KNOWN_SAFE]);
  }

  get #isSolved() {
    return this.#isFull && !Object.values(this.#mistakes).flat().length;
  }

  /** The same mark again lifts it. */
  #mark(intent, cell) {
    if (this.#puzzle.clues[cell.row][cell.col] !== COVERED || intent === "chord" || this.#isSolved) return;
    const mark = intent === "flag" || isFlagMode() ? FLAG : KNOWN_SAFE;
    this.#keep(withSymbol(this.#view, cell, this.#view[cell.row][cell.col] === mark ? COVERED : mark));
  }

  #keep(view) {
    notify();
    this.#show(view);
    rememberGame(this.#link, {view});
    remember("resume", this.#isSolved ? null : this.#link);
  }

  /** A hint stays up until each cell that it points to has been seen to. */
  #show(view) {
    this.#view = view;
    this.#asking.abort();
    const left = {};
    for (const [name, symbol] of Object.entries(WANTS_MARK))
      left[name] = this.#lit[name]?.filter(({row, col}) => view[row][col] === symbol) ?? [];
    const isHinting = Object.values(left).flat().length > 0 && !this.#isSolved;
    this.#light(isHinting ? {clue: this.#lit.clue, ...left} : {});
    byId("hint").disabled = this.#isSolved;
    byId("game").dataset.status = this.#isSolved ? "won" : "playing";
    if (!isHinting) this.#sayState();
    else if (!this.#lit.clue) this.#sayWrong();
  }

  #light(marks, focus = []) {
    const view = this.#isSolved ? this.#puzzle.solution.map((row) => row.replaceAll(MINE, FLAG)) : this.#view;
    this.#lit = marks;
    draw({view, marks});
    byId("mines-left").value = this.#puzzle.mines - tally(view, [FLAG]);
    return bringIntoView(focus);
  }

  #sayState() {
    if (this.#isSolved) {
      const another = make("a.button.primary", {href: choiceLink(this.#choice)}, "Another puzzle");
      return say("Solved!", [actions(another, this.#offerToClear())], "won");
    }
    const clear = actions(this.#offerToClear());
    if (this.#isFull)
      return say("Something is wrong.", [make("p", "Check the numbers, or ask for a hint."), clear], "problem");
    const press = matchMedia("(pointer: coarse)").matches ? "Tap" : "Click";
    const how = `${howToFlag()} ${isFlagMode() ? "Turn it off to dot cells" : `${press} one to dot it`} as safe.`;
    const about = SHAPES[this.#choice.shape].about ?? "";
    say("Find every mine.", [
      make("p", `These numbers are all that you get, and they are enough. ${how} ${about}`),
      clear,
    ]);
  }

  #sayWrong() {
    const wrong = this.#lit["wrong-flag"].length + this.#lit["wrong-dot"].length;
    const headline = wrong === 1 ? "A mark is wrong." : `${wrong} marks are wrong.`;
    say(headline, [legend(this.#lit), actions(this.#offerToClear())], "problem");
  }

  /** The button that lifts every mark, if there is one. A slip can be undone until the next mark is made. */
  #offerToClear() {
    const [view, {clues}] = [this.#view, this.#puzzle];
    const clear = () => {
      this.#keep(clues);
      notify(actions(button("Bring my marks back", () => this.#keep(view))));
    };
    return String(view) !== String(clues) && button("Start again", clear);
  }

  /** A hint builds on the marks, so any that are wrong come first. */
  async #giveHint() {
    const wrong = Object.values(this.#mistakes).flat();
    if (wrong.length) {
      this.#light(this.#mistakes, wrong);
      this.#sayWrong();
      return moveCursor(wrong[0]);
    }
    const {mines, shape} = this.#puzzle;
    const facts = this.#view.map((row) => row.replaceAll(FLAG, KNOWN_MINE));
    this.#asking = new AbortController();
    const signal = AbortSignal.any([this.#signal, this.#asking.signal]);
    const hint = await ask((api) => api.hint(facts, mines, {shape, puzzle: true}), signal);
    const {headline, body, begin} = describeHint(hint, (marks, focus) => this.#light(marks, focus));
    say(headline, body);
    moveCursor(begin());
  }
}
