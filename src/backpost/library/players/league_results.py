"""What a league's own series and rulings mean for its players' ratings and records."""

from dataclasses import dataclass, field

from backpost.library.league.counting import seasons
from backpost.library.league.remembered import league_for
from backpost.library.league.rules import League
from backpost.library.league.season import Season
from backpost.library.results import MatchFilter, Side
from backpost.library.store import Library


@dataclass
class LeagueResults:
    """Games as their leagues' tables count them. Everything is keyed by match id."""

    series: dict[str, str] = field(default_factory=dict)  # the id of the series' first game
    series_winners: dict[str, Side | None] = field(default_factory=dict)
    winners: dict[str, Side | None] = field(default_factory=dict)  # None while a game is held
    overridden: set[str] = field(default_factory=set)
    left_out: set[str] = field(default_factory=set)

    def add(self, season: Season) -> None:
        for series in season.series:
            for game in series.games:
                blue = game.blue
                self.series[game.match_id] = series.games[0].match_id
                self.series_winners[game.match_id] = _side(series.winner, blue)
                self.winners[game.match_id] = _side(game.winner, blue)


def _side(team: str | None, blue: str) -> Side | None:
    return None if team is None else "blue" if team == blue else "orange"


def league_results(library: Library, tag: str | None, league: League | None) -> LeagueResults:
    """Apply the league that is named by its tag or rules or, if none is, every known one."""
    results, where = LeagueResults(), MatchFilter(league=tag)
    if tag:
        league = league or league_for(library, where) or League()
    for season in seasons(library, league, where):
        results.add(season)
        places = season.places.values()
        results.overridden |= {place.match_id for place in places if place.ruled}
        results.left_out |= {place.match_id for place in places if place.is_struck}
        if league:
            results.left_out |= {game.match_id for game in season.left_out} | season.outside
    return results
