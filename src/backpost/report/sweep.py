"""Checks that every report should pass. Run over many replays, they find wrong figures.

A finding is *explained* if the report carries a warning that gives its cause. Any other finding
is a fault in backpost, or a game patch that it does not know.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from backpost.analysis.boost import boost_without_a_pad
from backpost.match.model import Match
from backpost.match.names import is_known_mode
from backpost.match.teams import TEAMS
from backpost.replay import Replay
from backpost.report.analyze import analyze
from backpost.report.figures import player_figures
from backpost.report.gaps import NOTABLE_BOOST, NOTABLE_SHARE
from backpost.report.results import Report

_ENOUGH_PLAY_S = 60.0  # shares of less are noise
_TOP_CAR_SPEED_UUPS, _TOP_BALL_SPEED_UUPS = 2300.0, 6000.0  # the game's limits
_ROUNDING = 0.01  # of a limit or a total
_LEAST_GROUND_SHARE = 0.15  # real players spend about half of a match on the floor
_DRAIN_PCT_PER_S = 100 / 3
_DRAIN_SHARE = 0.25  # presses are sent a tenth of a second apart, so short ones are timed badly
_SAME_LENGTH_S = 3.0  # copies that differ by more cover different parts of the match
# How far two copies of a match may differ in a figure: a share of it, or else this much.
# A figure with no slack must be the same in both.
_COPY_SHARE = 0.15
_COPY_SLACK = {
    "scoreboard.goals": 0,
    "boost.big_pads": 2,
    "boost.small_pads": 4,
    "boost.consumed": 50,
    "movement.average_speed_uups": 20,
    "movement.ground_s": 5,
    "movement.powerslides": 6,
    "touches.count": 6,
    "demos.inflicted": 0,
}

# For each check, words of the warnings that account for its findings.
_STARVED, _PARTIAL = "dropped most updates", "only part of the match"
_CAUSES = {
    "goals": (_PARTIAL, "does not add up", "changed teams"),
    "events": ("The scoreboard has", "changed teams", _PARTIAL, _STARVED),
    "boost in": ("has no pad event",),
    "boost out": ("boost levels lag", _STARVED),
    "shares": ("floor slopes", _STARVED),
    "speeds": (),
    "codes": (),
    "copies": (_STARVED, _PARTIAL),
}

_Found = Iterator[tuple[str, str]]  # the check's name, and what it found


@dataclass(frozen=True)
class Finding:
    """Something in one report that should not be so. `cause` is the warning that explains it."""

    file: str
    check: str
    text: str
    cause: str | None


@dataclass(frozen=True)
class Swept:
    """One replay's findings, and what is needed to compare it with other copies of its match."""

    file: str
    findings: tuple[Finding, ...]
    guid: str | None
    duration_s: float | None
    warnings: tuple[str, ...]
    figures: dict[tuple[str, str], float | None]  # by player's id and figure's key


def sweep_replay(replay: Replay) -> Swept:
    """Analyse a replay, and run every check that needs only that one report."""
    report = analyze(replay)
    found = [*_goals(report), *_codes(report)]
    if report.complete:
        found += [*_events(report), *_boost(report, replay.match), *_plausible(report)]
    return Swept(
        report.file,
        tuple(_finding(report.file, check, text, report.warnings) for check, text in found),
        report.match.guid if report.complete else None,
        report.match.duration_s,
        report.warnings,
        {
            (player.id, key): player_figures()[key].of(player)
            for player in report.players
            for key in _COPY_SLACK
        },
    )


def compare_copies(swept: Iterable[Swept]) -> Iterator[Finding]:
    """Find the figures that differ between two recordings of the whole of one match."""
    copies = sorted(
        (copy for copy in swept if copy.guid), key=lambda c: (c.guid, c.duration_s or 0)
    )
    for first, second in pairwise(copies):
        gap_s = (second.duration_s or 0) - (first.duration_s or 0)
        if first.guid != second.guid or gap_s > _SAME_LENGTH_S:
            continue
        for (player, key), value in first.figures.items():
            other = second.figures.get((player, key))
            if value is None or other is None:
                continue
            least = _COPY_SLACK[key]
            slack = max(least, _COPY_SHARE * max(value, other)) if least else 0
            if abs(value - other) > slack:
                text = f"{player} has {key} {value:g} here, and {other:g} in {second.file}"
                yield _finding(first.file, "copies", text, first.warnings + second.warnings)


def _finding(file: str, check: str, text: str, warnings: tuple[str, ...]) -> Finding:
    causes = (warning for words in _CAUSES[check] for warning in warnings if words in warning)
    return Finding(file, check, text, next(causes, None))


def _goals(report: Report) -> _Found:
    if report.match.mode == "Gridiron":  # a goal is worth 3 or 7 there
        return
    for team in TEAMS:
        score = getattr(report.match.score, team)
        listed = sum(goal.team == team for goal in report.goals)
        credited = sum(p.scoreboard.goals or 0 for p in report.players if p.team == team)
        if score is not None and (listed != score or credited > score):
            yield "goals", f"{team} scored {score}: {listed} listed, {credited} on its scoreboard"


def _events(report: Report) -> _Found:
    if report.match.mode in ("Knockout", "Training"):  # they keep no ordinary scoreboard
        return
    events = {
        "goals": Counter(goal.scorer for goal in report.goals),
        "assists": Counter(goal.assister for goal in report.goals),
    }
    for name, attempts in (("shots", report.shots), ("saves", report.saves)):
        if attempts is not None:
            events[name] = Counter(attempt.player for attempt in attempts)
    for name, counts in events.items():
        for player in report.players:
            if (stated := getattr(player.scoreboard, name) or 0) != counts[player.id]:
                yield "events", f"{player.name}'s {name}: {stated}, but {counts[player.id]} listed"


def _boost(report: Report, match: Match) -> _Found:
    """Set the boost that went in against the pads, and what went out against the button."""
    if "boost" in report.unavailable:
        return
    unexplained, gained = boost_without_a_pad(match)
    if unexplained > max(NOTABLE_SHARE * gained, NOTABLE_BOOST):
        yield "boost in", f"{unexplained:.0f} of {gained:.0f} boost came from no pad"
    burning = match.inputs.boosting & (match.boost.level > 0) & match.timeline.live
    for player, held_s in zip(report.players, burning @ match.timeline.delta_s, strict=True):
        used, expected = player.boost.consumed, held_s * _DRAIN_PCT_PER_S
        if used is not None and abs(used - expected) > max(_DRAIN_SHARE * used, NOTABLE_BOOST):
            yield "boost out", f"{player.name} used {used:.0f}, but held boost for {expected:.0f}"


def _plausible(report: Report) -> _Found:
    shares = [figure for figure in player_figures().values() if figure.unit == "%"]
    for player in report.players:
        for figure in shares:
            if not 0 <= (figure.of(player) or 0) <= 100:
                yield "shares", f"{player.name}'s {figure.key} is {figure.of(player)}"
        played_s, moved, where = player.played_s or 0, player.movement, player.positioning
        if played_s < _ENOUGH_PLAY_S:
            continue
        thirds = (where.defensive_third_pct, where.middle_third_pct, where.offensive_third_pct)
        total = sum(third or 0 for third in thirds)
        if None not in thirds and abs(total - 100) > 100 * _ROUNDING:
            yield "shares", f"{player.name}'s thirds add up to {total:.0f}%"
        seldom_grounded = (moved.ground_s or 0) < _LEAST_GROUND_SHARE * played_s
        if seldom_grounded and report.match.mode != "Knockout":
            yield "shares", f"{player.name} was on the ground for {moved.ground_s} s of {played_s}"
        if (moved.average_speed_uups or 0) > _TOP_CAR_SPEED_UUPS:
            yield "speeds", f"{player.name} averaged {moved.average_speed_uups} uu/s"
    fastest = max((touch.ball_speed_uups or 0 for touch in report.touches or ()), default=0)
    if fastest > _TOP_BALL_SPEED_UUPS * (1 + _ROUNDING) and not report.match.mutators:
        yield "speeds", f"the ball left a touch at {fastest:.0f} uu/s"


def _codes(report: Report) -> _Found:
    match = report.match
    if match.map_code and match.map == match.map_code:
        yield "codes", f"the map {match.map_code} has no name"
    if match.playlist == f"Playlist {match.playlist_id}":
        yield "codes", f"playlist {match.playlist_id} has no name"
    if match.mode and not is_known_mode(match.mode):
        yield "codes", f"the mode {match.mode} has no name"
