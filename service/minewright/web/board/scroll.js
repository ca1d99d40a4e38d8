// A board that is larger than its frame scrolls inside it. The page never does.

import {byId} from "../dom.js";

const MOST_CELLS = 50;
const scroller = byId("scroller");

/** Scrolls until these elements show. If they cannot all, those that are listed first do. */
export function scrollTo(elements) {
  if (!elements.length) return;
  const frame = scroller.getBoundingClientRect();
  const boxes = elements.slice(0, MOST_CELLS).map((element) => element.getBoundingClientRect());
  const {clientWidth, clientHeight} = scroller;
  let {left, right, top, bottom} = boxes[0];
  for (const box of boxes) {
    const across = [Math.min(left, box.left), Math.max(right, box.right)];
    const down = [Math.min(top, box.top), Math.max(bottom, box.bottom)];
    if (across[1] - across[0] <= clientWidth && down[1] - down[0] <= clientHeight)
      [left, right, top, bottom] = [...across, ...down];
  }
  const margin = boxes[0].width; // a number is no use without its neighbours
  const shift = (low, high, edge, room) =>
    low - margin >= edge && high + margin <= edge + room ? 0 : (low + high - room) / 2 - edge;
  scroller.scrollBy(shift(left, right, frame.left, clientWidth), shift(top, bottom, frame.top, clientHeight));
}

/** A phone shows no scroll bars, so each edge that hides more of the board gets an arrow. */
function showEdges() {
  const {scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight} = scroller;
  const hidden = {
    left: scrollLeft,
    right: scrollWidth - clientWidth - scrollLeft,
    top: scrollTop,
    bottom: scrollHeight - clientHeight - scrollTop,
  };
  for (const [side, pixels] of Object.entries(hidden)) byId(`more-${side}`).hidden = pixels < 4;
}

scroller.addEventListener("scroll", showEdges, {passive: true});
const sizes = new ResizeObserver(showEdges);
for (const element of [scroller, byId("board")]) sizes.observe(element);
