"""How an admin's rulings on single games apply to the stored ones."""

import sqlite3
from dataclasses import replace

from backpost.library.db import listing
from backpost.library.errors import AmbiguousError, LeagueError, NotFoundError
from backpost.library.league.games import StoredGame
from backpost.library.league.rules import League
from backpost.library.league.rulings import Override, Ruling
from backpost.library.league.teams import Pairing
from backpost.library.results import SIDES, Side
from backpost.text import fold


def match_id_of(db: sqlite3.Connection, league: League, ruling: Ruling, typed: str) -> str | None:
    """Return the id of a match that a ruling names, or None if no such match is stored."""
    try:
        return listing.id_of(db, listing.resolve(db, typed))
    except NotFoundError:
        return None
    except AmbiguousError as error:
        raise LeagueError(f"{ruling.origin or league.source}: a ruling on {error}") from None


def resolve_overrides(
    db: sqlite3.Connection, league: League, warnings: list[str]
) -> dict[str, Override]:
    """Return the overrides by match id, and add a warning for each whose match is not stored."""
    overrides: dict[str, Override] = {}
    for override in league.overrides:
        match_id = match_id_of(db, league, override, override.match)
        if match_id is None:
            warnings.append(
                f"The override of {override.match} has no effect: no such match is stored."
            )
        elif earlier := overrides.get(match_id):
            overrides[match_id] = _joined(league, earlier, override)
        else:
            overrides[match_id] = override
    return overrides


def _joined(league: League, earlier: Override, later: Override) -> Override:
    """Join a ruling that names a game's teams with one that gives its result."""
    naming, result = sorted((earlier, later), key=lambda ruling: ruling.sets_result)
    if naming.sets_result or not result.sets_result or result.blue or result.orange:
        step = f"Undo ruling {earlier.number} first." if earlier.number else "Join the two."
        raise _override_error(league, later, f"is that match's second. {step}")
    reason = f"{earlier.reason} {later.reason}"
    return replace(result, blue=naming.blue, orange=naming.orange, reason=reason)


def _override_error(league: League, override: Override, problem: str) -> LeagueError:
    place = override.origin or league.source
    return LeagueError(f"{place}: the override of {override.match} {problem}")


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
