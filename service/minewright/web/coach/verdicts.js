// A review's verdicts, in a player's words.

import {count, percent} from "../dom.js";

export const GUESSES = {forced_guess: "forced guess", needless_guess: "needless guess", blunder: "blunder"};

/** In a game that `isForgiving`, a forced guess ran no risk. */
export function describeMove({verdict, risk, action}, isForgiving = false) {
  if (isForgiving && verdict === "forced_guess") return "A forced guess, which this game forgave: no cell was safe.";
  const chance = `${percent(risk)}% chance of a mine`;
  return {
    first: "The first click.",
    safe: action === "chord" ? "A safe chord." : "A safe move.",
    forced_guess: `A forced guess, with a ${chance}: no cell was safe.`,
    needless_guess: `A needless guess, with a ${chance}: a safe cell existed.`,
    blunder: "A blunder: that was certain to hit a mine.",
    flag: "A flag set or lifted.",
    wasted: "A click that changed nothing.",
    unknown: "This position was too tangled to judge.",
  }[verdict];
}

export function describeLoss(lastMove) {
  return lastMove.verdict === "first" ? "It was the first click, with nothing to go on." : describeMove(lastMove);
}

export function describeGuesses(moves, isForgiving = false) {
  const tally = (verdict) => moves.filter((move) => move.verdict === verdict).length;
  const guesses = Object.entries(GUESSES).filter(([verdict]) => tally(verdict));
  const parts = guesses.map(([verdict, name]) =>
    count(tally(verdict), isForgiving && verdict === "forced_guess" ? "forgiven guess" : name),
  );
  if (tally("unknown")) parts.push(`${count(tally("unknown"), "move")} too tangled to judge`);
  return parts.length ? `${new Intl.ListFormat("en-GB").format(parts)}.` : "Not one guess: every move was certain.";
}
