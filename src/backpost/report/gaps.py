"""What a replay cannot tell, and why. A gap that its age does not explain is also a warning."""

from dataclasses import dataclass, field

import numpy as np

from backpost.analysis.boost import BoostSettings, boost_without_a_pad, pad_problem
from backpost.analysis.rotation import ROTATING_TEAM_SIZES
from backpost.analysis.summary import MatchSummary
from backpost.analysis.value.scope import why_no_value, why_no_winning
from backpost.match.model import Match

_ENOUGH_PLAY_S = 60.0  # in less, an attribute may just never have come up
_FULLY_RECORDED_FROM = "2016-03"  # an older replay may lack boost amounts and inputs
_RECENT_FROM = "2026"  # an older replay's gap is not a new patch's doing
_STARVED_HZ = 5.0  # a car is normally updated about 13 times a second
# Boost from no pad is worth a warning past both of these: a share of all collected, and a tank.
NOTABLE_SHARE, NOTABLE_BOOST = 0.03, 100.0
_MANY_INFERRED_SHARE, _MANY_INFERRED = 0.1, 5  # of pickups; past both, some must be unseen too
_UPGRADE = "If it comes from a new game patch, upgrade backpost."


@dataclass
class Gaps:
    """The subjects that a report has no figures for, each with its reason."""

    unavailable: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    recent: bool = True

    def allows(self, subject: str) -> bool:
        return subject not in self.unavailable

    def add(self, reason: str, *subjects: str, unexpected: bool = False) -> None:
        for subject in subjects:
            self.unavailable.setdefault(subject, reason)
        if unexpected:
            self.warn(f"No figures for {', '.join(subjects)}: {reason}.")

    def warn(self, text: str) -> None:
        self.warnings.append(f"{text} {_UPGRADE}" if self.recent else text)


def find_gaps(match: Match, summary: MatchSummary, settings: BoostSettings) -> Gaps:
    """Work out which subjects this match cannot give figures for."""
    gaps = Gaps(recent=(summary.started_at or "9999") >= _RECENT_FROM)
    timeline = match.timeline
    long_enough = float(timeline.delta_s[timeline.live].sum()) >= _ENOUGH_PLAY_S
    _add_gaps_in_play(gaps, match, summary, long_enough)
    _add_unrecorded(gaps, match, settings, long_enough)
    _warn_of_rough_figures(gaps, match, long_enough)
    return gaps


def _add_gaps_in_play(gaps: Gaps, match: Match, summary: MatchSummary, long_enough: bool) -> None:
    """Add what the mode, the arena, the ball or the cars rule out."""
    with_ball = ("ball", "touches", "rotation")
    if summary.mode == "Knockout":
        gaps.add("Knockout has no ball, teams or ends", "ends", *with_ball)
        gaps.add("Knockout pays points for other things", "awards")
    elif not match.ball.present.any():
        gaps.add("the stream has no ball that we know", *with_ball, unexpected=True)
    elif match.ball_state.several:
        gaps.add("this match has more than one ball", *with_ball)
    elif match.ball_state.last_hit_team.max() < 0 and match.timeline.clock_running.any():
        gaps.add("the stream never says who hit the ball", "touches", unexpected=long_enough)
    if summary.mode == "Gridiron":
        gaps.add("Gridiron hands the ball to a player", "kickoff_outcomes")
    if summary.mode == "Dropshot":
        gaps.add("Dropshot's shots count damage to tiles", "shots")
    if not match.cars.present.any():
        gaps.add(
            "the stream has no cars that we know", "cars", "touches", "rotation", unexpected=True
        )
    if summary.team_size not in ROTATING_TEAM_SIZES:
        gaps.add("rotation is defined for 2v2 and 3v3 only", "rotation")
    elif not match.arena.has_goal_posts:
        gaps.add("this arena has no ordinary goal posts", "back_post")
    if not match.arena.length_known:
        gaps.add("this arena's length is not known", "thirds")
    if reason := why_no_value(match):
        gaps.add(reason, "value")
    elif reason := why_no_winning(match, summary):
        gaps.add(reason, "win_probability")


def _add_unrecorded(gaps: Gaps, match: Match, settings: BoostSettings, long_enough: bool) -> None:
    """Add the subjects whose attributes the stream does not send."""
    expected = (match.info.started_at or "9999") >= _FULLY_RECORDED_FROM
    if match.boost.problem:
        unsent = not len(match.boost.samples.amount)
        gaps.add(match.boost.problem, "boost", unexpected=expected and unsent)
    if problem := pad_problem(match, settings):
        gaps.add(problem, "pads", unexpected=gaps.allows("boost"))
    elif gaps.allows("boost"):
        gaps.warnings += _missed_pickups(match)
    if match.demolitions is None:
        gaps.add("cars were wrecked, but the stream does not say by whom", "demos", unexpected=True)
    if not match.counters.changes["score"] and any(p.scoreboard.score for p in match.players):
        gaps.add("the stream records no changes of score", "awards", unexpected=long_enough)
    if np.isnan(match.ping_ms).all():
        gaps.add("this replay records no ping, as is usual offline", "ping")
    people = sum(not player.is_ai for player in match.players)
    for name, subject in (
        ("throttle", "kickoff"),
        ("steer", "steering"),
        ("handbrake", "powerslides"),
    ):
        if name in match.inputs.unrecorded:
            unexpected = expected and long_enough and people > 1
            gaps.add(f"this replay records no {name}", subject, unexpected=unexpected)


def _warn_of_rough_figures(gaps: Gaps, match: Match, long_enough: bool) -> None:
    if "boosting" in match.inputs.unrecorded and long_enough and gaps.allows("boost"):
        gaps.warn("The stream never says when boost is held, so boost levels lag.")
    if not match.timeline.has_phases:
        gaps.warn("The stream has no phases, so dead time counts as play.")
    updates, moving_s = (counts.sum() for counts in match.update_counts)
    if moving_s > _ENOUGH_PLAY_S and updates < _STARVED_HZ * moving_s:
        gaps.warnings.append(
            "The recorder's connection dropped most updates, so figures from positions are rough."
        )
    if not match.arena.has_level_floor:
        gaps.warnings.append(
            "This arena's floor slopes, so time on the ground and powerslides are too low."
        )
    if warning := _unseen_attempts(match):
        gaps.warnings.append(warning)


def _missed_pickups(match: Match) -> list[str]:
    """Return a warning if pads are counted, but too few of them."""
    unexplained, gained = boost_without_a_pad(match)
    if unexplained > max(NOTABLE_SHARE * gained, NOTABLE_BOOST):
        share = f"{unexplained / gained:.0%} of the boost collected"
        return [f"{share} has no pad event, so the counts of pads are low."]
    inferred, pickups = match.pads.inferred, len(match.pads.pad)
    if inferred > max(_MANY_INFERRED_SHARE * pickups, _MANY_INFERRED):
        return [
            f"{inferred} of {pickups} pickups have no pad event and were told from the tank, "
            "so pads taken with a full tank are missed."
        ]
    return []


def _unseen_attempts(match: Match) -> str | None:
    """Return a warning if the scoreboard counts shots or saves that the frames do not show."""
    counters = match.counters
    unseen = sum(
        sum(getattr(player.scoreboard, name) or 0 for player in match.players)
        - sum(change.amount for change in counters.changes[name])
        for name in ("shots", "saves")
    )
    # A recording that misses goals has a warning of its own.
    if unseen <= 0 or any(opening.goals for opening in counters.opening):
        return None
    began_late = any(opening.score for opening in counters.opening)
    when = "before the recording began" if began_late else "but never sent to the recorder"
    return f"The scoreboard has shots or saves that are not listed: {unseen} awarded {when}."
