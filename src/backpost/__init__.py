"""Rocket League replays into answers: what happened, whether it was fair, how good each player is.

docs/reference.md lists the public interface: the names in `__all__`, here and in `ratings`,
`signing`, `library` and `library.export`. Every other module is internal and may change.
"""

import importlib
from typing import TYPE_CHECKING, Any

from backpost.errors import BackpostError, ReplayError, SettingsError
from backpost.version import VERSION as __version__

if TYPE_CHECKING:
    from backpost.analysis.audit import Audit, audit
    from backpost.analysis.report import analyze
    from backpost.analysis.results import Report
    from backpost.match.model import Match
    from backpost.replay import Replay, load
    from backpost.signing import sign, verify

__all__ = [
    "Audit",
    "BackpostError",
    "Match",
    "Replay",
    "ReplayError",
    "Report",
    "SettingsError",
    "__version__",
    "analyze",
    "audit",
    "load",
    "sign",
    "verify",
]

# Imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "Audit": "analysis.audit",
    "Match": "match.model",
    "Replay": "replay",
    "Report": "analysis.results",
    "analyze": "analysis.report",
    "audit": "analysis.audit",
    "load": "replay",
    "sign": "signing",
    "verify": "signing",
}


def __getattr__(name: str) -> Any:
    if name in ("library", "ratings", "signing"):
        return importlib.import_module(f"backpost.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'backpost' has no attribute {name!r}")
    return getattr(importlib.import_module(f"backpost.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
