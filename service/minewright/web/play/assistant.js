// Hints and probabilities during a game. Both belong to one position, and go as soon as a cell is opened.

import {bringIntoView, moveCursor} from "../board/grid.js";
import {howToFlag, isFlagMode} from "../board/input.js";
import {COVERED, FLAG} from "../board/rules.js";
import {describeHint} from "../coach/hint.js";
import {byId, make, onKeys} from "../dom.js";
import {reporting, say} from "../panel.js";
import {recall, remember} from "../saved.js";
import {ask} from "../server.js";

const FORGIVEN_ODDS =
  "Each covered cell shows its risk, in percent. When no cell is certain, all guesses show 0: only the next is free.";
const ODDS = {
  stand: "Each covered cell shows its chance of a mine, in percent. Only a green 0 is safe.",
  forgive: FORGIVEN_ODDS,
  strict: FORGIVEN_ODDS,
};

export class Assistant {
  #chances = null;
  #marks = {};
  #isGuessFree = false;
  #game;
  #kind;
  #redraw;
  #screen;
  #opened = null;
  #asking = new AbortController();

  constructor(kind, redraw, signal) {
    this.#game = kind.game;
    this.#kind = kind;
    this.#redraw = redraw;
    this.#screen = signal;
    byId("chances").ariaPressed = kind.allowsHelp && Boolean(recall("chances"));
    byId("chances").disabled = !kind.allowsHelp;
    byId("chances").addEventListener("click", () => this.#toggleChances(), {signal});
    byId("flag-mode").addEventListener("click", () => this.#sayTip(), {signal});
    byId("hint").addEventListener(
      "click",
      reporting(() => this.#giveHint()),
      {signal},
    );
    onKeys({h: () => byId("hint").click(), p: () => byId("chances").click()}, signal);
  }

  /** They are not those of the position that a move on its way will leave. */
  get chances() {
    return this.#game.isOpening ? null : this.#chances;
  }

  /** The player was told that a guess is free, and has made it. Another, before its answer, would not be. */
  get isGuessOnItsWay() {
    return this.#isGuessFree && this.#game.isOpening;
  }

  /** A flag that the hint called wrong loses its mark once it is lifted. */
  get marks() {
    const {view} = this.#game;
    return {...this.#marks, "wrong-flag": this.#marks["wrong-flag"]?.filter(({row, col}) => view[row][col] === FLAG)};
  }

  /** Flags are no evidence, so a hint stays up while the player flags the mines that it shows. */
  moved() {
    const {view, status, state} = this.#game;
    const opened = status + view.join("").replaceAll(FLAG, COVERED) + (this.#game.isHidden ? state.progress : "");
    if (opened === this.#opened) return;
    this.#opened = opened;
    this.#asking.abort();
    this.#asking = new AbortController();
    this.#marks = {};
    this.#chances = null;
    this.#isGuessFree = false;
    byId("hint").disabled = !this.#mayHelp;
    this.#sayPlaying();
    reporting(() => this.#fetchChances())();
  }

  get #mayHelp() {
    return this.#game.status === "playing" && this.#kind.allowsHelp;
  }

  get #wantsChances() {
    return this.#mayHelp && byId("chances").ariaPressed === "true";
  }

  async #ask(more) {
    const {view, mines, geometry, guesses} = this.#game;
    const signal = AbortSignal.any([this.#screen, this.#asking.signal]);
    const hint = await ask((api) => api.hint(view, mines, {shape: geometry.shape, ...more}), signal);
    this.#isGuessFree = guesses !== "stand" && !hint.safe.length;
    return hint;
  }

  /** The tip follows the buttons, but never takes the place of a hint. */
  #sayTip() {
    if (!Object.keys(this.#marks).length) this.#sayPlaying();
  }

  #sayPlaying() {
    const {status, state, guesses} = this.#game;
    if (status !== "playing") return;
    if (state?.forgiven && this.#kind.takesMoves)
      return say(
        "That guess was forgiven.",
        [make("p", "No cell was certain, so the mine under it was moved.")],
        "won",
      );
    const opening = isFlagMode()
      ? "Turn it off to open cells."
      : "Once a number has its flags, open it to clear the cells around it.";
    this.#kind.sayPlaying(this.#wantsChances ? ODDS[guesses] : `${howToFlag()} ${opening}`);
  }

  async #giveHint() {
    const isForgiving = this.#game.guesses !== "stand";
    let hint = await this.#ask();
    if (hint.best_guess && !isForgiving) hint = await this.#ask({best_move: true});
    const light = (marks, focus) => {
      this.#marks = marks;
      this.#redraw();
      return bringIntoView(focus);
    };
    const {headline, body, begin} = describeHint(hint, light, {isForgiving});
    say(headline, body);
    moveCursor(begin());
  }

  #toggleChances() {
    const isOn = byId("chances").ariaPressed !== "true";
    byId("chances").ariaPressed = isOn;
    remember("chances", isOn);
    this.#chances = null;
    this.#sayTip();
    this.#redraw();
    reporting(() => this.#fetchChances())();
  }

  async #fetchChances() {
    if (!this.#wantsChances) return;
    const hint = await this.#ask();
    if (!this.#wantsChances) return;
    this.#chances = risksUnder(this.#game.guesses, hint);
    this.#redraw();
  }
}

/** The chance that opening each cell loses. That is its chance of a mine only where a guess stands. */
function risksUnder(guesses, {probabilities, safe}) {
  if (guesses === "stand" || (guesses === "forgive" && safe.length)) return probabilities;
  const settled = safe.length ? Math.ceil : Math.floor;
  return probabilities.map((row) => row.map((chance) => chance && settled(chance)));
}
