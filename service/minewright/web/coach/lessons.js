// What the course needs beyond the API: each pattern in its plain form, and reasons for answers, right or wrong.

import {around, cellsShowing, COVERED, isOpen, isSame, KNOWN_MINE, withSymbol} from "../board/rules.js";
import {count} from "../dom.js";

/** Positions with no flags, where the numbers read just as the pattern's name does. */
export const PLAIN = {
  "1-1": {view: ["????", "????", "112?", "001?"], mines: 3},
  "1-2": {view: ["??????", "??????", "?2123?", "?1001?"], mines: 6},
  "1-2-1": {view: ["?????", "?????", "12121", "00000"], mines: 4},
  "1-2-2-1": {view: ["????", "????", "1221", "0000"], mines: 3},
  "hole": {view: ["?????", "?????", "??1??", "11111", "00000"], mines: 4},
  "triangle": {view: ["??1??", "??111", "??100", "??100", "??100"], mines: 4},
  "mine-count": {view: ["???????", "?1???2?", "???????"], mines: 3},
};

/**
 * The API proves a mine count by trying every layout. A player adds up numbers that share no cell, until they have
 * used up the mines. These are the steps of that sum, or null if the position has none.
 */
export function addUpMines(view, geometry, {clues, needs, mines_left, pattern}) {
  const groups = clues.map((clue, index) => ({
    clue,
    need: needs[index],
    cells: around(geometry, clue).filter(({row, col}) => view[row][col] === COVERED),
  }));
  const parts = separateGroups(groups, mines_left);
  const counted = parts?.flatMap(({cells}) => cells) ?? [];
  const safe = cellsShowing(view, COVERED).filter((cell) => !counted.some((other) => isSame(other, cell)));
  if (!parts?.length || !safe.length) return null;

  const stepFor = (some, text, more) => ({
    clues: some.map(({clue}) => clue),
    needs: some.map(({need}) => need),
    counted: some.flatMap(({cells}) => cells),
    safe: [],
    mined: [],
    text,
    ...more,
  });
  const each = parts.map((part) => {
    const number = view[part.clue.row][part.clue.col];
    return stepFor(
      [part],
      `This ${number} needs ${count(part.need, "mine")} in its ${part.cells.length} striped cells.`,
    );
  });
  const sum =
    parts.length > 1
      ? `The lit numbers share no covered cell, so they use up ${parts.map(({need}) => need).join(" + ")} =`
      : "The lit number uses up";
  const text = `${sum} ${count(mines_left, "mine")}. No more are left to find, so every cell with no stripes is safe.`;
  return [...(parts.length > 1 ? each : []), stepFor(parts, text, {safe, pattern, mines_left})];
}

/** Some of the groups that have no cell in common, and need exactly this many mines between them. */
function separateGroups(groups, mines) {
  if (mines === 0) return [];
  for (const [index, group] of groups.entries()) {
    const isApart = ({cells}) => !cells.some((cell) => group.cells.some((own) => isSame(own, cell)));
    const others = group.need <= mines && separateGroups(groups.slice(index + 1).filter(isApart), mines - group.need);
    if (others) return [group, ...others];
  }
  return null;
}

/**
 * One way for the mines to lie with one on `cell`: enough of them to satisfy the `lit` numbers and those beside it.
 * `hintFor(view)` asks the server. Each mine that is supposed narrows where the next can be.
 */
export async function layoutWith(cell, view, lit, geometry, hintFor) {
  const clues = [...lit, ...around(geometry, cell).filter(({row, col}) => isOpen(view[row][col]))];
  const near = clues.flatMap((clue) => around(geometry, clue)).filter(({row, col}) => view[row][col] === COVERED);
  const supposed = [];
  for (let next = cell; ; ) {
    supposed.push(next);
    const {probabilities, mined} = await hintFor(
      supposed.reduce((rows, mine) => withSymbol(rows, mine, KNOWN_MINE), view),
    );
    next = near.find(({row, col}) => probabilities[row][col] > 0 && probabilities[row][col] < 1);
    if (!next)
      return {clue: clues, supposed: [...supposed, ...mined.filter((mine) => near.some((at) => isSame(at, mine)))]};
  }
}
