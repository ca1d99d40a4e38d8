// The screen on which a game is played: clicks become moves, and each change is drawn, saved and named.

import {rename} from "../address.js";
import {bringIntoView, draw, keepPlace, moveCursor, resize, returnToPlace} from "../board/grid.js";
import {isFlagMode, onIntent} from "../board/input.js";
import {FLAG, finalPicture, isOpen, isSame, KNOWN_MINE, tally} from "../board/rules.js";
import {byId, onKeys} from "../dom.js";
import {caption, notify, reporting, say} from "../panel.js";
import {onSavedElsewhere, recallGame} from "../saved.js";
import {showTab} from "../tabs.js";
import {Assistant} from "./assistant.js";
import {describeSize} from "./choice.js";
import {showForm} from "./form.js";
import {openKind} from "./open.js";
import {showResult} from "./result.js";

const TICK_MS = 250;

export async function showPlay(address, signal) {
  const kind = await openKind(address, signal);
  if (kind) new GameScreen(kind, signal).begin();
}

class GameScreen {
  #kind;
  #game;
  #signal;
  #assistant;
  /** Once the game has ended: what its result was shown for, the marks that it added, and the way to drop it. */
  #result = null;

  constructor(kind, signal) {
    this.#kind = kind;
    this.#game = kind.game;
    this.#signal = signal;
    this.#assistant = new Assistant(kind, () => this.#draw(), signal);
  }

  begin() {
    const [kind, game, signal] = [this.#kind, this.#game, this.#signal];
    showTab(kind.tab);
    showForm(kind.choice, {isStarted: () => Boolean(game.id) || game.status !== "ready", hasLevel: Boolean(kind.tab)});
    const press = reporting(() => kind.mainAction.action());
    byId("new-game").addEventListener("click", press, {signal});
    onKeys({n: () => byId("new-game").click()}, signal);
    const act = reporting((intent, cell) => this.#act(intent, cell));
    if (kind.takesMoves) onIntent(act, signal);
    game.addEventListener("change", () => this.#changed(), {signal});
    kind.addEventListener("change", () => this.#showOffers(), {signal});

    const ticking = setInterval(() => this.#tick(), TICK_MS);
    const savedAs = () => kind.savedAs;
    onSavedElsewhere(savedAs, () => this.#catchUp(), signal);
    addEventListener("pagehide", () => this.#saveClock(), {signal});
    document.addEventListener("visibilitychange", () => this.#saveClock(), {signal});
    signal.addEventListener("abort", () => {
      clearInterval(ticking);
      this.#saveClock();
    });

    kind.begin();
    resize(game.geometry);
    this.#changed();
    keepPlace(() => kind.link, signal);
    if (game.status === "playing") returnToPlace(kind.link, game.moves.at(-1) ?? game.start);
    else if (game.start && !game.exploded) {
      moveCursor(game.start);
      bringIntoView([game.start]);
    }
  }

  /** Every click of a game under way is a move, whether or not it changes anything, as efficiency counts them all. */
  async #act(intent, cell) {
    const game = this.#game;
    this.#catchUp();
    if (game.ending) return;
    notify();
    if (game.status === "ready") {
      if (intent !== "open") return;
      if (!game.start || isSame(game.start, cell)) return game.play({action: "reveal", ...cell});
      say("This board starts at the cell marked ✕.");
      return bringIntoView([game.start]);
    }
    let action = intent;
    if (intent === "open") action = isOpen(game.view[cell.row][cell.col]) ? "chord" : isFlagMode() ? "flag" : "reveal";
    if (action !== "flag" && this.#assistant.isGuessOnItsWay) return;
    await game.play({action, ...cell});
  }

  #changed() {
    const [kind, game] = [this.#kind, this.#game];
    const size = describeSize({...game.geometry, mines: game.mines});
    const rating = kind.showsRating ? game.board?.analysis.rating : null;
    rename(kind.link);
    caption(kind.title, rating == null ? size : `${size}, rating ${rating}`);
    this.#assistant.moved();
    if (game.status === "ready" && !game.pending.length) kind.sayReady();
    this.#showOffers();
    this.#draw();
    kind.save();
  }

  /** The main button, and the result. That is shown anew when there is more to tell, such as its board or a winner. */
  #showOffers() {
    const [kind, game] = [this.#kind, this.#game];
    const {label, action} = kind.mainAction;
    Object.assign(byId("new-game"), {textContent: label, disabled: !action});
    const about = game.ending && `${kind.headline} ${kind.outcome} ${game.state?.result?.board}`;
    if (about === (this.#result?.about ?? null)) return;
    this.#result?.dropping.abort();
    this.#result = about && {about, marks: {}, dropping: new AbortController()};
    if (!about) return;
    const redraw = (marks) => {
      this.#result.marks = marks;
      this.#draw();
    };
    reporting(showResult)(kind, redraw, AbortSignal.any([this.#signal, this.#result.dropping.signal]));
  }

  #draw() {
    const game = this.#game;
    let picture = {
      view: game.view,
      marks: {...this.#assistant.marks, pending: game.pending},
      chances: this.#assistant.chances,
    };
    if (game.status === "ready" && game.start) picture.marks.start = [game.start];
    if (this.#result && !game.isHidden) {
      picture = finalPicture(game, game.board);
      Object.assign(picture.marks, this.#result.marks);
    }
    draw(picture);
    byId("board").setAttribute("aria-busy", game.status === "ready" && game.pending.length > 0);
    byId("game").dataset.status = game.status;
    byId("mines-left").value = game.mines - tally(picture.view, [FLAG, KNOWN_MINE]);
    this.#tick();
  }

  #tick() {
    byId("timer").value = Math.floor(this.#game.seconds);
    this.#kind.tick();
  }

  /** The clock runs on between moves. A record with other moves, from another tab or a new start, is left alone. */
  #saveClock() {
    const record = recallGame(this.#kind.savedAs);
    if (record?.moves?.length !== this.#game.moves.length) return;
    this.#game.catchUp(record);
    this.#kind.save();
  }

  /** Takes up what another of the browser's tabs has saved. If that tab's clock is behind, it is told the time. */
  #catchUp() {
    const record = recallGame(this.#kind.savedAs);
    if (record && this.#game.catchUp(record)) this.#kind.save();
  }
}
