"""A league's table: adding up series into points, and breaking ties."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from backpost.library.league.rules import League, Points
from backpost.library.league.series import Series
from backpost.library.results import Record
from backpost.text import fold

_Totals = defaultdict[str, float]  # a team's sums, by the names of TeamRow's fields

_COUNTS = (
    *("series_won", "series_drawn", "series_lost"),
    *("games_won", "games_lost", "goals_for", "goals_against"),
)
_POINT_DIGITS = 6  # so that three times 0.1 ties with 0.3


@dataclass(frozen=True)
class TeamRow(Record):
    """A team's line in the table.

    Points and series come from decided series alone, while games and goals also count those of
    a series that is still open. Teams that no tie-break separates share a `rank`. `tiebreak`
    names the rule that placed this team among those level on points, and is otherwise None.
    In a league with divisions, a team is ranked within its `division`.
    """

    rank: int
    team: str
    points: float
    series_won: int
    series_drawn: int
    series_lost: int
    games_won: int
    games_lost: int
    goals_for: int
    goals_against: int
    tiebreak: str | None
    division: str | None = None


def rank_teams(
    league: League, series: Sequence[Series], extra_points: Mapping[str, float]
) -> tuple[TeamRow, ...]:
    """Return the table of the teams that play in `series` or are named in `extra_points`.

    The divisions follow one another, in the order in which the league lists their teams.
    """
    series = [meeting for meeting in series if meeting.in_table]
    totals = _add_up(series, league.points)
    for team, points in extra_points.items():
        totals[team]["points"] += points
    spelling = {fold(team.division or ""): team.division for team in reversed(league.teams)}
    division_of = {team.name: spelling[fold(team.division or "")] for team in league.teams}
    divisions: dict[str | None, list[str]] = {division: [] for division in division_of.values()}
    for team in sorted(totals, key=fold):
        divisions.setdefault(division_of.get(team), []).append(team)
    ranking = _Ranking(league, series, totals)
    return tuple(row for name, teams in divisions.items() for row in ranking.table(teams, name))


def _add_up(all_series: Iterable[Series], points: Points) -> dict[str, _Totals]:
    totals: dict[str, _Totals] = defaultdict(lambda: _Totals(int))
    for series in all_series:
        scores = [game.goals for game in series.games if game.goals]
        for own, team in enumerate(series.teams):
            sums = totals[team]
            sums["games_won"] += series.wins[own]
            sums["games_lost"] += series.wins[1 - own]
            sums["goals_for"] += sum(goals[own] for goals in scores)
            sums["goals_against"] += sum(goals[1 - own] for goals in scores)
            if series.is_final:
                outcome, worth = _outcome(series, team, points)
                sums[outcome] += 1
                sums["points"] += worth + points.game_win * series.wins[own]
    return totals


def _outcome(series: Series, team: str, points: Points) -> tuple[str, float]:
    if series.winner is None and series.status == "played":
        return "series_drawn", points.draw
    if series.winner == team:
        return "series_won", points.win
    forfeited = points.forfeit_loss if series.status == "awarded" else None
    return "series_lost", points.loss if forfeited is None else forfeited


class _Ranking:
    """Orders teams by points and then by the league's tie-breaks."""

    def __init__(
        self, league: League, series: Sequence[Series], totals: dict[str, _Totals]
    ) -> None:
        self.league, self.totals = league, totals
        self.final_series = defaultdict(list)
        for meeting in series:
            if meeting.is_final:
                self.final_series[meeting.teams[0]].append(meeting)
        self.decided_by: dict[str, str] = {}

    def table(self, teams: list[str], division: str | None) -> tuple[TeamRow, ...]:
        rows: list[TeamRow] = []
        for level in self._split(teams, "points"):
            for tied in self._separate(level):
                rank = len(rows) + 1
                rows += [
                    TeamRow(
                        rank=rank,
                        team=team,
                        points=round(self.totals[team]["points"], _POINT_DIGITS),
                        tiebreak=self.decided_by.get(team),
                        division=division,
                        **{key: int(self.totals[team][key]) for key in _COUNTS},
                    )
                    for team in tied
                ]
        return tuple(rows)

    def _separate(self, teams: list[str]) -> list[list[str]]:
        """Split teams that are level on points into groups that no tie-break separates.

        Once a tie-break has split a group, those still level start again from the first.
        """
        for tiebreak in self.league.tiebreaks if len(teams) > 1 else ():
            if len(groups := self._split(teams, tiebreak)) > 1:
                self.decided_by |= dict.fromkeys(teams, tiebreak)
                return [tied for group in groups for tied in self._separate(group)]
        return [teams]

    def _split(self, teams: list[str], measure: str) -> list[list[str]]:
        if measure == "head_to_head":
            values = self._head_to_head(teams)
        else:
            values = {team: _measure(self.totals[team], measure) for team in teams}
        best_first = sorted(teams, key=lambda team: -values[team])
        return [list(group) for _, group in groupby(best_first, values.__getitem__)]

    def _head_to_head(self, teams: list[str]) -> dict[str, float]:
        """Return the points won among these teams, or zeros until each has met every other."""
        among = set(teams)
        candidates = (series for team in teams for series in self.final_series[team])
        played = [series for series in candidates if series.teams[1] in among]
        if len({series.teams for series in played}) < len(teams) * (len(teams) - 1) // 2:
            return dict.fromkeys(teams, 0)
        totals = _add_up(played, self.league.points)
        return {team: _measure(totals[team], "points") for team in teams}


def _measure(sums: _Totals, name: str) -> float:
    """Return a team's points or tie-break value, signed so that more is always better."""
    won, lost = sums["games_won"], sums["games_lost"]
    derived = {
        "game_difference": won - lost,
        "game_win_pct": won / (won + lost or 1),
        "goal_difference": sums["goals_for"] - sums["goals_against"],
        "goals_against": -sums["goals_against"],
    }
    return round(derived.get(name, sums[name]), _POINT_DIGITS)
