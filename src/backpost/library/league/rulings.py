"""How an admin's rulings apply to the stored games."""

import sqlite3

from backpost.library.db import listing
from backpost.library.errors import AmbiguousError, LeagueError, NotFoundError
from backpost.library.league.games import StoredGame
from backpost.library.league.rules import Forfeit, League, Override
from backpost.library.league.series import Series
from backpost.library.league.teams import Pairing
from backpost.library.results import SIDES, Side
from backpost.text import fold


def resolve_overrides(
    db: sqlite3.Connection, league: League, warnings: list[str]
) -> dict[str, Override]:
    """Return the overrides by match id, and add a warning for each whose match is not stored."""
    overrides = {}
    for override in league.overrides:
        try:
            match_id = listing.entries(db, [listing.resolve(db, override.match)])[0].id
        except NotFoundError:
            warnings.append(
                f"The override of {override.match} has no effect: no such match is stored."
            )
            continue
        except AmbiguousError as error:
            raise LeagueError(f"{league.source}: an override of {error}") from None
        if match_id in overrides:
            raise _override_error(league, override, "is that match's second. Join the two.")
        overrides[match_id] = override
    return overrides


def _override_error(league: League, override: Override, problem: str) -> LeagueError:
    return LeagueError(f"{league.source}: the override of {override.match} {problem}")


def ruled_result(
    league: League, game: StoredGame, pairing: Pairing, ruling: Override
) -> tuple[dict[Side, int] | None, Side | None]:
    """Return the goals that count and the winning side, once the ruling is applied."""

    def side_of(name: str) -> Side:
        team = fold(league.team_called(name) or name)
        fitting = [side for side in SIDES if fold(pairing[side] or "") == team]
        if found := fitting or [side for side in SIDES if side == team]:
            return found[0]
        playing = f"{pairing['blue']} and {pairing['orange']}"
        raise _override_error(league, ruling, f"names {name}, but that game was between {playing}.")

    goals = {side: team.score for side, team in game.sides.items() if team.score is not None}
    winner = game.winner
    if ruling.score:
        goals = {side_of(name): scored for name, scored in ruling.score.items()}
        if len(goals) == 1:
            raise _override_error(league, ruling, "gives one team two scores.")
        if goals["blue"] == goals["orange"] and not ruling.winner:
            raise _override_error(league, ruling, "has a level score, so it needs a winner.")
        winner = max(goals, key=goals.__getitem__)
    if ruling.winner:
        winner = side_of(ruling.winner)
        # Goals that the ruling overturns, or that come from an edited file, do not count.
        overturned = bool(goals) and goals[winner] < max(goals.values())
        if not ruling.score and (overturned or game.alarmed):
            goals = {}
    return goals or None, winner


def replaces(forfeit: Forfeit, series: Series) -> bool:
    """Return whether a forfeit takes the place of this series between the same two teams."""
    if forfeit.day:
        days = {(game.started_at or "")[:10] for game in series.games}
        return forfeit.day.isoformat() in days
    return forfeit.week is not None and forfeit.week == series.week
