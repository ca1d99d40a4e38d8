// A hint on the board: one sentence at a time, with its own cells lit and a key to the colours.

import {linkTo} from "../address.js";
import {legend} from "../board/grid.js";
import {fill, make, percent} from "../dom.js";
import {button} from "../panel.js";

/**
 * Gives the `headline` and `body` to put in the panel. Once they are there, `begin()` lights the conclusion, and
 * returns its cell. `light(marks, focus)` is called with each step's marks, and the cells that should be in view.
 * It gives back those that did not fit.
 * A step links to the lesson on its pattern, unless that is the `lesson` being taken.
 * `own` has marks for the player's own move. In a game that `isForgiving`, a forced guess runs no risk.
 */
export function describeHint(hint, light, {lesson = null, own = {}, isForgiving = false} = {}) {
  if (hint.steps.length) return describeProof(hint, light, lesson, own);
  return describeGuess(hint, light, isForgiving);
}

/** The cells that a step speaks of. One that it decides comes first, and then the numbers that prove it. */
export function cellsOf({clues, safe, mined}) {
  const decided = [...safe, ...mined];
  return [...decided.slice(0, 1), ...clues, ...decided.slice(1)];
}

/** Where the frame is too small for all the `cells`, the `note` says so, and offers the others in turn. */
function showInTurns(cells, show, note) {
  let queue = cells;
  const turn = () => {
    const hidden = show(queue).filter((cell) => cells.includes(cell));
    queue = [...new Set([...hidden, ...queue])];
    return hidden.length > 0;
  };
  fill(note, turn() && ["Not all of them fit here.", button("Show others", turn)]);
}

/** Keeps a name such as 1-2-1 on one line. */
function unbroken(text) {
  return text.split(/(\d(?:-\d)+)/).map((part, index) => (index % 2 ? make("span.unbroken", part) : part));
}

function describeGuess({best_move, best_guess, probabilities, safe, wrong_flags}, light, isForgiving) {
  const cell = best_move?.cell ?? best_guess;
  const marks = {"guess": cell ? [cell] : [], safe, "wrong-flag": wrong_flags};
  const focus = cell ? [cell] : safe;
  const plain =
    cell &&
    `The marked cell is the least risky, with a ${percent(probabilities[cell.row][cell.col])}% chance of a mine.`;
  const forgiven =
    "The guess will be forgiven: open the marked cell, or any other that is not certainly a mine. Only one is free.";
  const text = isForgiving ? forgiven : (best_move?.text ?? plain);
  const begin = () => {
    light(marks, focus);
    return focus[0];
  };
  return {headline: "No cell is certain, so you have to guess.", body: [make("p.step", text), legend(marks)], begin};
}

function describeProof(hint, light, lesson, own) {
  const {steps} = hint;
  const last = steps.at(-1);
  const [sentence, unseen, key, place] = [make("p.step"), make("p.unseen"), make("div"), make("span")];
  const back = button("‹ Why?", () => show(shown - 1));
  const on = button("Next ›", () => show(shown + 1));
  let shown;

  function show(index) {
    if (!steps[index]) return;
    shown = index;
    const {text, clues, safe, pattern, counted} = steps[index];
    const minedSoFar = steps.slice(0, index + 1).flatMap((step) => step.mined);
    const marks = {"clue": clues, safe, "mined": minedSoFar, counted, "wrong-flag": hint.wrong_flags, ...own};
    fill(
      sentence,
      unbroken(text),
      pattern && pattern !== lesson && [" ", make("a", {href: linkTo({learn: pattern})}, `Practise ${pattern}`)],
    );
    fill(key, legend(marks));
    fill(place, `Step ${index + 1} of ${steps.length}`);
    // A disabled button would drop the keyboard's focus.
    back.ariaDisabled = index === 0;
    on.ariaDisabled = index === steps.length - 1;
    showInTurns(cellsOf(steps[index]), (cells) => light(marks, [...cells, ...Object.values(own).flat()]), unseen);
  }

  const begin = () => {
    show(steps.length - 1);
    return last.safe[0] ?? last.mined[0];
  };
  const found = last.safe.length
    ? `${last.safe.length === 1 ? "The ticked cell is" : "The ticked cells are"} safe.`
    : `The red ${last.mined.length === 1 ? "cell is a mine" : "cells are mines"}.`;
  const wrong = hint.wrong_flags.length
    ? ` ${hint.wrong_flags.length === 1 ? "A flag is" : "Some flags are"} wrong.`
    : "";
  return {
    headline: found + wrong,
    body: [sentence, unseen, key, steps.length > 1 && make("div.stepper", back, place, on)],
    begin,
  };
}
