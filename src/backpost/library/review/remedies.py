"""What an admin can do about each review item, with the ruling that it would take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from backpost.library.findings import Finding
from backpost.library.labels import week_name
from backpost.library.league.judging import GamePlace
from backpost.library.league.rules import Fixture
from backpost.library.league.rulings import (
    AnyRuling,
    DoubleForfeit,
    Forfeit,
    LateRegistration,
    Move,
    Override,
    SeriesScore,
    Suspension,
)
from backpost.library.league.season import Season
from backpost.library.league.series import Meeting
from backpost.library.results import EACH_SIDE_AND_THE_OTHER, Record

Action = Literal[
    "choose_copy",
    "void",
    "extra",
    "winner",
    "name_teams",
    "forfeit",
    "double_forfeit",
    "score",
    "move",
    "add_fixture",
    "register",
    "merge",
    "suspend",
    "dismiss",
]

_ABOUT_PLAYERS = ("bot", "unregistered", "suspended")
_RESULT_IN_DOUBT = ("conflict", "alarm", "unconfirmed", "unfinished", "lower_score", "restart")


@dataclass(frozen=True)
class Remedy(Record):
    """One way to settle a review item.

    Attributes:
        action: What it does. `choose_copy` is `Library.choose`, `merge` joins two accounts,
            `add_fixture` adds to the schedule and `dismiss` closes the item. The rest are rulings.
        label: The same in an admin's words, as a button would have it.
        ruling: A draft for `add_ruling`, whose reason is empty. The admin must also complete
            a `score`, the teams of `name_teams` and the weeks of `suspend`.
        match_id: The game that it is about, or None.
        player_id: The player that it is about, or None.
        fixture: The fixture that `add_fixture` would add, or None.
    """

    action: Action
    label: str
    ruling: AnyRuling | None = None
    match_id: str | None = None
    player_id: str | None = None
    fixture: Fixture | None = None


def remedies_for(
    findings: Sequence[Finding], season: Season | None, meeting: Meeting | None
) -> tuple[Remedy, ...]:
    """Return the remedies for an item's findings. Only a league's `season` allows rulings."""
    last = findings[-1]
    found = []
    if last.kind == "conflict":
        found.append(Remedy("choose_copy", "Choose which copy counts", match_id=last.match_id))
    if season and meeting:
        found += _for_series(last, season, meeting)
    elif season:
        several = len({finding.match_id for finding in findings}) > 1
        for finding in findings:
            place = season.places.get(finding.match_id)
            if place and not place.ruled and place.status != "forfeited":
                found += _for_game(finding, season, place, by_name=several)
    if last.kind == "unregistered":
        found.append(Remedy("merge", "Merge with another account", player_id=last.player_id))
    # A dismissal releases a held game, but cannot give a series a fixture or pick its games.
    releases = not meeting and any(finding.holds for finding in findings)
    label = "Accept it as it is" if releases else "Dismiss"
    # Several games may each offer the same forfeit or registration.
    return (*{remedy.label: remedy for remedy in found}.values(), Remedy("dismiss", label))


def _for_game(
    finding: Finding, season: Season, place: GamePlace, *, by_name: bool
) -> Iterator[Remedy]:
    match, game = place.match_id, place.name if by_name else "this game"
    if finding.kind in _ABOUT_PLAYERS:
        yield from _for_player(finding, season, place)
    if finding.kind == "unknown_team":
        naming = Override(match, "", blue=place.blue, orange=place.orange)
        yield Remedy("name_teams", "Say which teams played", naming, match)
    if finding.kind in _RESULT_IN_DOUBT and place.number:
        for team in (place.blue, place.orange):
            yield Remedy(
                "winner", f"Give {game} to {team}", Override(match, "", winner=team), match
            )
    yield Remedy("void", f"Void {game}", Override(match, "", void=True), match)


def _for_player(finding: Finding, season: Season, place: GamePlace) -> Iterator[Remedy]:
    game, pairing = season.stored[place.match_id]
    for side, other in EACH_SIDE_AND_THE_OTHER:
        team, opponent = pairing[side], pairing[other]
        for driver in game.sides[side].people:
            if driver.player != finding.player_id or not (team and opponent):
                continue
            player = driver.player
            if finding.kind == "unregistered":
                late = LateRegistration(team, driver.name, "", driver.account)
                yield Remedy(
                    "register", f"Register {driver.name} for {team}", late, player_id=player
                )
            week = int(place.week) + 1 if place.week and place.week.isdecimal() else None
            ban = Suspension(player, "", from_week=week)
            yield Remedy("suspend", f"Suspend {driver.name}", ban, player_id=player)
            forfeit = Forfeit(opponent, team, "", place.week, None if place.week else place.day)
            series = week_name(place.week) or place.day
            yield Remedy("forfeit", f"Award the series of {series} to {opponent}", forfeit)


def _for_series(finding: Finding, season: Season, meeting: Meeting) -> Iterator[Remedy]:
    teams, week = meeting.teams, meeting.week
    ids = tuple(game.match_id for game in meeting.games)
    if finding.kind == "unscheduled":
        for other in season.meetings_of(teams):
            if other.fixture and other.week and not other.ruling and not _is_decided(other):
                move = Move(teams, other.week, "", week, ids)
                yield Remedy("move", f"Move it to {week_name(other.week)}", move)
        if week:
            yield Remedy("add_fixture", "Add it to the schedule", fixture=Fixture(week, *teams))
        return
    for game in meeting.games:
        extra = Override(game.match_id, "", extra=True)
        if season.places.get(game.match_id) and not season.is_ruled_on(game.match_id):
            yield Remedy("extra", f"Game {game.number} was extra", extra, game.match_id)
    if finding.kind == "extra_games":
        return
    day = meeting.games[0].day if meeting.games and not meeting.fixture else None
    for other in season.meetings_of(teams):
        if week and not meeting.games and not other.scheduled:
            move = Move(teams, week, "", other.week, tuple(game.match_id for game in other.games))
            whence = week_name(other.week) or other.games[0].day
            yield Remedy("move", f"Count their series of {whence} for it", move)
    for winner, loser in (teams, teams[::-1]):
        yield Remedy("forfeit", f"Award it to {winner}", Forfeit(winner, loser, "", week, day))
    yield Remedy("double_forfeit", "Both teams forfeit", DoubleForfeit(teams, "", week, day))
    score = dict(zip(teams, meeting.wins(meeting.games), strict=True))
    yield Remedy("score", "Give its score", SeriesScore(score, "", week, day))


def _is_decided(meeting: Meeting) -> bool:
    return bool(meeting.games) and meeting.series(meeting.games).is_final
