"""How long a review takes, and what its lesson explains. Times are CPU time."""

import statistics
import sys
import time
from collections import Counter

import minewright
from minewright.engine.playing.game import Game
from minewright.engine.playing.review import Review
from minewright.library.coaching import review
from tests.player import play

TARGET_SECONDS = 0.03
WON_GAMES, LOST_GAMES = 30, 200


def _timed_review(game: Game) -> tuple[Review, float]:
    start = time.process_time()
    found = review(game.board, game.moves)
    return found, time.process_time() - start


def _taught(found: Review) -> str:
    lesson, last = found.lesson, found.moves[-1]
    if lesson and lesson.steps and lesson.cell in lesson.steps[-1].mined:
        return "proves that the fatal cell was a mine"
    if lesson and lesson.steps:
        return "gives its risk, and proves a safe cell"
    return "gives its risk, and the best guess" if lesson and last.verdict == "forced_guess" else "explains nothing"


def _report(name: str, seconds: list[float], games: list[Game]) -> bool:
    mean, moves = statistics.mean(seconds), statistics.mean(len(game.moves) for game in games)
    print(f"{name:42}{moves:6.0f} moves{mean * 1e3:8.1f} ms mean{max(seconds) * 1e3:8.1f} ms most  (target 30 ms mean)")
    return mean < TARGET_SECONDS


def main() -> bool:
    _timed_review(play(minewright.generate("expert", seed="warm"), 0, slips=0.2))
    held = True
    for name, flagging in (("flags and chords", True), ("no flags", False)):
        boards = [minewright.generate("expert", logic="exact", seed=seed) for seed in range(WON_GAMES)]
        games = [play(board, 0, flagging=flagging) for board in boards]
        held &= _report(f"review, won Expert, {name}", [_timed_review(game)[1] for game in games], games)
    games, seed = [], 0
    while len(games) < LOST_GAMES:
        game = play(minewright.generate("expert", seed=(seed := seed + 1)), seed, 0.02, flagging=seed % 2 == 0)
        games += [game] if game.status == "lost" else []
    reviews, seconds = zip(*map(_timed_review, games), strict=True)
    held &= _report("review, lost Expert, with its lesson", list(seconds), games)
    taught = Counter(map(_taught, reviews))
    for what, count in taught.most_common():
        print(f"  {count:3} of {LOST_GAMES}: the lesson {what}")
    print(f"  the longest has {max(len(found.lesson.steps) for found in reviews if found.lesson)} steps")
    return held and not taught["explains nothing"]


if __name__ == "__main__":
    sys.exit(not main())
