"""Worker processes for the slow work, so that the server itself only ever waits."""

import asyncio
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import TypeVar

from backpost.errors import BackpostError
from backpost.workers.pool import attempt, start_workers

Item = TypeVar("Item")
Result = TypeVar("Result")


class Lane:
    """Runs up to `width` jobs at once, in order of arrival. Its workers start on first use."""

    def __init__(self, width: int) -> None:
        self._turns = asyncio.Semaphore(width)
        # A pool for each worker: when one dies, only the job that killed it is lost.
        self._idle: list[ProcessPoolExecutor] = []

    async def run(self, function: Callable[[Item], Result], item: Item) -> Result:
        """`function(item)`, or its BackpostError. `str(item)` should name the file."""
        async with self._turns:
            try:
                outcome = await self._run_once(function, item)
            except BrokenExecutor:
                # The worker may have died earlier, while idle, through no fault of this file.
                try:
                    outcome = await self._run_once(function, item)
                except BrokenExecutor:
                    raise BackpostError(
                        f"{item}: the worker process died while reading it. "
                        "The file may be damaged, or the machine short of memory."
                    ) from None
        if isinstance(outcome, BackpostError):
            raise outcome
        return outcome

    async def _run_once(
        self, function: Callable[[Item], Result], item: Item
    ) -> Result | BackpostError:
        worker = self._idle.pop() if self._idle else start_workers(1)
        try:
            outcome = await asyncio.wrap_future(worker.submit(attempt, function, item))
        except BaseException:
            worker.shutdown(wait=False, cancel_futures=True)
            raise
        self._idle.append(worker)
        return outcome

    def close(self) -> None:
        while self._idle:
            self._idle.pop().shutdown()
