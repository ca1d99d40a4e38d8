"""A step of a hint."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from minewright.engine.cell import Cell
from minewright.engine.spec import Logic

Rule: TypeAlias = Literal[
    "full", "satisfied", "subset_safe", "subset_mines", "overlap", "wall", "cases", "all_found", "count", "all_mines"
]
PatternName: TypeAlias = Literal["1-1", "1-2", "1-2-1", "1-2-2-1", "hole", "triangle", "mine-count"]


class Step(Struct, frozen=True):
    """One deduction."""

    logic: Annotated[Logic, Meta(description="The tier of the rule.")]
    clues: Annotated[list[Cell], Meta(description="The numbers that the rule reads, in the order that it reads them.")]
    safe: Annotated[list[Cell], Meta(description="The cells that it proves safe.")]
    mined: Annotated[list[Cell], Meta(description="The cells that it proves to be mines.")]
    text: Annotated[str, Meta(description="The deduction in a player's words, about the cells above.")]
    rule: Annotated[Rule, Meta(description="A stable code for the argument, to write it in another language.")]
    pattern: Annotated[PatternName | None, Meta(description="The name that players know it by, if it has one.")]
    needs: Annotated[list[int], Meta(description="For each of `clues`, how many more mines it needs.")]
    mines_left: Annotated[int | None, Meta(description="The mines not yet known, if the rule counts them.")]
