// The words around the board: its caption, and the panel that holds messages, hints and results.

import {Refusal} from "./address.js";
import {Problem} from "./api.js";
import {byId, fill, make} from "./dom.js";

// A refusal's own `detail` is for programmers: it names fields, limits and flags.
const REFUSALS = {
  search_exhausted: "No such board was found. Choose another difficulty, size or shape.",
  too_complex: "This position is too tangled to work out. Open more of it, and ask again.",
  not_found: "The server no longer has this game.",
  out_of_step: "The game did not take that move.",
  unauthorized: "This server does not allow that from this page.",
  too_large: "That is too large for the server.",
};

export function caption(title, facts = "") {
  byId("title").textContent = title;
  byId("facts").textContent = facts;
  showTitle();
}

let call = null;

/** If the tab is hidden, its title says this until it is looked at. */
export function callTab(text) {
  call = document.hidden ? text : null;
  showTitle();
}

document.addEventListener("visibilitychange", () => callTab(null));

function showTitle() {
  document.title = `${call ? `🔔 ${call}` : byId("title").textContent} · Minewright`;
}

/** Replaces all that the panel says. `tone` is "won", "lost" or "problem". */
export function say(text, more = [], tone = "") {
  if (byId("message").textContent !== text) byId("message").textContent = text;
  byId("panel").dataset.tone = tone;
  const hadFocus = byId("more").contains(document.activeElement);
  fill(byId("more"), more);
  if (hadFocus) (byId("more").querySelector(".primary") ?? byId("board")).focus({preventScroll: true});
  byId("panel").scrollTop = 0;
}

/** A passing remark, above whatever the panel says. With nothing to say, it is cleared. */
export function notify(...content) {
  const hadFocus = byId("notice").contains(document.activeElement);
  fill(byId("notice"), ...content);
  if (hadFocus) byId("board").focus({preventScroll: true});
  if (content.length) byId("panel").scrollTop = 0;
}

/** Shows the call to api.js behind what is on screen, for whoever is writing a frontend. */
export function showCall(method, ...values) {
  const shortened = (_, value) => (typeof value === "string" && value.length > 16 ? `${value.slice(0, 10)}…` : value);
  const written = values.map((value) => JSON.stringify(value, shortened, 2).replace(/"(\w+)":/g, "$1:"));
  const compact = written.join(", ").replace(/(?<=: )\{[^{}]*\}/g, (inner) => inner.replace(/\s*\n\s*/g, " "));
  byId("call").textContent = `await api.${method}(${compact})`;
  byId("behind").hidden = false;
}

export const actions = (...controls) => make("div.actions", controls);

export const button = (label, action, kind = "") =>
  make(`button${kind}`, {type: "button", onclick: reporting(action)}, label);

/** The player's words for an error, or null for work that was dropped on purpose. Faults of the page are thrown on. */
export function explain(error) {
  if (error.name === "AbortError") return null;
  if (error instanceof Refusal) return error.message;
  if (!(error instanceof Problem)) throw error;
  return REFUSALS[error.code] ?? "The server could not do that.";
}

/** `action`, with its refusals shown in the panel. */
export function reporting(action) {
  return async (...values) => {
    try {
      await action(...values);
    } catch (error) {
      const text = explain(error);
      if (text) notify(text);
    }
  };
}

/** Where the clipboard is refused, or missing as on plain HTTP, the link is shown to be copied by hand. */
export async function copyLink(link) {
  const {href} = new URL(link, location.href);
  try {
    await navigator.clipboard.writeText(href);
    notify("Link copied.");
  } catch {
    const field = make("input", {readOnly: true, value: href});
    notify(make("label", "The browser would not copy the link. Copy it from here:", field));
    field.select();
  }
}
