// A game's figures. Each shows a dash until it is known.

import {linkTo} from "../address.js";
import {Problem} from "../api.js";
import {duration, fill, make} from "../dom.js";
import {ask} from "../server.js";

const FIGURES = {
  time: ["Time", "From the first click to the last"],
  bbbv: ["3BV", "The clicks that clear the board without flags"],
  speed: ["3BV/s", "3BV cleared each second"],
  efficiency: ["Efficiency", "3BV cleared for each click made"],
  clicks: ["Clicks", "Every click, those that changed nothing too"],
  fewest: ["Fewest", "The fewest clicks that win, knowing where the mines are and starting anywhere"],
};

export class Figures {
  note = make("p.note");
  #values = {};

  constructor(clicks, seconds) {
    const tiles = Object.entries(FIGURES).map(([name, [label, title]]) => {
      this.#values[name] = make("dd", {id: `figure-${name}`}, "–");
      return make("div", {title}, make("dt", label), this.#values[name]);
    });
    this.element = make("dl.figures", tiles);
    this.#set({clicks, time: seconds && duration(seconds)});
  }

  addOutcome({status, bbbv, solved_bbbv, bbbv_per_second, efficiency}) {
    this.#set({
      bbbv: status === "won" || bbbv == null ? bbbv : `${solved_bbbv}/${bbbv}`,
      speed: bbbv_per_second?.toFixed(2),
      efficiency: efficiency == null ? null : `${Math.round(100 * efficiency)}%`,
    });
  }

  /** The board comes with ZiNi, which stands in for the fewest clicks until, and unless, the server finds them. */
  async addBoard({id, analysis}, signal) {
    const percentile =
      analysis.bbbv_percentile == null
        ? ""
        : ` The board’s 3BV is above that of ${analysis.bbbv_percentile.toFixed(0)}% of deals.`;
    // Only a board of the classic shape has these figures.
    if (analysis.zini == null) return this.#values.fewest.parentElement.remove();
    const label = this.#values.fewest.previousSibling;
    label.textContent = "Fewest (ZiNi)";
    this.#set({fewest: `≈${analysis.zini}`});
    fill(this.note, "Fewest is the ZiNi estimate, as the exact figure is not to hand.", percentile);
    try {
      const {clicks, proven} = (await ask((api) => api.board(id, {include: ["min_clicks"]}), signal)).analysis
        .min_clicks;
      label.textContent = "Fewest";
      this.#set({fewest: proven ? clicks : `≤${clicks}`});
      const watch = make(
        "a",
        {href: linkTo({fewest: id})},
        proven ? "Watch the fewest clicks" : "Watch the fewest found",
      );
      fill(this.note, watch, ".", percentile);
    } catch (error) {
      if (!(error instanceof Problem) && error.name !== "AbortError") throw error;
    }
  }

  #set(values) {
    for (const [name, value] of Object.entries(values)) this.#values[name].textContent = value ?? "–";
  }
}
