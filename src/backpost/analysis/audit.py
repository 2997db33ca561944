"""Looking for edits without a signature, by setting a replay's parts against each other."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from backpost.plain import to_plain
from backpost.replay import Replay, Source

# Earlier recordings could stop before the last goal reached the stream. The year is read from the
# stream's format, which an edit of the header cannot change without breaking the file.
_LAST_GOAL_FRAMES = 90
_ALARM, _NOTE = True, False

Findings = Iterator[tuple[bool, str]]


@dataclass(frozen=True)
class Audit:
    """Alarms are contradictions that honest files do not have; notes are differences that some do."""

    file: str
    alarms: tuple[str, ...]
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        plain: dict[str, Any] = to_plain(self)
        return plain


def audit(replay: Replay | Source) -> Audit:
    return Audit("", (), ())
