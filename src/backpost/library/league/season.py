"""A league's rules applied to the stored games: who played whom, and what counts."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

from backpost.library.db import identities, listing
from backpost.library.labels import label, week_label
from backpost.library.league.findings import Finding
from backpost.library.league.games import StoredGame, load_games
from backpost.library.league.rules import League, Override
from backpost.library.league.rulings import replaces, resolve_overrides, ruled_result
from backpost.library.league.series import (
    LeagueGame,
    Series,
    alphabetical,
    awarded_series,
    group_series,
)
from backpost.library.league.teams import Pairing, Rosters, infer_teams
from backpost.library.results import SIDES, MatchFilter, Record
from backpost.text import counted, fold

LEADER_STATS = (
    *("scoreboard.score", "scoreboard.goals", "scoreboard.assists", "scoreboard.saves"),
    *("scoreboard.shots", "demos.inflicted"),
)


@dataclass(frozen=True)
class LeftOut(Record):
    """A game that does not count towards the table, with a sentence that says why."""

    match_id: str
    file: str
    reason: str


class PairedGame(NamedTuple):
    game: StoredGame
    pairing: Pairing


def with_league_tag(where: MatchFilter, league: League | None) -> MatchFilter:
    """Narrow a filter that names no league to the tag that the league's file gives."""
    return replace(where, league=where.league or (league.tag if league else None))


def _league_filter(db: sqlite3.Connection, league: League, where: MatchFilter) -> MatchFilter:
    """Narrow a filter to the matches imported under the league's tag or, if any, its name."""
    where = with_league_tag(where, league)
    named = "SELECT 1 FROM matches WHERE league = ?"
    if not where.league and db.execute(named, (label(league.name),)).fetchone():
        return replace(where, league=league.name)
    return where


class Season:
    """The games that a filter selects, judged by a league's rules.

    The standings and the review queue both read this, so they cannot disagree.

    Attributes:
        series: The series, played and awarded, by week and then by time.
        games: The games in those series.
        stored: The line-ups and teams of each game that counts or is held, by match id.
        left_out: The league's games that do not count, apart from those that are held.
        outside: The ids of the matches that have nothing to do with the league.
        findings: What the league's rules add to the review queue.
        warnings: Sentences about what may be a mistake in the league file or the filter.
    """

    def __init__(self, db: sqlite3.Connection, league: League, where: MatchFilter) -> None:
        self.league = league
        self.where = where = _league_filter(db, league, where)
        self.left_out: list[LeftOut] = []
        self.findings: list[Finding] = []
        self.warnings = list(league.warnings)
        self.stored: dict[str, PairedGame] = {}
        self.outside: set[str] = set()
        self._overrides = resolve_overrides(db, league, self.warnings)
        # Teams are worked out from the whole season, so that one week's table agrees with it.
        whole = replace(where, week=None, since=None, until=None)
        games = list(load_games(db, whole, LEADER_STATS))
        condition, values = listing.conditions(db, where)
        rows = db.execute(f"SELECT id FROM matches WHERE {condition}", values)
        self._wanted = {row["id"] for row in rows}
        self._rosters = None
        if league.has_rosters:
            aliases = dict(db.execute("SELECT folded, account FROM aliases").fetchall())
            self._rosters = Rosters(league, games, identities.merges(db), aliases)
            pairings = list(map(self._rosters.pairing, games))
        else:
            pairings = infer_teams(league, games)
        self._names = {fold(name): name for pair in pairings for name in pair.values() if name}
        judged = [self._judge(*pair) for pair in zip(games, pairings, strict=True)]
        played = [game for game in judged if game and game.match_id in self._wanted]
        self.series = self._with_forfeits(played)
        self.games = [game for series in self.series for game in series.games]
        self.left_out = [game for game in self.left_out if game.match_id in self._wanted]
        self.findings = [found for found in self.findings if found.match_id in self._wanted]
        self.findings += self._incomplete_series()
        self._warn_of_scope(db, games)

    def team_named(self, name: str) -> str:
        """Return the league's spelling of a team that a ruling names, and warn if it has none."""
        if known := self.league.team_called(name) or self._names.get(fold(name)):
            return known
        self.warnings.append(f"{name} has played no game. Check the spelling in the league file.")
        return self._names.setdefault(fold(name), name)

    def covers(self, week: str | None, day: date | None = None) -> bool:
        """Return whether a ruling of this week and day is within the season's filter."""
        where = self.where
        if where.week and week != week_label(where.week):
            return False
        return day is None or (where.since or date.min) <= day <= (where.until or date.max)

    def is_ruled_on(self, match_id: str) -> bool:
        """Return whether an override decides this match's result."""
        ruling = self._overrides.get(match_id)
        return bool(ruling and ruling.sets_result)

    def _judge(self, game: StoredGame, pairing: Pairing) -> LeagueGame | None:
        """Return the game as the league counts it, or record why it is left out."""
        ruling = self._overrides.get(game.id) or Override(game.id, "")
        for side in SIDES:
            if name := getattr(ruling, side):
                pairing[side] = self.team_named(name)
        if ruling.void:
            return self._leave_out(game, f"Void: {ruling.reason}")
        blue, orange = pairing["blue"], pairing["orange"]
        if self._rosters and not ruling.reason and _is_outside(game, pairing):
            self.outside.add(game.id)
            return None
        if not blue or not orange or blue == orange:
            return self._without_teams(game, pairing)
        if self._rosters:
            self.findings += _unregistered(self._rosters, game, pairing)
        goals, winner = ruled_result(self.league, game, pairing, ruling)
        held = None if self.is_ruled_on(game.id) else game.held
        if not winner and not held:
            return self._leave_out(game, "It was not played to a result.")
        self.stored[game.id] = PairedGame(game, pairing)
        teams = alphabetical(blue, orange)
        first, second = SIDES if teams[0] == blue else SIDES[::-1]
        return LeagueGame(
            match_id=game.id,
            started_at=game.started_at,
            at=game.at,
            week=game.week,
            teams=teams,
            goals=(goals[first], goals[second]) if goals and not held else None,
            winner=pairing[winner] if winner and not held else None,
            blue=blue,
            overtime=game.overtime,
            forfeit=game.forfeit,
            held=held,
            override=ruling.reason or None,
        )

    def _leave_out(self, game: StoredGame, reason: str) -> LeagueGame | None:
        self.left_out.append(LeftOut(game.id, game.file, reason))
        return None

    def _without_teams(self, game: StoredGame, pairing: Pairing) -> LeagueGame | None:
        reasons = []
        for side in SIDES:
            names = ", ".join(driver.name for driver in game.sides[side].people)
            if not pairing[side]:
                reasons.append(
                    f"No one team fits {side}: {names}." if names else f"Nobody played for {side}."
                )
        reason = " ".join(reasons) or f"Both sides are {pairing['blue']}."
        if self._rosters:
            title, keys = "A game cannot be given to two teams", ("unknown_team",)
            self.findings.append(
                Finding("unknown_team", game.id, title, reason, game.id, keys, game.file)
            )
        return self._leave_out(game, reason)

    def _with_forfeits(self, games: list[LeagueGame]) -> list[Series]:
        """Group games into series, and put awarded series in place of those they replace."""
        all_series = group_series(self.league, games)
        for forfeit in self.league.forfeits:
            if not self.covers(forfeit.week, forfeit.day):
                continue
            winner, loser = self.team_named(forfeit.winner), self.team_named(forfeit.loser)
            award = awarded_series(self.league, forfeit, winner, loser)
            met = [series for series in all_series if series.teams == award.teams and series.games]
            replaced = [series for series in met if replaces(forfeit, series)]
            for series in replaced:
                all_series.remove(series)
                for game in series.games:
                    self._leave_out(self.stored[game.match_id].game, f"Forfeited: {forfeit.reason}")
            is_dated = forfeit.day or (forfeit.week and all(series.week for series in met))
            if met and not replaced and not is_dated:
                self.warnings.append(
                    f"{' and '.join(award.teams)} have both a forfeit and a played series, and "
                    "both count. If it replaces that series, give the forfeit the series' date."
                )
            all_series.append(award)
        return sorted(all_series, key=_week_and_time)

    def _incomplete_series(self) -> Iterator[Finding]:
        for series in self.series:
            if series.status == "incomplete":
                first, last = series.games[0].match_id, series.games[-1].match_id
                title = "{} against {} stands at {}-{}".format(*series.teams, *series.wins)
                reason = f"{series.reason} A replay may be missing, or these are extra games."
                yield Finding("series", first, title, reason, last, ("series",))

    def _warn_of_scope(self, db: sqlite3.Connection, games: list[StoredGame]) -> None:
        if unused := listing.unused_label(db, self.where):
            self.warnings.append(unused)
        leagues = sorted({game.league for game in games if game.league and game.id in self.stored})
        if len(leagues) > 1:
            self.warnings.append(
                f"This mixes the leagues {', '.join(leagues)}. Choose one with --league."
            )
        if outside := len(self.outside & self._wanted):
            matches = counted(outside, "match", "matches")
            self.warnings.append(f"Left out: {matches} from outside the league.")
        if not self.where.league:
            return
        start = min((game.at for game in games), default=0)
        untagged = db.execute(
            "SELECT count(*) FROM matches WHERE league IS NULL AND at >= ? "
            "AND lower(match_type) != 'online'",
            (start,),
        ).fetchone()[0]
        if untagged:
            self.warnings.append(
                f"Left out: {counted(untagged, 'private match', 'private matches')} in no league. "
                "`backpost matches tag` can add those that belong."
            )


def _is_outside(game: StoredGame, pairing: Pairing) -> bool:
    """Return whether a match is in no league, and is public or has none of this league's teams."""
    public = (game.match_type or "").lower() == "online" and not all(pairing.values())
    return not game.league and (public or not any(pairing.values()))


def _unregistered(rosters: Rosters, game: StoredGame, pairing: Pairing) -> Iterator[Finding]:
    for side in SIDES:
        team = pairing[side] or ""
        for driver, reason in rosters.unregistered(game, side, team):
            yield Finding(
                kind="unregistered",
                subject=f"{driver.player} {fold(team)}",
                title=f"{driver.name} is not registered for {team}",
                reason=reason,
                match_id=game.id,
                keys=(f"unregistered {driver.account}",),
                file=game.file,
                player_id=driver.player,
            )


def _week_and_time(series: Series) -> tuple[object, ...]:
    # A tilde sorts after any date, so a series without one comes last in its week.
    return listing.week_order(series.week), series.started_at or "~", series.teams
