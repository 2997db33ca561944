"""A league's table and its stat leaders."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from backpost.library.league.league_file import remembered_league
from backpost.library.league.rules import League, Points
from backpost.library.league.season import LEADER_STATS, LeftOut, Season
from backpost.library.league.series import Series
from backpost.library.players.figures import FIGURES
from backpost.library.results import EVERY_MATCH, SIDES, MatchFilter, Record
from backpost.library.store import Library
from backpost.text import fold

Tally = defaultdict[str, float]

_COUNTS = (
    *("series_won", "series_drawn", "series_lost"),
    *("games_won", "games_lost", "goals_for", "goals_against"),
)
_POINT_DIGITS = 6  # so that three times 0.1 ties with 0.3


@dataclass(frozen=True)
class TeamRow(Record):
    rank: int  # shared by teams that no tie-break separates
    team: str
    points: float
    series_won: int
    series_drawn: int
    series_lost: int
    games_won: int
    games_lost: int
    goals_for: int
    goals_against: int
    tiebreak: str | None  # what placed it among teams level on points


@dataclass(frozen=True)
class Leader(Record):
    rank: int
    player_id: str
    name: str
    team: str  # the latest that they played for
    games: int  # those in which this stat is known
    total: float
    per_game: float


@dataclass(frozen=True)
class Leaderboard(Record):
    stat: str
    label: str
    leaders: tuple[Leader, ...]  # by total


@dataclass(frozen=True)
class Standings(Record):
    name: str | None
    table: tuple[TeamRow, ...]
    series: tuple[Series, ...]
    leaders: tuple[Leaderboard, ...]
    rulings: tuple[str, ...]  # overrides, forfeits and adjustments, with their reasons
    left_out: tuple[LeftOut, ...]  # games that do not count, held ones included
    warnings: tuple[str, ...]


def league_standings(
    library: Library,
    league: League | None = None,
    where: MatchFilter = EVERY_MATCH,
    *,
    leaders: int = 10,
) -> Standings:
    """With no `league`, the remembered file for `where.league` is used, or else the defaults."""
    league = league or remembered_league(library, where.league) or League()
    with library.database.reading() as db:
        season = Season(db, league, where)
    tallies = _tally(season.series, league.points)
    for team in league.teams:
        tallies.setdefault(team.name, Tally(int))
    rulings = list(_rulings(season.series))
    for one in league.adjustments:
        if season.covers(one.week):
            name = season.team_named(one.team)
            tallies[name]["points"] += one.points
            rulings.append(f"{name}, {one.points:+g} points: {one.reason}")
    held = [
        LeftOut(game.match_id, season.stored[game.match_id][0].file, f"Held: {game.held}.")
        for one in season.series
        for game in one.games
        if game.held
    ]
    return Standings(
        name=league.name or season.where.league,
        table=_Ranking(league, season.series, tallies).table(),
        series=tuple(season.series),
        leaders=_leaders(season, leaders),
        rulings=tuple(rulings),
        left_out=(*held, *season.left_out),
        warnings=tuple(season.warnings),
    )


def _tally(all_series: Iterable[Series], points: Points) -> dict[str, Tally]:
    tallies: dict[str, Tally] = defaultdict(lambda: Tally(int))
    for series in all_series:
        scores = [game.goals for game in series.games if game.goals]
        for own, team in enumerate(series.teams):
            earned: dict[str, float] = {
                "games_won": series.wins[own],
                "games_lost": series.wins[1 - own],
                "goals_for": sum(goals[own] for goals in scores),
                "goals_against": sum(goals[1 - own] for goals in scores),
            }
            if series.is_final:
                outcome, worth = _outcome(series, team, points)
                earned |= {outcome: 1, "points": worth + points.game_win * series.wins[own]}
            for key, amount in earned.items():
                tallies[team][key] += amount
    return tallies


def _outcome(series: Series, team: str, points: Points) -> tuple[str, float]:
    if series.winner is None:
        return "series_drawn", points.draw
    if series.winner == team:
        return "series_won", points.win
    forfeited = points.forfeit_loss if series.status == "awarded" else None
    return "series_lost", points.loss if forfeited is None else forfeited


class _Ranking:
    def __init__(self, league: League, series: Sequence[Series], tallies: dict[str, Tally]) -> None:
        self.league, self.tallies = league, tallies
        self.series_of = defaultdict(list)
        for one in series:
            self.series_of[one.teams[0]].append(one)
        self.decided_by: dict[str, str] = {}

    def table(self) -> tuple[TeamRow, ...]:
        rows: list[TeamRow] = []
        for level in self._split(sorted(self.tallies, key=fold), "points"):
            for tied in self._separate(level):
                rank = len(rows) + 1
                rows += [
                    TeamRow(
                        rank=rank,
                        team=team,
                        points=round(self.tallies[team]["points"], _POINT_DIGITS),
                        tiebreak=self.decided_by.get(team),
                        **{key: int(self.tallies[team][key]) for key in _COUNTS},
                    )
                    for team in tied
                ]
        return tuple(rows)

    def _separate(self, teams: list[str]) -> list[list[str]]:
        """Once a tie-break has split a group, those still level start again from the first."""
        for tiebreak in self.league.tiebreaks if len(teams) > 1 else ():
            if len(groups := self._split(teams, tiebreak)) > 1:
                self.decided_by |= dict.fromkeys(teams, tiebreak)
                return [tied for group in groups for tied in self._separate(group)]
        return [teams]

    def _split(self, teams: list[str], measure: str) -> list[list[str]]:
        if measure == "head_to_head":
            values = self._head_to_head(teams)
        else:
            values = {team: _measure(self.tallies[team], measure) for team in teams}
        best_first = sorted(teams, key=lambda team: -values[team])
        return [list(group) for _, group in groupby(best_first, values.__getitem__)]

    def _head_to_head(self, teams: list[str]) -> dict[str, float]:
        """Points in the series among them. It says nothing until each has met every other."""
        among = set(teams)
        played = [s for t in teams for s in self.series_of[t] if s.teams[1] in among and s.is_final]
        if len({one.teams for one in played}) < len(teams) * (len(teams) - 1) // 2:
            return dict.fromkeys(teams, 0)
        tallies = _tally(played, self.league.points)
        return {team: _measure(tallies[team], "points") for team in teams}


def _measure(tally: Tally, name: str) -> float:
    """More is better."""
    won, lost = tally["games_won"], tally["games_lost"]
    derived = {
        "game_difference": won - lost,
        "game_win_pct": won / (won + lost or 1),
        "goal_difference": tally["goals_for"] - tally["goals_against"],
        "goals_against": -tally["goals_against"],
    }
    return round(derived.get(name, tally[name]), _POINT_DIGITS)


def _rulings(all_series: Iterable[Series]) -> Iterable[str]:
    for series in all_series:
        week = f", week {series.week}" if series.week else ""
        meeting = f"{series.teams[0]} against {series.teams[1]}{week}"
        if series.status == "awarded":
            yield f"{meeting}, awarded to {series.winner}: {series.reason}"
        for number, game in enumerate(series.games, start=1):
            if game.override:
                yield f"{meeting}, game {number} ({game.match_id}): {game.override}"


def _leaders(season: Season, count: int) -> tuple[Leaderboard, ...]:
    values: dict[str, dict[str, list[float]]] = {stat: defaultdict(list) for stat in LEADER_STATS}
    latest: dict[str, tuple[str, str]] = {}
    games = (game for series in season.series for game in series.games)
    for game in sorted(games, key=lambda game: game.at):
        stored, pairing = season.stored[game.match_id]
        # A ruling can settle a doubted file's result, but not its scoreboard.
        doubted = stored.held or (stored.alarmed and season.is_ruled_on(stored.id))
        for side in () if doubted else SIDES:
            for driver in stored.sides[side].people:
                latest[driver.player] = driver.name, pairing[side] or ""
                for stat, value in zip(LEADER_STATS, driver.figures, strict=True):
                    if value is not None:
                        values[stat][driver.player].append(value)
    labels = {figure.name: figure.label for figure in FIGURES}
    return tuple(
        Leaderboard(stat, labels[stat], _best(values[stat], latest, count)) for stat in LEADER_STATS
    )


def _best(
    values: dict[str, list[float]], latest: dict[str, tuple[str, str]], count: int
) -> tuple[Leader, ...]:
    order = sorted(values, key=lambda p: (-sum(values[p]), len(values[p]), fold(latest[p][0]), p))
    leaders: list[Leader] = []
    for place, player in enumerate(order[: max(count, 0)], start=1):
        total, games = sum(values[player]), len(values[player])
        rank = leaders[-1].rank if leaders and leaders[-1].total == total else place
        if total > 0:
            per_game = round(total / games, 3)
            leaders.append(Leader(rank, player, *latest[player], games, total, per_game))
    return tuple(leaders)
