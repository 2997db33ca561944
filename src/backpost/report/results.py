"""The report's shape. Its field names are the JSON's, and a promise to users."""

from dataclasses import dataclass
from typing import Any

from backpost.analysis.attempts import ShotOrSave
from backpost.analysis.awards import ScoreChange
from backpost.analysis.boost import Pad, Pickups
from backpost.analysis.collisions import Collision
from backpost.analysis.goals import GoalReport
from backpost.analysis.kickoff_outcomes import KickoffOutcome
from backpost.analysis.lapses import Lapse
from backpost.analysis.mechanics.fifty_fifty import FiftyFifty
from backpost.analysis.mechanics.results import Mechanic
from backpost.analysis.positioning import HeatMap
from backpost.analysis.possession import Touch
from backpost.analysis.summary import MatchSummary
from backpost.analysis.value.valuation import MatchValue
from backpost.jsonable import to_plain
from backpost.match.arena import Arena
from backpost.match.teams import Team
from backpost.report.participants import PlayerReport, TeamReport

__all__ = ["SCHEMA", "PlayerReport", "Report", "Takeaway", "TeamReport"]

SCHEMA = 1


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
    pickups: Pickups | None = None
    arena: Arena | None = None  # what heat maps span; None if only the header could be read
    match_id: str | None = None  # as in a library, and in every table

    # Tables and views are imported on first use, so that analysing a replay does not pay for them.

    def __repr__(self) -> str:
        from backpost.report.notebook import report_repr

        return report_repr(self)

    def _repr_html_(self) -> str:
        from backpost.report.notebook import report_html

        return report_html(self.to_dict())

    def table(self, name: str) -> Any:
        """Return the players, the teams or one kind of event as a `pyarrow.Table`.

        Its columns are those of the export of that name, and what is unknown is null. If the
        replay cannot give the table, it has no rows, and a Python warning says why. This needs
        the `parquet` extra.

        Args:
            name: Such as "players", "teams", "goals", "shots", "touches", "pickups" or "value".
                docs/exports.md lists every table.

        Raises:
            ExportError: There is no such table, or pyarrow is not installed.

        Example:
            >>> report = backpost.analyze("match.replay")
            >>> report.table("shots").num_rows == len(report.shots)
            True
        """
        from backpost.report.tables import report_table

        return report_table(self.to_dict(), name)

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
