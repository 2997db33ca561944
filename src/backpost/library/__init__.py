"""A library of imported matches, and what can be asked of it: players, standings, a review queue.

The names in `__all__` are public, and docs/library.md describes them. The modules are internal.
"""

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
