// What the course needs beyond the API: each pattern in its plain form, and a reason for each wrong answer.

import {around, COVERED, isOpen, isSame, KNOWN_MINE, withSymbol} from "../board/rules.js";

/** Positions with no flags, where the numbers read just as the pattern's name does. */
export const PLAIN = {
  "1-1": {view: ["????", "????", "112?", "001?"], mines: 3},
  "1-2": {view: ["??????", "??????", "?2123?", "?1001?"], mines: 6},
  "1-2-1": {view: ["?????", "?????", "12121", "00000"], mines: 4},
  "1-2-2-1": {view: ["????", "????", "1221", "0000"], mines: 3},
  "hole": {view: ["?????", "?????", "??1??", "11111", "00000"], mines: 4},
  "triangle": {view: ["??1??", "??111", "??100", "??100", "??100"], mines: 4},
  "mine-count": {view: ["?????", "??3??", "1112?", "0001?"], mines: 5},
};

/**
 * One way for the mines to lie with one on `cell`: enough of them to satisfy the `lit` numbers and those beside it.
 * `hintFor(view)` asks the server. Each mine that is supposed narrows where the next can be.
 */
export async function layoutWith(cell, view, lit, geometry, hintFor) {
  const clues = [...lit, ...around(geometry, cell).filter(({row, col}) => isOpen(view[row][col]))];
  const near = clues.flatMap((clue) => around(geometry, clue)).filter(({row, col}) => view[row][col] === COVERED);
  const supposed = [];
  for (let next = cell; ;) {
    supposed.push(next);
    const {probabilities, mined} = await hintFor(
      supposed.reduce((rows, mine) => withSymbol(rows, mine, KNOWN_MINE), view),
    );
    next = near.find(({row, col}) => probabilities[row][col] > 0 && probabilities[row][col] < 1);
    if (!next)
      return {clue: clues, supposed: [...supposed, ...mined.filter((mine) => near.some((at) => isSame(at, mine)))]};
  }
}
