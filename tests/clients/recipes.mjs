// Plays through the manual's recipes, which the test has saved beside this file, and prints what came of them.
import {connect} from "./api.js";
import {newRace, race} from "./race.js";
import {attempts, collectResults, leaderboard, todaysGame} from "./ranked.js";
import {join, newGame} from "./together.js";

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
  await Promise.all(players.map(({click}, col) => click("reveal", 8, 8 + col)));
  await api.resign(id);
  const [{view, result}] = await Promise.all(players.map(({ended}) => ended));
  const agree = Object.values(views).map((rows) => String(rows.map((row) => row.join(""))) === String(view));
  return {agree, by: result.moves.map((move) => move.by).sort()};
}

async function racing() {
  const id = await newRace(2);
  const plays = {Quitter: (game) => api.resign(game.id), Winner: (game) => playOut(game.id)};
  const winners = await Promise.all(Object.entries(plays).map(([name, play]) => race(id, name, play, () => {})));
  return winners.map(({name}) => name);
}

async function ranked() {
  const [won] = await Promise.all([playOut(await todaysGame("first")), api.resign(await todaysGame("second"))]);
  while (!leaderboard(won.daily.date).length) await collectResults();
  attempts.set(`${won.daily.date} third`, "a game that the store has lost");
  return {
    sameGame: (await todaysGame("first")) === won.id,
    leaders: leaderboard(won.daily.date).map(({player, seconds}) => [player, seconds === won.seconds]),
    secondAttempt: await todaysGame("third").catch(() => "refused"),
  };
}

console.log(JSON.stringify(await Promise.all([together(), racing(), ranked()])));
