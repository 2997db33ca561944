"""The habits that coaching can name: how each is measured, and what a coach says about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from backpost.analysis.lapses import Lapse, LapseKind
from backpost.report.figures import Values
from backpost.text import counted

_MATCH_S = 300


@dataclass(frozen=True)
class Measure:
    """A figure in a form that compares across matches.

    With `per` it is a percentage of that other figure, or, for "played_s", a count in five minutes.
    """

    figure: str  # its key in the catalogue
    better: Literal["more", "less"]
    per: str | None = None

    def of(self, players: Sequence[Values]) -> float | None:
        """Return the measure of one player, or of a team, in one match."""
        known = [
            (value, base)
            for player in players
            if (value := player.get(self.figure)) is not None
            and (base := player.get(self.per or "played_s"))
        ]
        if not known:
            return None
        values, bases = zip(*known, strict=True)
        if self.per is None:
            return fmean(values, bases)
        return (_MATCH_S if self.per == "played_s" else 100) * fmean(values) / fmean(bases)

    def shortfall(self, own: float, other: float) -> float:
        """Return how much worse `own` is than `other`."""
        return own - other if self.better == "less" else other - own

    def format(self, value: float) -> str:
        return f"{value:.1f}" if self.per == "played_s" else f"{value:.0f}%"


@dataclass(frozen=True)
class Habit:
    """Something that a player can change, and the words for it."""

    kind: LapseKind
    measure: Measure
    title: str
    evidence: str  # with a place for the player's own measure
    alone: str  # what to do differently in 1v1
    in_a_team: str


HABITS = (
    Habit(
        "empty_tank",
        Measure("boost.zero_pct", "less"),
        "Keep boost in the tank",
        "You have no boost for {} of your time on the field",
        "Don't spend your last 20 on a shot or a chase: it is what gets you back and makes the "
        "save. Drive over small pads on your way home, and shadow when you are low.",
        "Rotate back along the small pads instead of leaving the play for a big one. Keep 20 "
        "for a save, and when you are empty leave the challenge to a teammate.",
    ),
    Habit(
        "caught_upfield",
        Measure("positioning.behind_ball_pct", "more"),
        "Get back behind the ball",
        "You are goal-side of the ball {} of the time",
        "Before you commit, ask whether you can get back if you miss. If not, fake the challenge "
        "and shadow. After a shot, turn for your own net before you look for boost.",
        "Once you have had your touch, or the ball is past you, rotate out at once. Don't wait "
        "upfield for a pass or a big pad while the opponents have the ball.",
    ),
    Habit(
        "giveaway",
        Measure("touches.turnovers", "less", per="touches.count"),
        "Stop giving the ball away",
        "{} of your touches go straight to the opponents",
        "When you have space, catch the ball or take it to the side wall, and make your opponent "
        "come to you. Don't boom it or shoot from range at someone who is waiting in net.",
        "Look before you hit it. With time, take a soft first touch that you can follow, or play "
        "it to a teammate. Under pressure, clear to the side wall and never up the middle.",
    ),
    Habit(
        "fifty_lost",
        Measure("mechanics.fifty_fifties_lost", "less", per="mechanics.fifty_fifties"),
        "Take safer 50/50s",
        "You lose {} of your 50/50s",
        "Go in on the line between the ball and your net, and meet the ball's middle with the "
        "body of your car. If you will be second to it, stay low and block with a single jump.",
        "Go in on the line between the ball and your net, and meet the ball's middle with the "
        "body of your car. As last man, delay until a teammate is back.",
    ),
    Habit(
        "beaten_in_air",
        Measure("touches.aerials", "more", per="played_s"),
        "Get to more balls in the air",
        "You make {} aerial touches in five minutes",
        "Practise taking the ball off the wall and meeting high bounces in free play. In a match, "
        "go up when you have boost and will be there first; otherwise cover the net.",
        "Practise fast aerials for ten minutes before you queue. In a match, when you are nearest "
        "to a high ball and have 30 boost, go up early and don't wait for the bounce.",
    ),
)

_LAPSES: dict[LapseKind, str] = {
    "empty_tank": "Out of boost for {seconds:.0f} s",
    "caught_upfield": "Upfield of the ball for {seconds:.0f} s",
    "giveaway": "Gave the ball away",
    "fifty_lost": "Lost a 50/50",
    "beaten_in_air": "Beaten to a high ball",
}


def describe_slip(lapse: Lapse) -> str:
    """Say what the player did, as in "Gave the ball away"."""
    return _LAPSES[lapse.kind].format(seconds=lapse.lasted_s)


def describe_outcome(lapse: Lapse) -> str:
    """Say what came of a lapse, in words that follow `describe_slip`."""
    if lapse.goal_frame is not None:
        return ", and they scored"
    points = round(100 * lapse.cost)
    return f", and their chance of scoring rose {counted(points, 'point')}" if points else ""
