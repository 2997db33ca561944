"""Every threshold by name. Each is defined, with its reason, beside the formula that uses it."""

import difflib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace

from backpost.analysis.awards import AwardSettings
from backpost.analysis.boost import BoostSettings
from backpost.analysis.collisions import BumpSettings
from backpost.analysis.double_commits import DoubleCommitSettings
from backpost.analysis.kickoff import KickoffSettings
from backpost.analysis.kickoff_outcomes import KickoffOutcomeSettings
from backpost.analysis.movement import MovementSettings
from backpost.analysis.rotation import RotationSettings
from backpost.analysis.summary import SummarySettings
from backpost.analysis.touches import TouchSettings
from backpost.errors import SettingsError
from backpost.fairplay.bots.assessment import BotSettings
from backpost.fairplay.bots.classic import ClassicSettings
from backpost.report.findings import TakeawaySettings

_LARGEST = 1e9


@dataclass(frozen=True)
class Settings:
    """The thresholds of every analysis, by subject."""

    summary: SummarySettings = field(default_factory=SummarySettings)
    kickoff: KickoffSettings = field(default_factory=KickoffSettings)
    kickoff_outcome: KickoffOutcomeSettings = field(default_factory=KickoffOutcomeSettings)
    boost: BoostSettings = field(default_factory=BoostSettings)
    movement: MovementSettings = field(default_factory=MovementSettings)
    rotation: RotationSettings = field(default_factory=RotationSettings)
    double_commit: DoubleCommitSettings = field(default_factory=DoubleCommitSettings)
    touch: TouchSettings = field(default_factory=TouchSettings)
    bump: BumpSettings = field(default_factory=BumpSettings)
    award: AwardSettings = field(default_factory=AwardSettings)
    takeaway: TakeawaySettings = field(default_factory=TakeawaySettings)
    classic: ClassicSettings = field(default_factory=ClassicSettings)
    bot: BotSettings = field(default_factory=BotSettings)

    def by_name(self) -> dict[str, float]:
        """Return every threshold by its full name, as in `{"rotation.chase_uu": 2000.0}`."""
        return {
            f"{subject}.{name}": value
            for subject, values in asdict(self).items()
            for name, value in values.items()
        }

    def changed(self, changes: Mapping[str, float]) -> "Settings":
        """Return a copy with these thresholds changed, or raise SettingsError for a bad one."""
        known = self.by_name() if changes else {}
        settings = self
        for name, value in changes.items():
            if name not in known:
                close = difflib.get_close_matches(name, known, n=1)
                hint = f"Did you mean {close[0]}? " if close else ""
                raise SettingsError(
                    f"There is no setting {name!r}. {hint}`backpost settings` lists them all."
                )
            if not isinstance(value, int | float) or not 0 <= value <= _LARGEST:
                raise SettingsError(f"{name} is {value!r}. Give a number of zero or more.")
            subject, key = name.split(".")
            section = replace(getattr(settings, subject), **{key: value})
            settings = replace(settings, **{subject: section})
        return settings
