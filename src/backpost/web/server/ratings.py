"""A library's ratings, worked out once and kept until the library changes."""

import threading
from typing import Any, Literal

from backpost.library import Library, MatchFilter, NotFoundError, library_history
from backpost.library.labels import label
from backpost.library.players.rating import RATED_AT_ONCE, history_stamp
from backpost.library.store import unused_label
from backpost.ratings import History, Ratings, load_settings
from backpost.ratings.ladder import Ladder
from backpost.report.results import SCHEMA
from backpost.text import fold

Model = Literal["filter", "elo"]


class RatingsCache:
    """Holds the library's history and each ladder's ratings, for all of the server's threads."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._lock = threading.RLock()
        self._stamp: str | None = None
        self._histories: dict[str | None, History] = {}
        self._rated: dict[tuple[Ladder, str], Ratings] = {}

    @property
    def is_quick(self) -> bool:
        """Whether a page can have ratings without keeping its reader waiting."""
        known = self._stamp == history_stamp(self._library) and None in self._histories
        return known or self._library.count() <= RATED_AT_ONCE

    def history(self, league: str | None = None) -> History:
        """Return a league's history or the library's, read again only if the library changed."""
        where = MatchFilter(league=label(league))
        with self._lock:
            if (stamp := history_stamp(self._library)) != self._stamp:
                self._stamp, self._histories, self._rated = stamp, {}, {}
            if where.league not in self._histories:
                if unused := unused_label(self._library, where):
                    raise NotFoundError(unused)
                self._histories[where.league] = library_history(self._library, where)
            return self._histories[where.league]

    def rated(
        self,
        name: str | None,
        model: Model,
        team_size: int | None = None,
        league: str | None = None,
    ) -> Ratings:
        """Rate the named ladder. With no name, rate the longest, of `team_size` if there is one."""
        with self._lock:
            ladder = self._ladder(name, team_size, league)
            settings = load_settings(ladder, model)
            known = self._rated.get((ladder, model))
            if known is None or known.settings != settings:
                known = self._rated[ladder, model] = Ratings(ladder, settings)
            return known

    def _ladder(self, name: str | None, team_size: int | None, league: str | None) -> Ladder:
        ladders = self.history(league).ladders
        if not ladders:
            raise NotFoundError("The library holds no finished match to rate. Import some.")
        if not name:
            return next((ladder for ladder in ladders if ladder.team_size == team_size), ladders[0])
        for ladder in ladders:
            if fold(ladder.name) == fold(name):
                return ladder
        names = ", ".join(ladder.name for ladder in ladders)
        raise NotFoundError(f"{name}: there is no such ladder. The library has {names}.")

    def about(self, rated: Ratings, league: str | None) -> dict[str, Any]:
        """Return the fields that every answer of `backpost ratings --json` begins with."""
        return {
            "schema": SCHEMA,
            "ladder": rated.ladder.name,
            "model": rated.settings.model,
            "as_of": rated.as_of,
            "skipped": self.history(league).skipped_by_reason(),
        }
