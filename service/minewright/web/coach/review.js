// A finished game, move by move. The board shows what the player saw as they made each move.

import {damagedLink, go, linkTo, readReviewLink, Refusal, rename, reviewLink} from "../address.js";
import {Problem} from "../api.js";
import {loadGeometry} from "../board/geometry.js";
import {bringIntoView, draw, legend, resize} from "../board/grid.js";
import {finalPicture, isSame, Position} from "../board/rules.js";
import {byId, count, fill, make, onKeys, percent} from "../dom.js";
import {actions, button, caption, explain, notify, reporting, say, showCall} from "../panel.js";
import {describeSize, presets} from "../play/choice.js";
import {ask, askForLink} from "../server.js";
import {Figures} from "./figures.js";
import {cellsOf, describeHint} from "./hint.js";
import {describeGuesses, describeLoss, describeMove, GUESSES} from "./verdicts.js";

const RENAME_MS = 200;
const UNREADABLE =
  "It is not a whole replay of an ordinary game, in a form that is known here: AVF, RMV, EVF or RAWVF.";
const OUTCOMES = {won: "The game was won.", lost: "The game was lost.", playing: "The game was not finished."};

/** A file that cannot be read leaves the screen as it was. */
export async function reviewFile(file) {
  const refuse = (why) => notify(`${file.name} could not be reviewed. ${why}`);
  if (!file.size) return refuse("It is empty.");
  if (presets && file.size > presets.limits.body_bytes)
    return refuse(`A replay can be ${presets.limits.body_bytes / 2 ** 20} MB at most.`);
  try {
    const bytes = await file.arrayBuffer();
    go(reviewLink(await ask((api) => api.importReplay(bytes))));
  } catch (error) {
    refuse(error instanceof Problem ? UNREADABLE : "The browser could not read it.");
  }
}

export async function showReview(address, signal) {
  caption("Review");
  const replay = readReviewLink(address);
  const [board, review] = await Promise.all([
    askForLink((api) => api.board(replay.board), signal),
    askForLink((api) => api.review(replay), signal),
  ]);
  const geometry = await loadGeometry(board, signal);
  const {status, exploded} = review.outcome;
  const isForgiving = address.guesses === "forgive";
  caption(`Review of ${{won: "a win", lost: "a loss", playing: "an unfinished game"}[status]}`, describeSize(board));
  showCall("review", {board: board.id, moves: "…", seconds: replay.seconds});

  const figures = new Figures(replay.moves.length, replay.seconds);
  figures.addOutcome(review.outcome);
  figures.addBoard(board, signal);
  const link = (move) => reviewLink(replay, {move, isForgiving});
  const seek = stepThrough({board, geometry, replay, link}, address.move, signal, showMove);
  const chips = review.moves.map(({verdict, risk}, index) => {
    const words =
      isForgiving && verdict === "forced_guess" ? "forgiven guess" : `${GUESSES[verdict]}, ${percent(risk)}%`;
    return verdict in GUESSES && button(`Move ${index + 1}: ${words}`, () => seek(index), `.chip.${verdict}`);
  });
  const summary = `${exploded ? `Lost at move ${review.moves.length}.` : OUTCOMES[status]} `;
  fill(
    byId("summary"),
    make("p", summary, describeGuesses(review.moves, isForgiving)),
    make("div.chips", chips),
    figures.element,
    figures.note,
  );

  /** A guess is shown with what could have been known, and the losing move with its mine and its lesson. */
  async function showMove(index, view, moveSignal) {
    const move = review.moves[index];
    const isFatal = Boolean(exploded) && index === review.moves.length - 1;
    const own = {played: [move], exploded: isFatal ? [exploded] : []};
    const [headline, tone] = isFatal ? ["This move lost the game.", "lost"] : [describeMove(move, isForgiving), ""];
    const tell = (...more) => say(headline, [isFatal && make("p", describeLoss(move)), ...more], tone);
    tell(legend(own));
    draw({view, marks: own});
    if (!(move.verdict in GUESSES) || (isForgiving && move.verdict === "forced_guess" && !isFatal)) return;
    try {
      const more = {shape: board.shape, best_move: true};
      const hint = (isFatal && review.lesson) || (await ask((api) => api.hint(view, board.mines, more), moveSignal));
      const light = (marks, focus) => {
        draw({view, marks, chances: hint.steps.length ? null : hint.probabilities});
        return bringIntoView(focus);
      };
      const advice = (hint.steps.length ? proveMove : compareGuess)(hint, own, light);
      const showAdvice = () => {
        say(advice.headline, [...advice.body, actions(button("Back to the move", () => seek(index)))]);
        advice.begin();
      };
      // Words go with cells that show, so advice that is far from the move waits to be asked for.
      const isFar = bringIntoView([...own.exploded, move, ...advice.cells]).length > 0;
      if (isFar) return tell(legend(own), actions(button("Show what was known", showAdvice, ".primary")));
      tell(...advice.body);
      advice.begin();
    } catch (error) {
      if (explain(error)) tell(make("p", explain(error)));
    }
  }
}

function proveMove(hint, own, light) {
  const {headline, body, begin} = describeHint(hint, light, {own});
  const aboutChord = own.played[0].action === "chord" && make("p", hint.text);
  return {headline, body: [aboutChord, ...body], begin, cells: cellsOf(hint.steps.at(-1))};
}

/** The move's own risk has been told, so the only other that is given is that of another cell, and says so. */
function compareGuess({best_move, best_guess, probabilities}, own, light) {
  const [move] = own.played;
  const best = best_move?.cell ?? best_guess;
  const isBest = !best || isSame(best, move);
  const marks = {...own, guess: isBest ? [] : [best]};
  let text = "No other guess was better.";
  if (!isBest) {
    const risk = percent(probabilities[best.row][best.col]);
    const compared = risk === percent(move.risk) ? "was no safer" : `had a ${risk}% chance`;
    text = `A hint would have picked another cell, the orange one, which ${compared}.`;
  }
  const note = make("p.note", "The small numbers are the chances of a mine, in percent.");
  return {
    headline: "No cell was certain.",
    body: [make("p.step", text), legend(marks), note],
    begin: () => light(marks, [...marks.guess, move]),
    cells: marks.guess,
  };
}

/** The shortest win. It knows where the mines are, so its moves are not judged. */
export async function showFewest(address, signal) {
  caption("The fewest clicks");
  const query = {include: ["min_clicks"]};
  const board = await askForLink((api) => api.board(address.fewest, query), signal);
  if (!board.analysis.min_clicks)
    throw new Refusal("The fewest clicks are worked out only for plain boards of squares.");
  const geometry = await loadGeometry(board, signal);
  const {clicks, proven} = board.analysis.min_clicks;
  const replay = {moves: fromTheStart(board, geometry), flags_protect: false};
  caption(proven ? "The fewest clicks" : "The fewest clicks found", describeSize(board));
  showCall("board", board.id, query);
  fill(
    byId("summary"),
    make(
      "p",
      `${count(replay.moves.length, "click")} win this board, for a player who knows where the mines are. `,
      replay.moves.length > clicks && `One who could start anywhere would need ${clicks}. `,
      `Without flags it takes ${board.analysis.bbbv}.`,
    ),
  );
  const words = {reveal: "Open this cell.", flag: "Flag this mine.", chord: "Chord on this number."};
  const link = (move) => linkTo({fewest: board.id, move});
  stepThrough({board, geometry, replay, link}, address.move, signal, (index) => say(words[replay.moves[index].action]));
}

/** The server's moves may start anywhere. These start where the board does, and leave out what that makes needless. */
function fromTheStart(board, geometry) {
  const first = board.first_click ? [{action: "reveal", ...board.first_click}] : [];
  const position = new Position(board, geometry, [], {flags_protect: false});
  return [...first, ...board.analysis.min_clicks.moves].filter(
    (move) => position.status === "playing" && position.push(move),
  );
}

/** Sets up the slider, whose last stop is the end of the game, and returns the way to `seek` a move by its index. */
function stepThrough({board, geometry, replay, link}, firstMove = 1, signal, showMove) {
  const {moves, ...rules} = replay;
  const slider = byId("slider");
  let [asking, renaming] = [new AbortController(), null];

  function seek(index) {
    if (index < 0 || index > moves.length) return;
    asking.abort();
    asking = new AbortController();
    const position = new Position(board, geometry, moves.slice(0, index), rules);
    const move = moves[index];
    slider.value = index;
    slider.ariaValueText = byId("place").textContent = move ? `Move ${index + 1} of ${moves.length}` : "The end";
    draw(
      move || position.status === "playing"
        ? {view: position.view, marks: {played: move && [move]}}
        : finalPicture(position, board),
    );
    if (move) {
      bringIntoView([move]);
      reporting(showMove)(index, position.view, AbortSignal.any([signal, asking.signal]));
    } else {
      const play = make("p", make("a", {href: linkTo({board: board.id})}, "Go to this board"));
      say(OUTCOMES[position.status], [play], position.status);
    }
    // Browsers limit how often the address may change, and a dragged slider would pass that.
    clearTimeout(renaming);
    renaming = setTimeout(() => signal.aborted || rename(link(index + 1)), RENAME_MS);
  }

  if (!/^[1-9]\d*$/.test(firstMove) || firstMove > moves.length + 1) throw damagedLink();
  const by = (step) => () => seek(slider.valueAsNumber + step);
  slider.max = moves.length;
  slider.addEventListener("input", by(0), {signal});
  byId("earlier").addEventListener("click", by(-1), {signal});
  byId("later").addEventListener("click", by(1), {signal});
  onKeys({ArrowLeft: by(-1), ArrowRight: by(1), Home: () => seek(0), End: () => seek(moves.length)}, signal);
  resize(geometry);
  queueMicrotask(() => seek(firstMove - 1));
  return seek;
}
