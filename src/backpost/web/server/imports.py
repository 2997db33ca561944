"""Uploads on their way into the library: queued on disk, and imported one request at a time."""

import asyncio
import json
import secrets
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

from starlette.exceptions import HTTPException

from backpost.disk import scratch_folder
from backpost.errors import BackpostError
from backpost.web.server.jobs import Batch, import_batch
from backpost.workers.pool import WorkerPool

MOST_FILES = 200  # in one request; a zip counts as one
_MOST_WAITING = 100
# Waiting uploads may fill as much disk as this many requests of the largest size.
_WAITING_UPLOAD_LIMITS = 3
_MOST_REMEMBERED = 200


@dataclass
class Import:
    id: str
    batch: Batch
    size: int
    task: "asyncio.Task[None] | None" = None
    finished: bool = False
    total: int | None = None
    results: list[dict[str, Any]] = field(default_factory=list)

    def read_log(self) -> None:
        if not self.finished and self.batch.log_path.exists():
            whole_lines = self.batch.log_path.read_bytes().split(b"\n")[:-1]
            for line in whole_lines[len(self.results) :]:
                self.total, result = json.loads(line)
                self.results.append(result)

    def to_dict(self) -> dict[str, Any]:
        self.read_log()
        done = len(self.results)
        return {
            "id": self.id,
            "finished": self.finished,
            "done": done,
            "total": done if self.finished else self.total,
            "results": self.results,
        }


class Imports:
    def __init__(self, library_path: Path, upload_bytes: int) -> None:
        self._library_path = library_path
        self._room_bytes = _WAITING_UPLOAD_LIMITS * upload_bytes
        self._pool = WorkerPool(1)  # An import of many files spreads over the cores by itself.
        self._imports: dict[str, Import] = {}

    def get(self, import_id: str) -> Import:
        if import_id not in self._imports:
            raise HTTPException(404, "No recent import has that id.")
        return self._imports[import_id]

    async def start(
        self, files: Sequence[tuple[str, int, BinaryIO]], league: str | None, week: str | None
    ) -> Import:
        """Queue an import of `files`, each of which is a name, a size and the content."""
        if len(files) > MOST_FILES:
            raise HTTPException(413, f"Send at most {MOST_FILES} files at once, or zip them.")
        size = sum(size for _, size, _ in files)
        waiting = [job.size for job in self._imports.values() if not job.finished]
        if len(waiting) >= _MOST_WAITING or sum(waiting) + size > self._room_bytes:
            raise HTTPException(429, "Many imports are waiting. Try again in a moment.")
        names = tuple(name for name, _, _ in files)
        batch = Batch(self._library_path, scratch_folder(), names, league, week)
        return await self._queue(batch, size, [content for _, _, content in files])

    async def start_local(self, paths: Sequence[str]) -> Import:
        """Queue an import of replays, folders and zips that are on this machine."""
        batch = Batch(self._library_path, scratch_folder(), tuple(paths), None, None, is_local=True)
        return await self._queue(batch, 0, [])

    async def _queue(self, batch: Batch, size: int, contents: Sequence[BinaryIO]) -> Import:
        job = Import(secrets.token_hex(8), batch, size)
        self._imports[job.id] = job
        try:
            await asyncio.to_thread(_save, batch, contents)
        except BaseException:
            self._finish(job)
            raise
        job.task = asyncio.create_task(self._run(job))
        return job

    async def _run(self, job: Import) -> None:
        try:
            await self._pool.run(import_batch, job.batch)
            job.read_log()
        except BackpostError as error:
            job.read_log()
            job.results.append({"file": str(job.batch), "error": str(error)})
        finally:
            self._finish(job)

    def _finish(self, job: Import) -> None:
        job.finished = True
        shutil.rmtree(job.batch.folder, ignore_errors=True)
        finished = [old.id for old in self._imports.values() if old.finished and old is not job]
        for import_id in finished[:-_MOST_REMEMBERED]:
            del self._imports[import_id]

    async def close(self) -> None:
        """What is stored stays stored, and sending the rest again finishes the job."""
        tasks = [job.task for job in self._imports.values() if job.task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        self._pool.close()


def _save(batch: Batch, contents: Sequence[BinaryIO]) -> None:
    try:
        batch.wanted_path.touch()
        for index, content in enumerate(contents):
            with batch.upload_path(index).open("wb") as file:
                shutil.copyfileobj(content, file)
    except OSError as error:
        raise HTTPException(
            503, f"The upload cannot be saved ({error.strerror}). Free some disk space."
        ) from None
