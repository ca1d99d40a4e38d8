// The form above the board. It only ever changes the address; the address then sets the form and the game.

import {go} from "../address.js";
import {byId, capitalized} from "../dom.js";
import {choiceLink, KINDS, LEVELS, presets, PUZZLE_SIDES} from "./choice.js";
import {SHAPES} from "./shapes.js";

const form = byId("options");
const fields = form.elements;
let shown = null;

/** `isStarted()` says whether the game on screen is worth a place in the history. */
export function showForm(choice, {isStarted = () => false, hasLevel = true} = {}) {
  const before = shown?.choice ?? {};
  shown = {choice, isStarted};
  if (!fields.size.length) addOptions();
  const [isDaily, isPuzzle] = [choice.mode === "daily", choice.mode === "puzzle"];
  const wanted = {
    kind: isDaily,
    size: !isPuzzle,
    side: isPuzzle,
    level: isPuzzle || (choice.mode === "no_guess" && hasLevel),
    shape: !isDaily || choice.kind !== "ranked",
    date: isDaily,
  };
  for (const name of ["width", "height", "mines"]) wanted[name] = choice.size === "custom" && !isPuzzle;
  for (const [name, isWanted] of Object.entries(wanted)) {
    fields[name].closest(".field").hidden = !isWanted;
    // Writing to a field that is being typed in would move its caret, or undo what was typed while the board loaded.
    if (fields[name] !== document.activeElement || choice[name] !== before[name])
      fields[name].value = choice[name] ?? "";
  }
  fields.size.querySelector("[value=custom]").disabled = isDaily;
  showMistakes({});
}

/** Setting `max` clears a date that is half typed, even where it is set to what it was. */
export function setLatestDay(date) {
  if (fields.date.max !== date) fields.date.max = date;
}

export function showMistakes(mistakes) {
  for (const name of ["width", "height", "mines", "date"]) {
    fields[name].setAttribute("aria-invalid", name in mistakes);
    byId(`${name}-mistake`).textContent = mistakes[name] ?? "";
  }
}

export function unfold(isOpen) {
  form.classList.toggle("unfolded", isOpen);
  byId("show-options").ariaExpanded = isOpen;
}

function addOptions() {
  for (const name of [...Object.keys(presets.difficulties), "custom"])
    fields.size.add(new Option(capitalized(name), name));
  for (const [side, title] of Object.entries(PUZZLE_SIDES)) fields.side.add(new Option(title, side));
  for (const [field, options] of Object.entries({level: LEVELS, kind: KINDS, shape: SHAPES}))
    for (const [name, {title}] of Object.entries(options)) fields[field].add(new Option(title, name));
}

// "change" would come only as the focus leaves a field: in the middle of the click that is meant for the new board.
form.addEventListener("input", ({target}) => {
  if (target === fields.date && !target.checkValidity()) {
    return showMistakes({date: `Pick a day from ${target.min} to ${target.max || "today"}.`});
  }
  unfold(true);
  shown.choice = {...shown.choice, [target.name]: target.value};
  go(choiceLink(shown.choice), {replace: !shown.isStarted()});
});
byId("show-options").addEventListener("click", () => unfold(!form.classList.contains("unfolded")));
for (const type of ["click", "keydown"]) byId("board").addEventListener(type, () => unfold(false));
form.addEventListener("submit", (event) => event.preventDefault());
