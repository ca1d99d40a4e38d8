"""Positions to practise a pattern on, found by playing boards until one calls for it."""

from typing import Annotated

from msgspec import Meta, Struct

from minewright.engine.errors import SearchExhausted
from minewright.engine.making.search import find_board
from minewright.engine.playing.game import Game
from minewright.engine.reasoning.hints import Hint, hint
from minewright.engine.reasoning.steps import PatternName
from minewright.engine.seeds import derived_seed
from minewright.engine.spec import TIERS, resolve
from minewright.engine.view import view_from_rows

MAX_GAMES = 10_000  # the rarest pattern turns up in about one game in a hundred
_SIDE, _MINES = 9, 18  # fits a phone, and is as dense as Expert


class PatternExample(Struct, frozen=True):
    """A position from a real game that calls for one pattern."""

    board: Annotated[str, Meta(description="The id of the board that was being played.")]
    view: Annotated[list[str], Meta(description="The position, with a flag on each mine that one number proves.")]
    mines: Annotated[int, Meta(description="The board's total.")]
    hint: Annotated[Hint, Meta(description="The position's hint. Its one step names the pattern.")]
    seed: Annotated[str, Meta(description="Gives this position again.")]


def find_example(name: PatternName, seed: str) -> PatternExample:
    index = 0
    while not (example := example_in_game(name, seed, index)):
        index += 1
    return example


def example_in_game(name: PatternName, seed: str, index: int) -> PatternExample | None:
    """Play the seed's game of this index, and stop at the first position that calls for the pattern."""
    if index >= MAX_GAMES:
        raise SearchExhausted(f"None of {MAX_GAMES:,} games called for this pattern: try another seed.", "seed")
    spec = resolve(width=_SIDE, height=_SIDE, mines=_MINES, logic="exact", seed=derived_seed(f"{name}/{seed}", index))
    game, safe = Game(find_board(spec)), [spec.first_click]
    while True:
        for cell in safe:
            if game.status == "playing":
                game.reveal(*cell)
        _play_single_rule(game)
        if game.status != "playing":
            return None
        found = hint(view_from_rows(game.view), _MINES)
        if _calls_for(name, game.view, found):
            return PatternExample(game.board.id, game.view, _MINES, found, seed)
        safe = found.steps[-1].safe


def _play_single_rule(game: Game) -> None:
    """Flag and reveal all that each number proves alone."""
    shown, neighbours = list("".join(game.view)), game.board.geometry.neighbours
    numbers = [cell for cell, symbol in enumerate(shown) if symbol not in "0?F"]
    while numbers and game.status == "playing":
        around = neighbours(numbers.pop())
        covered = [near for near in around if shown[near] == "?"]
        # The layout only saves counting: the number's need is its covered mines.
        if len({game.board.layout[near] for near in covered}) != 1:
            continue
        act = game.flag if game.board.layout[covered[0]] else game.reveal
        for cell in covered:
            for change in act(*divmod(cell, _SIDE)) if game.status == "playing" else ():
                shown[changed := change.row * _SIDE + change.col] = change.value
                numbers += [near for near in (changed, *neighbours(changed)) if shown[near] not in "0?F"]


def _calls_for(name: PatternName, rows: list[str], found: Hint) -> bool:
    """Whether the hint is this pattern alone, and every other way forward is harder."""
    step = found.steps[0]
    if len(found.steps) > 1 or step.pattern != name or step.logic == "single":
        return False
    view, certain = view_from_rows(rows), (cell for cell in found.safe + found.mined if rows[cell.row][cell.col] == "?")
    first_steps = (hint(view, _MINES, cell=cell).steps[0] for cell in certain)
    return all(first.pattern == name or TIERS.index(first.logic) > TIERS.index(step.logic) for first in first_steps)
