"""Everything that a league's public pages show, read from one state of the library."""

from dataclasses import dataclass

from backpost.library.league.judging import GamePlace
from backpost.library.league.remembered import rules_for
from backpost.library.league.rules import League
from backpost.library.league.season import Season
from backpost.library.league.standings import Standings, standings_of
from backpost.library.results import MatchFilter
from backpost.library.stats.games import TeamLine, team_lines
from backpost.library.store import Library

_LEADERS = 10


@dataclass(frozen=True)
class SeasonRecord:
    """A season's standings and figures, and by match id, each game's place and replay's hash."""

    standings: Standings
    lines: list[TeamLine]
    places: dict[str, GamePlace]
    hashes: dict[str, str]


def season_record(library: Library, league: League | None, where: MatchFilter) -> SeasonRecord:
    league = rules_for(library, where, league)
    with library.database.reading() as db:
        season = Season(db, league, where, leaders=True)
        lines, _ = team_lines(db, season)
        rows = db.execute("SELECT id, sha256 FROM matches JOIN copies ON copies.number = copy")
        hashes = {id_: sha256 for id_, sha256 in rows if id_ in season.places}
    return SeasonRecord(standings_of(season, _LEADERS), lines, season.places, hashes)
