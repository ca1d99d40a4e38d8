// What differs from one kind of game to the next: its words, its buttons, and what the browser remembers of it.
// The screen plays them all alike.

import {go} from "../../address.js";
import {make} from "../../dom.js";
import {say} from "../../panel.js";
import {recallGame, remember, rememberGame} from "../../saved.js";
import {leadTabTo} from "../../tabs.js";
import {choiceLink, rememberChoice} from "../choice.js";

const ENDINGS = {cleared: "You won!", mine: "You hit a mine.", resigned: "You gave up.", time: "Time ran out."};
export const DAY_ENDED = "The day ended first.";

/** A game that came by a link. Fires "change" if its words or buttons change while its game does not. */
export class Kind extends EventTarget {
  /** The tab that it belongs to. A game without one was not made from the form, which so shows no difficulty. */
  tab = null;
  takesMoves = true;
  allowsHelp = true;
  #link;

  /** `game` is a LocalGame or a HeldGame, and `choice` is what the form shows. `signal` aborts when it is left. */
  constructor({game, choice, title, about = "", link = null}, signal) {
    super();
    Object.assign(this, {game, choice, title, about, signal});
    this.#link = link;
  }

  get link() {
    return this.#link;
  }

  get savedAs() {
    return this.link;
  }

  /** On a classic board, a rating would give away that no guess is needed. */
  get showsRating() {
    return this.choice.mode !== "classic";
  }

  /** The first button under the board. With no `action`, it is disabled. */
  get mainAction() {
    return {label: "New game", action: () => this.#newGame()};
  }

  /** The button in the result that plays the same board again, if there is one. */
  get againAction() {
    return null;
  }

  get headline() {
    const {ending, state} = this.game;
    return ending === "time" && state?.daily ? DAY_ENDED : ENDINGS[ending];
  }

  /** What the result says of others who played the same board, if anything. */
  get outcome() {
    return null;
  }

  /** Called once, as the game comes on screen. */
  begin() {}

  /** Called a few times a second. */
  tick() {}

  sayReady(...more) {
    const text = this.game.start ? "Start at the cell marked ✕." : "Open any cell to start.";
    say(text, [this.about.trim() && make("p", this.about), ...more]);
  }

  /** `tip` is about the controls. */
  sayPlaying(tip) {
    say("Open every cell that is not a mine.", [make("p", tip)]);
  }

  /** "resume" is what a visit to the bare address opens: a game under way, or else a new one like the last. */
  save(more = {}) {
    if (this.game.status === "ready") return;
    rememberGame(this.savedAs, {...recallGame(this.savedAs), ...this.game.record, ...more});
    remember("resume", this.game.status === "playing" ? this.link : null);
  }

  #newGame() {
    go(choiceLink(this.choice), {replace: this.game.status === "ready"});
    remember("resume", null);
  }
}

/** A game that was chosen with this browser's tabs and form. Its tab leads back to it. */
export class Chosen extends Kind {
  tab = this.choice.mode;

  begin() {
    rememberChoice(this.choice);
  }

  save() {
    this.leadTabHere();
    super.save({choice: this.choice});
  }

  leadTabHere() {
    leadTabTo(this.tab, this.game.status === "ready" ? null : this.link);
  }
}
