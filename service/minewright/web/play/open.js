// From an address to the kind of game that it names.

import {damagedLink} from "../address.js";
import {loadGeometry} from "../board/geometry.js";
import {caption, say} from "../panel.js";
import {showTab} from "../tabs.js";
import {boardOf, MODES, mistakesIn, readChoice} from "./choice.js";
import {showForm, showMistakes} from "./form.js";
import {openBoard, openNewBoard} from "./kinds/boards.js";
import {openDaily} from "./kinds/dailies.js";
import {openForgiving, openGame} from "./kinds/games.js";
import {openRace} from "./kinds/race.js";

/** Gives a Kind. Where there is nothing to play, it says why on screen and gives nothing. */
export async function openKind(address, signal) {
  if ("board" in address) return openBoard(address.board, signal);
  if ("race" in address) return openRace(address.race, signal);
  if (!("mode" in address || "daily" in address)) return openGame(address, signal);
  const {daily, start, ...fields} = address;
  if ("daily" in address && !fields.date) throw damagedLink();
  const choice = readChoice("daily" in address ? {mode: "daily", kind: daily, ...fields} : fields);
  showTab(choice.mode);
  showForm(choice);
  caption(MODES[choice.mode].title);
  if (choice.mode === "daily") return openDaily(choice, start, signal);
  const geometry = mistakesIn(choice) ? null : await loadGeometry(boardOf(choice), signal);
  const mistakes = mistakesIn(choice, geometry);
  if (!mistakes) return (choice.mode === "forgiving" ? openForgiving : openNewBoard)(choice, geometry, signal);
  showMistakes(mistakes);
  say("Change the marked field to get a board.", [], "problem");
}
