// How far the player has come in the course: the list of lessons, and the page that ends it.

import {linkTo, rename} from "../address.js";
import {miniature} from "../board/grid.js";
import {byId, capitalized, count, fill, make} from "../dom.js";
import {actions, caption, say} from "../panel.js";
import {recall, remember} from "../saved.js";
import {ask} from "../server.js";
import {PLAIN} from "./lessons.js";

export const END = "end";

const solved = () => recall("solved") ?? [];

export const markSolved = (name) => remember("solved", [...new Set([...solved(), name])]);

export const unsolved = (patterns) => patterns.filter(({name}) => !solved().includes(name));

export const spoken = (name) => name.replace(/(?<=[a-z])-/g, " ");

export function showLessons(patterns, current) {
  const chip = ({name}) =>
    make("a.chip", {href: linkTo({learn: name}), ariaCurrent: name === current ? "page" : null}, titleOf(name));
  fill(byId("lessons"), patterns.map(chip));
  byId("lessons").querySelector("[aria-current]")?.scrollIntoView({block: "nearest", inline: "nearest"});
}

/** In place of a board, it shows every pattern with its answer. */
export async function showEnd(patterns, signal) {
  const left = unsolved(patterns);
  rename(linkTo({learn: END}));
  caption("The end of the course", `${patterns.length - left.length} of ${patterns.length} lessons solved`);
  const cards = await Promise.all(patterns.filter(({name}) => name in PLAIN).map(({name}) => cardOf(name, signal)));
  const recap = make("div.recap", cards);
  byId("frame").before(recap);
  signal.addEventListener("abort", () => recap.remove());

  const tell = (headline, text, label, href, tone) =>
    say(headline, [make("p", text), actions(make("a.button.primary", {href}, label))], tone);
  if (left.length) {
    const text = "A lesson is solved when you find its pattern in a real game, at the first try and with no help.";
    tell(
      `${count(left.length, "lesson")} to go.`,
      text,
      `Go to ${spoken(left[0].name)}`,
      linkTo({learn: left[0].name}),
    );
  } else {
    const text = "You have found every pattern in a real game. A hard board needs several, and a hint names each.";
    tell("You have finished the course!", text, "Play a hard board", "#mode=no_guess&level=hard&shape=square", "won");
  }
}

async function cardOf(name, signal) {
  const {view, mines} = PLAIN[name];
  const {clues, safe, mined} = (await ask((api) => api.hint(view, mines), signal)).steps.at(-1);
  return make(
    "a",
    {href: linkTo({learn: name})},
    miniature(view, {clue: clues, safe, mined}),
    make("span", titleOf(name)),
  );
}

function titleOf(name) {
  const tick = solved().includes(name) && make("span.tick", {role: "img", ariaLabel: "solved"}, " ✓");
  return [capitalized(spoken(name)), tick];
}
