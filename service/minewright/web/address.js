// The part of the address after "#" names what is on screen. docs/page.md lists its forms.

const ACTIONS = ["reveal", "flag", "chord"];
const MOVE_DIGITS = 4;

/** Something that the player should be told in place of what they asked for. */
export class Refusal extends Error {}

export const damagedLink = () =>
  new Refusal("This link is damaged or cut short. Ask for it again, and copy all of it.");

export const readAddress = (link = location.hash) => Object.fromEntries(new URLSearchParams(link.slice(1)));

export function linkTo(fields) {
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value != null))}`;
}

let shown = location.hash;
addEventListener("hashchange", () => (shown = location.hash));

/** Gives what is already on screen its name. Back changes the address before it says so, and that is left alone. */
export function rename(link) {
  if (location.hash !== shown || link === shown) return;
  history.replaceState(null, "", link);
  shown = location.hash;
}

/** Shows what `link` names, even if that is the present address. With `replace`, Back skips what is being left. */
export function go(link, {replace = false} = {}) {
  if (replace || link === location.hash) rename(link);
  else history.pushState(null, "", link);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** Text that cannot be guessed. crypto.randomUUID is missing on plain HTTP. */
export function randomText(length) {
  return Array.from(crypto.getRandomValues(new Uint32Array(length)), (value) => (value % 36).toString(36)).join("");
}

export function packMoves(moves) {
  const digits = ({action, row, col}) =>
    ((row * 256 + col) * 3 + ACTIONS.indexOf(action)).toString(36).padStart(MOVE_DIGITS, "0");
  return moves.map(digits).join("");
}

export function unpackMoves(text) {
  return Array.from({length: text.length / MOVE_DIGITS}, (_, index) => {
    const code = parseInt(text.slice(MOVE_DIGITS * index, MOVE_DIGITS * (index + 1)), 36);
    const place = Math.floor(code / 3);
    return {action: ACTIONS[code % 3], row: place >> 8, col: place & 255};
  });
}

/** A review's link holds the whole game, so it opens in any browser. */
export function reviewLink({board, moves, seconds, flags_protect, lives}, {move, isForgiving} = {}) {
  return linkTo({
    review: board,
    seconds: seconds?.toFixed(3),
    flags: flags_protect ? null : "loose",
    lives: lives > 1 ? lives : null,
    guesses: isForgiving ? "forgive" : null,
    clicks: moves.length,
    moves: packMoves(moves),
    move,
  });
}

/** Gives the request for /v1/reviews. */
export function readReviewLink({review, seconds, flags, lives = 1, clicks, moves}) {
  if (!/^[0-9a-z]*$/.test(moves) || moves?.length !== MOVE_DIGITS * Number(clicks)) throw damagedLink();
  if ((seconds !== undefined && !(seconds >= 0)) || !(lives >= 1)) throw damagedLink();
  return {
    board: review,
    seconds: Number(seconds) || null,
    flags_protect: flags !== "loose",
    lives: Number(lives),
    moves: unpackMoves(moves),
  };
}
