// A board that is larger than its frame scrolls inside it. The page never does.

import {byId} from "../dom.js";

const SLACK_PIXELS = 8; // so little hides no cell
const STEP = 0.6; // of the frame, for each press of an arrow
const SIDES = {left: [-1, 0], right: [1, 0], top: [0, -1], bottom: [0, 1]};
// A board whose edges join can be drawn with its halves swapped, which brings the cells at those edges together.
const SWAPS = {none: [], horizontal: ["", "columns"], both: ["", "columns", "rows", "columns rows"]};

const [frame, scroller, board] = ["frame", "scroller", "board"].map(byId);

/** The part of the board that shows. */
export const getPlace = () => ({left: scroller.scrollLeft, top: scroller.scrollTop, swapped: board.dataset.swapped});

export function setPlace({left = 0, top = 0, swapped = ""} = {}) {
  showArrows();
  board.dataset.swapped = swapped;
  scroller.scrollTo(left, top);
}

/** Scrolls until these elements show. If they cannot all, those that are listed first do, and it gives the rest. */
export function scrollTo(elements) {
  if (!elements.length) return [];
  showArrows();
  let best = gather(elements);
  for (const swapped of best.rest.length ? SWAPS[board.dataset.wrap] : []) {
    board.dataset.swapped = swapped;
    const other = gather(elements);
    if (other.fitInARow > best.fitInARow) best = other;
  }
  board.dataset.swapped = best.swapped;
  const {left, right, top, bottom} = best.span;
  const corner = scroller.getBoundingClientRect();
  const shift = (low, high, room) => (low >= 0 && high <= room ? 0 : (low + high - room) / 2);
  scroller.scrollBy(
    shift(left - corner.left, right - corner.left, scroller.clientWidth),
    shift(top - corner.top, bottom - corner.top, scroller.clientHeight),
  );
  return best.rest;
}

/** Takes each element in turn into one `span`, if that still fits the frame. */
function gather(elements) {
  let span = elements[0].getBoundingClientRect();
  const rest = [];
  for (const element of elements) {
    const box = element.getBoundingClientRect();
    const [left, top] = ["left", "top"].map((side) => Math.min(span[side], box[side]));
    const [right, bottom] = ["right", "bottom"].map((side) => Math.max(span[side], box[side]));
    const fits = right - left <= scroller.clientWidth + 1 && bottom - top <= scroller.clientHeight + 1;
    if (fits) span = {left, right, top, bottom};
    else rest.push(element);
  }
  const fitInARow = rest.length ? elements.indexOf(rest[0]) : elements.length;
  return {span, rest, fitInARow, swapped: board.dataset.swapped};
}

/**
 * A phone shows no scroll bars, so a board that overflows gets arrows. They stand beside it and stay at the end of
 * their way, so that no press, not even one too many, can land on a cell.
 */
function showArrows() {
  frame.classList.toggle("wide", board.offsetWidth > frame.clientWidth + SLACK_PIXELS);
  frame.classList.toggle("tall", board.offsetHeight > frame.clientHeight + SLACK_PIXELS);
  const {scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight} = scroller;
  const hidden = {
    left: scrollLeft,
    right: scrollWidth - clientWidth - scrollLeft,
    top: scrollTop,
    bottom: scrollHeight - clientHeight - scrollTop,
  };
  for (const [side, pixels] of Object.entries(hidden)) byId(`more-${side}`).ariaDisabled = pixels < 1;
}

for (const [side, [across, down]] of Object.entries(SIDES)) {
  byId(`more-${side}`).addEventListener("click", () => {
    const behavior = matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth";
    scroller.scrollBy({left: STEP * across * scroller.clientWidth, top: STEP * down * scroller.clientHeight, behavior});
  });
}
scroller.addEventListener("scroll", showArrows, {passive: true});
const sizes = new ResizeObserver(showArrows);
for (const element of [frame, board]) sizes.observe(element, {box: "border-box"});
