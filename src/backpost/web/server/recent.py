"""Keeps what was lately worked out for the public, so that a crowd costs as much as one reader."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from datetime import UTC, datetime
from functools import partial
from typing import Any, TypeVar

from backpost.library import Library

Result = TypeVar("Result")

_MOST_KEPT = 32


class Recent:
    """The results that were last asked for. One is made at a time, while others are served."""

    def __init__(self) -> None:
        self.results: dict[Hashable, Any] = {}
        self._making = asyncio.Lock()

    async def get(self, key: Hashable, make: Callable[[], Awaitable[Result]]) -> Result:
        if key not in self.results:
            async with self._making:
                if key not in self.results:
                    self.results[key] = await make()
        result: Result = self.results.pop(key)
        self.results[key] = result
        if len(self.results) > _MOST_KEPT:
            del self.results[next(iter(self.results))]
        return result


class RecentReadings:
    """Results that are worked out from the library, and kept until it changes."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._recent, self._as_of = Recent(), (0, "")

    async def get(self, read: Callable[..., Result], *arguments: Hashable) -> Result:
        """Return `read(library, *arguments)`, which is run in a thread if it is not kept."""
        revision = await asyncio.to_thread(lambda: self._library.revision)
        # A fixture falls overdue with time alone.
        as_of = revision, f"{datetime.now(UTC):%F %H}"
        if as_of != self._as_of:
            self._as_of = as_of
            self._recent.results.clear()
        make = partial(asyncio.to_thread, read, self._library, *arguments)
        return await self._recent.get((as_of, read, arguments), make)
