// What appears under the board: messages, a hint's reasons, and the result. All of it is set as text.

import {percent} from "./grid.js";

const byId = (id) => document.getElementById(id);
const make = (tag, textContent = "") => Object.assign(document.createElement(tag), {textContent});

export function say(text, isProblem = false) {
  Object.assign(byId("message"), {textContent: text, className: isProblem ? "problem" : ""});
  byId("steps").replaceChildren();
}

export function showHint(grid, hint) {
  grid.clearMarks();
  if (hint.best_guess) {
    const chance = percent(hint.probabilities[hint.best_guess.row][hint.best_guess.col]);
    say(`Nothing is certain. The yellow cell is the best guess, with a ${chance}% chance of a mine.`);
    grid.mark("guess", [hint.best_guess]);
    grid.mark("wrong-flag", hint.wrong_flags);
    grid.scrollTo(hint.best_guess);
    return;
  }
  say(hint.wrong_flags.length ? "Green is safe, and the pink flags are wrong." : "Green is safe. Here is why:");
  const items = hint.steps.map((step) => make("li", step.text));
  const light = (index) => {
    items.forEach((item, other) => (other === index ? item.setAttribute("aria-current", "step") : item.removeAttribute("aria-current")));
    lightStep(grid, hint, index);
  };
  items.forEach((item, index) => {
    item.tabIndex = 0;
    for (const type of ["pointermove", "focus"]) item.addEventListener(type, () => light(index));
  });
  byId("steps").replaceChildren(...items);
  byId("steps").scrollTop = byId("steps").scrollHeight;
  light(items.length - 1);
  grid.scrollTo(hint.steps.at(-1).safe[0]);
}

function lightStep(grid, hint, index) {
  const soFar = hint.steps.slice(0, index + 1);
  grid.clearMarks();
  grid.mark("earlier-clue", soFar.flatMap((step) => step.clues));
  grid.mark("mined", soFar.flatMap((step) => step.mined));
  grid.mark("clue", hint.steps[index].clues);
  grid.mark("safe", hint.steps.at(-1).safe);
  grid.mark("wrong-flag", hint.wrong_flags);
}

export function showResult(board, outcome, seconds) {
  const figures = {
    "Time": `${seconds.toFixed(1)} s`,
    "3BV": outcome.status === "won" ? outcome.bbbv : `${outcome.solved_bbbv} of ${outcome.bbbv}`,
    "3BV percentile": board.analysis.bbbv_percentile?.toFixed(0),
    "3BV/s": outcome.bbbv_per_second.toFixed(2),
    "Efficiency": `${Math.round(100 * outcome.efficiency)}%`,
  };
  const known = Object.entries(figures).filter(([, value]) => value !== undefined);
  byId("figures").replaceChildren(...known.map(([name, value]) => {
    const figure = make("div");
    figure.append(make("dt", name), make("dd", value));
    return figure;
  }));
  byId("share").href = `${location.pathname}#board=${board.id}`;
  Object.assign(byId("copy"), {hidden: !navigator.clipboard, textContent: "Copy link"});
  byId("result").hidden = false;
}

export function hideResult() {
  byId("result").hidden = true;
}

byId("copy").addEventListener("click", async () => {
  await navigator.clipboard.writeText(byId("share").href);
  byId("copy").textContent = "Copied";
});
