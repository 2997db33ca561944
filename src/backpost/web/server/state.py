"""What the routes share, and the query parameters that several of them take."""

import asyncio
from dataclasses import dataclass
from datetime import date
from typing import Annotated

from fastapi import Depends, Query, Request, UploadFile

from backpost.disk import base_name
from backpost.library import Library, MatchFilter
from backpost.web.server.access import Access
from backpost.web.server.gate import Caller
from backpost.web.server.imports import Imports
from backpost.web.server.ratings import RatingsCache
from backpost.web.server.recent import Recent, RecentReadings
from backpost.web.server.watcher import Watcher
from backpost.workers.pool import WorkerPool, usable_cores

# The portable decoder takes about 350 MB a replay.
_MOST_READERS = 4
_LONGEST_FILE_NAME = 255
_SEARCH_HELP = "Words in player, team, map or file names"


class State:
    """The library, caches and workers that last as long as the server."""

    def __init__(self, library: Library, access: Access, *, watch: bool = False) -> None:
        self.library = library
        self.access = access
        self.imports = Imports(library.path, access.upload_mb * 2**20)
        self.watcher = Watcher(library) if watch else None
        self.ratings = RatingsCache(library)
        # Apart, so that a queue of uploads never holds up a page.
        self.pages = WorkerPool(2)
        self.reading = WorkerPool(min(usable_cores(), _MOST_READERS))
        self.verifying = WorkerPool(1)  # an rlr-tools sidecar takes seconds, and much memory
        self.submitting, self.submission_turn = WorkerPool(1), asyncio.Lock()
        self.public = WorkerPool(1)
        self.recent, self.recent_matches = RecentReadings(library), Recent()

    async def close(self) -> None:
        if self.watcher:
            await asyncio.to_thread(self.watcher.close)
        await self.imports.close()
        for pool in (self.pages, self.reading, self.verifying, self.submitting, self.public):
            pool.close()


async def _state(request: Request) -> State:
    state: State = request.app.state.shared
    return state


async def _caller(request: Request) -> Caller:
    caller: Caller = request.scope["caller"]
    return caller


@dataclass
class _MatchQuery:
    search: Annotated[str | None, Query(description=_SEARCH_HELP)] = None
    league: str | None = None
    week: str | None = None
    tag: str | None = None
    player: Annotated[str | None, Query(description="An id, a name or an alias")] = None
    mode: str | None = None
    playlist: str | None = None
    team_size: Annotated[int | None, Query(ge=1, le=99)] = None
    since: date | None = None
    until: Annotated[date | None, Query(description="That day included")] = None


async def _match_filter(query: Annotated[_MatchQuery, Depends()]) -> MatchFilter:
    return MatchFilter(**{name: value or None for name, value in vars(query).items()})


def name_of(upload: UploadFile) -> str:
    """Return an upload's name for messages and lists. It is never used as a path."""
    return base_name(upload.filename or "")[-_LONGEST_FILE_NAME:] or "upload"


# A route receives the state, its caller or its query's filter by annotating a parameter.
Shared = Annotated[State, Depends(_state)]
Sender = Annotated[Caller, Depends(_caller)]
Where = Annotated[MatchFilter, Depends(_match_filter)]
