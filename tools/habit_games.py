"""Scripted 2v2s in which Ada has a habit: "empty", "upfield" or "giveaway"."""

import random
from collections.abc import Iterable
from functools import cache

from backpost.library import Library
from tools.writer import BLUE, ORANGE, ScriptedMatch

START = 1_773_000_000


@cache
def doubles(number: int, habit: str | None = None) -> bytes:
    """Return Ada and Cy's win over Bo and Di. `number` sets its day and its small differences."""
    chance = random.Random(number)
    match = ScriptedMatch(fps=5, length_s=90, start=START + 86_400 * number, recorder="Ada")
    ada, cy = match.join("Ada", BLUE), match.join("Cy", BLUE)
    bo, di = match.join("Bo", ORANGE), match.join("Di", ORANGE)
    places = {ada: (-1500, -3000), cy: (1500, -3000), bo: (-1500, 3000), di: (1500, 3000)}
    match.kickoff()

    def hold(seconds: float) -> None:
        match.ball.place((0, 0, 93), velocity=(0, 0))
        for player, place in places.items():
            upfield = player is ada and habit == "upfield"
            player.place((-3000, 2000) if upfield else place, velocity=(0, 0))
            player.set_boost(0 if player is ada and habit == "empty" else 150)
        match.advance(seconds)

    for _ in range(2):
        for player in (ada, bo, cy, di):
            for _ in range(1 if player is ada and habit == "giveaway" else 2):
                match.touch(player, velocity=(0, 600 if player in (ada, cy) else -600))
                match.step(1)
                hold(chance.uniform(4, 5))
    match.touch(cy, velocity=(0, 3000))
    match.advance(1.6)
    match.goal(cy)
    match.finish()
    return match.to_bytes()


def store(library: Library, habits: Iterable[str | None]) -> None:
    """Import one match a day, with Ada's habit in each."""
    for number, habit in enumerate(habits):
        library.import_bytes(doubles(number, habit), f"{number}.replay")
