// What a puzzle prints as: the rules and the clues, and the solution on a page of its own. sheet.css shows it on paper.

import {byId, count, fill, make} from "../dom.js";
import {ask} from "../server.js";

export async function fillSheet({clues, solution, mines, shape}, title, aboutShape, signal) {
  const drawn = async (view) => {
    const picture = await ask((api) => api.picture({view, shape}), signal);
    return new DOMParser().parseFromString(picture, "image/svg+xml").documentElement;
  };
  const rules =
    `Find ${count(mines, "mine")}. A number counts the mines in the cells that touch it, even at a corner, ` +
    `and is never a mine itself. ${aboutShape ?? ""} There is one solution, and logic alone finds it.`;
  const [question, answer] = await Promise.all([clues, solution].map(drawn));
  fill(
    byId("sheet"),
    make("section", make("h2", title), make("p", rules), question, make("p.address", location.href)),
    make("section", make("h2", "Solution"), answer),
  );
}
