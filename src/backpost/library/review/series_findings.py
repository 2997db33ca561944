"""What an admin should look at in a series: missing, extra or unscheduled games, and its score."""

from collections.abc import Iterator

from backpost.library.findings import Finding, ReviewKind
from backpost.library.labels import week_name
from backpost.library.league.season import Season
from backpost.library.league.series import LeagueGame, Meeting
from backpost.library.stated_scores import captains_disagree, score_in_words
from backpost.text import counted


def findings_about_series(season: Season, meeting: Meeting) -> Iterator[Finding]:
    """Yield what a meeting's games, or the lack of them, raise. A ruling on it settles all that."""
    if meeting.ruling:
        return
    series, week = season.results.get(meeting), week_name(meeting.week)
    teams, when = " against ".join(meeting.teams), f", {week}," if week else ""
    games = [game for game in meeting.games if game.match_id in season.places]

    def for_each_game(kind: ReviewKind, title: str, *, holds: bool) -> Iterator[Finding]:
        for game in games:
            place, file = season.places[game.match_id], season.stored[game.match_id].game.file
            outcome = f" {place.reason}" if not place.counts and place.status != "held" else ""
            reason = f"{_result(game)}{outcome}"
            subject = meeting.games[0].match_id
            yield Finding(kind, subject, title, reason, game.match_id, (kind,), file, holds=holds)

    if reason := _doubt_about_score(season, meeting):
        # A dismissal covers these statements and this result, and no later ones.
        subject = f"{season.where.league} {meeting.id}"
        title = f"{teams}{when} has a disputed score"
        yield Finding("stated_score", subject, title, reason, "", (f"score {subject} {reason}",))
    if not meeting.scheduled:
        yield from for_each_game("unscheduled", f"{teams}{when} is not on the schedule", holds=True)
    elif runs := meeting.whole_runs():
        title = f"{teams}{when} has {counted(len(meeting.games), 'game')}, more than it needed"
        yield from for_each_game("extra_games", title, holds=len(runs) > 1)
    elif series and series.status == "incomplete" and len(games) == len(meeting.games):
        title = "{}{} stands at {}-{}".format(teams, when, *series.wins)
        reason = f"{series.reason} A replay may be missing, or these are extra games."
        yield Finding("series", games[0].match_id, title, reason, games[-1].match_id, ("series",))
    elif (fixture := meeting.fixture) and not meeting.games and season.calendar.is_overdue(fixture):
        is_past = fixture.day and fixture.day < season.calendar.today
        if season.covers(fixture.week, fixture.day):
            reason = f"It was due on {fixture.day}." if is_past else "A later week has games."
            key = f"unplayed {season.where.league} {meeting.id}"
            title = f"{fixture.home} against {fixture.away}{when} has no games"
            yield Finding("unplayed", key, title, reason, "", (key,))


def _doubt_about_score(season: Season, meeting: Meeting) -> str | None:
    """Say what was stated and shown, if the replays or the other captain contradict a captain."""
    stated, series = season.statements(meeting), season.results.get(meeting)
    by_replays = any(season.replays_contradict(meeting, score) for score in stated.values())
    in_filter = series or season.covers(meeting.week, meeting.day)
    if not (in_filter and (by_replays or captains_disagree(stated))):
        return None
    words = [
        f"The captain of {team} states {score_in_words(stated[team])}." for team in sorted(stated)
    ]
    wins = series.wins if series else (0, 0)
    shown = any(wins) and score_in_words(dict(zip(meeting.teams, wins, strict=True)))
    return " ".join([*words, f"The replays show {shown}." if shown else "No replay counts yet."])


def _result(game: LeagueGame) -> str:
    if not game.winner:
        return "It is held for review."
    score = " {}-{}".format(*sorted(game.goals, reverse=True)) if game.goals else ""
    return f"{game.winner} won{score}."
