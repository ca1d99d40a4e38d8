// Plays through the manual's recipes, which the test has saved beside this file, and prints what came of them.
import {connect} from "./api.js";
import {newRace, race, sit} from "./race.js";
import {collectResults, leaderboard, todaysGame} from "./ranked.js";
import {join, newGame} from "./together.js";
import {watch} from "./watch.js";

const api = connect(process.argv[2]);
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

/** Reveals what hints prove, no faster than a person could. */
async function playOut(id) {
  for (let game; !(game = await api.game(id)).ending; ) {
    const cells = game.moves ? (await api.hint(game.view, game.mines)).safe : [game.start];
    await pause(0.051 * cells.length);
    await api.move(id, game.moves, cells.map((cell) => ({action: "reveal", ...cell})));
  }
  return api.game(id);
}

async function together() {
  const [id, views] = [await newGame(), {}];
  const players = ["Ada", "Bo"].map((name) => join(id, name, (view) => (views[name] = view)));
  const first = await Promise.all(players.map(({click}, col) => click("reveal", 8, 8 + col)));
  const {changed} = first.find((answer) => answer.changed.length);
  const isSeen = (view) => view?.[changed[0].row][changed[0].col] === changed[0].value;
  while (!isSeen(views.Ada) || !isSeen(views.Bo)) await pause(0.02);
  const row = views.Ada.findIndex((cells) => cells.includes("?"));
  const col = views.Ada[row].indexOf("?");
  await Promise.all(players.map(({click}) => click("flag", row, col)));
  await api.resign(id);
  const [{view, result}] = await Promise.all(players.map(({ended}) => ended));
  const nextIds = await Promise.all(players.map(({next}) => next()));
  return {
    agree: Object.values(views).map((rows) => String(rows.map((cells) => cells.join(""))) === String(view)),
    actions: result.moves.map((move) => move.action),
    flag: view[row][col],
    games: new Set([id, ...nextIds]).size,
  };
}

async function racing() {
  const {id} = await newRace(3);
  const plays = {Quitter: (game) => api.resign(game.id), Winner: (game) => playOut(game.id)};
  const seated = [];
  for (const name of Object.keys(plays)) seated.push([await sit(id, name, crypto.randomUUID()), plays[name]]);
  const winners = await Promise.all(seated.map(([game, play]) => race(game, play, () => {})));
  return winners.map(({name}) => name);
}

async function ranked() {
  const [won] = await Promise.all([playOut(await todaysGame("first")), api.resign(await todaysGame("second"))]);
  while (!leaderboard(won.daily.date).length) await collectResults();
  return {
    sameGame: (await todaysGame("first")) === won.id,
    leaders: leaderboard(won.daily.date).map((leader) => ({...leader, seconds: leader.seconds === won.seconds})),
  };
}

/** The first try at the stream meets a proxy's 502. */
async function watchingThroughAnOutage() {
  const {watch_id} = await api.resign(await newGame());
  const direct = fetch;
  let tries = 0;
  globalThis.fetch = async (url, options) =>
    url.includes(watch_id) && !tries++ ? new Response("Bad Gateway", {status: 502}) : direct(url, options);
  return {ending: (await watch(watch_id, () => {})).ending, tries};
}

console.log(JSON.stringify(await Promise.all([together(), racing(), ranked(), watchingThroughAnOutage()])));
