"""What either model hands back after walking through a ladder's series."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from backpost.ratings.ladder import Floats

START_RATING = 1500.0


@dataclass(frozen=True)
class Moves:
    """Rating points, indexed like `Ladder.players`."""

    before: Floats
    for_result: Floats
    for_share: Floats


class Walk(Protocol):
    """Players are a ladder's numbers, and `day` is not before the last series walked."""

    logits: Floats
    """The log-odds of team 0 in each series, from earlier series alone."""
    moves: Moves | None

    def ratings(self, day: float) -> Floats: ...

    def uncertainty(self, players: Sequence[int], day: float) -> float | None:
        """The standard deviation of the players' mean rating, if the model has one."""

    def logit(
        self, first: Sequence[int], second: Sequence[int], day: float, best_of: int | None
    ) -> float: ...
