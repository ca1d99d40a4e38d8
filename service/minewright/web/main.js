// The game's flow. Each answer from the API is dropped if the player has moved on while it was under way.

import {connect, Problem} from "./api.js";
import {COVERED, FLAG, Game} from "./game.js";
import {Grid} from "./grid.js";
import {hideResult, say, showHint, showResult} from "./notes.js";
import {chooseSize, chosenGame, setUpOptions} from "./options.js";

const api = connect();
const byId = (id) => document.getElementById(id);
const isPressed = (id) => byId(id).getAttribute("aria-pressed") === "true";
const grid = new Grid(byId("board"), {open: showingProblems(open), flag: showingProblems(flag)});

let game = null;
let deal = null; // fetches the board for a first click; null while it is doing so
let starts = 0;

function showingProblems(action) {
  return async (...values) => {
    try {
      await action(...values);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      say(error.detail, true);
    }
  };
}

async function start(sharedId) {
  const thisStart = ++starts;
  const shared = sharedId && (await api.board(sharedId));
  const choice = shared ? {size: shared, fixed: shared} : await chosenGame(api);
  if (thisStart !== starts) return;
  if (shared) chooseSize(shared);
  game = new Game(choice.size);
  game.board = choice.fixed ?? null;
  deal = choice.deal;
  grid.reset(game);
  grid.busy = false;
  hideResult();
  const cell = game.board?.first_click;
  const title = shared ? "A shared board. " : game.board?.date ? `The daily board for ${game.board.date}. ` : "";
  say(title + (cell ? "Start at the green cell." : "Click anywhere to start."));
  if (cell) {
    grid.mark("start", [cell]);
    grid.moveCursor(cell);
    grid.scrollTo(cell);
  }
  showCounters();
}

const newGame = showingProblems(() => {
  history.replaceState(null, "", location.pathname);
  return start();
});

async function open(cell) {
  if (game.status !== "playing" || !(game.board || (await dealFor(cell)))) return;
  const shown = game.shown[cell.row][cell.col];
  const fixed = game.board.first_click;
  if (game.moves.length === 0) {
    if (!fixed || (fixed.row === cell.row && fixed.col === cell.col)) await play("reveal", cell);
  } else if (shown !== COVERED && shown !== FLAG) {
    if (shown !== "0") await play("chord", cell);
  } else if (isPressed("flag-mode")) await play("flag", cell);
  else if (shown === COVERED) await play("reveal", cell);
}

async function flag(cell) {
  const isCovered = [COVERED, FLAG].includes(game.shown[cell.row][cell.col]);
  if (isUnderWay() && isCovered) await play("flag", cell);
}

async function dealFor(cell) {
  if (!deal) return false;
  const [asking, fetchBoard] = [game, deal];
  deal = null;
  grid.busy = true;
  try {
    asking.board = await fetchBoard(cell);
  } finally {
    if (asking === game) {
      deal = fetchBoard;
      grid.busy = false;
    }
  }
  return asking === game;
}

async function play(action, cell) {
  const viewBefore = game.view;
  grid.clearMarks();
  grid.draw(game, game.play(action, cell));
  say("");
  showCounters();
  await Promise.all([refreshChances(), game.status === "playing" || finish(game, viewBefore)]);
}

async function finish(ended, viewBefore) {
  const {board, moves} = ended;
  const seconds = Math.max(ended.seconds, 0.001);
  const lost = ended.status === "lost";
  grid.mark("mine", board.mine_cells.filter(({row, col}) => ended.shown[row][col] !== FLAG));
  if (lost) {
    grid.mark("exploded", [ended.exploded]);
    grid.mark("wrong-flag", moves.filter(({row, col}) => ended.shown[row][col] === FLAG && board.grid[row][col] !== "*"));
  }
  const outcome = await api.replay({board: board.id, moves, seconds, flags_protect: true});
  if (ended !== game) return;
  showResult(board, outcome, seconds);
  say(outcome.status === "won" ? "You won!" : "You hit a mine.");
  const hint = lost && (await api.hint(viewBefore, ended.mines));
  if (!hint || ended !== game) return;
  grid.mark("safe", hint.safe);
  say(`You hit a mine. ${hint.safe.length ? "A safe cell existed: see the green." : "No cell was safe: you had to guess."}`);
}

/** The hint for the position, or null if there is none or the position has changed since. */
async function currentHint() {
  const [asking, moves] = [game, game.moves.length];
  const hint = isUnderWay() ? await api.hint(game.view, game.mines) : null;
  return asking === game && moves === game.moves.length ? hint : null;
}

const giveHint = showingProblems(async () => {
  const hint = await currentHint();
  if (hint) showHint(grid, hint);
});

async function refreshChances() {
  if (!isPressed("chances") || !isUnderWay()) return grid.showChances(null);
  const hint = await currentHint();
  if (hint && isPressed("chances")) grid.showChances(hint.probabilities);
}

function isUnderWay() {
  return game.moves.length > 0 && game.status === "playing";
}

function showCounters() {
  byId("mines-left").value = game.status === "won" ? 0 : game.mines - game.flags;
  byId("timer").value = Math.floor(game.seconds);
  byId("hint").disabled = !isUnderWay();
}

async function openAddress() {
  const sharedId = new URLSearchParams(location.hash.slice(1)).get("board");
  if (!game || !sharedId) await start();
  if (sharedId) await start(sharedId);
}

await showingProblems(async () => {
  setUpOptions(await api.presets(), newGame);
  byId("new-game").addEventListener("click", newGame);
  byId("hint").addEventListener("click", giveHint);
  for (const id of ["chances", "flag-mode"]) {
    byId(id).addEventListener("click", () => byId(id).setAttribute("aria-pressed", !isPressed(id)));
  }
  byId("chances").addEventListener("click", showingProblems(refreshChances));
  byId("board").addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey) ({h: giveHint, n: newGame})[event.key.toLowerCase()]?.();
  });
  addEventListener("hashchange", showingProblems(openAddress));
  setInterval(() => game && showCounters(), 250);
  await openAddress();
})();
