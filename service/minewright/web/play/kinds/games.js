// Games that the server holds, other than dailies and races.

import {linkTo, Refusal} from "../../address.js";
import {loadGeometry} from "../../board/geometry.js";
import {byId, fill, make, nextEvent, spelled} from "../../dom.js";
import {reporting, say, showCall} from "../../panel.js";
import {recallGame} from "../../saved.js";
import {ask, askForLink} from "../../server.js";
import {boardOf, choiceLike, choiceLink, MODES, specOf, wordsFor} from "../choice.js";
import {confirmFirst, linkToPlay, linkToWatch, nameField, offerCompany, offerLinks, ownName} from "../friends.js";
import {HeldGame} from "../held.js";
import {goToNext, inviteToNext} from "../next.js";
import {followRace} from "../race.js";
import {SHAPES} from "../shapes.js";
import {Chosen, Kind} from "./kind.js";

const GUESS_RULES = {
  stand: "",
  forgive: MODES.forgiving.about,
  strict: "When no cell is certain, any guess that could be safe is safe. Guess sooner, and it is a mine.",
};
const OTHERS_ENDINGS = {cleared: "The board was cleared!", mine: "A mine was hit.", resigned: "The game was given up."};

/** The server makes it at the first click, and from then on its link names the game. */
class ForgivingGame extends Chosen {
  get link() {
    return this.game.id ? linkTo({game: this.game.id}) : choiceLink(this.choice);
  }

  begin() {
    super.begin();
    offerLinks(this, [linkToPlay, linkToWatch]);
  }

  sayReady() {
    super.sayReady(!this.game.id && offerCompany(this.choice, this.signal));
  }
}

/** A site made it, and whoever has its link can play it. */
class SharedGame extends Kind {
  begin() {
    offerLinks(this, [linkToPlay, linkToWatch]);
  }
}

/** A site made it for one player, so it may count for something. */
class PlayersGame extends Kind {
  allowsHelp = false;

  begin() {
    offerLinks(this, [linkToWatch]);
  }

  sayPlaying(tip) {
    say("Your one attempt is under way.", [make("p", tip)]);
  }
}

class Together extends Kind {
  get mainAction() {
    const {state, status, ending} = this.game;
    if (state.daily) return super.mainAction;
    if (ending) return {label: "New game", action: () => goToNext(this, this.signal)};
    return {label: "New game", action: status === "playing" && (() => this.#offerToEnd())};
  }

  get headline() {
    return OTHERS_ENDINGS[this.game.ending] ?? super.headline;
  }

  begin() {
    const {game, signal} = this;
    const sign = () => {
      game.by = ownName();
    };
    const showMover = () => {
      const text = game.state.by ? `Last move: ${game.state.by}` : "Everyone who has the link plays on this board.";
      fill(byId("company"), make("p", text));
    };
    sign();
    offerLinks(this, [linkToPlay, linkToWatch], nameField(sign));
    game.addEventListener("change", showMover, {signal});
    showMover();
    if (!game.state.daily) reporting(() => this.#inviteAtTheEnd())();
  }

  async #inviteAtTheEnd() {
    while (!this.game.ending) await nextEvent(this.game, "change", this.signal);
    await inviteToNext(this, "A new game is waiting for you.");
  }

  #offerToEnd() {
    const action = async () => {
      await this.game.resign();
      await goToNext(this, this.signal);
    };
    confirmFirst("A new game ends this one for everyone.", {label: "Yes, end it", action}, "Play on");
  }
}

class WatchedGame extends Kind {
  takesMoves = false;
  allowsHelp = false;

  get headline() {
    return OTHERS_ENDINGS[this.game.ending] ?? super.headline;
  }

  sayReady() {
    say("Waiting for the first move…");
  }

  sayPlaying() {
    const {state, isHidden} = this.game;
    const hidden = `${Math.floor(100 * state.progress)}% is cleared. The board is hidden while others play it.`;
    say("You are watching.", [make("p", isHidden ? hidden : "Each move shows here as it is made.")]);
  }

  /** It is someone else's game. */
  save() {}
}

class WatchedRacer extends WatchedGame {
  #race;

  constructor({race, ...parts}, signal) {
    super(parts, signal);
    this.#race = race;
  }

  get outcome() {
    return this.#race.outcome;
  }

  begin() {
    this.#race.addEventListener("change", () => this.dispatchEvent(new Event("change")));
    // The board is given out once everyone has finished.
    this.#race.until(({isOver}) => isOver).then(reporting(() => this.game.refresh()));
  }
}

export function openForgiving(choice, geometry, signal) {
  const request = {...specOf(choice), flags_protect: true};
  showCall("createGame", request);
  const create = () => ask((api) => api.createGame(request), signal);
  const game = new HeldGame(geometry, boardOf(choice).mines, {create}, signal);
  return new ForgivingGame({game, choice, ...wordsFor(choice)}, signal);
}

/** `address` has one field: `game`, `together` or `watch`. */
export async function openGame(address, signal) {
  const [link, [id]] = [linkTo(address), Object.values(address)];
  const gone = new Refusal("This game has expired, or its link is damaged.");
  const state = await askForLink((api) => api.game(id), signal, {not_found: gone});
  const game = new HeldGame(await loadGeometry(state, signal), state.mines, {state, record: recallGame(link)}, signal);
  const isForgiving = state.guesses === "forgive";
  const choice = choiceLike(state, isForgiving ? "forgiving" : (recallGame(link)?.choice?.mode ?? "classic"));
  const about = [GUESS_RULES[state.guesses], SHAPES[choice.shape].about].join(" ");
  const parts = {game, choice, about, link};
  showCall(state.id ? "game" : "watchGame", id);
  if (!state.id && state.race) {
    const race = await followRace(state.race, signal);
    const racer = race.state.players.find(({watch_id}) => watch_id === id);
    return new WatchedRacer({...parts, race, title: `Watching ${racer?.name ?? "a game"}`}, signal);
  }
  if (!state.id) return new WatchedGame({...parts, title: "Watching a game"}, signal);

  const title = state.daily ? `Daily, ${spelled(state.daily.date)}` : "Shared game";
  const ofSite = {...parts, title, about: `The server keeps the mines and the clock. ${about}`};
  if (state.player) return new PlayersGame({...ofSite, title: `${title}, for ${state.player}`}, signal);
  if ("together" in address) return new Together({...parts, title: "Playing together"}, signal);
  return isForgiving ? new ForgivingGame({...parts, ...wordsFor(choice)}, signal) : new SharedGame(ofSite, signal);
}
