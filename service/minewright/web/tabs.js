// The tabs. Each leads back to the game that was left under it, or else to a new one.

import {byId} from "./dom.js";
import {recall, remember} from "./saved.js";

const tabs = [...byId("tabs").children].map((element) => ({element, name: element.dataset.name, fresh: element.hash}));

/** Marks the tab that the screen belongs to, or none. */
export function showTab(current) {
  for (const {element, name} of tabs) element.ariaCurrent = name === current ? "page" : null;
}

/** Null stands for a new game. */
export function leadTabTo(name, link) {
  remember(`tab:${name}`, link, "sessionStorage");
  setLinks();
}

function setLinks() {
  for (const {element, name, fresh} of tabs) element.href = recall(`tab:${name}`, "sessionStorage") ?? fresh;
}

setLinks();
