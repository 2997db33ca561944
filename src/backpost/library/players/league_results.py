"""What a league's own series and rulings mean for its players' ratings and records."""

from dataclasses import dataclass, field

from backpost.library.league.remembered import remembered_league, remembered_leagues
from backpost.library.league.rules import League
from backpost.library.league.rulings import resolve_overrides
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
    left_out: set[str] = field(default_factory=set)  # only when one league was asked for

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
    """Apply the league that is named by its tag or rules or, if none is, every remembered one."""
    results = LeagueResults()
    is_named = bool(tag or league)
    if is_named:
        leagues = [league or remembered_league(library, tag) or League()]
        tagged: dict[str | None, League | None] = {tag: leagues[0]}
    else:
        leagues = remembered_leagues(library)
        tags = (library.facets().leagues or (None,)) if leagues else ()
        tagged = {name: remembered_league(library, name) for name in tags}
    with library.database.reading() as db:
        for rules in leagues:
            rulings = resolve_overrides(db, rules, [])
            results.overridden |= {match for match, ruling in rulings.items() if ruling.sets_result}
        for name, found in tagged.items():
            if found:
                season = Season(db, found, MatchFilter(league=name))
                results.add(season)
                if is_named:
                    results.left_out = {game.match_id for game in season.left_out} | season.outside
    return results
