"""Which matches the value model can speak for."""

from backpost.analysis.summary import MatchSummary
from backpost.match.model import Match

FITTED_TEAM_SIZES = (1, 2, 3)
_MOST_UNEVEN_SHARE = 0.5  # of the match


def why_no_value(match: Match) -> str | None:
    """Return why the model does not apply to this match, or None if it does."""
    if match.info.mode != "Soccar":
        return "the value model knows only Soccar"
    if match.info.mutators:
        names = ", ".join(name.replace("_", " ") for name in match.info.mutators)
        return f"the value model knows no mutators, and this match has some ({names})"
    if match.arena.shape != "standard":
        return "the value model knows only the standard arena"
    if not (match.timeline.live & match.ball.present & match.cars.present).any():
        return "the replay has no live play with a ball and a car"
    return None


def why_no_winning(match: Match, summary: MatchSummary) -> str | None:
    """Return why a match that has threat has no win probability, or None if it has."""
    if match.timeline.regulation_s is None or match.result.score is None:
        return "the match has no clock"
    live_s = float(match.timeline.delta_s[match.timeline.live].sum())
    if (summary.uneven_s or 0) > _MOST_UNEVEN_SHARE * live_s:
        return "win probability takes the teams to be even, and these mostly were not"
    return None


def caveat(summary: MatchSummary) -> str | None:
    """Return a sentence on why this match's figures deserve less trust than most, or None."""
    size = summary.team_size
    if size and size not in FITTED_TEAM_SIZES:
        return f"The value model is untested in {size}v{size}: it was fitted on 1v1 to 3v3."
    if summary.uneven_teams:
        return "The value model is untested while the teams are uneven."
    return None
