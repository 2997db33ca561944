"""Each stored game by itself: who played it, in which week, and whether it can count."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import partial
from typing import Literal, NamedTuple

from backpost import series_rule
from backpost.library.db import identities
from backpost.library.findings import Dismissals, Finding, ReviewKind
from backpost.library.labels import week_name
from backpost.library.league.fixtures import nearest_fixture
from backpost.library.league.games import Driver, StoredGame
from backpost.library.league.overrides import match_id_of, resolve_overrides, ruled_result
from backpost.library.league.rules import Fixture, League, LobbyRules
from backpost.library.league.rulings import Override, Suspension, describe_ruling
from backpost.library.league.series import LeagueGame, alphabetical, day_of
from backpost.library.league.teams import Pairing, Rosters, infer_teams
from backpost.library.results import EACH_SIDE_AND_THE_OTHER, SIDES, Record, Side
from backpost.text import fold

GameStatus = Literal[
    "counts", "held", "void", "extra", "forfeited", "unscheduled", "unfinished", "unknown_team"
]
Teams = tuple[str, str]  # in alphabetical order

_NO_RULING = Override("", "")
_LENGTH_ERROR_S = 1  # the game's clock shows whole seconds


@dataclass(frozen=True)
class GamePlace(Record):
    """Where a game stands in its league: whose it is, in which series, and whether it counts.

    Attributes:
        match_id: The match's id in the library.
        league: The league's tag or name, or None if it has neither.
        week: The week that it counts in.
        day: The day on which it began, in the league's time zone.
        blue: The team that played blue, or None if no team fits.
        orange: The team that played orange, or None if no team fits.
        number: Its place among the games that the teams played that week, from 1.
        status: `counts`, `held`, `void`, `extra`, `forfeited`, `unscheduled`, `unfinished` or
            `unknown_team`.
        reason: Why it does not count, or else why it was ruled on, or None.
        winner: The side that wins it after any ruling, or None unless it counts.
        ruled: Whether a ruling on this game decides its result.
        stats_count: Whether its players' figures count. Those of an edited file do not, even
            once a ruling has given its result.
        series_id: The `id` of the series that it was played in, or None.
        stage: The name of that series' stage, or None.
        goals: Blue's and orange's goals after any ruling, or None unless they count.
        time_zone: The league's time zone, or None for UTC.
    """

    match_id: str
    league: str | None
    week: str | None
    day: date | None
    blue: str | None
    orange: str | None
    number: int | None
    status: GameStatus
    reason: str | None
    winner: Side | None = None
    ruled: bool = False
    stats_count: bool = False
    series_id: str | None = None
    stage: str | None = None
    goals: tuple[int, int] | None = None
    time_zone: str | None = None

    @property
    def counts(self) -> bool:
        """Whether its result counts in its series."""
        return self.status == "counts"

    @property
    def is_struck(self) -> bool:
        """Whether the league's rules or rulings keep a game out that would otherwise count."""
        return self.status not in ("counts", "unfinished", "unknown_team")

    @property
    def ruling_text(self) -> str | None:
        """What an admin ruled about a game that counts, and why, or None if there is no ruling."""
        if not (self.counts and self.reason):
            return None
        if not self.ruled:
            return self.reason
        winner = self.blue if self.winner == "blue" else self.orange
        score = " {}-{}".format(*sorted(self.goals, reverse=True)) if self.goals else ""
        return f"It counts as won{score} by {winner}. {self.reason}"

    @property
    def name(self) -> str:
        """The game as an admin names it, blue first: `Week 2, Owls against Foxes, game 3`."""
        teams = f"{self.blue or 'an unknown team'} against {self.orange or 'an unknown team'}"
        when = week_name(self.week).capitalize() or self.day
        parts = when, teams, self.number and f"game {self.number}"
        return ", ".join(str(part) for part in parts if part)


class PairedGame(NamedTuple):
    game: StoredGame
    pairing: Pairing


class Judge:
    """Applies a league's rosters, lobby rules and rulings to games, in playing order.

    Attributes:
        games: The games that count or are held, as far as each tells by itself.
        places: Every game of the league, by match id.
        stored: The line-ups and teams of those same games.
        outside: The ids of the matches that have nothing to do with the league.
        schedule: The fixtures, with their teams in the league's spelling.
        rosters: The league's rosters, tied to the accounts that have played.
    """

    def __init__(self, db: sqlite3.Connection, league: League, games: list[StoredGame]) -> None:
        self.league = league
        self.games: list[LeagueGame] = []
        self.places: dict[str, GamePlace] = {}
        self.stored: dict[str, PairedGame] = {}
        self.outside: set[str] = set()
        self.findings: list[Finding] = []
        self.warnings = list(league.warnings)
        self._overrides = resolve_overrides(db, league, self.warnings)
        self._dismissals = Dismissals(db)
        aliases = dict(db.execute("SELECT folded, account FROM aliases").fetchall())
        self.rosters = Rosters(league, games, identities.merges(db), aliases)
        self._has_rosters = league.has_rosters
        if self._has_rosters:
            pairings = list(map(self.rosters.pairing, games))
        else:
            pairings = infer_teams(league, games)
        self._names = {fold(name): name for pair in pairings for name in pair.values() if name}
        self.schedule: list[Fixture] = []
        self._fixtures: dict[Teams, list[Fixture]] = {}
        for fixture in league.fixtures:
            home, away = (self._spelled(name) for name in (fixture.home, fixture.away))
            self.schedule.append(replace(fixture, home=home, away=away))
            self._fixtures.setdefault(alphabetical(home, away), []).append(self.schedule[-1])
        self._read_moves(db)
        self._read_suspensions()
        self._last_game: dict[tuple[Teams, str | None], tuple[int, int]] = {}
        for game, pairing in zip(games, pairings, strict=True):
            self._judge(game, pairing)

    def _spelled(self, name: str) -> str:
        return self.league.team_called(name) or self._names.setdefault(fold(name), name)

    def team_named(self, name: str) -> str:
        """Return the league's spelling of a team that a ruling names, and warn if it has none."""
        if not self.league.team_called(name) and fold(name) not in self._names:
            self.warnings.append(f"{name} has played no game. Check the spelling in the ruling.")
        return self._spelled(name)

    def _read_moves(self, db: sqlite3.Connection) -> None:
        self._moved_games: dict[str | None, str] = {}
        self._moved_weeks: dict[tuple[Teams, str | None], str] = {}
        for move in self.league.moves:
            for typed in move.matches:
                self._moved_games[match_id_of(db, self.league, move, typed)] = move.to_week
            if not move.matches:
                teams = alphabetical(*map(self.team_named, move.teams))
                self._moved_weeks[teams, move.from_week] = move.to_week
        if None in self._moved_games:
            self.warnings.append("A move names a match that is not stored.")

    def _read_suspensions(self) -> None:
        self._suspensions: dict[str, list[Suspension]] = {}
        for ruling in self.league.suspensions:
            players = self.rosters.players_called(ruling.player)
            if not players:
                self.warnings.append(f"{ruling.player} is suspended, but has played no game.")
            for player in players:
                self._suspensions.setdefault(player, []).append(ruling)

    def _judge(self, game: StoredGame, pairing: Pairing) -> None:
        ruling = self._overrides.get(game.id, _NO_RULING)
        for side in SIDES:
            if name := getattr(ruling, side):
                pairing[side] = self.team_named(name)
        if self._has_rosters and not ruling.reason and _is_outside(game, pairing):
            self.outside.add(game.id)
            return None
        self.stored[game.id] = PairedGame(game, pairing)
        blue, orange = pairing["blue"], pairing["orange"]
        teams = alphabetical(blue, orange) if blue and orange and blue != orange else None
        started_at = self._local_time(game.started_at)
        day = day_of(started_at)
        week = self._week(game, teams, day) if teams else game.week
        number = self._number(game, teams, week) if teams else None
        known = game.id, self.league.tag or self.league.name, week, day, blue, orange, number
        place = partial(GamePlace, *known, time_zone=self.league.time_zone)

        def leave_out(status: GameStatus, reason: str) -> None:
            self.places[game.id] = place(status, reason, ruled=ruling.sets_result)

        if ruling.void:
            return leave_out("void", f"Void: {ruling.reason}")
        if ruling.extra:
            return leave_out("extra", f"An extra game: {ruling.reason}")
        if not (teams and blue):
            return leave_out("unknown_team", self._without_teams(game, pairing))
        self.findings += self._ineligible(game, pairing, game.week or week, day)
        goals, winner = ruled_result(self.league, game, pairing, ruling)
        held = None if ruling.sets_result else game.held
        if not winner and not held:
            return leave_out("unfinished", "It was not played to a result.")
        if not ruling.sets_result:
            wrong_lobby = self._check_lobby(game)
            held = held or wrong_lobby
        if held:
            goals = winner = None
            leave_out("held", f"Held: {held}.")
        else:
            # A ruling can settle a doubted file's result, but not its scoreboard.
            sound = not (ruling.sets_result and (game.held or game.alarmed))
            by_side = (goals["blue"], goals["orange"]) if goals else None
            outcome = ruling.reason or None, winner, ruling.sets_result, sound
            self.places[game.id] = place("counts", *outcome, goals=by_side)
        first, second = SIDES if teams[0] == blue else SIDES[::-1]
        self.games.append(
            LeagueGame(
                match_id=game.id,
                started_at=started_at,
                at=game.at,
                week=week,
                teams=teams,
                goals=(goals[first], goals[second]) if goals else None,
                winner=pairing[winner] if winner else None,
                blue=blue,
                overtime=game.overtime,
                forfeit=game.forfeit,
                held=held,
                override=ruling.reason or None,
                number=number or 1,
            )
        )
        return None

    def _local_time(self, started_at: str | None) -> str | None:
        """An old replay holds its recorder's wall clock, with no zone, and is left as it is."""
        if not (started_at and self.league.time_zone):
            return started_at
        moment = datetime.fromisoformat(started_at)
        return moment.astimezone(self.league.zone).isoformat() if moment.tzinfo else started_at

    def _week(self, game: StoredGame, teams: Teams, day: date | None) -> str | None:
        if moved := self._moved_games.get(game.id) or self._moved_weeks.get((teams, game.week)):
            return moved
        fixture = None if game.week else nearest_fixture(self._fixtures.get(teams, ()), day)
        return fixture.week if fixture else game.week

    def _number(self, game: StoredGame, teams: Teams, week: str | None) -> int:
        """Number every game that was played, so that a ruling on one renumbers no other."""
        number, at = self._last_game.get((teams, week), (0, 0))
        if not series_rule.follows(game.at - at, self.league.series_gap_min, resumable=bool(week)):
            number = 0
        self._last_game[teams, week] = number + 1, game.at
        return number + 1

    def _without_teams(self, game: StoredGame, pairing: Pairing) -> str:
        reasons = []
        names = {side: ", ".join(who.name for who in game.sides[side].people) for side in SIDES}
        for side, other in EACH_SIDE_AND_THE_OTHER:
            if pairing[side]:
                continue
            if names[side]:
                against = f", who played against {pairing[other]}" if pairing[other] else ""
                reasons.append(f"No one team fits {names[side]}{against}.")
            else:
                reasons.append(f"Nobody played against {pairing[other] or names[other] or other}.")
        reason = " ".join(reasons) or f"Both sides are {pairing['blue']}."
        if self._has_rosters:
            title, keys = "A game cannot be given to two teams", ("unknown_team",)
            self.findings.append(
                Finding("unknown_team", game.id, title, reason, game.id, keys, game.file)
            )
        return reason

    def _ineligible(
        self, game: StoredGame, pairing: Pairing, week: str | None, day: date | None
    ) -> Iterator[Finding]:
        """Players are judged by the week in which they played, even if the series was moved."""
        for side in SIDES:
            team = pairing[side] or ""
            found: list[tuple[ReviewKind, Driver, str, str]] = [
                ("unregistered", driver, f"is not registered for {team}", reason)
                for driver, reason in self.rosters.unregistered(game.sides[side], team, week)
            ]
            for driver in game.sides[side].drivers if self._suspensions else ():
                for ruling in self._suspensions.get(driver.player, ()):
                    if ruling.covers(week, day):
                        reason = f"{describe_ruling(ruling)}: {ruling.reason}"
                        what = f"played for {team} while suspended"
                        found.append(("suspended", driver, what, reason))
                        break
            for kind, driver, what, reason in found:
                yield Finding(
                    kind=kind,
                    subject=f"{driver.player} {fold(team)}",
                    title=f"{driver.name} {what}",
                    reason=reason,
                    match_id=game.id,
                    keys=(f"{kind} {driver.account}",),
                    file=game.file,
                    player_id=driver.player,
                )

    def _check_lobby(self, game: StoredGame) -> str | None:
        """Raise an item if the game breaks the lobby rules, and return why it is held, if it is."""
        broken = dict(_broken_rules(self.league.rules, game))
        if not broken:
            return None
        title, rules = "The lobby broke the league's rules", ", ".join(broken)
        reason = " ".join(f"Rule {rule}: {words}." for rule, words in broken.items())
        keys = (f"lobby {rules}",)
        finding = Finding("lobby", game.id, title, reason, game.id, keys, game.file, holds=True)
        self.findings.append(finding)
        return None if self._dismissals.of(finding) else f"{title} ({rules})"


def _broken_rules(rules: LobbyRules, game: StoredGame) -> Iterator[tuple[str, str]]:
    """Yield each rule that a game is known to break, by its key, with what was found."""
    if rules.mode and game.mode and _mode_key(rules.mode) != _mode_key(game.mode):
        yield "mode", f"it was {game.mode}, not {rules.mode}"
    if (size := rules.team_size) and game.team_size:
        # Two players a side are 2v2, even in a lobby with room for three.
        fielded = max(len(side.drivers) for side in game.sides.values())
        played = min(game.team_size, fielded or game.team_size)
        if played != size:
            yield "team_size", f"it was {played}v{played}, not {size}v{size}"
    mutators = game.mutators or {}
    if minutes := rules.length_min:
        if "unlimited_time" in mutators:
            yield "length_min", f"its length was unlimited, not {minutes:g} minutes"
        elif game.length_s and abs(game.length_s - 60 * minutes) > _LENGTH_ERROR_S:
            yield "length_min", f"its length was {game.length_s / 60:.3g} minutes, not {minutes:g}"
    if rules.mutators is False and mutators:
        yield "mutators", f"it had {', '.join(name.replace('_', ' ') for name in mutators)}"
    if rules.ai_players is False:
        drivers = (driver for side in game.sides.values() for driver in side.drivers)
        if names := [driver.name for driver in drivers if driver.is_ai]:
            yield "ai_players", f"the game's AI played ({', '.join(names)})"


def _mode_key(mode: str) -> str:
    """Return a mode's name in a form that makes "Snow Day" and "snowday" equal."""
    return fold(mode).replace(" ", "")


def _is_outside(game: StoredGame, pairing: Pairing) -> bool:
    """Return whether a match is in no league, and is public or has none of this league's teams."""
    public = (game.match_type or "").lower() == "online" and not all(pairing.values())
    return not game.league and (public or not any(pairing.values()))
