// Boards that are played in the browser: one that the form asked for, and one that came by a link.

import {go, linkTo} from "../../address.js";
import {loadGeometry} from "../../board/geometry.js";
import {count, make} from "../../dom.js";
import {actions, button, say, showCall} from "../../panel.js";
import {recallGame, rememberGame} from "../../saved.js";
import {ask, askForLink} from "../../server.js";
import {adviceFor, boardOf, choiceLike, choiceLink, specOf, wordsFor} from "../choice.js";
import {offerCompany} from "../friends.js";
import {LocalGame} from "../local.js";
import {SHAPES} from "../shapes.js";
import {Chosen, Kind} from "./kind.js";

/** It is dealt at the first click, and from then on its link names the board. */
class OwnBoard extends Chosen {
  get link() {
    return this.game.board ? linkTo({board: this.game.board.id}) : choiceLink(this.choice);
  }

  get againAction() {
    return playAgain(this);
  }

  sayReady() {
    super.sayReady(!this.game.board && offerCompany(this.choice, this.signal));
  }
}

class SharedBoard extends Kind {
  get againAction() {
    return playAgain(this);
  }
}

export function openNewBoard(choice, geometry, signal) {
  const spec = specOf(choice);
  showCall("createBoard", spec);
  const deal = (first_click) => {
    showCall("createBoard", {...spec, first_click});
    return ask((api) => api.createBoard({...spec, first_click}), signal, searchProgress()).catch(adviceFor(choice));
  };
  const game = new LocalGame(geometry, boardOf(choice).mines, {}, deal);
  return new OwnBoard({game, choice, ...wordsFor(choice)}, signal);
}

/** A board that this browser has played is resumed. Any other is described by its analysis, never by the form. */
export async function openBoard(id, signal) {
  const link = linkTo({board: id});
  const record = recallGame(link) ?? {board: await askForLink((api) => api.board(id), signal)};
  const {board} = record;
  const game = new LocalGame(await loadGeometry(board, signal), board.mines, record);
  showCall("board", id);
  if (record.choice) {
    const choice = {shape: "square", ...record.choice};
    return new OwnBoard({game, choice, ...wordsFor(choice)}, signal);
  }
  const {no_guess} = board.analysis;
  const choice = choiceLike(board, no_guess ? "no_guess" : "classic");
  const needs = no_guess ? "no guessing" : no_guess === false ? "needs a guess" : "may need a guess";
  const title = record.practiceOf ? `Practice: ${record.practiceOf}` : `Shared board, ${needs}`;
  return new SharedBoard({game, choice, title, about: SHAPES[choice.shape].about, link}, signal);
}

function playAgain({game, link}) {
  const action = () => {
    rememberGame(link, {...recallGame(link), ...game.record, moves: [], seconds: 0});
    go(link, {replace: true});
  };
  return {label: "Play it again", action};
}

/** A listener for a search that has become a job. Leaving the screen cancels the job. */
function searchProgress() {
  const began = performance.now();
  const [bar, time] = [make("progress", {ariaLabel: "Search"}), make("p", {ariaLive: "off"})];
  return ({progress}) => {
    if (progress) bar.value = progress;
    const seconds = Math.round((performance.now() - began) / 1000);
    time.textContent = `${count(seconds, "second")} so far. Boards like this one are rare.`;
    if (!bar.isConnected) say("Searching for a board…", [bar, time, actions(button("Stop", () => go(location.hash)))]);
  };
}
