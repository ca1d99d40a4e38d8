// Turning the mouse, touch and keys into three intents: open a cell, flag it, or chord on it.

import {byId} from "../dom.js";
import {bringIntoView, cursor, elementAt, moveCursor, nextCell, showTouching} from "./grid.js";
import {isOpen} from "./rules.js";

const HOLD_MS = 350;
const SLIP_PIXELS = 30; // more than a browser allows before it takes a touch for a pan
const [LEFT, MIDDLE, RIGHT] = [0, 1, 2];
const BOTH_BUTTONS = 3;
const ARROWS = {ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1]};

/** Calls `act(intent, cell)` until `signal` aborts. */
export function onIntent(act, signal) {
  const on = (target, type, handle) => target.addEventListener(type, handle, {signal});
  const board = byId("board");
  const finger = listenToTouch(on, board, act);
  listenToMouse(on, board, act, finger);
  listenToKeys(on, board, act);
  on(board, "contextmenu", (event) => event.preventDefault());
  on(board, "mouseover", (event) => showTouching(cellOf(event)));
  on(board, "mouseleave", () => showTouching(null));
}

export const isFlagMode = () => byId("flag-mode").ariaPressed === "true";

/** How to flag a cell, with this device and the Flag button as it is. */
export function howToFlag() {
  const isTouch = matchMedia("(pointer: coarse)").matches;
  if (isFlagMode()) return `Flag is on, so a ${isTouch ? "tap" : "click"} flags a cell.`;
  return isTouch ? "Hold a cell to flag it." : "Right-click to flag a cell.";
}

function cellOf({target}) {
  const {row, col} = target.dataset ?? {};
  return row === undefined ? null : {row: Number(row), col: Number(col)};
}

/**
 * A hold flags when the finger lifts, since until then it may still become a pan or a pinch. It never opens.
 * A tap needs nothing here: the browser follows it with mouse events, unless it only stopped a scroll.
 */
function listenToTouch(on, board, act) {
  const finger = {hasHeld: false};
  let hold = null;
  const letGo = () => {
    clearTimeout(hold?.timer);
    hold?.element.removeAttribute("data-held");
    hold = null;
  };
  on(window, "pointerdown", (event) => {
    letGo();
    finger.hasHeld = false;
    const cell = cellOf(event);
    if (!cell || event.pointerType === "mouse" || !event.isPrimary || event.button !== LEFT) return;
    if (isOpen(event.target.dataset.shows)) return;
    const timer = setTimeout(() => {
      finger.hasHeld = true;
      event.target.setAttribute("data-held", "");
      navigator.vibrate?.(15);
    }, HOLD_MS);
    hold = {cell, timer, element: event.target, x: event.clientX, y: event.clientY};
  });
  on(
    board,
    "pointermove",
    ({clientX, clientY}) => hold && Math.hypot(clientX - hold.x, clientY - hold.y) > SLIP_PIXELS && letGo(),
  );
  on(board, "pointercancel", letGo);
  on(window, "pointerup", () => {
    const cell = finger.hasHeld && hold?.cell;
    letGo();
    if (cell) act("flag", cell);
  });
  return finger;
}

/** As in the desktop games: flags go down with the button, and the rest happens when the first button comes up. */
function listenToMouse(on, board, act, finger) {
  let intent = null;
  on(board, "mousedown", (event) => {
    const cell = cellOf(event);
    if (!cell || finger.hasHeld) return;
    moveCursor(cell);
    if (event.button === MIDDLE) event.preventDefault();
    if (event.button === MIDDLE || (event.buttons & BOTH_BUTTONS) === BOTH_BUTTONS) intent = "chord";
    else if (event.button === RIGHT || event.ctrlKey) intent = "flag";
    else if (event.button === LEFT) intent = "open";
    // On a number, the right button may be the first half of a chord.
    if (intent === "flag" && !isOpen(event.target.dataset.shows)) {
      intent = null;
      act("flag", cell);
    }
  });
  on(window, "mouseup", (event) => {
    const [meant, cell] = [intent, cellOf(event)];
    intent = null;
    if (meant && cell && (meant !== "flag" || isOpen(event.target.dataset.shows))) act(meant, cell);
  });
}

function listenToKeys(on, board, act) {
  on(board, "keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !elementAt(cursor)) return;
    if (event.key in ARROWS) {
      moveCursor(nextCell(cursor, ARROWS[event.key]));
      bringIntoView([cursor]);
    } else if (event.key === " " || event.key === "Enter") {
      if (!event.repeat) act("open", cursor);
    } else if (event.key.toLowerCase() === "f") {
      if (!event.repeat) act("flag", cursor);
    } else return;
    event.preventDefault();
  });
}
