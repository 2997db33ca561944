"""The report's shape. Its field names are the JSON's, and a promise to users."""

from dataclasses import dataclass, field
from typing import Any

from backpost.analysis.awards import PlayerAwards, ScoreChange
from backpost.analysis.boost import Pad, PlayerBoost
from backpost.analysis.collisions import BUMP_FIGURES, DEMO_FIGURES, Collision, Tally
from backpost.analysis.declaration import declare
from backpost.analysis.double_commits import DOUBLE_COMMIT_FIGURES
from backpost.analysis.goals import GoalReport
from backpost.analysis.kickoff import PlayerKickoffs
from backpost.analysis.kickoff_outcomes import KickoffOutcome
from backpost.analysis.movement import PlayerMovement
from backpost.analysis.ping import PlayerPing
from backpost.analysis.positioning import HeatMap, PlayerPositioning
from backpost.analysis.possession import Attempt, PlayerTouches, TeamPossession, Touch
from backpost.analysis.rotation import PlayerRotation, TeamRotation
from backpost.analysis.summary import SCOREBOARD_FIGURES, Summary
from backpost.fairplay.bots.assessment import PlayerBot
from backpost.jsonable import to_plain
from backpost.match.accounts import Scoreboard
from backpost.match.teams import Team
from backpost.version import ANALYSIS_VERSION as ANALYSIS_VERSION

SCHEMA = 1


@dataclass(frozen=True)
class PlayerReport:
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
    demos: Tally = field(default_factory=Tally, metadata=DEMO_FIGURES)
    bumps: Tally = field(default_factory=Tally, metadata=BUMP_FIGURES)
    touches: PlayerTouches = field(default_factory=PlayerTouches)
    awards: PlayerAwards = field(default_factory=PlayerAwards)
    ping: PlayerPing = field(default_factory=PlayerPing)


@dataclass(frozen=True)
class TeamReport:
    name: str | None  # a club's or a private match's own name for it
    rotation: TeamRotation = field(metadata=DOUBLE_COMMIT_FIGURES)
    possession: TeamPossession


@dataclass(frozen=True)
class Takeaway:
    kind: str
    text: str
    team: Team
    player: str | None
    frames: tuple[int, ...]  # the moments that it speaks of


@dataclass(frozen=True)
class Report:
    """Everything known about one replay. What the file cannot tell is None."""

    schema: int
    file: str
    sha256: str
    complete: bool  # false if only the header could be read
    convention: str
    warnings: tuple[str, ...]
    alarms: tuple[str, ...]  # the audit's: signs that the file was edited
    unavailable: dict[str, str]  # subject -> why its figures are None
    takeaways: tuple[Takeaway, ...]
    match: Summary
    teams: dict[Team, TeamReport]
    goals: tuple[GoalReport, ...]
    players: tuple[PlayerReport, ...]
    kickoffs: tuple[KickoffOutcome, ...] | None = None
    touches: tuple[Touch, ...] | None = None
    shots: tuple[Attempt, ...] | None = None
    saves: tuple[Attempt, ...] | None = None
    demolitions: tuple[Collision, ...] | None = None
    bumps: tuple[Collision, ...] | None = None
    score_timeline: tuple[ScoreChange, ...] | None = None
    pads: tuple[Pad, ...] | None = None
    ball_heat_map: HeatMap | None = None

    def to_dict(self) -> dict[str, Any]:
        """The report as `backpost analyze --json` prints it."""
        plain: dict[str, Any] = to_plain(self)
        return plain

    def name_of(self, player_id: str | None) -> str | None:
        """Events refer to players by id; this gives the name."""
        return next((player.name for player in self.players if player.id == player_id), None)
