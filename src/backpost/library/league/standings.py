"""A league's standings: its table, series, leaders and rulings, gathered into one result."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from backpost.library.labels import week_name
from backpost.library.league.fixtures import FixtureState, StageRounds, stage_rounds
from backpost.library.league.leaders import Leaderboard, leaderboards
from backpost.library.league.remembered import rules_for
from backpost.library.league.rules import League
from backpost.library.league.rulings import Adjustment, SeriesScore, describe_ruling
from backpost.library.league.season import LeftOut, Season
from backpost.library.league.series import Series
from backpost.library.league.table import TeamRow, rank_teams
from backpost.library.results import EVERY_MATCH, MatchFilter, Record
from backpost.library.store import Library
from backpost.tables.notebook import html_note, html_table, html_view
from backpost.text import counted


@dataclass(frozen=True)
class Standings(Record):
    """How a league stands, as `league_standings` returns it.

    Attributes:
        name: The league's name, or None if it has none.
        table: A row for each team, the leader first. Divisions follow one another.
        series: Every series, by week and then by time.
        leaders: The best players in each scoreboard figure.
        rulings: A sentence for each ruling that applies, with its reason.
        left_out: The games that do not count, including those held for review.
        warnings: Sentences about what may be a mistake, such as a week that no match has.
        fixtures: The state of each fixture, by week.
        stages: The stages that are not in the table, such as playoffs, round by round.
    """

    name: str | None
    table: tuple[TeamRow, ...]
    series: tuple[Series, ...]
    leaders: tuple[Leaderboard, ...]
    rulings: tuple[str, ...]
    left_out: tuple[LeftOut, ...]
    warnings: tuple[str, ...]
    fixtures: tuple[FixtureState, ...] = ()
    stages: tuple[StageRounds, ...] = ()

    def __repr__(self) -> str:
        size = f"{counted(len(self.table), 'team')}, {len(self.series):,} series"
        return f"<Standings of {self.name!r}: {size}>" if self.name else f"<Standings: {size}>"

    def _repr_html_(self) -> str:
        headings = ("Division", "Rank", "Team", "Points", "Series", "Games", "Goals", "Tie-break")
        rows = (
            (
                *(row.division, row.rank, row.team, f"{row.points:g}"),
                f"{row.series_won}-{row.series_lost}"
                + (f", {row.series_drawn} drawn" if row.series_drawn else ""),
                f"{row.games_won}-{row.games_lost}",
                f"{row.goals_for}-{row.goals_against}",
                row.tiebreak,
            )
            for row in self.table
        )
        left_out = counted(len(self.left_out), "game does", "games do") + " not count."
        notes = [*([left_out] if self.left_out else []), *self.warnings]
        return html_view(
            self.name or "Standings", html_table(headings, rows), *map(html_note, notes)
        )

    @property
    def divisions(self) -> dict[str | None, list[TeamRow]]:
        """The table's rows by division. A league without divisions has one, called None."""
        rows: dict[str | None, list[TeamRow]] = {}
        for row in self.table:
            rows.setdefault(row.division, []).append(row)
        return rows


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
        league: The rules to apply. Without them, those that the library holds or remembers for
            `where.league` are used or, if there are none, the default rules.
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
    league = rules_for(library, where, league)
    with library.database.reading() as db:
        return standings_of(Season(db, league, where, leaders=leaders > 0), leaders)


def standings_of(season: Season, leaders: int) -> Standings:
    """Gather a season into its standings, with this many leaders for each figure."""
    league = season.league
    # A team that has not played yet still has a row.
    scheduled = (team for meeting in season.meetings if meeting.fixture for team in meeting.teams)
    listed = (team.name for team in league.teams)
    extra_points: dict[str, float] = dict.fromkeys((*listed, *scheduled), 0)
    adjustments = [
        replace(ruling, team=season.team_named(ruling.team))
        for ruling in league.adjustments
        if season.covers(ruling.week, ruling.day)
    ]
    for ruling in adjustments:
        extra_points[ruling.team] = extra_points.get(ruling.team, 0) + ruling.points
    states = season.states()
    return Standings(
        name=league.name or season.where.league,
        table=rank_teams(league, season.series, extra_points),
        series=tuple(season.series),
        leaders=leaderboards(season, leaders),
        rulings=tuple(_describe_rulings(season, adjustments)),
        left_out=tuple(season.not_counting()),
        warnings=tuple(season.warnings),
        fixtures=tuple(state for state in states if state.is_scheduled),
        stages=stage_rounds(league, states),
    )


def _describe_rulings(season: Season, adjustments: list[Adjustment]) -> Iterator[str]:
    for meeting, series in season.results.items():
        name = ", ".join(filter(None, [" against ".join(series.teams), week_name(series.week)]))
        if isinstance(meeting.ruling, SeriesScore):
            yield "{}, scored {}-{}: {}".format(name, *series.wins, series.reason)
        elif meeting.ruling:
            outcome = f"awarded to {series.winner}" if series.winner else "forfeited by both"
            yield f"{name}, {outcome}: {series.reason}"
        for game in series.games:
            if game.override:
                yield f"{name}, game {game.number} ({game.match_id}): {game.override}"
    for move in season.league.moves:
        if season.covers(move.to_week):
            yield f"{describe_ruling(move)}: {move.reason}"
    for ruling in adjustments:
        yield f"{describe_ruling(ruling)}: {ruling.reason}"
