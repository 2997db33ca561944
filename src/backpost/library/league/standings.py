"""A league's standings: its table, series, leaders and rulings, gathered into one result."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from backpost.library.league.leaders import Leaderboard, leaderboards
from backpost.library.league.remembered import remembered_league
from backpost.library.league.rules import League
from backpost.library.league.season import LeftOut, Season
from backpost.library.league.series import Series
from backpost.library.league.table import TeamRow, rank_teams
from backpost.library.results import EVERY_MATCH, MatchFilter, Record
from backpost.library.store import Library


@dataclass(frozen=True)
class Standings(Record):
    """How a league stands, as `league_standings` returns it.

    Attributes:
        name: The league's name, or None if it has none.
        table: A row for each team, the leader first.
        series: Every series, by week and then by time.
        leaders: The best players in each scoreboard figure.
        rulings: A sentence for each override, forfeit and adjustment, with its reason.
        left_out: The games that do not count, including those held for review.
        warnings: Sentences about what may be a mistake, such as a week that no match has.
    """

    name: str | None
    table: tuple[TeamRow, ...]
    series: tuple[Series, ...]
    leaders: tuple[Leaderboard, ...]
    rulings: tuple[str, ...]
    left_out: tuple[LeftOut, ...]
    warnings: tuple[str, ...]


def league_standings(
    library: Library,
    league: League | None = None,
    where: MatchFilter = EVERY_MATCH,
    *,
    leaders: int = 10,
) -> Standings:
    """Work out a league's table, series and leaders from the matches in a library.

    Args:
        library: The library that holds the matches.
        league: The rules to apply. Without them, the file that is remembered for `where.league`
            is used or, if there is none, the default rules.
        where: Which matches to count, such as those of one week.
        leaders: How many players to list for each figure.

    Raises:
        LeagueError: A ruling does not fit its game, or the remembered file is unusable.

    Example:
        >>> library = Library("league.sqlite")
        >>> _ = library.import_files("match.replay", league="spring", week=1)
        >>> standings = league_standings(library, League(points=Points(win=2)))
        >>> [(row.team, row.points) for row in standings.table]
        [('Synthetic Orange', 2), ('Synthetic Blue', 0)]
        >>> library.close()
    """
    league = league or remembered_league(library, where.league) or League()
    with library.database.reading() as db:
        season = Season(db, league, where)
    rulings = list(_describe_rulings(season.series))
    # A team that has not played yet still has a row.
    extra_points: dict[str, float] = {team.name: 0 for team in league.teams}
    for adjustment in league.adjustments:
        if season.covers(adjustment.week):
            team = season.team_named(adjustment.team)
            extra_points[team] = extra_points.get(team, 0) + adjustment.points
            rulings.append(f"{team}, {adjustment.points:+g} points: {adjustment.reason}")
    held = [
        LeftOut(game.match_id, season.stored[game.match_id].game.file, f"Held: {game.held}.")
        for game in season.games
        if game.held
    ]
    return Standings(
        name=league.name or season.where.league,
        table=rank_teams(league, season.series, extra_points),
        series=tuple(season.series),
        leaders=leaderboards(season, leaders),
        rulings=tuple(rulings),
        left_out=(*held, *season.left_out),
        warnings=tuple(season.warnings),
    )


def _describe_rulings(all_series: Iterable[Series]) -> Iterator[str]:
    for series in all_series:
        week = f", week {series.week}" if series.week else ""
        meeting = f"{series.teams[0]} against {series.teams[1]}{week}"
        if series.status == "awarded":
            yield f"{meeting}, awarded to {series.winner}: {series.reason}"
        for number, game in enumerate(series.games, start=1):
            if game.override:
                yield f"{meeting}, game {number} ({game.match_id}): {game.override}"
