// Making elements and small phrases. Children are nodes or text, so nothing from a link or a server becomes markup.

export const byId = (id) => document.getElementById(id);

/** `make("a.button", {href}, "Go")`. The properties may be left out, and false or null children are skipped. */
export function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;

export const capitalized = (text) => text[0].toUpperCase() + text.slice(1);

export function spelled(date) {
  return new Date(date).toLocaleDateString("en-GB", {day: "numeric", month: "short", year: "numeric", timeZone: "UTC"});
}

/** To the millisecond, as replay files and leaderboards give it. */
export const duration = (seconds) => `${Number(seconds.toFixed(3))} s`;

/** Only certainty shows as 0 or 100. */
export function percent(chance) {
  return chance === 0 || chance === 1 ? 100 * chance : Math.min(99, Math.max(1, Math.round(100 * chance)));
}

/** Once `signal` has aborted, this waits for ever: whatever was to follow is dropped with its screen. */
export function nextEvent(target, type, signal) {
  return new Promise((resolve) => target.addEventListener(type, resolve, {once: true, signal}));
}

/** As `nextEvent`, this waits for ever once `signal` has aborted. */
export function sleep(milliseconds, signal) {
  return new Promise((resolve) => setTimeout(() => signal.aborted || resolve(), milliseconds));
}

/** Calls `actions[key]` wherever the focus is, except in a dialog, or a field that takes that key itself. */
export function onKeys(actions, signal) {
  addEventListener(
    "keydown",
    (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
      if (document.querySelector("dialog[open]")) return;
      const isLetter = event.key.length === 1;
      const action = actions[isLetter ? event.key.toLowerCase() : event.key];
      if (!action || event.target.matches("input, select") || (isLetter && event.repeat)) return;
      event.preventDefault();
      action();
    },
    {signal},
  );
}
