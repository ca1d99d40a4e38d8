// The address picks the screen. Each screen gets a signal that aborts when it is left, which drops its listeners
// and whatever it was still asking the server.

import {damagedLink, readAddress} from "./address.js";
import {resize} from "./board/grid.js";
import {showCourse} from "./coach/course.js";
import {reviewFile, showFewest, showReview} from "./coach/review.js";
import {byId, make} from "./dom.js";
import {actions, caption, copyLink, explain, say} from "./panel.js";
import {loadPresets} from "./play/choice.js";
import {showPlay} from "./play/screen.js";
import {showPuzzle} from "./puzzle/screen.js";
import {recall, remember} from "./saved.js";
import {showTab} from "./tabs.js";

// The field of an address that picks each screen, the controls that go with it, and the other fields that it takes.
const SCREENS = [
  ...["board", "game", "together", "watch", "race"].map((field) => ({field, show: showPlay, controls: "play"})),
  {field: "daily", show: showPlay, controls: "play", others: ["shape", "start", "size", "date"]},
  {field: "puzzle", show: showPuzzle, controls: "puzzle", others: ["shape", "side", "seed"]},
  {field: "mode", only: "puzzle", show: showPuzzle, controls: "puzzle", others: ["shape", "side", "level"]},
  {
    field: "mode",
    show: showPlay,
    controls: "play",
    others: ["shape", "size", "width", "height", "mines", "level", "kind", "date"],
  },
  {
    field: "review",
    show: showReview,
    controls: "review",
    others: ["seconds", "flags", "lives", "guesses", "clicks", "moves", "move"],
  },
  {field: "fewest", show: showFewest, controls: "review", others: ["move"]},
  {field: "learn", show: showCourse, controls: "learn", others: ["example"]},
];

let leaving = new AbortController();

async function showAddress() {
  leaving.abort();
  leaving = new AbortController();
  const {signal} = leaving;
  const address = readAddress(location.hash || recall("resume") || `#mode=${recall("mode") ?? "no_guess"}`);
  const screen = SCREENS.find(({field, only}) => (only ? address[field] === only : field in address));
  const focused = document.activeElement;
  clear(screen?.controls);
  try {
    if (!screen) throw damagedLink();
    const fields = fieldsFor(screen, address);
    await loadPresets(signal);
    await screen.show(fields, signal);
  } catch (error) {
    const text = explain(error);
    if (!text || signal.aborted) return;
    if (!location.hash) remember("resume", null);
    if (screen?.field !== "mode") document.body.dataset.controls = "";
    resize(null);
    caption("Nothing to show");
    say(text, [actions(make("a.button.primary", {href: "#mode=no_guess"}, "Play a new game"))], "problem");
  }
  if (!signal.aborted) restoreFocus(focused);
}

/** Fields that others add to a link are passed over. The start of one of our own means that the link was cut. */
function fieldsFor({field, others = []}, address) {
  const isCut = (name) => !others.includes(name) && !address[name] && others.some((known) => known.startsWith(name));
  if (Object.keys(address).some(isCut)) throw damagedLink();
  return Object.fromEntries(Object.entries(address).filter(([name]) => name === field || others.includes(name)));
}

/** A control loses the focus while it is hidden for loading. If it is gone for good, the board takes over. */
function restoreFocus(focused) {
  for (const element of focused === document.body ? [] : [focused, byId("board"), byId("panel")]) {
    if (document.activeElement === document.body) element.focus({preventScroll: true});
  }
}

function clear(controls) {
  document.body.dataset.controls = controls ?? "";
  showTab(controls === "learn" ? "learn" : null);
  resize(null);
  caption("Minesweeper");
  say("Loading…");
  for (const id of ["summary", "notice", "company", "sheet"]) byId(id).replaceChildren();
  for (const id of ["newer", "older", "behind"]) byId(id).hidden = true;
  delete byId("game").dataset.status;
}

/** While the dialog is open, nothing behind it takes a click or a key. A click outside only closes it. */
function offerHelp() {
  const help = byId("help");
  byId("open-help").addEventListener("click", () => help.showModal());
  help.addEventListener("click", ({target}) => target === help && help.close());
}

function acceptFiles() {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    byId("drop").hidden = false;
  });
  byId("drop").addEventListener("dragleave", () => {
    byId("drop").hidden = true;
  });
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    byId("drop").hidden = true;
    reviewFile(event.dataTransfer.files[0]);
  });
  byId("open-file").addEventListener("click", () => byId("file").click());
  byId("file").addEventListener("change", async ({target}) => {
    if (target.files.length) await reviewFile(target.files[0]);
    target.value = "";
  });
}

acceptFiles();
offerHelp();
byId("copy").addEventListener("click", () => copyLink(location.hash));
byId("flag-mode").addEventListener("click", ({currentTarget: toggle}) => {
  toggle.ariaPressed = toggle.ariaPressed !== "true";
});
addEventListener("hashchange", showAddress);
showAddress();
