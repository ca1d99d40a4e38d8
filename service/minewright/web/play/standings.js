// A race's clock and its players, above the board.

import {byId, count, duration, fill, make} from "../dom.js";

const TICK_MS = 250;
const IDLE_SECONDS = 30;

/** Keeps them up to date until `signal` aborts. */
export function showStandings(race, signal) {
  const [clock, list] = [make("p.race-clock"), make("ol.standings", {ariaLabel: "Standings"})];
  let shown = null;
  const show = () => {
    const {players, seats} = race.state;
    const [own, line] = [race.own, clockLine(race)];
    const rows = players.map((player) => ({...player, isOwn: player === own, words: stateOf(player, race)}));
    const look = JSON.stringify([line, rows]);
    if (look === shown) return;
    shown = look;
    const free = seats > players.length && !race.startsAt && make("li", `${count(seats - players.length, "seat")} free`);
    fill(clock, line);
    fill(list, rows.map(rowFor), free);
  };
  const ticking = setInterval(show, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(ticking));
  race.addEventListener("change", show, {signal});
  fill(byId("company"), clock, list);
  show();
}

function rowFor({name, progress, isOwn, words}) {
  return make(
    isOwn ? "li.own" : "li",
    make("span.name", make("bdi", name), isOwn && " (you)"),
    make("progress", {value: progress, ariaLabel: `Cleared by ${name}`}),
    make("span.state", words),
  );
}

function clockLine(race) {
  const {time_limit, ends_at} = race.state;
  if (race.isOver) return race.outcome;
  if (!race.startsAt) return `Time limit ${minutesAndSeconds(time_limit)}`;
  if (Date.now() < race.startsAt) return `Starts in ${Math.ceil((race.startsAt - Date.now()) / 1000)}`;
  const endsAt = ends_at ? race.localTime(ends_at) : race.startsAt + 1000 * time_limit;
  const left = `${minutesAndSeconds(Math.max(0, endsAt - Date.now()) / 1000)} left`;
  return race.outcome ? `${left}. ${race.outcome}` : left;
}

function stateOf(player, race) {
  const {status, progress, seconds, ready, moved_at} = player;
  const isAsked = race.state.begin === "ready" && race.state.players.length > 1;
  if (!race.startsAt) return !isAsked ? "waiting" : ready ? "ready" : "not ready";
  const share = `${Math.floor(100 * progress)}%`;
  if (status === "won") return `✓ ${duration(seconds)}`;
  if (status === "lost") return `out at ${share}`;
  const idle = Math.floor((Date.now() - race.localTime(moved_at ?? race.state.starts_at)) / 1000);
  return idle >= IDLE_SECONDS && player !== race.own ? `${share}, idle ${minutesAndSeconds(idle)}` : share;
}

function minutesAndSeconds(seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
