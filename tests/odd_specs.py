"""Specs of every odd kind, for the tests and for `make sweep`."""

import random

from minewright import Board, InvalidRequest, SearchExhausted
from minewright.engine.making.search import Search, advance
from minewright.engine.spec import METHODS, SAFETIES, TIERS, Spec, resolve
from tests.plain.shapes import odd_shape

_SIDES = range(1, 41)


def odd_spec(draw: random.Random, shaped: bool = False) -> Spec:
    """Any density, safety, tier and method. Small sides are likelier, as odd cases are commoner there."""
    while True:
        width, height = draw.choices(_SIDES, [1 / (side + 3) for side in _SIDES], k=2)
        logic = draw.choice([None, *TIERS, *TIERS])
        lowest = draw.randrange(width * height // 2 + 1) if draw.random() < 0.1 else None
        try:
            return resolve(
                width=width,
                height=height,
                mines=int(draw.random() ** draw.choice([1, 2]) * width * height),
                first_click=(draw.randrange(height), draw.randrange(width)),
                safety=draw.choice(SAFETIES),
                logic=logic,
                min_logic=draw.choice(TIERS) if logic and draw.random() < 0.15 else None,
                min_bbbv=lowest,
                max_bbbv=lowest and lowest + draw.randrange(10),
                method=draw.choice(METHODS),
                seed=draw.getrandbits(32),
                shape=odd_shape(draw, width, height) if shaped else None,
            )
        except InvalidRequest:
            continue


def attempt(spec: Spec, steps: int) -> Board | str:
    """A board, or why there is none after about `steps`."""
    search = Search()
    try:
        while search.steps < steps:
            if board := advance(spec, search, min(steps, 1_000_000)):
                return board
    except SearchExhausted:
        return "refused"
    return "unfinished"
