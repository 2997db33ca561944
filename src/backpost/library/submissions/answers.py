"""What a captain is told about their fixtures.

Every sentence is written here from the result, the rosters and the lobby's rules. None repeats a
finding about a file or a player's inputs, which would show fair-play evidence.
"""

import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date

from backpost.library.findings import Dismissals
from backpost.library.league.fixtures import State, fixture_state
from backpost.library.league.season import Season
from backpost.library.league.series import Meeting
from backpost.library.league.stored import Log, require_tag
from backpost.library.results import EVERY_MATCH, SIDES, Record
from backpost.library.stated_scores import captains_disagree, score_in_words
from backpost.library.store import Library
from backpost.library.submissions.links import require_team

_SHORTEST_GAME_S = 300  # a game that is played out runs for five minutes on the clock alone
_NOT_COUNTING = {
    "held": "is waiting for an admin",
    "extra": "was no part of the series, and does not count",
    "unfinished": "stops before its result. Send a copy that was saved after the game ended",
}


@dataclass(frozen=True)
class TeamFixture(Record):
    """A fixture as one of its teams may see it.

    Attributes:
        id: What `submit_series` takes.
        week: Its week.
        day: Its day, or None if the schedule gives none.
        opponent: The other team.
        best_of: The length of its series, or None if the league sets none.
        state: `played`, `held` for an admin, `forfeited`, or `waiting` for games.
        is_open: False once an admin has ruled on the series. Nothing more can then be sent.
        score: The games that count as won and as lost, or None until there is a series.
        stated: The games that the team last said it won and lost, or None.
        problems: A sentence for each thing that is wrong.
    """

    id: str
    week: str
    day: date | None
    opponent: str
    best_of: int | None
    state: State
    is_open: bool
    score: tuple[int, int] | None
    stated: tuple[int, int] | None
    problems: tuple[str, ...]


def team_fixtures(library: Library, tag: str, team: str) -> tuple[TeamFixture, ...]:
    """Return a team's fixtures by week, with what is wrong in each.

    Example:
        >>> with Library() as library:
        ...     _ = create_league(library, "spring")
        ...     _ = set_teams(library, "spring", [LeagueTeam("Owls"), LeagueTeam("Foxes")])
        ...     _ = set_fixtures(library, "spring", [Fixture("1", "Owls", "Foxes")])
        ...     [(due.opponent, due.state) for due in team_fixtures(library, "spring", "Owls")]
        [('Foxes', 'waiting')]
    """
    tag = require_tag(library, tag)
    with library.database.reading() as db:
        season = Season(db, Log(db, tag).league(), EVERY_MATCH)
        team = require_team(season.league, team)
        return tuple(seen_by(db, season, meeting, team) for meeting in fixtures_of(season, team))


def fixtures_of(season: Season, team: str) -> list[Meeting]:
    """Return the meetings that the schedule gives a team, by week."""
    own = (meeting for meeting in season.meetings if meeting.fixture and team in meeting.teams)
    return sorted(own, key=lambda meeting: season.calendar.order(meeting.week))


def opponent_in(meeting: Meeting, team: str) -> str:
    """Return the meeting's other team."""
    first, second = meeting.teams
    return second if team == first else first


def seen_by(db: sqlite3.Connection, season: Season, meeting: Meeting, team: str) -> TeamFixture:
    """Return a fixture as this team's captain may see it."""
    series = season.results.get(meeting)
    opponent = opponent_in(meeting, team)
    statements = season.statements(meeting)
    shown = dict(zip(meeting.teams, series.wins if series else (0, 0), strict=True))
    stated = statements.get(team)
    problems: list[str] = []
    if not meeting.ruling:
        problems += _about_games(db, season, meeting, team)
        if stated and not any(place.ruled for place in season.played_for(meeting)):
            problems += _missing_games(meeting, stated, shown)
        if stated and season.replays_contradict(meeting, stated):
            problems.append(
                f"You stated {score_in_words(stated)}, but the replays show "
                f"{score_in_words(shown)}. Correct it, or an admin will look."
            )
        if captains_disagree(statements):
            problems.append(f"{opponent} stated another score. An admin will look.")
    return TeamFixture(
        id=meeting.id,
        week=meeting.week or "",
        day=meeting.day,
        opponent=opponent,
        best_of=meeting.best_of,
        state=fixture_state(meeting, series, season.calendar).state,
        is_open=not meeting.ruling,
        score=(shown[team], shown[opponent]) if series else None,
        stated=(stated[team], stated[opponent]) if stated else None,
        problems=tuple(dict.fromkeys(problems)),
    )


def _about_games(
    db: sqlite3.Connection, season: Season, meeting: Meeting, team: str
) -> Iterator[str]:
    """Yield a sentence for each game that does not count, and each rule that this team broke."""
    dismissals = Dismissals(db)
    if in_doubt := len(meeting.whole_runs()) > 1:
        yield (
            f"There are {len(meeting.games)} games, more than a best of {meeting.best_of} needed. "
            "Tell an admin which were extra, such as a warm-up."
        )
    for place in season.played_for(meeting):
        words = _NOT_COUNTING.get(place.status)
        if words and not (in_doubt and place.status == "held"):
            yield f"Game {place.number} {words}."
        game, pairing = season.stored[place.match_id]
        (own_side,) = (game.sides[side] for side in SIDES if pairing[side] == team)
        names = {driver.player: driver.name for driver in own_side.drivers}
        for finding in season.judge.findings:
            if finding.match_id != place.match_id or place.ruled or dismissals.of(finding):
                continue
            name = names.get(finding.player_id or "")
            if finding.kind == "lobby":
                yield f"Game {place.number} broke the lobby's rules. {finding.reason}"
            elif finding.kind == "unregistered" and name:
                yield f"{name} is not on your roster. An admin will look."
            elif finding.kind == "suspended" and name:
                yield f"{name} played while suspended. An admin will look."


def _missing_games(
    meeting: Meeting, stated: Mapping[str, int], shown: Mapping[str, int]
) -> Iterator[str]:
    """Yield a sentence if the stated score needs more games than the replays show."""
    total = sum(stated.values())
    missing = total - len(meeting.games)
    if missing <= 0:
        return
    owed = [team for team in meeting.teams if stated[team] > shown[team]]
    if not meeting.games:
        yield "No replay has come yet."
    elif missing == 1 and len(owed) == 1 and (numbers := _possible_numbers(meeting, owed[0])):
        yield f"Game {' or '.join(map(str, numbers))} is missing. By your score, {owed[0]} won it."
    else:
        yield f"{missing} of the {total} games {'is' if missing == 1 else 'are'} missing."


def _possible_numbers(meeting: Meeting, winner: str) -> list[int]:
    """Return each number that one more game, won by `winner`, could have had in the series."""
    games, numbers = meeting.games, []
    for index in range(len(games) + 1):
        is_between = 0 < index < len(games)
        if is_between and games[index].at - games[index - 1].at < 2 * _SHORTEST_GAME_S:
            continue
        series = [*games[:index], replace(games[0], winner=winner), *games[index:]]
        if meeting.end_of_series(series) in (None, len(series)):
            numbers.append(index + 1)
    return numbers
