"""Every threshold by name. Each is defined, with its reason, beside the formula that uses it."""

import difflib
from collections.abc import Mapping
from typing import NamedTuple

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


class Settings(NamedTuple):
    """The thresholds of every analysis, by subject."""

    summary: SummarySettings = SummarySettings()
    kickoff: KickoffSettings = KickoffSettings()
    kickoff_outcome: KickoffOutcomeSettings = KickoffOutcomeSettings()
    boost: BoostSettings = BoostSettings()
    movement: MovementSettings = MovementSettings()
    rotation: RotationSettings = RotationSettings()
    double_commit: DoubleCommitSettings = DoubleCommitSettings()
    touch: TouchSettings = TouchSettings()
    bump: BumpSettings = BumpSettings()
    award: AwardSettings = AwardSettings()
    takeaway: TakeawaySettings = TakeawaySettings()
    classic: ClassicSettings = ClassicSettings()
    bot: BotSettings = BotSettings()

    def by_name(self) -> dict[str, float]:
        """Return every threshold by its full name, as in `{"rotation.chase_uu": 2000.0}`."""
        return {
            f"{subject}.{name}": value
            for subject, values in self._asdict().items()
            for name, value in values._asdict().items()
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
            section = getattr(settings, subject)._replace(**{key: value})
            settings = settings._replace(**{subject: section})
        return settings
