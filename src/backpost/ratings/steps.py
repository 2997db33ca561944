"""A rating's history in whole points that add up, and why a step went against the result."""

from dataclasses import dataclass

from backpost.ratings.results import Move, PlayerHistory


@dataclass(frozen=True)
class Step:
    """One series. The previous step's `after`, plus the three changes, is exactly `after`."""

    move: Move
    start: int  # the previous step's `after`, or the player's first rating
    since_last: int
    for_result: int
    for_share: int
    after: int


def steps_of(history: PlayerHistory) -> list[Step]:
    """Return a player's moves, the oldest first.

    The running total is rounded, and not each change, so that no rounding error builds up.
    """
    steps: list[Step] = []
    for move in history.moves:
        before, midway = round(move.before), round(move.before + move.for_result)
        start, after = steps[-1].after if steps else before, round(move.after)
        steps.append(Step(move, start, before - start, midway - before, after - midway, after))
    return steps


def since_last_series(history: PlayerHistory) -> int:
    """Return the points between the last step and today's rating."""
    return round(history.player.rating) - round(history.moves[-1].after)


def surprise(move: Move) -> str | None:
    """Return why a rating rose over a loss or fell over a win, or None if it did neither."""
    sign = -1 if move.won else 1
    since_last = move.since_last or 0.0
    own, whole = (round(move.after) - round(move.before - gap) for gap in (0, since_last))
    if max(sign * own, sign * whole) <= 0:
        return None
    better = "worse" if move.won else "better"
    causes = {
        f"given a {move.chance:.0%} chance, they did {better} than expected in games, shots and "
        "score": move.for_result,
        f"their share of the team's play was {better} than expected": move.for_share,
        "time and other people's results had moved it since their last series": since_last,
    }
    cause = max(causes, key=lambda words: sign * causes[words])
    return f"{'Points lost with a win' if move.won else 'Points gained with a loss'}: {cause}."
