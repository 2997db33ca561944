"""A league's rules applied to the stored games: who played whom, and what counts."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from backpost.library.db import identities, listing
from backpost.library.errors import AmbiguousError, LeagueError, NotFoundError
from backpost.library.labels import label, week_label
from backpost.library.league.findings import Finding
from backpost.library.league.games import StoredGame, load_games
from backpost.library.league.rules import Forfeit, League, Override
from backpost.library.league.series import (
    LeagueGame,
    Series,
    awarded,
    group_series,
    in_order,
    series_order,
)
from backpost.library.league.teams import Pairing, Rosters, infer_teams
from backpost.library.results import SIDES, MatchFilter, Record, Side
from backpost.text import counted, fold

LEADER_STATS = ("score", "goals", "assists", "saves", "shots", "demos_inflicted")


@dataclass(frozen=True)
class LeftOut(Record):
    match_id: str
    file: str
    reason: str


def league_filter(db: sqlite3.Connection, league: League, where: MatchFilter) -> MatchFilter:
    """A league file covers the matches imported under its tag or, if there are any, its name."""
    if where.league or league.tag:
        return replace(where, league=where.league or league.tag)
    used = db.execute("SELECT 1 FROM matches WHERE league = ?", (label(league.name),)).fetchone()
    return replace(where, league=league.name) if used else where


def resolve_overrides(
    db: sqlite3.Connection, league: League, warnings: list[str]
) -> dict[str, Override]:
    """By match id. One whose match is not stored is added to `warnings` instead."""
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


class Season:
    def __init__(self, db: sqlite3.Connection, league: League, where: MatchFilter) -> None:
        self.league = league
        self.where = where = league_filter(db, league, where)
        self.left_out: list[LeftOut] = []
        self.findings: list[Finding] = []
        self.warnings = list(league.warnings)
        self.stored: dict[str, tuple[StoredGame, Pairing]] = {}
        self.outside: set[str] = set()  # matches that have nothing to do with the league
        self._overrides = resolve_overrides(db, league, self.warnings)
        # Teams are told from the whole season, so that one week's table agrees with it.
        whole = replace(where, week=None, since=None, until=None)
        games = list(load_games(db, whole, LEADER_STATS))
        condition, values = listing.conditions(db, where)
        self._wanted = {
            r[0] for r in db.execute(f"SELECT id FROM matches WHERE {condition}", values)
        }
        self._rosters = None
        if league.has_rosters:
            aliases = {row[0]: row[1] for row in db.execute("SELECT folded, account FROM aliases")}
            self._rosters = Rosters(league, games, identities.merges(db), aliases)
            pairings = list(map(self._rosters.pairing, games))
        else:
            pairings = infer_teams(league, games)
        self._names = {fold(name): name for pair in pairings for name in pair.values() if name}
        judged = [self._judge(*pair) for pair in zip(games, pairings, strict=True)]
        played = [game for game in judged if game and game.match_id in self._wanted]
        self.series = self._with_forfeits(played)
        self.left_out = [one for one in self.left_out if one.match_id in self._wanted]
        self.findings = [one for one in self.findings if one.match_id in self._wanted]
        self.findings += self._incomplete_series()
        self._warn_of_scope(db, games)

    def team_named(self, name: str) -> str:
        """The league's spelling of a team that its file mentions."""
        if known := self.league.team_called(name) or self._names.get(fold(name)):
            return known
        self.warnings.append(f"{name} has played no game. Check the spelling in the league file.")
        return self._names.setdefault(fold(name), name)

    def covers(self, week: str | None, day: date | None = None) -> bool:
        """Whether a ruling of this week and day belongs in the part of the season asked for."""
        where = self.where
        if where.week and week != week_label(where.week):
            return False
        return day is None or (where.since or date.min) <= day <= (where.until or date.max)

    def is_ruled_on(self, match_id: str) -> bool:
        ruling = self._overrides.get(match_id)
        return bool(ruling and ruling.sets_result)

    def _judge(self, game: StoredGame, pairing: Pairing) -> LeagueGame | None:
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
        self._check_rosters(game, pairing)
        goals, winner = self._result(game, pairing, ruling)
        held = None if self.is_ruled_on(game.id) else game.held
        if not winner and not held:
            return self._leave_out(game, "It was not played to a result.")
        self.stored[game.id] = game, pairing
        teams = in_order(blue, orange)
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

    def _result(
        self, game: StoredGame, pairing: Pairing, ruling: Override
    ) -> tuple[dict[Side, int] | None, Side | None]:
        def side_of(name: str) -> Side:
            team = fold(self.league.team_called(name) or name)
            fitting = [side for side in SIDES if fold(pairing[side] or "") == team]
            if found := fitting or [side for side in SIDES if side == team]:
                return found[0]
            playing = f"{pairing['blue']} and {pairing['orange']}"
            raise _override_error(
                self.league, ruling, f"names {name}, but that game was between {playing}."
            )

        goals = {side: up.score for side, up in game.sides.items() if up.score is not None}
        winner = game.winner
        if ruling.score:
            goals = {side_of(name): scored for name, scored in ruling.score.items()}
            if len(goals) == 1:
                raise _override_error(self.league, ruling, "gives one team two scores.")
            if goals["blue"] == goals["orange"] and not ruling.winner:
                raise _override_error(
                    self.league, ruling, "has a level score, so it needs a winner."
                )
            winner = max(goals, key=goals.__getitem__)
        if ruling.winner:
            winner = side_of(ruling.winner)
            # Goals that the ruling overturns, or that come from an edited file, do not count.
            overturned = bool(goals) and goals[winner] < max(goals.values())
            if not ruling.score and (overturned or game.alarmed):
                goals = {}
        return goals or None, winner

    def _leave_out(self, game: StoredGame, reason: str) -> LeagueGame | None:
        self.left_out.append(LeftOut(game.id, game.file, reason))
        return None

    def _without_teams(self, game: StoredGame, pairing: Pairing) -> LeagueGame | None:
        unknown = [side for side in SIDES if not pairing[side]]
        reason = " ".join(
            f"No one team fits {side}: {', '.join(p.name for p in game.sides[side].people)}."
            if game.sides[side].people
            else f"Nobody played for {side}."
            for side in unknown
        )
        reason = reason or f"Both sides are {pairing['blue']}."
        if self._rosters:
            title, kind = "A game cannot be given to two teams", "unknown_team"
            self.findings.append(
                Finding("unknown_team", game.id, title, reason, game.id, (kind,), game.file)
            )
        return self._leave_out(game, reason)

    def _check_rosters(self, game: StoredGame, pairing: Pairing) -> None:
        for side in SIDES:
            team = pairing[side] or ""
            for driver, reason in (
                self._rosters.outsiders(game, side, team) if self._rosters else ()
            ):
                self.findings.append(
                    Finding(
                        kind="unregistered",
                        subject=f"{driver.player} {fold(team)}",
                        title=f"{driver.name} is not registered for {team}",
                        reason=reason,
                        match_id=game.id,
                        keys=(f"unregistered {driver.account}",),
                        file=game.file,
                        player_id=driver.player,
                    )
                )

    def _with_forfeits(self, games: list[LeagueGame]) -> list[Series]:
        series = group_series(self.league, games)
        for forfeit in self.league.forfeits:
            if not self.covers(forfeit.week, forfeit.day):
                continue
            award = awarded(
                self.league, forfeit, *map(self.team_named, (forfeit.winner, forfeit.loser))
            )
            met = [one for one in series if one.teams == award.teams and one.games]
            replaced = [one for one in met if _replaces(forfeit, one)]
            for game in (game for one in replaced for game in one.games):
                self._leave_out(self.stored[game.match_id][0], f"Forfeited: {forfeit.reason}")
            placed = forfeit.day or (forfeit.week and all(one.week for one in met))
            if met and not replaced and not placed:
                self.warnings.append(
                    f"{' and '.join(award.teams)} have both a forfeit and a played series, and "
                    "both count. If it replaces that series, give the forfeit the series' date."
                )
            series = [one for one in series if one not in replaced] + [award]
        return sorted(series, key=series_order)

    def _incomplete_series(self) -> Iterator[Finding]:
        for one in self.series:
            if one.status == "incomplete":
                first, last = one.games[0].match_id, one.games[-1].match_id
                title = f"{' against '.join(one.teams)} stands at {one.wins[0]}-{one.wins[1]}"
                reason = f"{one.reason} A replay may be missing, or these are extra games."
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
    """Nobody put it in a league, and it is a public match or has no team of this one."""
    public = (game.match_type or "").lower() == "online" and not all(pairing.values())
    return not game.league and (public or not any(pairing.values()))


def _replaces(forfeit: Forfeit, series: Series) -> bool:
    if forfeit.day:
        days = {(game.started_at or "")[:10] for game in series.games}
        return forfeit.day.isoformat() in days
    return forfeit.week is not None and forfeit.week == series.week
