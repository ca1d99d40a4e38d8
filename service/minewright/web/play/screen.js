// The screen on which a game is played: clicks become moves, and each change is drawn, saved and named.

import {damagedLink, go, linkTo, rename} from "../address.js";
import {loadGeometry} from "../board/geometry.js";
import {bringIntoView, draw, moveCursor, resize} from "../board/grid.js";
import {onIntent} from "../board/input.js";
import {finalPicture, FLAG, isOpen, isSame, KNOWN_MINE, tally} from "../board/rules.js";
import {byId, fill, make, onKeys} from "../dom.js";
import {actions, button, caption, notify, reporting, say} from "../panel.js";
import {onSavedElsewhere, recallGame, remember, rememberGame} from "../saved.js";
import {leadTabTo, showTab} from "../tabs.js";
import {Assistant} from "./assistant.js";
import {boardOf, choiceLink, describeSize, MODES, mistakesIn, readChoice, rememberChoice} from "./choice.js";
import {isOver, linkToDayBefore, openDaily, today} from "./daily.js";
import {setLatestDay, showForm, showMistakes} from "./form.js";
import {offerCompany, showInvitations, startRace, startTogether} from "./friends.js";
import {LocalGame} from "./local.js";
import {openRace} from "./race.js";
import {showResult} from "./result.js";
import {openBoard, openFresh, openHeld} from "./setups.js";

const TICK_MS = 250;
const UNSEAL_MS = 3000;

export async function showPlay(address, signal) {
  const setup = await open(address, signal);
  if (!setup) return;
  const {game, choice} = setup;
  showTab(setup.isShared ? null : choice.mode);
  const isStarted = () => Boolean(game && (game.id || game.status !== "ready"));
  showForm(choice, {isStarted, isShared: setup.isShared});
  rename(setup.link());
  if (!setup.isShared) rememberChoice(choice);
  if (game) return new GameScreen(setup, signal).begin();
  caption(setup.title);
  say("Ranked play is closed here.", [make("p", setup.refusal)], "problem");
}

async function open(address, signal) {
  if ("board" in address) return openBoard(address.board, signal);
  if ("race" in address) return openRace(address.race, signal);
  if (!("mode" in address || "daily" in address)) return openHeld(address, signal);
  const {daily, start, ...fields} = address;
  if ("daily" in address && !fields.date) throw damagedLink();
  const choice = readChoice("daily" in address ? {mode: "daily", kind: daily, ...fields} : fields);
  showTab(choice.mode);
  showForm(choice);
  caption(MODES[choice.mode].title);
  if (choice.mode === "daily") return openDaily(choice, start, signal);
  const geometry = mistakesIn(choice) ? null : await loadGeometry(boardOf(choice), signal);
  const mistakes = mistakesIn(choice, geometry);
  if (!mistakes) return openFresh(choice, geometry, signal);
  showMistakes(mistakes);
  say("Change the marked field to get a board.", [], "problem");
}

class GameScreen {
  #setup;
  #game;
  #signal;
  #assistant;
  /** Once the game has ended: what its result was shown for, the marks that it added, and the way to drop it. */
  #result = null;
  #isInviting = false;
  #unsealAt = 0;

  constructor(setup, signal) {
    this.#setup = setup;
    this.#game = setup.game;
    this.#signal = signal;
    this.#assistant = new Assistant(setup, () => this.#draw(), signal);
  }

  begin() {
    const [game, signal] = [this.#game, this.#signal];
    const press = reporting(() => this.#mainAction.action());
    byId("new-game").addEventListener("click", press, {signal});
    onKeys({n: () => byId("new-game").click()}, signal);
    const act = reporting((intent, cell) => this.#act(intent, cell));
    if (!this.#setup.isWatched) onIntent(act, signal);
    game.addEventListener("change", () => this.#changed(), {signal});
    this.#setup.race?.addEventListener("change", () => this.#updateResult(), {signal});

    const ticking = setInterval(() => this.#tick(), TICK_MS);
    const savedAs = () => this.#savedAs;
    onSavedElsewhere(savedAs, () => this.#catchUp(), signal);
    addEventListener("pagehide", () => this.#saveClock(), {signal});
    document.addEventListener("visibilitychange", () => this.#saveClock(), {signal});
    signal.addEventListener("abort", () => {
      clearInterval(ticking);
      this.#saveClock();
    });

    const dayBefore = this.#setup.day && !isOver(this.#setup.day) && linkToDayBefore(this.#setup.choice);
    if (dayBefore) Object.assign(byId("older"), {href: dayBefore, hidden: false});
    resize(game.geometry);
    this.#changed();
    if (game.start && !game.exploded) {
      moveCursor(game.start);
      bringIntoView([game.start]);
    }
  }

  get #savedAs() {
    return this.#setup.savedAs ?? this.#setup.link();
  }

  /** What the first button under the board does. */
  get #mainAction() {
    const {game, choice, day, race, isRanked, isTogether} = this.#setup;
    if (race && !game.ending) return {label: "Give up", action: () => this.#offerToResign()};
    if (race) return {label: "New race", action: () => startRace(choice, this.#signal)};
    if (isTogether) return {label: "New game", action: () => startTogether(choice, this.#signal)};
    if (day) return isRanked ? {label: "New game"} : {label: "Start over", action: () => this.#startOver()};
    return {label: "New game", action: () => this.#newGame()};
  }

  /** Every click of a game under way is a move, whether or not it changes anything, as efficiency counts them all. */
  async #act(intent, cell) {
    const game = this.#game;
    notify();
    this.#catchUp();
    if (game.status === "ready") {
      if (intent !== "open") return;
      if (!game.start || isSame(game.start, cell)) return game.play({action: "reveal", ...cell});
      say("This board starts at the cell marked ✕.");
      return bringIntoView([game.start]);
    }
    if (game.status !== "playing") return;
    let action = intent;
    if (intent === "open") {
      const tapFlags = byId("flag-mode").ariaPressed === "true";
      action = isOpen(game.view[cell.row][cell.col]) ? "chord" : tapFlags ? "flag" : "reveal";
    }
    await game.play({action, ...cell});
  }

  #changed() {
    const {game, title, link, choice, day} = this.#setup;
    // On a classic board, a rating would give away that no guess is needed.
    const isClassic = (day ? choice.kind : choice.mode) === "classic";
    const rating = isClassic ? null : game.board?.analysis.rating;
    rename(link());
    caption(title, describeSize({...game.geometry, mines: game.mines}) + (rating == null ? "" : `, rating ${rating}`));
    byId("new-game").textContent = this.#mainAction.label;
    byId("new-game").disabled = !this.#mainAction.action;
    this.#assistant.moved();
    if (game.status === "ready" && !game.pending.length) this.#sayReady();
    this.#offerInvitations();
    this.#updateResult();
    this.#draw();
    this.#save();
  }

  #sayReady() {
    const {game, choice, about, isFresh, isWatched} = this.#setup;
    if (isWatched) return say("Waiting for the first move…");
    const more = [about?.trim() && make("p", about), isFresh && offerCompany(choice, this.#signal)];
    say(game.start ? "Start at the cell marked ✕." : "Open any cell to start.", more);
  }

  #offerInvitations() {
    const isWanted = Boolean(this.#game.id) && !this.#game.ending;
    if (isWanted === this.#isInviting) return;
    this.#isInviting = isWanted;
    if (isWanted) showInvitations(this.#setup, this.#signal);
    else fill(byId("summary"));
  }

  /** A result is shown anew when there is more to tell: its board is no longer hidden, or its race has a winner. */
  #updateResult() {
    const {game, race, day, isRanked} = this.#setup;
    const about = game.ending && `${game.ending} ${game.state?.result?.board} ${race?.winner?.name}`;
    if (about === (this.#result?.about ?? null)) return;
    this.#result?.dropping.abort();
    this.#result = about && {about, marks: {}, dropping: new AbortController()};
    if (!about) return;
    const redraw = (marks) => {
      this.#result.marks = marks;
      this.#draw();
    };
    let again = game instanceof LocalGame && {label: "Play it again", action: () => this.#startOver()};
    if (day && isRanked) again = {label: "Practise it", action: () => this.#practise()};
    reporting(showResult)(this.#setup, {redraw, again}, AbortSignal.any([this.#signal, this.#result.dropping.signal]));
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
    const {game, day, choice} = this.#setup;
    byId("timer").value = Math.floor(game.seconds);
    // Midnight ends a sealed game and gives out its board. This device's clock may be early, so it keeps asking.
    const isDue = game.state?.daily && isOver(game.state.daily) && !game.state.result?.board;
    if (isDue && performance.now() > this.#unsealAt) {
      this.#unsealAt = Infinity;
      game.refresh().then(
        () => (this.#unsealAt = performance.now() + UNSEAL_MS),
        () => {},
      );
    }
    if (!day) return;
    setLatestDay(today(day));
    Object.assign(byId("newer"), {hidden: !isOver(day), href: choiceLink({...choice, date: null})});
    if (isOver(day)) byId("older").hidden = true;
  }

  /** "resume" is what a visit to the bare address opens: a game under way, or else a new one like the last. */
  #save() {
    const {game, choice, link, isShared, isRanked, isWatched} = this.#setup;
    if (!isShared) leadTabTo(choice.mode, game.status === "ready" ? null : link());
    if (game.status === "ready" || isWatched) return;
    // An attempt that is shown from this browser's record of it has nothing to add to that.
    if (isRanked && game instanceof LocalGame) return;
    rememberGame(this.#savedAs, {...recallGame(this.#savedAs), ...game.record, ...(isShared ? {} : {choice})});
    remember("resume", game.status === "playing" ? link() : null);
  }

  /** The clock runs on between moves. A record with other moves, from another tab or a new start, is left alone. */
  #saveClock() {
    if (recallGame(this.#savedAs)?.moves?.length === this.#game.moves.length) this.#save();
  }

  /** Takes up the moves that another of the browser's tabs has made. A game on the server hears of them from there. */
  #catchUp() {
    const [game, record] = [this.#game, recallGame(this.#savedAs)];
    if (game instanceof LocalGame && record && (record.moves ?? []).length !== game.moves.length) game.resume(record);
  }

  /** It cannot be taken back, and its button is just under the board. */
  #offerToResign() {
    const resign = () => this.#game.resign().then(() => notify());
    notify(
      actions(
        button("Yes, give up", resign),
        button("Play on", () => notify()),
      ),
    );
  }

  #newGame() {
    go(choiceLink(this.#setup.choice), {replace: this.#game.status === "ready"});
    remember("resume", null);
  }

  #startOver() {
    const {day, choice, link} = this.#setup;
    const {moves, seconds, ...rest} = recallGame(this.#savedAs) ?? {};
    rememberGame(this.#savedAs, day ? {} : {board: this.#game.record.board, ...rest});
    go(day ? choiceLink(choice) : link(), {replace: true});
  }

  /** Practice has a link and a record of its own, so the attempt stays as it is. */
  #practise() {
    const {board} = this.#game;
    rememberGame(linkTo({board: board.id}), {board, practiceOf: this.#setup.title});
    go(linkTo({board: board.id}));
  }
}
