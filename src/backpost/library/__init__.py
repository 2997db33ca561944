"""A library of imported matches, and what can be asked of it: players, standings, a review queue.

The names in `__all__` are public, and docs/library.md describes them. The modules are internal.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from backpost.library.career import player_page
    from backpost.library.errors import AmbiguousError, LeagueError, LibraryError, NotFoundError
    from backpost.library.league_file import load_league
    from backpost.library.rating import library_history
    from backpost.library.records import (
        ImportSummary,
        MatchEntry,
        MatchFilter,
        MatchPage,
        Outcome,
        Progress,
    )
    from backpost.library.review import dismiss, review_queue
    from backpost.library.sources import Upload
    from backpost.library.standings import league_standings
    from backpost.library.store import Library

__all__ = [
    "AmbiguousError",
    "ImportSummary",
    "LeagueError",
    "Library",
    "LibraryError",
    "MatchEntry",
    "MatchFilter",
    "MatchPage",
    "NotFoundError",
    "Outcome",
    "Progress",
    "Upload",
    "dismiss",
    "league_standings",
    "library_history",
    "load_league",
    "player_page",
    "review_queue",
]

# Imported on first use, so that a list of matches or a worker pays only for what it needs.
_HOMES = {
    **dict.fromkeys(("AmbiguousError", "LeagueError", "LibraryError", "NotFoundError"), "errors"),
    **dict.fromkeys(("ImportSummary", "Outcome", "Progress"), "records"),
    **dict.fromkeys(("MatchEntry", "MatchFilter", "MatchPage"), "records"),
    **dict.fromkeys(("dismiss", "review_queue"), "review"),
    "Library": "store",
    "Upload": "sources",
    "league_standings": "standings",
    "library_history": "rating",
    "load_league": "league_file",
    "player_page": "career",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
