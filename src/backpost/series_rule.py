"""What makes games one series. Standings, ratings and players' records all ask here.

A series is a run of games between the same two teams, whoever is substituted and whatever their
colours. It ends at a long wait or, if its length is known, once it is decided.
"""

# Games start about seven minutes apart. This allows for a long pause and a few lost replays.
GAP_MIN = 90.0


def follows(wait_s: float, gap_min: float = GAP_MIN, *, resumable: bool = False) -> bool:
    """Return whether a game that starts `wait_s` after the teams' last one is in the same series.

    A `resumable` series, such as a league's fixture of the week, may be finished on another day.
    """
    return resumable or wait_s <= 60 * gap_min


def wins_needed(best_of: int) -> int:
    """Return how many games win a series of this length."""
    return best_of // 2 + 1


def is_over(
    wins: tuple[int, int], played: int, best_of: int | None, *, all_games_played: bool = False
) -> bool:
    """Return whether a series that stands at `wins` after `played` games takes no more games."""
    if not best_of:
        return False
    return played >= best_of or (max(wins) >= wins_needed(best_of) and not all_games_played)
