"""The players and teams of a report, from whose fields the catalogue of figures is gathered."""

from dataclasses import dataclass, field

from backpost.analysis.awards import PlayerAwards
from backpost.analysis.boost import PlayerBoost
from backpost.analysis.collisions import BUMP_FIGURES, DEMO_FIGURES, CollisionCounts
from backpost.analysis.declaration import declare
from backpost.analysis.double_commits import DOUBLE_COMMIT_FIGURES
from backpost.analysis.kickoff import PlayerKickoffs
from backpost.analysis.mechanics.results import PlayerMechanics
from backpost.analysis.movement import PlayerMovement
from backpost.analysis.ping import PlayerPing
from backpost.analysis.positioning import PlayerPositioning
from backpost.analysis.possession import PlayerTouches, TeamPossession
from backpost.analysis.rotation import PlayerRotation, TeamRotation
from backpost.analysis.summary import SCOREBOARD_FIGURES
from backpost.analysis.value.credit import PlayerValue
from backpost.fairplay.bots.assessment import PlayerBot
from backpost.match.accounts import Scoreboard
from backpost.match.teams import Team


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
