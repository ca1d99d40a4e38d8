// The end of a game. The result shows at once, and the server's figures join it whenever they come.

import {reviewLink} from "../address.js";
import {bringIntoView, legend} from "../board/grid.js";
import {Figures} from "../coach/figures.js";
import {describeGuesses, describeLoss} from "../coach/verdicts.js";
import {fill, make} from "../dom.js";
import {actions, button, explain, say} from "../panel.js";
import {ask} from "../server.js";

/** `redraw(marks)` draws the finished board with more marks on it. */
export async function showResult(kind, redraw, signal) {
  const {game, headline, againAction} = kind;
  const outcome = kind.outcome && make("p.outcome", kind.outcome);
  const {result} = game.state ?? {};
  if (game.isHidden) return say(headline, [outcome, make("p", whyHidden(game))], game.status);

  // To the millisecond, as the review's link holds it. A game that took no time has no speed either.
  const seconds = Number(game.seconds.toFixed(3)) || null;
  const figures = new Figures(game.moves.length, seconds);
  const [verdict, next] = [make("div.verdict"), actions()];
  say(headline, [outcome, verdict, next, figures.element, figures.note], game.status);
  if (game.exploded) bringIntoView([game.exploded]);

  if (result) {
    figures.addOutcome(result.outcome);
    if (!result.board) return fill(verdict, make("p", whyHidden(game)));
    game.board = await ask((api) => api.board(result.board), signal);
    redraw({});
  }
  const replay = {board: game.board.id, moves: game.moves, seconds, ...game.rules};
  const isForgiving = game.guesses !== "stand";
  const href = reviewLink(replay, {move: game.exploded ? game.moves.length : 1, isForgiving});
  fill(
    next,
    game.moves.length > 0 && make("a.button.primary", {href}, game.exploded ? "See the lesson" : "Review the game"),
    againAction && button(againAction.label, againAction.action),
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

function whyHidden(game) {
  return game.state.daily
    ? "The board is sealed until the day ends. Come back to this day then for the mines and a review."
    : "The mines and a review come when everyone has finished.";
}
