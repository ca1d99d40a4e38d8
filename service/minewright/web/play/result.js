// The end of a game. The result shows at once, and the server's figures join it whenever they come.

import {reviewLink} from "../address.js";
import {bringIntoView, legend} from "../board/grid.js";
import {Figures} from "../coach/figures.js";
import {describeGuesses, describeLoss} from "../coach/verdicts.js";
import {fill, make} from "../dom.js";
import {actions, button, explain, say} from "../panel.js";
import {ask} from "../server.js";

const OWN_ENDINGS = {cleared: "You won!", mine: "You hit a mine.", resigned: "You gave up."};
const OTHERS_ENDINGS = {cleared: "The board was cleared!", mine: "A mine was hit.", resigned: "The player gave up."};

/** `redraw(marks)` draws the finished board with more marks on it. `again` is the way to play it again, if any. */
export async function showResult(setup, {redraw, again}, signal) {
  const {game} = setup;
  const {result} = game.state ?? {};
  if (setup.isWatched && !result) return say(headline(setup), [make("p", whyHidden(setup))], game.status);

  const seconds = Math.max(game.seconds, 0.001);
  const figures = new Figures(game.moves.length, seconds);
  const [verdict, next] = [make("div.verdict"), actions()];
  say(headline(setup), [verdict, next, figures.element, figures.note], game.status);
  if (game.exploded) bringIntoView([game.exploded]);

  if (result) {
    figures.addOutcome(result.outcome);
    if (!result.board) return fill(verdict, make("p", whyHidden(setup)));
    game.board = await ask((api) => api.board(result.board), signal);
    redraw({});
  }
  const replay = {board: game.board.id, moves: game.moves, seconds, ...game.rules};
  const isForgiving = game.guesses !== "stand";
  const href = reviewLink(replay, {move: game.exploded ? game.moves.length : 1, isForgiving});
  fill(
    next,
    game.moves.length > 0 && make("a.button.primary", {href}, game.exploded ? "See the lesson" : "Review the game"),
    again && button(again.label, again.action),
  );
  figures.addBoard(game.board, signal);
  if (!game.moves.length) return;
  if (!result) figures.addOutcome(await ask((api) => api.replay(replay), signal));

  try {
    const {moves, lesson} = await ask((api) => api.review(replay), signal);
    const marks = {safe: lesson?.safe ?? []};
    const text = game.exploded ? describeLoss(moves.at(-1)) : describeGuesses(moves, isForgiving);
    fill(verdict, make("p", text), marks.safe.length > 0 && legend(marks));
    redraw(marks);
    if (game.exploded) bringIntoView([game.exploded, ...marks.safe]);
  } catch (error) {
    fill(verdict, explain(error));
  }
}

function headline({game, race, day, isWatched, isTogether}) {
  if (game.ending === "time") return (day ?? game.state.daily) ? "The day ended first." : "Time ran out.";
  if (race && game.ending === "cleared") {
    if (!race.winner) return "You cleared the board!";
    return race.winner.isOwn ? "You won the race!" : `Cleared, but ${race.winner.name} was first.`;
  }
  return (isWatched || isTogether ? OTHERS_ENDINGS : OWN_ENDINGS)[game.ending];
}

function whyHidden({game}) {
  return game.state.daily
    ? "The board is sealed until the day ends. Come back to this day then for the mines and a review."
    : "The mines and a review come when everyone has finished.";
}
