"""What either model provides once it has been run over a ladder's series."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from backpost.ratings.ladder import Floats

START_RATING = 1500.0


@dataclass(frozen=True)
class Moves:
    """How each series moved each player, in rating points. Indexed like `Ladder.players`."""

    before: Floats
    for_result: Floats
    for_share: Floats


class ModelRun(Protocol):
    """A model that has been run. Players are given by number, and no `day` may be in its past."""

    logits: Floats
    """The log-odds of team 0 in each series, from earlier series alone."""
    moves: Moves | None

    def ratings(self, day: float) -> Floats: ...

    def uncertainty(self, players: Sequence[int], day: float) -> float | None:
        """The standard deviation of the players' mean rating, if the model has one."""

    def logit(
        self, first: Sequence[int], second: Sequence[int], day: float, best_of: int | None
    ) -> float: ...
