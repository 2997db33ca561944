"""The report's shape. Its field names are the JSON's, and a promise to users."""

from dataclasses import dataclass, field
from typing import Any

from backpost.analysis.attempts import ShotOrSave
from backpost.analysis.awards import PlayerAwards, ScoreChange
from backpost.analysis.boost import Pad, PlayerBoost
from backpost.analysis.collisions import BUMP_FIGURES, DEMO_FIGURES, Collision, CollisionCounts
from backpost.analysis.declaration import declare
from backpost.analysis.double_commits import DOUBLE_COMMIT_FIGURES
from backpost.analysis.goals import GoalReport
from backpost.analysis.kickoff import PlayerKickoffs
from backpost.analysis.kickoff_outcomes import KickoffOutcome
from backpost.analysis.lapses import Lapse
from backpost.analysis.mechanics.fifty_fifty import FiftyFifty
from backpost.analysis.mechanics.results import Mechanic, PlayerMechanics
from backpost.analysis.movement import PlayerMovement
from backpost.analysis.ping import PlayerPing
from backpost.analysis.positioning import HeatMap, PlayerPositioning
from backpost.analysis.possession import PlayerTouches, TeamPossession, Touch
from backpost.analysis.rotation import PlayerRotation, TeamRotation
from backpost.analysis.summary import SCOREBOARD_FIGURES, MatchSummary
from backpost.analysis.value.credit import PlayerValue
from backpost.analysis.value.valuation import MatchValue
from backpost.fairplay.bots.assessment import PlayerBot
from backpost.jsonable import to_plain
from backpost.match.accounts import Scoreboard
from backpost.match.teams import Team

SCHEMA = 1


@dataclass(frozen=True)
class PlayerReport:
    """One player in one match: who they are, and their figures by subject."""

    id: str
    name: str
    team: Team
    platform: str | None
    is_ai: bool
    split_screen: bool
    scoreboard: Scoreboard = field(metadata=SCOREBOARD_FIGURES)
    bot: PlayerBot
    played_s: float | None = declare(
        "Time played",
        "Time with a car, in the frames that the convention counts",
        "sum",
        "s",
        average_digits=0,
    )
    boost: PlayerBoost = field(default_factory=PlayerBoost)
    kickoff: PlayerKickoffs = field(default_factory=PlayerKickoffs)
    rotation: PlayerRotation = field(default_factory=PlayerRotation)
    movement: PlayerMovement = field(default_factory=PlayerMovement)
    positioning: PlayerPositioning = field(default_factory=PlayerPositioning)
    demos: CollisionCounts = field(default_factory=CollisionCounts, metadata=DEMO_FIGURES)
    bumps: CollisionCounts = field(default_factory=CollisionCounts, metadata=BUMP_FIGURES)
    touches: PlayerTouches = field(default_factory=PlayerTouches)
    awards: PlayerAwards = field(default_factory=PlayerAwards)
    ping: PlayerPing = field(default_factory=PlayerPing)
    value: PlayerValue = field(default_factory=PlayerValue)
    mechanics: PlayerMechanics = field(default_factory=PlayerMechanics)


@dataclass(frozen=True)
class TeamReport:
    """One team in one match: its name, and the figures that belong to no single player."""

    name: str | None  # a club's or a private match's own name for it
    rotation: TeamRotation = field(metadata=DOUBLE_COMMIT_FIGURES)
    possession: TeamPossession
    xg: float | None = declare(
        "Expected goals", "The sum of its players'", "sum", better="more", digits=2, short="xG"
    )


@dataclass(frozen=True)
class Takeaway:
    """A finding that the report opens with, as a sentence."""

    kind: str
    text: str
    team: Team
    player: str | None
    frames: tuple[int, ...]  # the moments that it speaks of
    cost: float | None = None  # the threat lost in those moments, in goals


@dataclass(frozen=True)
class Report:
    """Everything known about one replay, as `analyze` returns it.

    `match` has the result, `players` and `teams` the figures, and `goals`, `touches` and the other
    tuples the events in order. Events name players by id. What the replay cannot tell is None, and
    `unavailable` says why. docs/figures.md defines every figure.

    Example:
        >>> report = backpost.analyze("match.replay")
        >>> sum(player.scoreboard.goals for player in report.players) == len(report.goals)
        True
    """

    schema: int
    file: str
    sha256: str
    complete: bool  # false if only the header could be read
    convention: str
    warnings: tuple[str, ...]
    alarms: tuple[str, ...]  # the audit's: signs that the file was edited
    unavailable: dict[str, str]  # subject -> why its figures are None
    takeaways: tuple[Takeaway, ...]
    match: MatchSummary
    teams: dict[Team, TeamReport]
    goals: tuple[GoalReport, ...]
    players: tuple[PlayerReport, ...]
    kickoffs: tuple[KickoffOutcome, ...] | None = None
    touches: tuple[Touch, ...] | None = None
    shots: tuple[ShotOrSave, ...] | None = None
    saves: tuple[ShotOrSave, ...] | None = None
    demolitions: tuple[Collision, ...] | None = None
    bumps: tuple[Collision, ...] | None = None
    score_timeline: tuple[ScoreChange, ...] | None = None
    pads: tuple[Pad, ...] | None = None
    ball_heat_map: HeatMap | None = None
    value: MatchValue | None = None
    mechanics: tuple[Mechanic, ...] | None = None
    fifty_fifties: tuple[FiftyFifty, ...] | None = None
    lapses: tuple[Lapse, ...] | None = None

    def __repr__(self) -> str:
        match = self.match
        players = ", ".join(repr(player.name) for player in self.players)
        return (
            f"<Report of {self.file!r}: {match.mode}, blue {match.score.blue} - "
            f"{match.score.orange} orange, players {players}>"
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the report as plain dicts and lists, as `backpost analyze --json` prints it.

        Example:
            >>> backpost.analyze("match.replay").to_dict()["match"]["team_size"]
            2
        """
        plain: dict[str, Any] = to_plain(self)
        return plain

    def name_of(self, player_id: str | None) -> str | None:
        """Return the name of the player with this id, or None if nobody in the match has it.

        Example:
            >>> report = backpost.analyze("match.replay")
            >>> report.name_of(report.goals[0].scorer) == report.goals[0].scorer_name
            True
        """
        return next((player.name for player in self.players if player.id == player_id), None)
